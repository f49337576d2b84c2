"""The display tree of an expression. Operations write it, and printers set it.

A node works out its `contents`, `precedence` and `width` from its operands when it is made, so that no
printer has to walk a tree to find them. Trees share nodes, so none is changed afterwards. The classes are
not frozen only because that would triple the cost of making one.
"""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from metrics_core.locales import Listing

RELATION, SUM, PRODUCT, POWER, ATOM = range(5)
# Unicode's invisible operator between a function and its argument, as in max over i of (…).
APPLIED = "\u2061"
PRECEDENCE = {"+": SUM, "−": SUM, "·": PRODUCT, "/": PRODUCT, APPLIED: ATOM}
_FORM_PRECEDENCE = {"minus": SUM, "sigma": SUM, "sum": PRODUCT, "square": POWER, "power": POWER}

# The bits of `contents`. FRACTION is a numeral such as 4/15, and FUNCTION is one of `_FUNCTIONS`.
ROUNDED, FRACTION, OVER, NAME, GAP, FUNCTION = [1 << bit for bit in range(6)]
_FUNCTIONS = frozenset(("ln", "exp", "log", "power", "square", "abs", "choose"))

PRIME = "′"


@lru_cache(maxsize=4096)
def parse_numeral(text: str) -> Fraction:
    return Fraction(text) if "/" in text else Fraction(*Decimal(text).as_integer_ratio())


class Expression:
    """What every node of the tree has, with the values of a plain leaf."""

    operands: tuple[Math, ...] = ()
    # What occurs anywhere in it, as bits.
    contents = 0
    precedence = ATOM
    # Roughly how many characters wide it is when typeset.
    width: float = 12
    # The printer keeps the markup of a numeral or a symbol here, since most are used in several lines.
    mathml = ""

    def _enclose(self, operands: tuple[Math, ...], contents: int = 0) -> None:
        width: float = 0
        for operand in operands:
            contents |= operand.contents
            width += operand.width + 2
        self.operands, self.contents, self.width = operands, contents, width


@dataclass(init=False)
class Number(Expression):
    """A numeral such as `0.8`, `4/15` or `2.220e-16`. `cell` is the key of the quantity it came from."""

    text: str
    is_exact: bool
    cell: str
    tone: str

    def __init__(self, text: str, is_exact: bool = True, cell: str = "", tone: str = "") -> None:
        self.text, self.is_exact, self.cell, self.tone = text, is_exact, cell, tone
        self.width = len(text)
        self.contents = (0 if is_exact else ROUNDED) | (FRACTION if "/" in text else 0)
        self.precedence = SUM if text[0] == "-" else PRODUCT if "/" in text or "e" in text else ATOM

    @property
    def worth(self) -> Fraction:
        return parse_numeral(self.text)

    def respelled(self, text: str, is_exact: bool) -> Number:
        """The same quantity as another numeral."""
        return Number(text, is_exact, self.cell, self.tone)


@dataclass
class Undefined(Expression):
    """A value with no numeral: NaN, or an infinity."""

    cell: str = ""
    text: str = "NaN"

    @classmethod
    def of(cls, value: float, cell: str = "") -> Undefined:
        return cls(cell, "∞" if value > 0 else "−∞" if value < 0 else "NaN")


class Letter(str):
    """A subscript that stands for any position."""

    __slots__ = ()


class Computed(Letter):
    """A subscript that is an expression, such as i + 1 or the class of sample i. It reads as plain text."""

    math: Math


@dataclass(init=False)
class Name(Expression):
    """A symbol. A subscript that is not a `Letter` names a position, and may be a user's text."""

    text: str
    subscripts: tuple[str, ...]
    tone: str
    contents = NAME

    def __init__(self, text: str, subscripts: tuple[str, ...] = (), tone: str = "") -> None:
        self.text, self.subscripts, self.tone = text, subscripts, tone
        self.width = 1.3 * len(text) + 0.7 * len(",".join(subscripts))

    @property
    def is_called(self) -> bool:
        """Whether it is typeset as F1(cat). With a subscript of 0 or 2 it would be read as an F-beta."""
        return self.text.removesuffix(PRIME) in ("F1", "Fβ")

    def primed(self) -> Name:
        return Name(self.text + PRIME, self.subscripts, self.tone)


@dataclass(init=False)
class Words(Expression):
    """A class label inside an expression."""

    text: str
    cell: str

    def __init__(self, text: str, cell: str = "") -> None:
        self.text, self.cell, self.width = text, cell, len(text)


@dataclass
class Gap(Expression):
    """Terms left out of a long sum or list."""

    count: int
    contents = GAP


@dataclass
class Counted(Expression):
    """The number of things listed."""

    members: Listing


@dataclass(init=False)
class Infix(Expression):
    operator: str
    operands: tuple[Math, ...]

    def __init__(self, operator: str, operands: tuple[Math, ...]) -> None:
        self.operator, self.precedence = operator, PRECEDENCE.get(operator, RELATION)
        self._enclose(operands)


@dataclass(init=False)
class Over(Expression):
    top: Math
    bottom: Math
    precedence = PRODUCT

    def __init__(self, top: Math, bottom: Math) -> None:
        self.top, self.bottom = self.operands = top, bottom
        self.contents, self.width = OVER | top.contents | bottom.contents, max(top.width, bottom.width)

    def on_one_line(self) -> Infix:
        is_product = isinstance(self.top, Infix) and self.top.operator == "·"
        return Infix("/", (self.top if is_product else grouped(self.top, POWER), grouped(self.bottom, POWER)))


@dataclass(init=False)
class Form(Expression):
    """A fixed arrangement: group, minus, abs, square, power, root, log, test, choose, sigma or a function.

    A sum is a sigma set large with its index beneath, as in a definition.
    """

    kind: str
    operands: tuple[Math, ...]

    def __init__(self, kind: str, operands: tuple[Math, ...]) -> None:
        self.kind, self.precedence = kind, _FORM_PRECEDENCE.get(kind, ATOM)
        self._enclose(operands, FUNCTION if kind in _FUNCTIONS else 0)


Math = Number | Undefined | Name | Words | Gap | Counted | Infix | Over | Form


def is_fraction(node: Math) -> bool:
    return isinstance(node, Over) or (isinstance(node, Number) and "/" in node.text)


def is_exact(node: Math) -> bool:
    """Whether no numeral in it was rounded."""
    return not node.contents & ROUNDED


def grouped(node: Math, at_least: int) -> Math:
    """The node, in brackets if it binds more loosely than its place requires."""
    return node if node.precedence >= at_least else Form("group", (node,))


def infix(operator: str, first: Math, *rest: Math) -> Math:
    if not rest:
        return first
    level = PRECEDENCE.get(operator, RELATION)
    operands, later = [grouped(first, level)], SUM if level == RELATION else PRODUCT
    for operand in rest:
        operands.append(operand if operand.precedence >= later else Form("group", (operand,)))
    return Infix(operator, tuple(operands))
