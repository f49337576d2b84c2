"""What boxes and masks share: the input is two grids of numbers, of which one is the truth."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.grids import Grid
from metrics_core.tables.roles.names import words
from metrics_core.tables.roles.role import Role
from metrics_ui.table.dataset import Dataset, with_rows
from metrics_ui.table.kinds.special import Columns
from metrics_ui.table.problems import HalfInput, ProblemError
from metrics_ui.table.source import which_is_truth

_TRUE_WORDS = "true", "truth", "gt", "target", "label", "labels", "actual", "ref", "reference", "solution"
_PREDICTED_WORDS = "pred", "preds", "predicted", "prediction", "output", "out", "submission", "hat"


def as_columns(true: Sequence[str], predicted: Sequence[str]) -> Columns:
    """The shorter side is filled up with blank cells."""
    height = max(len(true), len(predicted))
    sides = (true, Role("truth")), (predicted, Role("prediction"))
    return [(Column([*cells, *[""] * (height - len(cells))]), role) for cells, role in sides]


def _side_suggested(title: str) -> int:
    """1 if a name suggests the truth, and −1 if it suggests a prediction."""
    found = set(words(title))
    if found.intersection(_PREDICTED_WORDS) or "预测" in title:
        return -1
    return int(bool(found.intersection(_TRUE_WORDS)) or any(word in title for word in ("真", "标注", "标签")))


def true_then_predicted(
    found: Sequence[Sequence[Grid]], names: Sequence[str], kind: str, is_ordered: bool
) -> tuple[Grid, Grid]:
    """The two grids of one input or of two. Without a clue in their names, a text gives the truth first."""
    grids = [grid for each in found for grid in each]
    if len(grids) == 1:
        raise HalfInput(Phrase(f"data.pair.one.{kind}"))
    if len(grids) > 2:
        raise ProblemError(Phrase(f"data.pair.many.{kind}"))
    first, second = grids
    if len(found) == 2:
        first, second = [
            grid._replace(title=name or grid.title) for grid, name in zip(grids, names, strict=True)
        ]
        if is_ordered:
            return second, first
    order = _side_suggested(first.title) - _side_suggested(second.title)
    if not order and len(found) == 2 and all(names):
        raise which_is_truth(names)
    return (second, first) if order < 0 else (first, second)


def pair_dataset(
    kind: str, true: Sequence[str], predicted: Sequence[str], notes: Sequence[Phrase]
) -> Dataset:
    dataset = with_rows(Dataset(kind=kind), as_columns(true, predicted))
    return replace(dataset, table=replace(dataset.table, notes=notes))


def _name(title: str) -> str:
    """The words that name a grid, without the headings and the code around them."""
    parts = [part.strip() for part in re.findall(r"\w[\w .-]*", title.split(" =")[0])]
    return next(filter(_side_suggested, parts[::-1]), parts[-1] if parts else "")


def order_note(true: Grid, predicted: Grid) -> Phrase:
    first, second = _name(true.title), _name(predicted.title)
    if first == second or not (_side_suggested(first) or _side_suggested(second) or (first and second)):
        return Phrase("data.pair.first_is_true")
    return Phrase("data.pair.named", true=Label(first or "…"), predicted=Label(second or "…"))


def with_sides(dataset: Dataset, true: Sequence[str], predicted: Sequence[str]) -> Dataset:
    """The same dataset with other cells, or itself if they are the same."""
    columns = as_columns(true, predicted)
    if [list(column) for column, _ in columns] == list(map(list, dataset.table.columns)):
        return dataset
    return with_rows(dataset, columns)
