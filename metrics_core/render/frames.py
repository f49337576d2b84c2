"""The tables of a working as pandas DataFrames: whole, and with numbers in place of numerals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from metrics_core.engine import Axis, Cell, Labels, Node
from metrics_core.engine.ops.distances import Distance
from metrics_core.render.composer import Composer
from metrics_core.render.steps import (
    Across,
    Each,
    Lines,
    Marked,
    Part,
    Sentence,
    StepColumn,
    StepTable,
    ToPlaces,
    WithMembers,
    across,
    column,
    heading,
)
from metrics_core.render.text import prose_text
from metrics_core.render.writer import RenderContext

_MOST_PAIRED_SAMPLES = 200


def _has_too_many_pairs(table: StepTable) -> bool:
    runs = [given.axis for given in table.columns if isinstance(given, Across)]
    return table.axis.size > _MOST_PAIRED_SAMPLES and any(axis.kind == "row" for axis in runs)


def _token_table(sentence: Sentence, note: Callable[[int], object]) -> StepTable:
    labels = {place: span.label for span in sentence.spans for place in range(span.start, span.stop)}
    columns = [StepColumn(sentence.title, sentence.tokens.__getitem__), StepColumn(sentence.note_title, note)]
    if any(labels.values()):
        columns.append(StepColumn(heading("result"), lambda place: labels.get(place) or ""))
    return StepTable(Axis("token", "", len(sentence.tokens)), None, columns)


def _tables(parts: Sequence[Part]) -> Iterator[StepTable]:
    for part in parts:
        if isinstance(part, StepTable):
            yield part
        elif isinstance(part, Sentence) and part.note and part.tokens:
            yield _token_table(part, part.note)
        elif isinstance(part, Each):
            for position in range(int(min(part.axis.size, part.most))):
                yield from _tables(part.parts(position))


def _lines_as_tables(parts: Sequence[Part]) -> list[StepTable]:
    """A working gives a line to each sample or class, where a program would rather have a column."""
    columns: dict[Axis, list[StepColumn | Across]] = {}
    for node in dict.fromkeys(part.quantity for part in parts if isinstance(part, Lines)):
        if node.symbol and 1 <= len(node.axes) <= 2:
            id = node.symbol.id
            columns.setdefault(node.axes[0], []).append(
                across(id, node, node.axes[1]) if node.axes[1:] else column(id, node)
            )
    return [StepTable(axis, None, members) for axis, members in columns.items()]


def _name(axis: Axis, position: int) -> object:
    return position + 1 if axis.names is None else axis.names(position)


class _Reader:
    def __init__(self, lang: str) -> None:
        self.lang, self.composer = lang, Composer(lang, RenderContext())
        self.array = cache(self._array)

    @staticmethod
    def _array(node: Node) -> Any:
        values = node.values()
        return np.broadcast_to(values.astype(np.int64) if values.dtype == bool else values, node.shape)

    def text(self, item: object) -> str:
        return prose_text(self.composer.prose(item), self.lang, quote_labels=False)

    def value(self, entry: object) -> object:
        match entry:
            case Cell(quantity=Distance() as distance):
                # Distances are never held as an array.
                return distance.number(entry.at)
            case Cell():
                node = entry.quantity
                number = self.array(node).item(*[entry.at[axis] for axis in node.axes])
                return _name(node.classes, number) if isinstance(node, Labels) else number
            case Marked(entry=inner) | WithMembers(count=inner) | ToPlaces(cell=inner):
                return self.value(inner)
        return self.text(entry) or None

    def columns(self, table: StepTable) -> Iterator[tuple[str, list[object]]]:
        for given in table.columns:
            is_run = isinstance(given, Across)
            title = self.text(given.title) if isinstance(given, Across) else ""
            for each in map(given.column, range(given.axis.size)) if isinstance(given, Across) else [given]:
                heading = self.text(each.heading)
                values = [self.value(each.entry(position)) for position in range(table.axis.size)]
                yield f"{title} {heading}".strip() if is_run else heading, values


def to_frames(groups: Iterable[tuple[str, Sequence[Part]]], lang: str) -> dict[str, Any]:
    """A frame for each table of each named group of parts. A name's second frame is `name.2`."""
    try:
        pandas = import_module("pandas")
    except ImportError as error:
        raise ImportError("to_frames() needs pandas: pip install pandas") from error
    reader, frames, seen = _Reader(lang), {}, Counter[str]()
    for id, parts in groups:
        for table in list(_tables(parts)) or _lines_as_tables(parts):
            if _has_too_many_pairs(table):
                continue
            axis = table.axis
            index = pandas.Index(
                [_name(axis, position) for position in range(axis.size)],
                name=None if table.heading is None else reader.text(table.heading),
            )
            headings, values = zip(*reader.columns(table), strict=True)
            frame = pandas.DataFrame(dict(enumerate(values)), index=index).set_axis(list(headings), axis=1)
            seen[id] += 1
            frames[id if seen[id] == 1 else f"{id}.{seen[id]}"] = frame
    return frames
