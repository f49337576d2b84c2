"""The display tree of a whole working, in one language. Printers read nothing else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Data, Node, Position
from metrics_core.engine.notation import Gap, Letter, Name, Number
from metrics_core.locales import Phrase, Variable, spans
from metrics_core.render.equations import Equation, equation
from metrics_core.render.steps import (
    Across,
    Column,
    Each,
    Lines,
    Marked,
    Notice,
    Part,
    Step,
    Table,
    ToPlaces,
    WithMembers,
)
from metrics_core.render.writer import RenderContext, Writer

# Strings, `Label`s, `Code` and notation.
Prose = tuple[object, ...]

_TONES = {"TP": "tp", "FP": "fp", "FN": "fn", "TN": "tn", "y": "true", "ŷ": "predicted", "w": "weight"}


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Prose
    # The id of the notice that this is, if it is one.
    notice: str = ""


@dataclass(frozen=True, slots=True)
class Equations:
    """A paragraph among the lines says what was left out."""

    lines: Sequence[Equation | Paragraph]


@dataclass(frozen=True, slots=True)
class Entry:
    text: Prose
    note: Prose = ()
    mark: str = ""
    # Whether it holds something worked out, as opposed to something given.
    is_result: bool = False


@dataclass(frozen=True, slots=True)
class Grid:
    """`groups` are titles over runs of columns, each with the number of columns it spans."""

    groups: Sequence[tuple[Prose, int]]
    headings: Sequence[Prose]
    rows: Sequence[Sequence[Entry]]
    has_row_headings: bool
    has_footer: bool

    def flat_headings(self) -> list[Prose]:
        """Each heading with its group's title, for formats that have one header row."""
        titles = [title for title, span in self.groups for _ in range(span)]
        return [
            (*title, " ", *text) if title else text for title, text in zip(titles, self.headings, strict=True)
        ]


Block = Paragraph | Equations | Grid


@dataclass(frozen=True, slots=True)
class Section:
    id: str
    title: Prose
    blocks: Sequence[Block]


@dataclass(frozen=True, slots=True)
class Document:
    lang: str
    metric: str
    title: Prose
    result: Equations | Grid
    sections: Sequence[Section]
    # The inputs, for a reader who does not have them on screen.
    given: Grid | None = None

    @property
    def opening(self) -> list[Block]:
        return [self.result] if self.given is None else [self.result, self.given]


def _left_out(gap: Gap) -> Phrase:
    return Phrase("words.left_out", count=gap.count)


class Composer:
    """Turns steps into sections."""

    def __init__(self, lang: str, context: RenderContext) -> None:
        self.lang, self.context = lang, context

    def document(
        self, metric: str, answer: Sequence[Node] | Table, steps: Sequence[Step], given: Table | None = None
    ) -> Document:
        result = (
            self._grid(answer)
            if isinstance(answer, Table)
            else Equations(
                [line for node in answer for line in self._lines(Lines(node), {}, with_working=False)]
            )
        )
        title = self.prose(Phrase(f"{metric}.title"))
        sections = [self.section(step) for step in steps]
        return Document(self.lang, metric, title, result, sections, self._grid(given) if given else None)

    def section(self, step: Step) -> Section:
        text = Paragraph(self.prose(Phrase(f"{step.id}.text", **step.facts)))
        title = self.prose(Phrase(f"{step.id}.title", **step.facts))
        return Section(step.id, title, [text, *self.blocks(step.parts)])

    def blocks(self, parts: Sequence[Part]) -> Iterator[Block]:
        for part in parts:
            if isinstance(part, Lines):
                yield Equations(list(self._lines(part, part.at)))
            elif isinstance(part, Table):
                yield self._grid(part)
            elif isinstance(part, Each):
                for position in self._shown(part.axis):
                    yield from self.blocks(
                        [_left_out(position)] if isinstance(position, Gap) else part.parts(position)
                    )
            elif isinstance(part, Notice):
                yield Paragraph(self.prose(part.phrase), part.id)
            else:
                yield Paragraph(self.prose(part))

    def prose(self, item: object) -> Prose:
        return tuple(part for span in spans(item, self.lang) for part in self._set(span))

    def _set(self, span: object) -> Prose:
        if isinstance(span, Cell):
            written = Writer(self.context).operand(span.quantity, span.at)
            is_rounded = isinstance(written, Number) and not written.is_exact
            return ("≈", written) if is_rounded else (written,)
        if isinstance(span, ToPlaces):
            written = Writer(self.context).operand(span.cell.quantity, span.cell.at)
            return (replace(written, text=span.text) if isinstance(written, Number) else written,)
        if isinstance(span, Variable):
            is_letter = len(span.subscript.split(",")[0]) == 1
            below = (Letter(span.subscript) if is_letter else span.subscript,) if span.subscript else ()
            return (Name(span.text, below, _TONES.get(span.text, "")),)
        return (span,)

    def _shown(self, axis: Axis, only: Array | None = None) -> list[int | Gap]:
        return self.context.shown(axis, np.arange(axis.size) if only is None else np.flatnonzero(only))

    def _lines(self, lines: Lines, at: Position, with_working: bool = True) -> Iterator[Equation | Paragraph]:
        axis = next((axis for axis in lines.quantity.axes if axis not in at), None)
        if axis is None:
            line = equation(Cell(lines.quantity, at), self.context, with_working)
            caption = lines.caption(at) if lines.caption else None
            yield replace(line, caption=self.prose(caption)) if caption else line
            return
        for position in self._shown(axis, lines.only if at is lines.at else None):
            if isinstance(position, Gap):
                yield Paragraph(self.prose(_left_out(position)))
            else:
                yield from self._lines(lines, {**at, axis: position}, with_working)

    def _grid(self, table: Table) -> Grid:
        columns: list[Column] = []
        groups: list[tuple[Prose, int]] = []
        if table.heading is not None:
            columns.append(Column(table.heading, table.axis.title, table.footer))
            groups.append(((), 1))
        for given in table.columns:
            run = self._across(given) if isinstance(given, Across) else [given]
            columns += run
            groups.append((self.prose(given.title) if isinstance(given, Across) else (), len(run)))
        rows = [
            self._gap_row(position, len(columns))
            if isinstance(position, Gap)
            else [self._entry(column.entry(position)) for column in columns]
            for position in self._shown(table.axis)
        ]
        if table.footer is not None:
            rows.append([self._entry("" if column.footer is None else column.footer) for column in columns])
        if table.heading is not None:
            rows = [[replace(row[0], is_result=False), *row[1:]] for row in rows]
        headings = [self.prose(column.heading) for column in columns]
        return Grid(groups, headings, rows, table.heading is not None, table.footer is not None)

    def _across(self, across: Across) -> list[Column]:
        gap = Column("…", lambda _: "…", "…")
        return [gap if isinstance(at, Gap) else across.column(at) for at in self._shown(across.axis)]

    def _gap_row(self, gap: Gap, width: int) -> list[Entry]:
        return [Entry(self.prose(_left_out(gap))), *[Entry(("…",))] * (width - 1)]

    def _entry(self, item: object) -> Entry:
        if isinstance(item, Marked):
            return replace(self._entry(item.entry), mark=item.kind)
        if isinstance(item, WithMembers):
            note = self.prose(item.members) if item.members.total else ()
            return Entry(self.prose(item.count), note, is_result=True)
        is_given = isinstance(item, Cell) and isinstance(item.quantity, Data) and item.quantity.argument
        return Entry(self.prose(item), is_result=not is_given and not isinstance(item, str))
