"""A known mistake made on some data: what it gives, what to say of it, and where it goes astray."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Data, Node
from metrics_core.engine.node import graph
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.metrics.mistakes import Mistake

_SORTED = ("ranked", "entry", "threshold")
_PARTS = ("class", "label", "output")
_AVERAGES = ("macro", "weighted", "micro", "samples", "macro_pr")


@dataclass(frozen=True, slots=True)
class Departure:
    """The first number of the working that differs: its step, from 1, and the cell on either side."""

    step: int
    right: Cell
    wrong: Cell


@dataclass(frozen=True)
class Finding:
    """One known mistake, made on this data.

    Attributes:
        id: The mistake's stable name.
        value: The score that it gives.
        is_convention: Whether it is another accepted convention rather than an error.
    """

    id: str
    value: float
    is_convention: bool
    mistake: Mistake = field(repr=False)
    right: Derivation = field(repr=False)
    asked: Cell = field(repr=False)
    wrong: Cell = field(repr=False)
    # Whether `wrong` is something else that was put in the score's place.
    replaces_score: bool = field(default=False, repr=False)
    # Whether `value` is one row's number in the mistaken working, and not the score.
    is_of_one_row: bool = field(default=False, repr=False)

    @property
    def title(self) -> Phrase:
        """What was done, in one sentence."""
        return self._phrase("title")

    @property
    def text(self) -> Phrase:
        """Why that differs, and what to do."""
        return self._phrase("text")

    def _phrase(self, part: str) -> Phrase:
        words, metric, given = self.mistake.words or self.id, self.right.metric, self.mistake.given
        if told := self.mistake.told:
            return Phrase("custom.meaning", meaning=told) if part == "title" else Phrase("custom.compare")
        has_name = not self.right.record and metric in lookup("mistakes.metric", "en")
        name, average = _name(metric) if has_name else self.right.title, self.right.options.get("average")
        facts: dict[str, object] = {
            "asked": Phrase(f"mistakes.asked.{metric}")
            if has_name and metric in lookup("mistakes.asked", "en")
            else name,
            "how": Phrase(f"mistakes.metric.{metric}.how" if has_name else "custom.compare"),
            "found": _of_part(name, self.wrong) or name,
            "wanted": _of_part(name, self.asked)
            or Phrase(f"mistakes.average.{average if average in _AVERAGES else 'outputs'}"),
        }
        if given:
            facts |= {"given": self._given(), "given_how": Phrase(f"mistakes.metric.{given}.how")}
        prose = lookup("mistakes", "en").get(words, {})
        if self.is_of_one_row and part in prose.get("row", ()):
            return Phrase(f"mistakes.{words}.row.{part}", **facts)
        # What is true of only one metric, such as a library's habit, is kept under that metric's name.
        if part in prose.get(metric, ()):
            return Phrase(f"mistakes.{words}.{metric}.{part}", **facts)
        has_own_words = not given or part in prose
        return Phrase(f"mistakes.{words if has_own_words else 'neighbour'}.{part}", **facts)

    def _given(self) -> Phrase:
        """The other metric's name, with its class or average unless the question had the same."""
        name = _name(self.mistake.given)
        if "average" in self.right.options or self.asked.at:
            return name
        symbol = self.wrong.quantity.symbol
        if symbol and symbol.suffix in _AVERAGES:
            return Phrase(
                "mistakes.part.averaged", name=name, average=Phrase(f"mistakes.average.{symbol.suffix}")
            )
        return _of_part(name, self.wrong) or name

    def describe(self, lang: str = "en") -> str:
        """Say to a learner what was done, why it differs and what to do.

        Args:
            lang: "en" or "zh".

        Example:
            >>> d = mc.recall_score([1, 1, 1, 1, 0], [1, 1, 0, 0, 1])
            >>> print(mc.diagnose(d, "2/3")[0].describe())  # doctest: +ELLIPSIS
            That is the precision; you were asked for recall. Precision divides TP by...
        """
        return plain(Phrase("blanks.joined", first=self.title, second=self.text), lang)

    def departure(self) -> Departure:
        """The first number at which the mistake leaves the right working.

        Example:
            >>> finding = mc.diagnose(mc.mean_absolute_error([3, 5], [2, 9]), 5)[0]
            >>> finding.departure().step
            2
        """
        return self._departure

    @cached_property
    def _departure(self) -> Departure:
        # An answer to another question is compared as a whole, since its steps are not slips.
        compared = [] if self.mistake.kind == "other" else graph(self.wrong.quantity)
        twins = {_identity(node): node for node in compared if node.symbol}
        # A difference that is tiny beside the score's own, as clipping makes, is not the cause of it.
        noise = 1e-5 * min(1, abs(self.value - self.asked.quantity.number(self.asked.at))) + 1e-12
        composer, seen, last = self.right.composer(), 0, len(self.right.steps)
        for number, step in enumerate(self.right.steps, start=1):
            composer.section(step)
            cells = list(composer.context.cells.values())
            for cell in cells[seen:]:
                twin = _twin(cell, twins.get(_identity(cell.quantity))) if cell.quantity.symbol else None
                if twin and _differ(cell.quantity.number(cell.at), twin.quantity.number(twin.at), noise):
                    return Departure(number, cell, twin)
                last = min(last, number) if cell.key == self.asked.key else last
            seen = len(cells)
        return Departure(last, self.asked, self.wrong)


def value_at(finding: Finding, cell: Cell) -> float:
    """What a mistake makes of one number of the right working, or NaN if it has no such number."""
    twins = [node for node in graph(finding.wrong.quantity) if _identity(node) == _identity(cell.quantity)]
    twin = _twin(cell, twins[0]) if cell.quantity.symbol and len(twins) == 1 else None
    return float(twin.quantity.number(twin.at)) if twin else math.nan


def _name(metric: str) -> Phrase:
    return Phrase(f"mistakes.metric.{metric}.name")


def _of_part(name: Phrase, cell: Cell) -> Phrase | None:
    """A metric's name with the class, label or output that a cell is for, if there is one."""
    for axis, position in cell.at.items():
        if axis.kind in _PARTS:
            return Phrase(f"mistakes.part.{axis.kind}", name=name, part=axis.title(position))
    return None


def _identity(node: Node) -> tuple[object, ...]:
    symbol = node.symbol
    # A normaliser's name says which was chosen, but it plays the same part.
    suffix = symbol.suffix if symbol and symbol.id != "normaliser" else ""
    return symbol and (symbol.id, symbol.owner), suffix, *[axis.kind for axis in node.axes]


def _twin(cell: Cell, other: Node | None) -> Cell | None:
    if other is None or isinstance(cell.quantity, Data) or other.shape != cell.quantity.shape:
        return None
    pairs = list(zip(cell.quantity.axes, other.axes, strict=True))
    # Sorted by other scores, the same place may hold another row or threshold.
    if any(
        ours.kind in _SORTED and ours.name(cell.at[ours]) != theirs.name(cell.at[ours])
        for ours, theirs in pairs
    ):
        return None
    return Cell(other, {theirs: cell.at[ours] for ours, theirs in pairs})


def _differ(first: float, second: float, noise: float) -> bool:
    # A 0/0 that one working passes by, and the other gives a value, is no slip in itself.
    is_defined = not math.isnan(first) and not math.isnan(second)
    return is_defined and not math.isclose(first, second, rel_tol=1e-9, abs_tol=noise)
