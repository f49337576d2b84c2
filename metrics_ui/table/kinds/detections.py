"""The true boxes of some images, and a model's detections in them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Phrase, lookup
from metrics_core.metrics.vision.overlap import are_normalised
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.formats.box_lists import (
    BoxFile,
    BoxRows,
    corner_columns,
    from_brackets,
    from_cells,
    is_header,
    is_score_first,
    joined,
)
from metrics_core.tables.formats.box_names import with_meant_names
from metrics_core.tables.formats.box_texts import (
    is_yolo,
    require_above_cutoffs,
    stated_layouts,
    with_stated_layout,
    without_cutoffs,
)
from metrics_core.tables.formats.coco import from_coco, looks_like_coco
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.formats.typed_boxes import from_titled, has_titles
from metrics_core.tables.limits import refusal
from metrics_core.tables.reading import cells_of
from metrics_core.tables.texts.file import LayoutQuestion
from metrics_ui.table import box_table
from metrics_ui.table.box_reading import BoxReader
from metrics_ui.table.box_table import DETECTION, FIELDS, LAST, TRUE, BoxView, box_columns
from metrics_ui.table.damage import require, texts_in
from metrics_ui.table.dataset import Dataset, with_rows
from metrics_ui.table.kinds.special import Columns, SpecialInput
from metrics_ui.table.options import cell_text
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Event, Problem, Unfit
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

_BRACKETS = re.compile(r"\s*[\[({]|(?s:.*?)(?:\by_(?:true|pred)\s*=|\w *= *(?:np\.array\()?\[)")
_FEWEST_PIXELS = 20
_LONGEST_BLOCK = 200_000


def _text_columns(text: str) -> Sequence[Column]:
    """Typed rows without a header are ragged, since only a detection has a score."""
    block = box_table.block_of(text) if len(text) <= _LONGEST_BLOCK and '"' not in text else []
    if {len(line) for line in block} - {0} != {LAST, LAST + 1}:
        return cells_of(text)[0][1]
    return _cells(block)


def _files_in_text(source: Source, text: str) -> list[BoxFile]:
    if _BRACKETS.match(text[:5_000]):
        return [from_brackets(text)]
    if len(text) <= _LONGEST_BLOCK and has_titles(text):
        return from_titled(text, source.layout)
    return [from_cells(_text_columns(text), source.has_header)]


def _files_in(source: Source) -> list[BoxFile]:
    """A workbook may hold each list on a sheet of its own."""
    if isinstance(source.content, str) or file_format(source.content) == "text":
        text = source.text()
        if looks_like_coco(text):
            return [from_coco(text)]
        read = partial(_files_in_text, source)
        if len(text) > _LONGEST_BLOCK:
            return read(text)
        return with_stated_layout(without_cutoffs(text), source.layout, read)
    sheets = [cells for _, cells in cells_of(source.content) if cells and len(cells[0])]
    return [from_cells(cells, source.has_header) for cells in sheets]


def _cells(rows: Sequence[Sequence[Any]]) -> list[Column]:
    return [Column([cell_text(row[n]) if n < len(row) else "" for row in rows]) for n in range(len(FIELDS))]


def _is_whole_input(text: str) -> bool:
    """Whether pasted text says for itself which boxes are true, and so is not tied to its cell."""
    if len(text) > _LONGEST_BLOCK or looks_like_coco(text) or _BRACKETS.match(text[:5_000]):
        return True
    block = list(filter(None, box_table.block_of(text)))
    if (
        without_cutoffs(text) != text
        or has_titles(text)
        or stated_layouts(text)
        or (block and is_score_first(_cells(block)[2:]))
    ):
        return True
    has_header = any(map(is_header, block[:20]))
    widths = {len(line) - (line[-1] == "") for line in block}
    return has_header or (
        widths == {LAST, LAST + 1} and any(line[LAST:] not in ([], [""], ["1"]) for line in block)
    )


def _with_one_list(view: BoxView, text: str) -> Dataset:
    """The table with a pasted list in place of its own. Both lists, or COCO's ids, need the importer."""
    if len(text) > _LONGEST_BLOCK or looks_like_coco(text) or without_cutoffs(text) != text:
        raise WholeTable
    try:
        file, *others = _files_in(Source("", text))
    except LayoutQuestion:
        raise WholeTable from None
    if others or (file.true and file.predicted):
        raise WholeTable
    own = np.split(np.arange(view.height), [view.split])
    true, predicted = [
        given.columns if given else taken_together(view.columns, rows)
        for given, rows in zip((file.true, file.predicted), own, strict=True)
    ]
    if not len(true[0]) + len(predicted[0]):
        return view.dataset
    return view.dataset.continued_as(box_columns(true, predicted))


def _require_one_scale(*sides: BoxRows) -> None:
    corners = [[column.numbers().values for column in side.columns[2:LAST]] for side in sides]
    if any(map(are_normalised, corners)) and any((side[2] > _FEWEST_PIXELS).any() for side in corners):
        raise refusal("boxes.scales")


def _lists_in(sources: Sequence[Source]) -> tuple[BoxRows, BoxRows, list[Phrase]]:
    files = [file for source in sources for file in _files_in(source)]
    true, predicted, notes = joined(files)
    _require_one_scale(true, predicted)
    texts = [each.text() for each in sources if len(each.content) <= _LONGEST_BLOCK and not each.is_workbook]
    require_above_cutoffs("\n".join(texts), predicted)
    if all(file.images is None for file in files):
        true, predicted = with_meant_names([true, predicted], any(map(has_titles, texts)), sources[0].layout)
    return true, predicted, notes


class Detections(SpecialInput):
    name = "detections"
    grid = "detections"
    adds_rows = False

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        if not box_table.is_box_table(dataset):
            raise Unfit("other_input")
        return BoxView(dataset, metric, range(LAST), [LAST])

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        assert isinstance(view, BoxView)
        if not view.used_height:
            problems.append(Problem(Phrase("sheet.problem.empty")))
            return [], []
        true, predicted = BoxReader(view, problems).lists()
        problems.sort(key=lambda problem: problem.at)
        return true, predicted

    def implied_options(self, view: TableView, metric: Metric) -> dict[str, str]:
        corners = (column.numbers().values for column in view.columns[2:LAST])
        return {"inclusive": "False"} if "inclusive" in metric.defaults and are_normalised(corners) else {}

    def hints(self, view: TableView) -> list[Phrase]:
        is_chosen = "inclusive" in view.dataset.options.get(view.metric.name, {})
        return [Phrase("detection.read.normalised")] if "inclusive" in view.implied and not is_chosen else []

    def places(self, view: TableView) -> dict[str, Sequence[int]]:
        """By the names of the graph's leaves, so that a traced number lights its cells."""
        return {"image": [0], "class": [1], "boxes": range(2, len(FIELDS))}

    def without_rows(self, true: Any, predicted: Any, rows: Array | int) -> list[Any]:
        is_kept = np.ones(len(true) + len(predicted), bool)
        is_kept[rows] = False
        return [true.taken(is_kept[: len(true)]), predicted.taken(is_kept[len(true) :])]

    def example_columns(self, example: Example) -> Columns:
        return box_columns(_cells(example.true), _cells(example.predicted))

    def in_language(self, example: Example, lang: str) -> Example:
        names = lookup(f"example_names.{example.names}", lang) if example.names else {}
        true, predicted = [
            [[image, names.get(name, name), *numbers] for image, name, *numbers in side]
            for side in (example.true, example.predicted)
        ]
        return replace(example, true=true, predicted=predicted)

    def imported(self, sources: Sequence[Source], metric: Metric, is_ordered: bool = False) -> Dataset:
        true, predicted, notes = _lists_in(sources)
        dataset = with_rows(Dataset(kind=self.name), box_columns(true.columns, predicted.columns))
        if not len(dataset.table):
            raise Unfit("no_rows")
        lines = np.concatenate([true.lines, predicted.lines])
        return replace(dataset, table=replace(dataset.table, lines=lines, notes=notes))

    def description(self, view: TableView) -> list[Phrase]:
        assert isinstance(view, BoxView)
        counts = {"true": view.split, "predicted": view.height - view.split}
        return [Phrase("detection.read.counts", **{side: f"{count:,}" for side, count in counts.items()})]

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        assert isinstance(view, BoxView)
        match event:
            case {"do": "add_row"}:
                return box_table.with_new_box(view, DETECTION)
            case {"do": "edit", "add": True}:
                return box_table.with_new_box(view, TRUE)
            case {"do": "edit", "sizes": True}:
                x, y, width, height = [column.numbers().values for column in view.columns[2:LAST]]
                return view.dataset.with_columns(
                    dict(enumerate(corner_columns(x, y, width, height)[2:], start=4))
                )
            case {"do": "edit", "flag": int(row), "text": str(text)} if 0 <= row < view.split:
                flags = view.columns[LAST].with_texts(row, ["1" if text == "True" else ""])
                return view.dataset.with_columns({LAST: flags})
            case {"do": "edit", "row": int(row)} if 0 <= row < view.height:
                return box_table.with_box_moved(view, row, event)
            case {"do": "paste", "row": int(row), "column": int(column), "text": str(text)} if (
                row < view.height
            ):
                if _is_whole_input(text) or (column < 2 and is_yolo(text)):
                    return _with_one_list(view, text)
                block = list(filter(None, box_table.block_of(text)))
                return box_table.with_pasted(view, row, column, block) if block else view.dataset
            case {"do": "clear"}:
                return replace(
                    view.dataset.continued_as(box_columns(_cells([[]]), _cells([[]]))), is_private=False
                )
            case {"do": "set", "row": int(row)} if row < view.height:
                return None
            case {"do": "remove_row"}:
                return None
        return view.dataset

    def record(self, view: TableView) -> dict[str, Any]:
        assert isinstance(view, BoxView)
        columns = list(map(list, view.columns))
        return {
            "true": [cells[: view.split] for cells in columns],
            "predicted": [cells[view.split :] for cells in columns],
        }

    def restored(self, record: dict[str, Any]) -> Columns:
        sides = record["true"], record["predicted"]
        require(all(len(side) == len(FIELDS) for side in sides))
        return box_columns(*[[Column(texts_in(cells, len(side[0]))) for cells in side] for side in sides])


KIND = Detections()
