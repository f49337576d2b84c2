"""A metric's third column of labels: each sample's group, or the prediction of a second model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.locales import Label, Listing, Phrase
from metrics_core.registry import Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.names import has_word, role_in
from metrics_core.tables.roles.role import Role
from metrics_core.tables.roles.samples import has_fractions
from metrics_ui.table import questions
from metrics_ui.table.dataset import MOST_GROUPS, Dataset
from metrics_ui.table.problems import Fix, OpenQuestion, Unfit

_SENSITIVE = frozenset(
    [
        "sensitive",
        "protected",
        "sex",
        "gender",
        "race",
        "ethnicity",
        "性别",
        "种族",
        "民族",
        "群体",
        "敏感属性",
    ]
)
_FIRST_MODEL, _SECOND_MODEL = "A", "B"


def with_third_role(metric: Metric, roles: Sequence[Role]) -> list[Role]:
    """The roles of a typed table's truth and prediction, followed by that of any third column."""
    third = metric.inputs.third
    if third is None:
        return list(roles)
    if third.role == "group":
        return [*roles, Role("group", is_third=True)]
    return [roles[0], replace(roles[1], model=_FIRST_MODEL), Role("prediction", _SECOND_MODEL, is_third=True)]


def with_empty_third(dataset: Dataset, role: str) -> Dataset:
    """With a column to type the groups, or a second model's predictions, into."""
    cells = Column.filled("", len(dataset.table))
    if role == "group":
        return dataset.adding((cells, Role("group", is_third=True)))
    name = _FIRST_MODEL if _SECOND_MODEL in dataset.models else _SECOND_MODEL
    return dataset.adding((cells, Role("prediction", name, is_third=True)))


def with_third_chosen(dataset: Dataset, column: int, role: str) -> Dataset:
    """With one of its columns as the groups or the second model, in place of any earlier choice."""
    old = dataset.roles[column]
    if role == "group":
        new = Role("group")
    else:
        new = old if old.kind in ("prediction", "score") else Role("prediction", dataset.title(column))
    alike = [n for n, other in enumerate(dataset.roles) if (other.kind == "group") == (role == "group")]
    roles = {n: replace(dataset.roles[n], is_third=False) for n in alike}
    return dataset.with_roles(roles | {column: replace(new, is_third=True)})


def _question(dataset: Dataset, role: str, columns: Sequence[int], names: Sequence[object]) -> OpenQuestion:
    fixes = [
        Fix(
            name,
            questions.answer(dataset, "third", column=column, text=role),
            questions.flag("group" if role == "group" else "pred-b", questions.column_flag(dataset, column)),
        )
        for column, name in zip(columns[: questions.MOST_ANSWERS], names, strict=False)
    ]
    shown = Listing("plain", [fix.text for fix in fixes], len(columns))
    return OpenQuestion(Phrase(f"data.third.{role}.ask", names=shown), fixes)


def _lacking(dataset: Dataset, role: str) -> Unfit:
    add = Fix(Phrase(f"data.third.{role}.add"), questions.answer(dataset, "add_third", text=role))
    return Unfit(f"no_third.{role}", [add])


def _could_be_groups(dataset: Dataset, n: int) -> bool:
    column = dataset.table.columns[n]
    is_free = dataset.roles[n].kind in ("ignore", "group") and n != dataset.model_column
    is_id = bool(dataset.table.names[n]) and role_in(dataset.table.names[n]) == "id"
    return (
        is_free and not is_id and 1 < len(column.distinct()[0]) <= MOST_GROUPS and not has_fractions(column)
    )


def group_column(dataset: Dataset) -> int:
    """The column that was chosen, or the only one whose name says that it holds the groups."""
    roles, names = dataset.roles, dataset.table.names
    if chosen := [n for n in dataset.columns_for("group") if roles[n].is_third]:
        return chosen[0]
    found = [n for n in range(len(roles)) if _could_be_groups(dataset, n)]
    if not found:
        raise _lacking(dataset, "group")
    # A fold or a split has the role of a group too, and its name does not say that it is meant.
    named = [
        n
        for n in found
        if has_word(names[n], {*_SENSITIVE, "group", "groups", "分组"})
        or (roles[n].kind == "group" and role_in(names[n]) != "group")
    ]
    if len(named) == 1:
        return named[0]
    raise _question(dataset, "group", found, [Label(dataset.title(n)) for n in found])


def two_models(dataset: Dataset) -> tuple[str, str]:
    """The names of the first model and the second."""
    names = list(dataset.models)
    if len(names) < 2:
        raise _lacking(dataset, "prediction")
    marked = [role.model for role in dataset.roles if role.is_third and role.kind in ("prediction", "score")]
    first = dataset.selection.model
    if first is None or first not in names:
        free = [name for name in names if name not in marked] or names
        first = free[0] if len(names) == 2 else questions.only_model(dataset, free, needs_scores=False)
    others = [name for name in names if name != first]
    others = [name for name in others if name in marked] or others
    if len(others) > 1:
        columns = [(dataset.models[name].predictions or dataset.models[name].scores)[0] for name in others]
        raise _question(dataset, "prediction", columns, list(map(questions.model_name, others)))
    return first, others[0]
