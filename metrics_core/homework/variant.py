"""One student's homework in one language: its problems, their parts, and each blank with its answer.

Every variant of a worksheet has the same parts, blanks and marks, and the same answers in both languages.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from html import escape
from itertools import tee

from metrics_core.derivation import Derivation
from metrics_core.engine.notation import Math
from metrics_core.homework.markup import plain_html, subscripted
from metrics_core.lazy import cached_property
from metrics_core.practice.answers import PLACES_ASKED
from metrics_core.practice.findings import Finding
from metrics_core.render.document import Block, Grid, Prose
from metrics_core.render.text import prose_text


def answer_text(value: float) -> str:
    """A number to the places asked, rounded half up."""
    # The nudge takes 0.8335 up although its float lies just below the half.
    units = int(abs(value) * 10**PLACES_ASKED + 0.5 + 1e-7)
    return f"{(units if value >= 0 else -units) / 10**PLACES_ASKED:.{PLACES_ASKED}f}"


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    """What a known mistake gives. Several mistakes may give one value.

    `id` is the same in every variant.
    """

    id: str
    value: float
    title: str
    text: str
    # Whether some book or library would give it, although the question asks otherwise.
    is_convention: bool = False
    rework: Callable[[], Finding] | None = field(default=None, repr=False, compare=False)

    @property
    def finding(self) -> Finding | None:
        """The mistaken working, if the mistake has one. It is made afresh."""
        return self.rework() if self.rework else None


@dataclass(frozen=True, slots=True)
class Choice:
    """`letter` is its place in this variant, and `id` is the same in every variant."""

    id: str
    letter: str
    text: str
    why: str
    is_right: bool


@dataclass(frozen=True)
class Blank:
    """One marked answer: a number, or else one of `choices`.

    `label` is the part's, with a number if the part has several blanks, as in 2b.3. `name` then says which.
    """

    label: str
    name: str
    marks: float
    value: float = 0
    is_count: bool = False
    choices: Sequence[Choice] = ()
    find_wrong: Callable[[], Iterable[WrongAnswer]] = field(default=tuple, repr=False)
    find_early: Callable[[], Sequence[float]] = field(default=tuple, repr=False)

    @property
    def text(self) -> str:
        """The right answer as the key prints it."""
        if self.choices:
            return next(choice.letter for choice in self.choices if choice.is_right)
        return self.written(self.value)

    def written(self, value: float) -> str:
        return str(round(value)) if self.is_count else answer_text(value)

    @cached_property
    def early(self) -> Sequence[float]:
        """Other answers that earn full marks: the method is right, with the steps rounded to three places."""
        return self.find_early()

    @cached_property
    def _found(self) -> Iterator[WrongAnswer]:
        return tee(self.find_wrong(), 1)[0]

    def each_wrong(self) -> Iterator[WrongAnswer]:
        """`wrong`, each worked out when first reached, so that a marker can stop at the first that fits."""
        return copy(self._found)

    @cached_property
    def wrong(self) -> Sequence[WrongAnswer]:
        """The finite answers of known mistakes that differ from the right one, the likeliest first."""
        return list(self.each_wrong())


@dataclass(frozen=True, slots=True)
class AnswerGrid:
    """The headings of a part whose blanks form a table, which they fill row by row."""

    corner: str
    rows: Sequence[str]
    columns: Sequence[str]


@dataclass(frozen=True, slots=True)
class Step:
    """A step on the way to an answer, with a blank for each of its symbols. It is not marked."""

    question: Prose
    symbols: Sequence[Math]
    # The quantity and its values, by which a later part knows that it has been asked for.
    key: object


@dataclass(frozen=True)
class Part:
    """One question about a problem's data. `label` is like 2b, or 2 if the problem has no other part."""

    label: str
    lang: str
    # What is asked, in a few words that every variant shares.
    title: str
    find_prompt: Callable[[], Prose] = field(repr=False)
    marks: float
    blanks: Sequence[Blank]
    grid: AnswerGrid | None = None
    derivation: Derivation | None = field(default=None, repr=False)
    find_steps: Callable[[], Sequence[Step]] = field(default=tuple, repr=False)
    find_working: Callable[[], Sequence[str]] = field(default=tuple, repr=False)
    find_symbols: Callable[[], Sequence[str]] = field(default=tuple, repr=False)
    # Numbers that only this part needs, such as its costs. They follow the prompt.
    table: Grid | None = None

    @property
    def table_html(self) -> str:
        return plain_html("", [self.table], self.lang) if self.table else ""

    @cached_property
    def prompt(self) -> Prose:
        """It states every convention that the answer depends on, apart from the places to give."""
        return self.find_prompt()

    @cached_property
    def prompt_text(self) -> str:
        return prose_text(self.prompt, self.lang)

    @cached_property
    def working(self) -> Sequence[str]:
        """A short solution, in lines of plain text, and then what its symbols stand for."""
        return [*self.find_working(), *self.find_symbols()]

    @property
    def working_html(self) -> str:
        html = "<br>".join([escape(line, False) for line in self.working])
        return subscripted(html) if self.derivation else html


@dataclass(frozen=True)
class Problem:
    """One situation and its parts. `story` is the teacher's own, and `statement` follows it."""

    number: int
    lang: str
    title: str
    story: str
    find_statement: Callable[[], Sequence[Block]] = field(repr=False)
    parts: Sequence[Part]

    @cached_property
    def statement(self) -> Sequence[Block]:
        return self.find_statement()

    @property
    def marks(self) -> float:
        return sum(part.marks for part in self.parts)

    @cached_property
    def plain_html(self) -> str:
        """The story and the statement, without the styles or MathML that a course's site may strip."""
        return plain_html(self.story, self.statement, self.lang)


@dataclass(frozen=True, slots=True)
class Variant:
    """`number` counts from 1."""

    number: int
    problems: Sequence[Problem]

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def blanks(self) -> list[Blank]:
        return [blank for part in self.parts for blank in part.blanks]

    @property
    def marks(self) -> float:
        return sum(problem.marks for problem in self.problems)
