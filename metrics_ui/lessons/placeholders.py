"""Placeholders such as `{{score}}` and `{{tp / samples:percent}}`, and how their numbers are written."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import NamedTuple

from metrics_core.engine.exact import Real
from metrics_core.engine.notation import Undefined
from metrics_core.locales import Code
from metrics_core.render.numerals import PLACES, exact_decimal, exact_fraction, fixed, percentage, rounded
from metrics_ui.lessons.expressions import LONGEST
from metrics_ui.lessons.model import LessonError, half_width, shortened

# Braces around no letter, as in {{1, 2}}, are just text.
PLACEHOLDER = re.compile(rf"\{{\{{(?=[^{{}}\n]{{0,{LONGEST}}}?[^\W\d])([^{{}}\n]{{1,{LONGEST}}})\}}\}}")
FULL_WIDTH_BRACES = re.compile(rf"[{{｛]{{2}}([^{{}}｛｝\n]{{1,{LONGEST}}})[}}｝]{{2}}")
_STYLE = re.compile(r"(.*?)(?:[:：|]([^][():：|]*))?", re.DOTALL)
_FLOAT_NOISE = 1e-12


class Written(NamedTuple):
    text: str
    is_exact: bool = True


def split(placeholder: str) -> tuple[str, str]:
    """The expression and the style of what stands between the braces."""
    found = _STYLE.fullmatch(placeholder)
    assert found
    return found[1].strip(), half_width(found[2] or "").strip().lower()


def _without_float_noise(value: Real) -> Real:
    """A float that is a short decimal but for its last bits, as that decimal."""
    if isinstance(value, float) and abs(value) < 1e9 and abs(value - round(value, PLACES)) < _FLOAT_NOISE:
        return Fraction(fixed(value, PLACES)) if abs(value) > 1e-5 or abs(value) < 1e-15 else value
    return value


def _decimal(value: Real) -> Written:
    short, whole = rounded(value), exact_decimal(value)
    return Written(whole) if whole and len(whole) <= len(short) + 1 else Written(short, False)


def _to_places(value: Real, places: int) -> Written:
    text = fixed(value, places)
    return Written(text, Fraction(text) == value)


def _percent(value: Real) -> Written:
    return Written(*percentage(Fraction(_without_float_noise(100 * value)) / 100))


def written(value: Real, style: str = "") -> Written:
    """A number as prose shows it. One that has no short fraction is a decimal in that style too."""
    if not re.fullmatch(r"|decimal|percent|%|fraction|[0-9]", style):
        raise LessonError("style", name=Code(shortened(style)))
    if not math.isfinite(value):
        return Written(Undefined.of(float(value)).text)
    value = _without_float_noise(value)
    if style == "fraction" and (fraction := exact_fraction(value)):
        found = Written(fraction)
    elif style in ("", "decimal", "fraction") or not -1e15 < value < 1e15:
        found = _decimal(value)
    else:
        found = _to_places(value, int(style)) if style.isdigit() else _percent(value)
    return found._replace(text=re.sub("^-", "−", found.text))
