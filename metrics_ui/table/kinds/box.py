"""Two boxes, as four rows of coordinates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from metrics_core.locales import Code, Phrase
from metrics_core.metrics.vision.overlap import CORNERS
from metrics_core.registry import Example, Metric
from metrics_core.tables.formats.box_pairs import boxes_in
from metrics_core.tables.texts.file import LayoutQuestion
from metrics_ui.table.box_edits import coordinate_text, moved_box
from metrics_ui.table.damage import require
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.pairs import as_columns, order_note, pair_dataset, true_then_predicted, with_sides
from metrics_ui.table.kinds.special import Columns, SpecialInput
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Event, Problem, cell_problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

_SIZE = len(CORNERS)


def _cells(box: Sequence[float]) -> list[str]:
    return list(map(coordinate_text, box))


def _one_box(text: str) -> list[str]:
    """The importer takes two boxes, since it says how it read them, and any that it must ask about."""
    with suppress(LayoutQuestion):
        if len(boxes := boxes_in(Source("", text))[0]) == 1:
            return _cells(boxes[0].values.tolist())
    raise WholeTable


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
        found, notes = zip(*map(boxes_in, sources), strict=True)
        true, predicted = true_then_predicted(
            found, [source.name for source in sources], self.name, is_ordered
        )
        said = [order_note(true, predicted), *{repr(note): note for own in notes for note in own}.values()]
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
                else:
                    sides[place] = _one_box(text)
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
