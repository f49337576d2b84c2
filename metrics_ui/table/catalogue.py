"""The record of every page that has a table: the metrics, and the page of all a matrix's rates."""

from __future__ import annotations

from metrics_core import confusion_rates
from metrics_core.registry import METRICS, Example, Inputs, Metric
from metrics_ui.table.stories import STORIES


class _RatesRecord(Metric):
    @property
    def name(self) -> str:
        return "rates"


# Its examples are counts, which `stories.py` holds.
RATES = _RatesRecord(
    confusion_rates,
    Inputs("y_true", "y_pred", "classes"),
    options=(),
    examples=tuple(Example(id, [], []) for id in STORIES),
    pictures=(),
    higher_is_better=None,
    practised_as="precision_score",
)
TABLE_PAGES: dict[str, Metric] = {**METRICS, RATES.name: RATES}
