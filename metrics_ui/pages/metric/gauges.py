"""A table with several scores beside it, for walkthroughs and challenges."""

from __future__ import annotations

import math

from metrics_core import InputError
from metrics_core.catalog import Example
from metrics_core.practice.walkthroughs import Gauge
from metrics_ui.pages.metric.state import MetricPage


def live_study(first: Gauge, start: Example) -> MetricPage:
    return MetricPage(first.metric, examples=(start,))


def reading_of(gauge: Gauge, study: MetricPage) -> float:
    """NaN while the table cannot be scored."""
    reading = study.editor.reading
    try:
        return float(gauge.on(reading.true, reading.predicted)) if reading.derivation else math.nan
    except InputError:
        return math.nan
