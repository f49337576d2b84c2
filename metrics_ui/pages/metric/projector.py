"""One step at a time, with each result hidden until it is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from metrics_core.engine.notation import Expression, Name
from metrics_core.render.document import Block, Entry, Equations, Grid, Paragraph, Section, TokenLine
from metrics_core.render.equations import Equation

_HIDDEN = Name("?", tone="hidden")
# A table with more results than these is revealed a row at a time.
_MOST_AT_ONCE = 4

Piece = Paragraph | Grid | Equation | TokenLine


def _pieces(section: Section) -> Iterator[Piece]:
    for block in section.blocks:
        yield from block.lines if isinstance(block, Equations) else [block]


def _first_rows(grid: Grid) -> list[int]:
    """For each press that a table takes, the first row that it reveals."""
    counts = [sum(bool(entry.is_result or entry.mark) for entry in row) for row in grid.rows]
    rows = [number for number, count in enumerate(counts) if count]
    return rows if sum(counts) > _MOST_AT_ONCE else rows[:1]


def _presses(piece: Piece) -> int:
    if isinstance(piece, TokenLine):
        return int(any(run.mark for run in piece.runs))
    return len(_first_rows(piece)) if isinstance(piece, Grid) else int(isinstance(piece, Equation))


def presses(section: Section) -> int:
    """How many presses it takes to reveal the whole section."""
    return sum(map(_presses, _pieces(section)))


def as_question(piece: Piece, revealed: int = 0) -> Piece:
    """An equation without its result, a sentence without its marks, or a table after so many presses."""
    if isinstance(piece, TokenLine):
        return replace(piece, runs=[replace(run, mark="", cell="") for run in piece.runs])
    if isinstance(piece, Equation):
        sides, relations = (*piece.sides[: piece.posed], _HIDDEN), (*piece.relations[: piece.posed - 1], "=")
        return replace(piece, sides=sides, relations=relations, result_from=piece.posed)
    assert isinstance(piece, Grid)
    first = _first_rows(piece)[revealed]
    hidden = [
        [Entry((_HIDDEN,)) if entry.is_result else replace(entry, mark="") for entry in row]
        for row in piece.rows[first:]
    ]
    return replace(piece, rows=[*piece.rows[:first], *hidden])


def up_to(section: Section, revealed: int) -> Section:
    """The section with so many results shown, the next as a question, and nothing after it."""
    blocks: list[Block] = []
    for piece in _pieces(section):
        is_question = revealed < _presses(piece)
        shown = as_question(piece, revealed) if is_question else piece
        blocks.append(Equations([shown]) if isinstance(shown, Equation) else shown)
        if is_question:
            break
        revealed -= _presses(piece)
    return replace(section, blocks=blocks)


def _keys(spans: Iterable[object]) -> Iterator[str]:
    for span in spans:
        if isinstance(span, Expression):
            yield getattr(span, "cell", "")
            yield from _keys(span.operands)


def _keys_shown(section: Section) -> Iterator[str]:
    for piece in _pieces(section):
        if isinstance(piece, Grid):
            yield from _keys(span for row in piece.rows for entry in row for span in entry.text)
        elif isinstance(piece, TokenLine):
            yield from _keys(span for run in piece.runs for note in run.notes for span in note.text)
        else:
            yield from _keys(piece.sides if isinstance(piece, Equation) else piece.text)


@dataclass(slots=True)
class Place:
    """Where the class is: a step counted from 1, and how many of its results they have seen."""

    step: int = 1
    revealed: int = 0

    def within(self, sections: Sequence[Section]) -> Place:
        step = min(max(self.step, 1), len(sections))
        return Place(step, min(max(self.revealed, 0), presses(sections[step - 1])))

    def moved(self, sections: Sequence[Section], move: str) -> Place:
        here = self.within(sections)
        step, revealed, count = here.step, here.revealed, presses(sections[here.step - 1])
        if move == "back":
            if revealed or step == 1:
                return Place(step, max(0, revealed - 1))
            return Place(step - 1, presses(sections[step - 2]))
        if revealed < count:
            return Place(step, count if move == "all" else revealed + 1)
        return Place(step + 1) if step < len(sections) else here

    def is_last(self, sections: Sequence[Section]) -> bool:
        return self.within(sections) == self.moved(sections, "next")

    def keys_seen(self, sections: Sequence[Section]) -> set[str]:
        """The keys of all the numbers that have been on screen up to here."""
        here = self.within(sections)
        seen = *sections[: here.step - 1], up_to(sections[here.step - 1], here.revealed)
        return {key for section in seen for key in _keys_shown(section) if key}
