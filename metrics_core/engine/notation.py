"""The display tree of an expression. Operations write it, and printers set it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from metrics_core.locales import Listing

RELATION, SUM, PRODUCT, POWER, ATOM = range(5)
PRECEDENCE = {"+": SUM, "−": SUM, "·": PRODUCT, "/": PRODUCT}

_parsed = lru_cache(maxsize=4096)(Fraction)


@dataclass(frozen=True, slots=True)
class Number:
    """A numeral such as `0.8`, `4/15` or `2.220e-16`. `cell` is the key of the quantity it came from."""

    text: str
    is_exact: bool = True
    cell: str = ""
    tone: str = ""

    @property
    def worth(self) -> Fraction:
        return _parsed(self.text)


@dataclass(frozen=True, slots=True)
class Undefined:
    """A value with no numeral: NaN, or an infinity."""

    cell: str = ""
    text: str = "NaN"

    @classmethod
    def of(cls, value: float, cell: str = "") -> Undefined:
        return cls(cell, "∞" if value > 0 else "−∞" if value < 0 else "NaN")


class Letter(str):
    """A subscript that stands for any position."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Name:
    """A symbol. A subscript that is not a `Letter` names a position, and may be a user's text."""

    text: str
    subscripts: tuple[str, ...] = ()
    tone: str = ""


@dataclass(frozen=True, slots=True)
class Words:
    """A class label inside an expression."""

    text: str
    cell: str = ""


@dataclass(frozen=True, slots=True)
class Gap:
    """Terms left out of a long sum or list."""

    count: int


@dataclass(frozen=True, slots=True)
class Counted:
    """The number of things listed."""

    members: Listing


@dataclass(frozen=True, slots=True)
class Infix:
    operator: str
    operands: tuple[Math, ...]


@dataclass(frozen=True, slots=True)
class Over:
    top: Math
    bottom: Math

    def on_one_line(self) -> Infix:
        return Infix("/", (grouped(self.top, POWER, allow_product=True), grouped(self.bottom, POWER)))


@dataclass(frozen=True, slots=True)
class Form:
    """A fixed arrangement: group, minus, abs, square, power, root, log, test, choose, sigma or a function."""

    kind: str
    operands: tuple[Math, ...]


Math = Number | Undefined | Name | Words | Gap | Counted | Infix | Over | Form


def is_fraction(node: Math) -> bool:
    return isinstance(node, Over) or (isinstance(node, Number) and "/" in node.text)


def precedence(node: Math) -> int:
    if isinstance(node, Infix):
        return PRECEDENCE.get(node.operator, RELATION)
    if isinstance(node, Number) and node.text[0] == "-":
        return SUM
    if is_fraction(node) or (isinstance(node, Number) and "e" in node.text):
        return PRODUCT
    if isinstance(node, Form):
        return {"minus": SUM, "sigma": SUM, "square": POWER, "power": POWER}.get(node.kind, ATOM)
    return ATOM


def grouped(node: Math, at_least: int, allow_product: bool = False) -> Math:
    """The node, in brackets if it binds more loosely than its place requires."""
    is_product = isinstance(node, Infix) and node.operator == "·"
    if precedence(node) >= at_least or (allow_product and is_product):
        return node
    return Form("group", (node,))


def infix(operator: str, *operands: Math) -> Math:
    level = PRECEDENCE.get(operator, RELATION)
    first, *rest = operands
    if not rest:
        return first
    later = [grouped(operand, min(level + 1, PRODUCT)) for operand in rest]
    return Infix(operator, (grouped(first, level), *later))


def children(node: Math) -> tuple[Math, ...]:
    if isinstance(node, Over):
        return node.top, node.bottom
    return node.operands if isinstance(node, Infix | Form) else ()


def holds(node: Math, kind: type) -> bool:
    return isinstance(node, kind) or any(holds(child, kind) for child in children(node))


def holds_fraction(node: Math) -> bool:
    """Whether some numeral in it is a fraction."""
    return "/" in node.text if isinstance(node, Number) else any(map(holds_fraction, children(node)))
