"""A table of decisions and groups with no actual classes, which is all that demographic parity needs."""

from __future__ import annotations

from metrics_core.locales import Label, Listing, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.names import role_in
from metrics_core.tables.roles.role import Role
from metrics_core.tables.roles.samples import has_fractions
from metrics_ui.table import questions
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.third import group_column
from metrics_ui.table.problems import Fix, OpenQuestion, Unfit
from metrics_ui.table.spelling import class_names


def _could_be_decisions(dataset: Dataset, n: int) -> bool:
    column, name = dataset.table.columns[n], dataset.table.names[n]
    if dataset.roles[n].kind != "ignore" or (name and role_in(name) == "id") or has_fractions(column):
        return False
    # A few spellings may be one class.
    return len(column.distinct()[0]) <= 6 and 1 <= len(class_names(column)) <= 2


def _question(dataset: Dataset, columns: list[int]) -> OpenQuestion:
    fixes = [
        Fix(
            Label(dataset.title(n)),
            questions.answer(dataset, "kind", column=n, text="prediction"),
            questions.flag("pred", questions.column_flag(dataset, n)),
        )
        for n in columns[: questions.MOST_ANSWERS]
    ]
    names = Listing("plain", [fix.text for fix in fixes], len(columns))
    return OpenQuestion(Phrase("data.decisions.ask", names=names), fixes)


def with_empty_truth(dataset: Dataset) -> Dataset:
    """A file that names no actual classes, with an empty column for them. Any other is left as it is."""
    if dataset.origin != "imported" or dataset.counts or dataset.kind not in ("classes", "groups"):
        return dataset
    bare = dataset.with_roles({n: Role() for n, role in enumerate(dataset.roles) if role.is_guess})
    if (bare.truth and bare.models) or bare.truth[1:] or bare.columns_for("score"):
        return dataset
    if not bare.models:
        # A lone `outcome` or `label` is taken for the decisions.
        truth, bare = bare.truth, bare.with_roles(dict.fromkeys(bare.truth, Role()))
        found = [n for n in range(len(bare.roles)) if _could_be_decisions(bare, n)]
        if truth and len(found) > 2:
            return dataset
        try:
            groups = group_column(bare.with_roles(dict.fromkeys(truth, Role("truth"))))
        except Unfit:
            return dataset
        found = [n for n in found if n != groups]
        if not found or (truth and found != truth):
            return dataset
        if found[1:]:
            raise _question(dataset, found)
        bare = bare.with_roles({found[0]: Role("prediction")})
    return bare.adding((Column.filled("", len(bare.table)), Role("truth"))).changed(kind="classes")
