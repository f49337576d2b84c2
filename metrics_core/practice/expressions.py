"""Answers that are left as arithmetic, such as √13, 1 − 2/7 or ln(2)/2."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from metrics_core.inputs.typed import FULL_WIDTH, LARGEST, TypingError, tidy

_LONGEST = 120
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "√": math.sqrt,
    "sqrt": math.sqrt,
    "根号": math.sqrt,
    "ln": math.log,
    "lg": math.log10,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
}
_SPELLINGS = FULL_WIDTH | str.maketrans(
    {"−": "-", "–": "-", "。": ".", "⁄": "/", "÷": "/", "×": "*", "·": "*", "²": "^2 ", "³": "^3 "}
)
# A bare "log" is refused, since its base differs from one book to the next.
_TOKEN = re.compile(
    r"\s*(\d+\.?\d*(?:e[+-]?\d{1,3})?|\.\d+|√|sqrt|根号|ln|lg|exp|e(?=\s*\^)|log(?:2|10)(?![\d.])|[-+*/^()])",
    re.ASCII,
)


def evaluate(text: str) -> float:
    """The value of numbers joined by + − × / ^, brackets, roots and logarithms. Raises `TypingError`."""
    try:
        value = _Parser(_tokens(text)).whole()
    except ZeroDivisionError:
        raise TypingError("zero_divisor", text) from None
    except (ValueError, OverflowError):
        raise TypingError("not_a_number", text) from None
    if not abs(value) <= LARGEST:
        raise TypingError("out_of_range", text)
    return value


def _tokens(text: str) -> list[str]:
    plain = tidy(text).translate(_SPELLINGS).lower().replace("**", "^").rstrip()
    plain = plain.replace("log₂", "log2 ").replace("log₁₀", "log10 ")
    if len(plain) > _LONGEST or _TOKEN.sub("", plain):
        raise ValueError(text)
    return _TOKEN.findall(plain)


class _Parser:
    """Recursive descent, loosest operator first. As in print, 1/2√3 is 1/(2√3), and √13/2 is (√13)/2."""

    def __init__(self, tokens: list[str]) -> None:
        self._rest = ["", *reversed(tokens)]

    def _take(self, *tokens: str) -> str:
        return self._rest.pop() if self._rest[-1] in tokens else ""

    def whole(self) -> float:
        value = self._sum()
        if self._rest[-1]:
            raise ValueError(self._rest[-1])
        return value

    def _sum(self) -> float:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() if sign == "+" else -self._product()
        return value

    def _product(self) -> float:
        value = self._signed()
        while sign := self._take("*", "/"):
            value = value * self._signed() if sign == "*" else value / self._signed()
        return value

    def _signed(self) -> float:
        sign = -1 if self._take("+", "-") == "-" else 1
        value = self._power()
        while self._rest[-1] in ("(", "e") or self._rest[-1] in _FUNCTIONS:
            value *= self._power()
        return sign * value

    def _power(self) -> float:
        base = self._atom()
        if not self._take("^"):
            return base
        sign = -1 if self._take("-") else 1
        return math.pow(base, sign * self._power())

    def _atom(self) -> float:
        if name := self._take(*_FUNCTIONS):
            return _FUNCTIONS[name](self._atom())
        if self._take("e"):
            return math.e
        if not self._take("("):
            return float(self._rest.pop())
        value = self._sum()
        if not self._take(")"):
            raise ValueError(")")
        return value
