"""What a placeholder may say: the names of numbers, joined by + - * / and brackets. Nothing is executed."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from metrics_core.engine.exact import Real
from metrics_core.locales import Code
from metrics_ui.lessons.model import LessonError, half_width, shortened

LONGEST = 200
_NAME = r"[^\W\d]\w*"
_STEP = re.compile(rf"({_NAME})(?:\(([^()]*)\))?")
_REFERENCE = rf"{_NAME}(?:\([^()]*\))?(?:\.{_NAME}(?:\([^()]*\))?){{0,2}}(?:\[[^][]*\]){{0,3}}"
_TOKEN = re.compile(rf"\s*({_REFERENCE}|[0-9]{{1,15}}(?:\.[0-9]{{1,15}})?|[-+*/()−×÷])")
_SIGNS = {"−": "-", "×": "*", "÷": "/"}


@dataclass(frozen=True, slots=True)
class Step:
    """A name in a reference, with any options, as in `f1_score(average=macro)`."""

    name: str
    options: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Reference:
    """`previous.recall_score.tp[cat]` has three steps and one position."""

    steps: tuple[Step, ...]
    positions: tuple[str, ...]


def _malformed(text: str) -> LessonError:
    return LessonError("malformed", text=Code(shortened(text)))


def reference(text: str) -> Reference:
    if not re.fullmatch(_REFERENCE, text := half_width(text).strip()):
        raise _malformed(text)
    steps, at = [], 0
    while found := _STEP.match(text, at):
        # A comma that no name follows belongs to a list of values.
        pairs = [each.partition("=") for each in re.split(rf",(?=\s*{_NAME}\s*=)", found[2] or "") if each]
        if not all(sign for _, sign, _ in pairs):
            raise _malformed(text)
        options = tuple((name.strip(), value.strip().strip("'\"")) for name, _, value in pairs)
        steps.append(Step(found[1], options))
        at = found.end() + text.startswith(".", found.end())
    return Reference(tuple(steps), tuple(each.strip() for each in re.findall(r"\[([^][]*)\]", text[at:])))


def _apply(sign: str, left: Real, right: Real) -> Real:
    if sign == "/":
        return left / right if right else math.nan
    return left + right if sign == "+" else left - right if sign == "-" else left * right


def evaluate(text: str, value_of: Callable[[Reference], Real]) -> Real:
    """Exact if every number in it is. Raises `LessonError` if it is not an expression."""
    source, tokens, at = half_width(text).strip(), [], 0
    while len(source) <= LONGEST and (found := _TOKEN.match(source, at)):
        tokens.append(_SIGNS.get(found[1], found[1]))
        at = found.end()
    if at < len(source) or tokens.count("(") > 10:
        raise _malformed(text)
    tokens = ["", *reversed(tokens)]

    def chain(signs: tuple[str, ...], operand: Callable[[], Real]) -> Real:
        value = operand()
        while tokens[-1] in signs:
            value = _apply(tokens.pop(), value, operand())
        return value

    def total() -> Real:
        return chain(("+", "-"), lambda: chain(("*", "/"), factor))

    def factor() -> Real:
        if tokens[-1] in ("", ")", "+", "*", "/"):
            raise _malformed(text)
        if (token := tokens.pop()) == "-":
            return -factor()
        if token != "(":
            return Fraction(token) if token[0].isdigit() else value_of(reference(token))
        value = total()
        if tokens.pop() != ")":
            raise _malformed(text)
        return value

    try:
        value = total()
        float(value)
    except OverflowError:
        return math.nan
    if tokens != [""]:
        raise _malformed(text)
    return value
