"""Two boxes, as four rows of coordinates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.vision.overlap import CORNERS
from metrics_core.registry import Example, Metric
from metrics_core.tables.formats.grids import Grid, grid_error, grids_in
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.formats.typed_boxes import with_plain_corners
from metrics_ui.table.box_edits import coordinate_text, moved_box
from metrics_ui.table.damage import require
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.pairs import as_columns, order_note, pair_dataset, true_then_predicted, with_sides
from metrics_ui.table.kinds.special import Columns, SpecialInput
from metrics_ui.table.problems import Event, Problem, cell_problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

_SIZE = len(CORNERS)
_LONGEST_TYPED = 5_000
_SIZED = re.compile(r"(?i)xywh|\b(w\W+h|width\W+height)\b|宽\W+高")
_CENTRED = re.compile(r"(?i)cxcywh|\b(cx|xc|x_?cent(er|re))\b")


def _cells(box: Sequence[float]) -> list[str]:
    return list(map(coordinate_text, box))


def _grids(content: bytes | str, encoding: str | None) -> tuple[list[Grid], list[Phrase]]:
    is_sized = False
    if len(content) <= _LONGEST_TYPED and (isinstance(content, str) or file_format(content) == "text"):
        content, is_sized = with_plain_corners(Source("", content, encoding=encoding).text())
    try:
        return grids_in(content, encoding), [Phrase("data.pair.named_sizes")] if is_sized else []
    except InputError as error:
        if error.id in ("grid.none", "grid.not_a_number", "grid.ragged", "grid.gap"):
            raise grid_error("no_box") from None
        raise


def _boxes_in(content: bytes | str, encoding: str | None = None) -> tuple[list[Grid], list[Phrase]]:
    """Each box as a row of corners, and a note if it was given in another way."""
    (grids, notes), boxes, heading = _grids(content, encoding), list[Grid](), ""
    for grid in grids:
        values = grid.values
        if values.shape in ((_SIZE, 1), (_SIZE, 2)):
            values = values.T
        elif values.shape == (2, 2):
            values = values.reshape(1, _SIZE)
        if values.shape[1] != _SIZE:
            raise grid_error("box_size", count=values.shape[1])
        values, heading = values[:3].astype(float), grid.title if _SIZED.search(grid.title) else heading
        if heading:
            values[:, :2] -= values[:, 2:] / 2 if _CENTRED.search(heading) else 0
            values[:, 2:] += values[:, :2]
            notes = [Phrase("data.pair.sized")]
        # The heading of two rows or two columns may name both, in their order.
        parts = re.split(r"[,;\t]|\s+", grid.title.strip(",;"))
        titles = (
            [grid.title] if len(values) == 1 else parts if len(parts) == len(values) else [""] * len(values)
        )
        boxes += map(Grid, titles, values)
    return boxes, notes


class Boxes(SpecialInput):
    name = "box"
    fixed_height = _SIZE

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        boxes = []
        for place, argument in enumerate(view.metric.inputs.arguments):
            numbers = view.columns[place].numbers()
            boxes.append(numbers.values)
            for row, error in sorted(numbers.faults.items()):
                where = Phrase("sheet.place.corner", argument=Code(argument), name=Code(CORNERS[row]))
                problems.append(cell_problem(error, where, row, place))
        return boxes[0], boxes[1]

    def places(self, view: TableView) -> dict[str, Sequence[int]]:
        return {argument: [place] for place, argument in enumerate(view.metric.inputs.arguments)}

    def example_columns(self, example: Example) -> Columns:
        return as_columns(_cells(example.true), _cells(example.predicted))

    def imported(self, sources: Sequence[Source], metric: Metric, is_ordered: bool = False) -> Dataset:
        found, notes = zip(*[_boxes_in(source.content, source.encoding) for source in sources], strict=True)
        true, predicted = true_then_predicted(
            found, [source.name for source in sources], self.name, is_ordered
        )
        said = [order_note(true, predicted), *max(notes, key=len)]
        return pair_dataset(self.name, _cells(true.values.tolist()), _cells(predicted.values.tolist()), said)

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        sides = list(map(list, view.columns))
        match event:
            case {"do": "edit", "argument": str(argument)}:
                (place,) = self.places(view)[argument]
                sides[place] = moved_box(event, view.columns[place].numbers().values.tolist()) or sides[place]
            case {"do": "paste", "column": 0 | 1 as place, "text": str(text)}:
                if not re.search(r"\S[\s,;]+\S", text):
                    sides[place][event["row"]] = text.strip("[] \t\r\n")[:40]
                elif len(boxes := _boxes_in(text)[0]) == 1:
                    sides[place] = _cells(boxes[0].values.tolist())
                else:
                    sides = [
                        _cells(box.values.tolist())
                        for box in true_then_predicted([boxes], [""], self.name, False)
                    ]
            case {"do": "clear"}:
                return view.dataset.continued_as(as_columns([""] * _SIZE, []))
            case {"do": "set", "row": int(row)} if row < _SIZE:
                return None
        return with_sides(view.dataset, *sides)

    def restored(self, record: dict[str, Any]) -> Columns:
        columns = super().restored(record)
        require([len(column) for column, _ in columns] == [_SIZE, _SIZE] and len(record["true"]) == 1)
        return columns


KIND = Boxes()
