"""Two masks. A cell of the table holds a row of pixels, so that a large image is still only two columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.masks import owned_classes, read_masks, shape_text
from metrics_core.locales import Phrase
from metrics_core.registry import Example, Metric
from metrics_core.tables.formats.grids import Grid, grids_in, number_rows
from metrics_ui.table.damage import require
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.pairs import as_columns, order_note, pair_dataset, true_then_predicted, with_sides
from metrics_ui.table.kinds.special import Columns, SpecialInput
from metrics_ui.table.mask_edits import (
    MOST_PAINTED,
    is_paintable,
    mask_cells,
    painted,
    resized,
    rows_of,
    shape_of,
)
from metrics_ui.table.problems import Event, Fix, Problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

_BLANK_SIDE = 5
_WHITE = 255


def _classes(values: Array, argument: str) -> Array:
    """Raises `InputError` unless every pixel is a whole number."""
    try:
        return owned_classes(read_masks(values, values)[0], argument)
    except InputError as error:
        facts = {name: fact for name, fact in error.phrase.facts.items() if name not in ("argument", "place")}
        raise InputError(error.id, argument, row=error.row, column=error.column, **facts) from None  # type: ignore[arg-type]


def _highest_if_binary(mask: Array) -> int:
    high = int(mask.max())
    return high if np.count_nonzero(mask == high) == np.count_nonzero(mask) else 0


def _pair(true: Grid, predicted: Grid) -> tuple[list[str], list[str], list[Phrase]]:
    """The cells of both masks, and what was done to them."""
    masks, notes = [_classes(true.values, "y_true"), _classes(predicted.values, "y_pred")], []
    if sorted(map(_highest_if_binary, masks)) == [1, _WHITE]:
        masks, notes = [(mask != 0).view(np.uint8) for mask in masks], [Phrase("data.pair.white")]
    if true.layers > 1:
        notes.append(Phrase("data.pair.stacked", count=true.layers))
    return mask_cells(masks[0]), mask_cells(masks[1]), notes


def _masks_in(content: bytes | str, encoding: str | None = None) -> list[Grid]:
    """Rows that are each in brackets of their own, with none around them all, are one mask."""
    grids = grids_in(content, encoding)
    are_rows = len(grids) > 2 and {grid.values.shape for grid in grids} == {(1, grids[0].values.shape[1])}
    if are_rows and not any(grid.title.strip(", ") for grid in grids[1:]):
        return [Grid(grids[0].title, np.vstack([grid.values for grid in grids]))]
    return grids


class Masks(SpecialInput):
    name, grid = "mask", "masks"
    adds_rows = is_paged = False

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        masks = list(map(rows_of, view.columns))
        true, predicted = shapes = list(map(shape_of, masks))
        if true != predicted:
            fixes = [
                Fix(Phrase("sheet.masks.make_both", shape=shape_text(shape)), {"do": "edit", "size": shape})
                for shape in shapes
                if max(shape) <= MOST_PAINTED
            ]
            sizes = {"true": shape_text(true), "predicted": shape_text(predicted)}
            problems.append(Problem(Phrase("sheet.masks.sizes", **sizes), fixes=fixes))
            return (), ()
        first, second = [np.loadtxt(rows, np.int32, ndmin=2) for rows in masks]
        return first, second

    def example_columns(self, example: Example) -> Columns:
        return as_columns(mask_cells(np.array(example.true)), mask_cells(np.array(example.predicted)))

    def imported(self, sources: Sequence[Source], metric: Metric, is_ordered: bool = False) -> Dataset:
        found = [_masks_in(source.content, source.encoding) for source in sources]
        grids = true_then_predicted(found, [source.name for source in sources], self.name, is_ordered)
        if grids[0].values.shape != grids[1].values.shape:
            read_masks(grids[0].values, grids[1].values)
        true, predicted, notes = _pair(*grids)
        return pair_dataset(self.name, true, predicted, [order_note(*grids), *notes])

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        masks = list(map(rows_of, view.columns))
        match event:
            case {"do": "edit", "column": 0 | 1 as side, "brush": str()} if is_paintable(masks[side]):
                masks[side] = painted(masks[side], event)
            case {"do": "edit", "size": [int(height), int(width)]} if min(height, width) > 0:
                if max(height, width) <= MOST_PAINTED:
                    masks = [resized(rows, height, width) for rows in masks]
            case {"do": "edit", "swap": True}:
                masks.reverse()
            case {"do": "paste", "column": 0 | 1 as side, "text": str(text)}:
                if len(grids := _masks_in(text)) == 1:
                    masks[side] = mask_cells(_classes(grids[0].values, view.metric.inputs.arguments[side]))
                else:
                    masks = list(_pair(*true_then_predicted([grids], [""], self.name, False))[:2])
            case {"do": "clear"}:
                blank = resized([], *(shape_of(masks[0]) if is_paintable(masks[0]) else [_BLANK_SIDE] * 2))
                return view.dataset.continued_as(as_columns(blank, blank))
        return with_sides(view.dataset, *masks)

    def restored(self, record: dict[str, Any]) -> Columns:
        require(len(record["true"]) == len(record["predicted"]) == 1)
        true, predicted = [
            mask_cells(_classes(number_rows(rows_of(column)), "y_true"))
            for column, _ in super().restored(record)
        ]
        return as_columns(true, predicted)


KIND = Masks()
