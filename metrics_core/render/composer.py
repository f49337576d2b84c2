"""Turning the steps of a working into the display tree of `document`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Data, Node, Position
from metrics_core.engine.notation import Gap, Letter, Name, Number
from metrics_core.locales import Label, Phrase, Variable, spans, takes_facts
from metrics_core.render.document import (
    Block,
    Document,
    Entry,
    Equations,
    FixedProse,
    Grid,
    Paragraph,
    Prose,
    Section,
    TokenLine,
    TokenRun,
)
from metrics_core.render.equations import Equation, equation
from metrics_core.render.steps import (
    Across,
    Each,
    Lines,
    Marked,
    Notice,
    Part,
    Sentence,
    Span,
    Step,
    StepColumn,
    StepTable,
    ToPlaces,
    WithMembers,
    visible,
)
from metrics_core.render.writer import SHOWN_WHOLE, RenderContext, Writer

_MOST_TOKENS = 120
_TONES = {"TP": "tp", "FP": "fp", "FN": "fn", "TN": "tn", "y": "true", "ŷ": "predicted", "w": "weight"}


def _left_out(gap: Gap) -> Phrase:
    return Phrase("words.left_out", count=gap.count)


@cache
def _symbol(text: str, subscript: str) -> Name:
    """A symbol that the locale files mention."""
    is_letter = len(subscript.split(",")[0]) == 1
    below = (Letter(subscript) if is_letter else subscript,) if subscript else ()
    return Name(text, below, _TONES.get(text, ""))


@cache
def _fixed_prose(key: str, lang: str) -> FixedProse:
    return FixedProse(Composer(lang, RenderContext()).typeset(spans(Phrase(key), lang)))


class Composer:
    """Turns steps into sections."""

    def __init__(self, lang: str, context: RenderContext) -> None:
        self.lang, self.context, self._numerals = lang, context, Writer(context)

    def document(
        self,
        metric: str,
        answer: Sequence[Node] | StepTable,
        steps: Sequence[Step],
        given: StepTable | None = None,
        title: object = None,
    ) -> Document:
        result = self.result(answer)
        named = self.prose(title or Phrase(f"{metric}.title"))
        sections = [self.section(step) for step in steps]
        return Document(self.lang, metric, named, result, sections, self._grid(given) if given else None)

    def result(self, answer: Sequence[Node] | StepTable) -> Equations | Grid:
        if isinstance(answer, StepTable):
            return self._grid(answer)
        return Equations(
            [line for node in answer for line in self._lines(Lines(node), {}, with_working=False)]
        )

    def section(self, step: Step) -> Section:
        text = Paragraph(self._filled(f"{step.id}.text", step.facts))
        return Section(
            step.id, self._filled(f"{step.id}.title", step.facts), [text, *self.blocks(step.parts)]
        )

    def _filled(self, key: str, facts: Mapping[str, object]) -> Prose:
        if takes_facts(key, self.lang):
            return self.typeset(spans(Phrase(key, **facts), self.lang))
        return _fixed_prose(key, self.lang)

    def blocks(self, parts: Sequence[Part]) -> Iterator[Block]:
        for part in parts:
            if isinstance(part, Lines):
                yield Equations(self._lines(part, part.at))
            elif isinstance(part, StepTable):
                yield self._grid(part)
            elif isinstance(part, Sentence):
                yield self._token_line(part)
            elif isinstance(part, Each) and part.axis.size > part.most:
                self.context.is_shortened = True
                yield from self.blocks(part.parts(next(iter(self.context.focus.get(part.axis, ())), 0)))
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
        if isinstance(item, str):
            return (item,)
        if isinstance(item, Phrase) and not takes_facts(item.key, self.lang):
            return _fixed_prose(item.key, self.lang)
        if isinstance(item, Cell):
            return self._number(item)
        if isinstance(item, Label):
            return (item,)
        return self.typeset(spans(item, self.lang))

    def typeset(self, resolved: Sequence[object]) -> Prose:
        """The spans of a phrase, with its numbers and symbols as notation."""
        prose: list[object] = []
        for span in resolved:
            if isinstance(span, str):
                prose.append(span)
            elif isinstance(span, Cell):
                prose += self._number(span)
            elif isinstance(span, Variable):
                prose.append(_symbol(span.text, span.subscript))
            elif isinstance(span, ToPlaces):
                number = self._numerals.operand(span.cell.quantity, span.cell.at)
                prose.append(
                    number.respelled(span.text, number.is_exact) if isinstance(number, Number) else number
                )
            else:
                prose.append(span)
        return tuple(prose)

    def _number(self, cell: Cell) -> Prose:
        written = self._numerals.operand(cell.quantity, cell.at)
        return ("≈", written) if isinstance(written, Number) and not written.is_exact else (written,)

    def _shown(self, axis: Axis, only: Array | None = None) -> Sequence[int | Gap]:
        if only is None and axis.size <= SHOWN_WHOLE:
            return range(axis.size)
        return self.context.shown(axis, np.arange(axis.size) if only is None else np.flatnonzero(only))

    def _lines(self, lines: Lines, at: Position, with_working: bool = True) -> list[Equation | Paragraph]:
        for axis in lines.quantity.axes:
            if axis not in at:
                written: list[Equation | Paragraph] = []
                for position in self._shown(axis, lines.only if at is lines.at else None):
                    if isinstance(position, Gap):
                        written.append(Paragraph(self.prose(_left_out(position))))
                    else:
                        written += self._lines(lines, {**at, axis: position}, with_working)
                return written
        line = equation(Cell(lines.quantity, at), self.context, with_working)
        if lines.caption and (caption := lines.caption(at)):
            line.caption = self.prose(caption)
        return [line]

    def _grid(self, table: StepTable) -> Grid:
        columns: list[StepColumn] = []
        groups: list[tuple[Prose, int]] = []
        if table.heading is not None:
            columns.append(StepColumn(table.heading, table.axis.title, table.footer, is_given=True))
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
        for place, column in enumerate(columns):
            for row in rows if column.is_given else ():
                row[place].is_result = False
        headings = [self.prose(column.heading) for column in columns]
        return Grid(groups, headings, rows, table.heading is not None, table.footer is not None)

    def _token_line(self, sentence: Sentence) -> TokenLine:
        count = min(len(sentence.tokens), _MOST_TOKENS)
        spans: list[Span] = []
        for span in [*[span for span in sentence.spans if span.start < count], Span(count, count)]:
            spans += Span(spans[-1].stop if spans else 0, span.start, ""), span
        runs = [self._token_run(sentence, span, count) for span in spans if span.start < span.stop]
        rest: Prose = () if count else self.prose(Phrase("words.no_tokens"))
        if count < len(sentence.tokens):
            rest = self.prose(_left_out(Gap(len(sentence.tokens) - count)))
        return TokenLine(self.prose(sentence.title), runs, self.prose(sentence.note_title), rest)

    def _token_run(self, sentence: Sentence, span: Span, count: int) -> TokenRun:
        places = range(span.start, min(span.stop, count))
        notes = [self._entry(sentence.note(place)) for place in places] if sentence.note else []
        key = span.cell.key if span.cell else ""
        if span.cell:
            self.context.cells.setdefault(key, span.cell)
        label = () if span.label is None else self.prose(span.label)
        return TokenRun([visible(sentence.tokens[place]) for place in places], notes, span.kind, label, key)

    def _across(self, across: Across) -> list[StepColumn]:
        gap = StepColumn("…", lambda _: "…", "…")
        return [gap if isinstance(at, Gap) else across.column(at) for at in self._shown(across.axis)]

    def _gap_row(self, gap: Gap, width: int) -> list[Entry]:
        return [Entry(self.prose(_left_out(gap))), *[Entry(("…",)) for _ in range(width - 1)]]

    def _entry(self, item: object) -> Entry:
        if isinstance(item, Cell):
            is_given = isinstance(item.quantity, Data) and item.quantity.argument
            return Entry(self._number(item), (), "", not is_given)
        if isinstance(item, Marked):
            entry = self._entry(item.entry)
            entry.mark = item.kind
            return entry
        if isinstance(item, WithMembers):
            note = self.prose(item.members) if item.members.total else ()
            return Entry(self.prose(item.count), note, is_result=True)
        return Entry(self.prose(item), is_result=not isinstance(item, str))
