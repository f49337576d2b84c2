"""What the learner must say about an imported table before it is scored, with a button for each answer."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from metrics_core.locales import Label, Listing, Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import Metric
from metrics_core.tables.reshaping.derived import is_reshaped
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.roles.samples import has_fractions, is_numeric
from metrics_core.tables.suspect_rows import SuspectRow, suspect_rows
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.problems import Event, Fix, OpenQuestion

MOST_ANSWERS = 12


def answer(dataset: Dataset, what: str, **details: object) -> Event:
    """An event for `adjustments.adjusted`."""
    return {"do": "data", "table": dataset.id, "what": what, **details}


def flag(name: str, value: str) -> str:
    return f"--{name} {shlex.quote(value)}"


def column_flag(dataset: Dataset, column: int) -> str:
    """A column as the command line names it."""
    name = dataset.table.names[column]
    return name if name and "," not in name and dataset.table.names.count(name) == 1 else str(column + 1)


def _source_flag(dataset: Dataset, column: int) -> str:
    """The file's own column, for one that was spread out from it as `name: label`."""
    source, mark, _ = dataset.title(column).partition(": ")
    return source if mark and is_reshaped(dataset.table) else column_flag(dataset, column)


def require_roles(dataset: Dataset, metric: Metric | None = None) -> None:
    # A half-typed edit must not bring a question back.
    if dataset.origin != "imported" or (metric and dataset.edited_on == metric.name):
        return
    if asked := role_question(dataset.parsed, metric.inputs.kind if metric else ""):
        fixes = [
            Fix(choice.text, answer(dataset, "roles", number=number), choice.flags)
            for number, choice in enumerate(asked.answers)
        ]
        raise OpenQuestion(asked.phrase, fixes)


def suspects(dataset: Dataset, used: Sequence[int] = ()) -> list[SuspectRow]:
    if dataset.origin != "imported" or dataset.are_rows_confirmed or dataset.counts:
        return []
    roles = ("truth", "prediction", "score", "coordinate")
    return suspect_rows(dataset.table, used or [n for role in roles for n in dataset.columns_for(role)])


def require_rows(dataset: Dataset, used: Sequence[int] = ()) -> None:
    """Totals and repeated headers are neither dropped nor kept without asking."""
    if not (found := suspects(dataset, used)):
        return
    lines = [int(dataset.table.lines[suspect.row]) for suspect in found]
    phrase, form = found[0].phrase, "one" if len(found) == 1 else "many"
    if len(found) > 1:
        phrase = Phrase("data.ask.rows", first=phrase, rows=Listing("table_row", lines[1:9], len(lines) - 1))
    rows = [suspect.row for suspect in found]
    fixes = [
        Fix(
            Phrase(f"data.drop_rows.{form}", count=len(rows)),
            answer(dataset, "drop_rows", rows=rows),
            "--skip-totals",
        ),
        Fix(Phrase(f"data.keep_rows.{form}"), answer(dataset, "keep_rows"), "--as-is"),
    ]
    raise OpenQuestion(phrase, fixes)


def model_name(name: str) -> object:
    return Label(name) if name else Phrase("data.unnamed_model")


def only_model(dataset: Dataset, names: Sequence[str], needs_scores: bool) -> str:
    if len(names) == 1:
        return names[0]
    fixes = []
    for name in names[:MOST_ANSWERS]:
        model = dataset.models[name]
        columns = model.scores if needs_scores or not model.predictions else model.predictions
        flags = flag("pred", ",".join(dict.fromkeys(_source_flag(dataset, n) for n in columns)))
        fixes.append(Fix(model_name(name), answer(dataset, "choose_model", text=name), flags))
    shown = Listing("plain", [fix.text for fix in fixes], len(names))
    raise OpenQuestion(Phrase("data.ask.model", names=shown), [*fixes, _COMPARE])


_COMPARE = Fix(Phrase("data.ask.compare"), {"do": "go", "page": "compare"})


def require_one_model_a_row(dataset: Dataset) -> None:
    """Where a column names each row's model, the rows are not pooled unless the learner says so."""
    column = dataset.model_column
    if column is None or column in dict(dataset.selection.where):
        return
    names = dataset.groups[column]
    fixes = [
        Fix(
            Label(name),
            answer(dataset, "where", column=column, text=f"={name}"),
            flag("where", f"{column_flag(dataset, column)}={name}"),
        )
        for name in names[:MOST_ANSWERS]
    ]
    raise OpenQuestion(Phrase("data.ask.model", names=listed(names)), [*fixes, _COMPARE])


def about_scores(dataset: Dataset, column: int, is_lone: bool) -> OpenQuestion:
    """Which class a column of scores belongs to. Lone columns of all models share the answer."""
    fixes = [
        Fix(
            Label(name),
            answer(dataset, "scored_class", text=name)
            if is_lone
            else answer(dataset, "label", column=column, text=name),
            flag("set", f"pos_label={name}") if is_lone else "",
        )
        for name in dataset.classes[:MOST_ANSWERS]
    ]
    facts = {"name": Label(dataset.title(column)), "classes": listed(dataset.classes)}
    return OpenQuestion(Phrase("data.ask.class", **facts), fixes)


def may_be(dataset: Dataset, kind: str) -> bool:
    """Whether the true values could be read as "classes" or as "numbers"."""
    if not dataset.truth or not dataset.models or dataset.kind not in ("classes", "groups", "numbers"):
        return False
    truth = [dataset.table.columns[n] for n in dataset.truth]
    if kind == "numbers":
        return all(map(is_numeric, truth)) and bool(dataset.columns_for("prediction"))
    return not any(map(has_fractions, truth))


def kind_fixes(dataset: Dataset, kind: str) -> list[Fix]:
    if not may_be(dataset, kind):
        return []
    return [Fix(Phrase(f"data.read_as.{kind}"), answer(dataset, "values", text=kind))]
