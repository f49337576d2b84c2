"""An interval as a learner types it, and one verdict on its two ends."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.inputs.typed import FULL_WIDTH, TypingError, looks_numeric
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.diagnosis import Verdict

_NAME = re.compile(r"^(?:[\d.]+\s*%\s*)?(?:CI\b|置信区间)?\s*[=≈:]|^(?:[\d.]+\s*%\s*)?CI\b|^from\b|^从", re.I)
_BRACKETED = re.compile(r"[(\[【](.*)[)\]】]")
# A comma may be a decimal one, so every other separator is tried first.
_SEPARATORS = (r"\bto\b|\band\b|[至到~〜;、]", r",\s+", ",", r"\s+")
_DASH = r"(?<=[\d%¼-¾⅐-⅞₀-₉])\s*[-–—−]+"
_PLUS_MINUS = r"±|\+/?-"
_RIGHT = ("right", "close", "early")


def _pair(text: str, separator: str) -> list[str]:
    """The two numbers on either side of a separator, or nothing. One % sign at the end serves both."""
    try:
        first, second = [part.strip() for part in re.split(separator, text)]
        typed_answer(first), typed_answer(second)
    except (TypingError, ValueError):
        return []
    is_bare = second.endswith("%") and "%" not in first and typed_answer(first).value > 1
    return [first + "%" * is_bare, second]


def typed_ends(text: str) -> list[str]:
    """The text of each end, from such forms as (0.7, 0.9), 70% to 90% or 0.8 ± 0.1. Else nothing."""
    # Full Unicode folding would read 2⅕ as 21/5, and 2² as 22.
    text = _NAME.sub("", text.translate(FULL_WIDTH).strip()).strip()
    if inside := _BRACKETED.fullmatch(text):
        text = inside[1].strip()
    elif looks_numeric(text):
        return []
    if pair := _pair(text, _PLUS_MINUS):
        centre, margin = map(typed_answer, pair)
        unit = min(filter(None, [centre.unit, margin.unit]), default=1e-6)
        places = len(f"{unit:.15f}".rstrip("0").partition(".")[2])
        return [f"{centre.value + sign * margin.value:.{places}f}" for sign in (-1, 1)]
    # With the larger number first, a dash is a subtraction.
    if pair := _pair(text, _DASH):
        return pair if typed_answer(pair[0]).value <= typed_answer(pair[1]).value else []
    return next(filter(None, (_pair(text, separator) for separator in _SEPARATORS)), [])


def is_right(verdict: Verdict) -> bool:
    return verdict.kind in _RIGHT


def joint_verdict(verdicts: Sequence[Verdict]) -> Verdict:
    """The verdict on the end that is further from right. A cause that explains both ends is preferred."""
    wrong = [verdict for verdict in verdicts if not is_right(verdict)]
    if not wrong:
        return max(verdicts, key=lambda verdict: _RIGHT.index(verdict.kind))
    explained = [verdict for verdict in wrong if verdict.findings]
    if not explained:
        return max(wrong, key=lambda verdict: verdict.kind not in ("rough", "truncated"))
    last = {finding.id for finding in explained[-1].findings}
    shared = [finding for finding in explained[0].findings if finding.id in last]
    return replace(explained[0], findings=shared or explained[0].findings)
