"""A threshold as it is being typed."""

from __future__ import annotations

import math
from dataclasses import dataclass

from metrics_core.inputs.typed import TypingError, parse_number
from metrics_core.locales import Phrase
from metrics_ui.table.problems import LONGEST_CELL


@dataclass(frozen=True, slots=True)
class TypedLevel:
    """`text` is None if the threshold was set in some other way. Text that is no number has no `level`."""

    text: str | None = None
    level: float | None = None
    problem: Phrase | None = None


def typed_level(text: str, may_be_infinite: bool = True) -> TypedLevel:
    text = text[:LONGEST_CELL]
    if may_be_infinite and text.strip() in ("∞", "inf"):
        return TypedLevel(text, math.inf)
    try:
        return TypedLevel(text, float(parse_number(text)))
    except TypingError as error:
        # These are how a number begins.
        is_begun = text.strip() in ("", "-", "−", ".", "-.")
        return TypedLevel(text, problem=None if is_begun else error.phrase(Phrase("pictures.cut.title")))
