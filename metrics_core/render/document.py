"""The display tree of a whole working, in one language. Printers read nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.engine.notation import Name
from metrics_core.locales import Phrase, plain
from metrics_core.render.equations import Chain, Equation

# Strings, `Label`s, `Code` and notation.
Prose = tuple[object, ...]

_FEWEST_MAPPED = 4


class FixedProse(tuple[object, ...]):
    """The prose of a phrase without facts. Each is made once, so a printer may cache it by identity."""

    __slots__ = ()
    __hash__ = object.__hash__


@dataclass(slots=True)
class Paragraph:
    text: Prose
    # The id of the notice that this is, if it is one.
    notice: str = ""


@dataclass(slots=True)
class Equations:
    """A run of equations. A paragraph among them says what was left out."""

    lines: Sequence[Equation | Paragraph]


@dataclass(slots=True)
class Entry:
    text: Prose
    note: Prose = ()
    mark: str = ""
    # Whether it holds something worked out, as opposed to something given.
    is_result: bool = False


@dataclass(slots=True)
class Grid:
    """A table. `groups` are titles over runs of columns, each with the number of columns it spans."""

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


@dataclass(slots=True)
class TokenRun:
    """Neighbouring tokens with one mark, or none. `cell` is the key of the number that they stand for."""

    tokens: Sequence[str]
    notes: Sequence[Entry] = ()
    mark: str = ""
    label: Prose = ()
    cell: str = ""


@dataclass(slots=True)
class TokenLine:
    """A sentence. `rest` says that it is empty, or how much of it was left out."""

    title: Prose
    runs: Sequence[TokenRun]
    note_title: Prose = ()
    rest: Prose = ()


Block = Paragraph | Equations | Grid | TokenLine


@dataclass(slots=True)
class Section:
    id: str
    title: Prose
    blocks: Sequence[Block]


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """A metric in general. It holds no data and is shared between calls, so a printer may cache it."""

    # The formulas of the results, and then those of the symbols that they use.
    leading: Sequence[Chain]
    supporting: Sequence[Chain]
    symbols: Sequence[tuple[Name, Prose]]
    notes: Sequence[Prose]


@dataclass(slots=True)
class Document:
    lang: str
    metric: str
    title: Prose
    result: Equations | Grid
    sections: Sequence[Section]
    # The inputs, for a reader who does not have them on screen.
    given: Grid | None = None
    definition: Definition | None = None
    # All of the inputs, where `given` leaves some out.
    appendix: Sequence[Block] = ()

    def caption(self, part: str) -> str:
        """The heading of a part that is not a step."""
        return plain(Phrase(f"definition.{part}"), self.lang)

    @property
    def outline(self) -> list[Prose]:
        """The titles of the steps, if there are enough of them to need a map."""
        return [section.title for section in self.sections] if len(self.sections) >= _FEWEST_MAPPED else []

    @property
    def opening(self) -> list[tuple[str, Sequence[Block]]]:
        """The headed parts between the definition and the working."""
        parts: list[tuple[str, Sequence[Block]]] = [(self.caption("result"), [self.result])]
        return [*parts, (self.caption("input"), self.input)] if self.given else parts

    @property
    def input(self) -> list[Block]:
        """The table of inputs, and where to find any that it leaves out."""
        is_listed = any(isinstance(block, Grid) for block in self.appendix)
        pointer = [Paragraph((self.caption("see_appendix"),))] if is_listed else []
        return [self.given, *pointer] if self.given else []
