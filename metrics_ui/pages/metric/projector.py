"""One step at a time, with each result hidden until it is asked for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from metrics_core.engine.notation import Name
from metrics_core.render.document import Block, Entry, Equations, Grid, Paragraph, Section
from metrics_core.render.equations import Equation

_HIDDEN = Name("?", tone="hidden")

Piece = Paragraph | Grid | Equation


def _pieces(section: Section) -> Iterator[Piece]:
    for block in section.blocks:
        yield from block.lines if isinstance(block, Equations) else [block]


def _has_result(piece: Piece) -> bool:
    if isinstance(piece, Grid):
        return any(entry.is_result or entry.mark for row in piece.rows for entry in row)
    return isinstance(piece, Equation)


def results(section: Section) -> list[Piece]:
    return list(filter(_has_result, _pieces(section)))


def as_question(piece: Piece) -> Piece:
    if isinstance(piece, Equation):
        sides, relations = (*piece.sides[: piece.posed], _HIDDEN), (*piece.relations[: piece.posed - 1], "=")
        return replace(piece, sides=sides, relations=relations, result_from=piece.posed)
    assert isinstance(piece, Grid)
    rows = [[Entry((_HIDDEN,)) if e.is_result else replace(e, mark="") for e in row] for row in piece.rows]
    return replace(piece, rows=rows)


def up_to(section: Section, revealed: int) -> Section:
    """The section with so many results shown, the next as a question, and nothing after it."""
    blocks: list[Block] = []
    for piece in _pieces(section):
        is_question = _has_result(piece) and (revealed := revealed - 1) < 0
        shown = as_question(piece) if is_question else piece
        blocks.append(Equations([shown]) if isinstance(shown, Equation) else shown)
        if is_question:
            break
    return replace(section, blocks=blocks)


@dataclass(slots=True)
class Place:
    """Where the class is: a step counted from 1, and how many of its results they have seen."""

    step: int = 1
    revealed: int = 0

    def within(self, sections: list[Section]) -> Place:
        step = min(max(self.step, 1), len(sections))
        return Place(step, min(max(self.revealed, 0), len(results(sections[step - 1]))))

    def moved(self, sections: list[Section], move: str) -> Place:
        here = self.within(sections)
        step, revealed, count = here.step, here.revealed, len(results(sections[here.step - 1]))
        if move == "back":
            if revealed or step == 1:
                return Place(step, max(0, revealed - 1))
            return Place(step - 1, len(results(sections[step - 2])))
        if revealed < count:
            return Place(step, count if move == "all" else revealed + 1)
        return Place(step + 1) if step < len(sections) else here

    def has_seen(self, sections: list[Section], key: str) -> bool:
        """Whether the line that works out a cell has been revealed. If none does, whether all have."""
        here = self.within(sections)
        for step, section in enumerate(sections, start=1):
            for count, piece in enumerate(results(section), start=1):
                if isinstance(piece, Equation) and piece.cell == key:
                    return (here.step, here.revealed) >= (step, count)
        return here == here.moved(sections, "next")
