"""The score as the top of a page gives it: in digits, by name, and beside the one before the latest edit."""

from __future__ import annotations

import math
from typing import NamedTuple

from metrics_core import Derivation
from metrics_core.engine.exact import as_float
from metrics_core.locales import Phrase, plain
from metrics_core.render.numerals import score_text
from metrics_core.render.writer import SHOWN_WHOLE
from metrics_ui.table.editor import TableEditor


class Change(NamedTuple):
    """What an edit did to the score."""

    # "better", "worse", "moved" or "same".
    verdict: str
    amount: str
    before: str


class Headline(NamedTuple):
    score: str
    # The name that the options give the metric, such as ROUGE-2, if they give it one.
    variant: str
    # That, or else the metric's title.
    name: str
    change: Change | None


def headline(editor: TableEditor, before: Derivation | None, is_comparable: bool) -> Headline:
    """A score is better or worse than the one `before` only if it `is_comparable`."""
    metric, reading = editor.metric, editor.reading
    now = reading.derivation
    variant = metric.variant_name(reading.options) if now else ""
    name = variant or plain(Phrase(f"{metric.name}.title"), editor.lang)
    if now is None:
        return Headline("", variant, name, None)
    values = now.worked_values
    score = ", ".join(map(score_text, values[:SHOWN_WHOLE])) + (", …" if len(values) > SHOWN_WHOLE else "")
    change = _change(before, now, metric.higher_is_better if is_comparable else None) if before else None
    return Headline(score, variant, name, change)


def _change(before: Derivation, now: Derivation, higher_is_better: bool | None) -> Change | None:
    if not isinstance(before.value, float) or not isinstance(now.value, float):
        return None
    if not math.isfinite(now.value - before.value):
        return None
    (old,), (new,) = before.worked_values, now.worked_values
    amount = new - old
    has_risen = amount > 0
    verdict = "moved" if higher_is_better is None else "better" if has_risen == higher_is_better else "worse"
    if math.isclose(as_float(new), as_float(old), rel_tol=1e-12, abs_tol=1e-15):
        verdict = "same"
    signed = f"▲ +{score_text(amount)}" if has_risen else f"▼ −{score_text(-amount)}"
    return Change(verdict, signed, score_text(old))
