"""The rates of one matrix, as the page reads them from their working."""

from __future__ import annotations

import math
from fractions import Fraction

from metrics_core import Derivation
from metrics_core.engine.exact import Real
from metrics_core.metrics.labels.rates import Rates
from metrics_core.render.document import Section
from metrics_core.render.numerals import exact_decimal, rounded
from metrics_ui.table.screening import outcome_counts

# The rates in pairs, by the samples that they are out of.
GROUPS = {
    "all": ("accuracy", "error_rate"),
    "positives": ("recall", "fnr"),
    "negatives": ("specificity", "fpr"),
    "predictions": ("precision", "npv"),
    "other": ("f1", "prevalence"),
}
OWN_PAGES = {
    "accuracy": "accuracy_score",
    "error_rate": "zero_one_loss",
    "recall": "recall_score",
    "fnr": "false_negative_rate",
    "specificity": "specificity_score",
    "fpr": "false_positive_rate",
    "precision": "precision_score",
    "npv": "negative_predictive_value",
    "f1": "f1_score",
    "prevalence": "",
}


def count_text(count: Fraction) -> str:
    """An expected count need not be whole."""
    if count.denominator == 1:
        return f"{count.numerator:,}"
    return exact_decimal(count) or f"≈{rounded(count)}"


class Solution:
    def __init__(self, derivation: Derivation, lang: str) -> None:
        assert isinstance(derivation.basis, Rates)
        self.rates, self.composer = derivation.basis, derivation.composer(lang)
        self.counts = outcome_counts(derivation)

    def value(self, rate: str) -> Real | None:
        """None if its denominator is 0."""
        value = self.rates.rates[rate].exact({})
        return None if math.isnan(value) else value

    def sections(self, rate: str) -> list[Section]:
        """The working of one rate, from the counts on."""
        return [self.composer.section(step) for step in (*self.rates.opening, self.rates.step(rate))]

    def total(self, outcomes: tuple[str, ...]) -> Fraction:
        return sum((self.counts[name] for name in outcomes), Fraction())

    def part(self, rate: str, outcome: str) -> str:
        """Where a cell stands in a rate. One in the numerator is in the denominator too."""
        numerator, denominator = self.rates.cells(rate)
        return "numerator" if outcome in numerator else "denominator" if outcome in denominator else "unused"
