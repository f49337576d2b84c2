"""A table with several scores beside it, for walkthroughs and challenges."""

from __future__ import annotations

import math
from collections.abc import Sequence

from metrics_core import InputError
from metrics_core.engine.notation import Number
from metrics_core.practice.walkthroughs import Gauge
from metrics_core.registry import Example
from metrics_core.render.numerals import rounded, score_text
from metrics_core.snippet import literal
from metrics_ui.pages.metric.state import MetricState


def live_table(first: Gauge, start: Example) -> MetricState:
    return MetricState(first.metric, examples=(start,))


def reading_of(gauge: Gauge, state: MetricState) -> float:
    """NaN while the table cannot be scored."""
    reading = state.editor.reading
    try:
        return float(gauge.on(reading.true, reading.predicted)) if reading.derivation else math.nan
    except InputError:
        return math.nan


def gauge_texts(gauges: Sequence[Gauge], state: MetricState) -> list[tuple[str, str, str]]:
    """Each score's metric, options and present value."""
    return [
        (
            gauge.metric.name,
            ", ".join(f"{name}={literal(value)}" for name, value in gauge.options.items()),
            score_text(reading_of(gauge, state)).replace("NaN", "—"),
        )
        for gauge in gauges
    ]


def decimal(value: float) -> Number:
    """A computed number as prose shows it, without trailing zeros if it is exact."""
    is_short = abs(value - round(value, 4)) < 1e-12 and abs(value) < 1e9
    return Number(f"{round(value, 4):zg}" if is_short else rounded(value))
