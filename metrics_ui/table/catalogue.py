"""The record of every page that has a table: the metrics, and the page of all a matrix's rates."""

from __future__ import annotations

from collections import ChainMap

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
# A view, so that it has any metric that joins the catalogue later.
TABLE_PAGES: ChainMap[str, Metric] = ChainMap({RATES.name: RATES}, METRICS)
