"""The table of a challenge, with several scores beside it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from metrics_core import InputError
from metrics_core.locales import LANGUAGES, Label, Phrase
from metrics_core.practice.challenges import Gauge
from metrics_core.registry import Example
from metrics_core.render.numerals import score_text
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.examples import named_example


class GaugeText(NamedTuple):
    title: object
    # The option or the class that it is for, if any.
    note: object
    value: str


class GaugedTable(MetricState):
    """It starts from an example whose classes are named in the reader's language."""

    def __init__(self, gauges: Sequence[Gauge], start: Example) -> None:
        super().__init__(gauges[0].metric, examples=(start,))
        self.gauges, self.start = gauges, start

    @property
    def hides_score(self) -> bool:
        """Its page hides all the results or none."""
        return False

    def is_revealed(self, key: str) -> bool:
        return True

    def _labels(self) -> set[Any]:
        reading = self.editor.reading
        sides = (reading.true, reading.predicted)[: 2 if self.metric.inputs.kind == "classes" else 1]
        return {label for side in sides for label in np.ravel(side).tolist()}

    def _names(self) -> dict[Any, Any]:
        """What the table calls the example's classes. Once edited, it keeps the names that it had."""
        start, present = self.start, self._labels()
        spellings = [named_example(self.metric, start, lang).true for lang in (self.lang, *LANGUAGES)]
        used = max([*spellings, start.true], key=lambda true: len(present.intersection(true)))
        return dict(zip(start.true, used, strict=True))

    def _as_named(self, gauge: Gauge) -> Gauge:
        if "pos_label" not in gauge.options or not self.is_solved:
            return gauge
        return replace(
            gauge, options={**gauge.options, "pos_label": self._names()[gauge.options["pos_label"]]}
        )

    def value_of(self, gauge: Gauge) -> float:
        """NaN while the table cannot be scored."""
        reading = self.editor.reading
        try:
            return (
                float(self._as_named(gauge).on(reading.true, reading.predicted))
                if self.is_solved
                else math.nan
            )
        except InputError:
            return math.nan

    def gauge_texts(self) -> list[GaugeText]:
        return [
            GaugeText(
                Phrase(f"{gauge.title or gauge.metric.name}.title"),
                self._note(gauge),
                score_text(self.value_of(gauge)).replace("NaN", "—"),
            )
            for gauge in self.gauges
            if gauge.metric.is_score
        ]

    def _note(self, gauge: Gauge) -> Phrase | None:
        if "pos_label" in gauge.options and self.is_solved:
            return Phrase("learn.gauge.positive", name=Label(str(self._as_named(gauge).options["pos_label"])))
        return None
