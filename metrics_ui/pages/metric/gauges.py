"""A table with several scores beside it, for walkthroughs and challenges."""

from __future__ import annotations

import math

from metrics_core import InputError
from metrics_core.practice.walkthroughs import Gauge
from metrics_core.registry import Example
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
