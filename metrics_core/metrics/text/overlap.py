"""Precision, recall and F1 of what a prediction shares with a reference, as ROUGE and SQuAD find them."""

from __future__ import annotations

from metrics_core.engine import Constant, Data, Divide, Quantity, Symbol, Where, equal
from metrics_core.engine.ops.tokens import Corpus, Length
from metrics_core.render.steps import Notice, notice_where

MEASURES = ("fmeasure", "precision", "recall")

PREDICTED_UNITS = Symbol("predicted_units", "c", tone="predicted")
REFERENCE_UNITS = Symbol("reference_units", "r", tone="true")
PRECISION = Symbol("overlap_precision", "P", is_ratio=True)
RECALL = Symbol("overlap_recall", "R", is_ratio=True)
F1 = Symbol("overlap_f1", "F1", is_ratio=True)


class Overlap:
    """`shared` counts n-grams or tokens for each sample, and for each reference if there are several."""

    def __init__(self, corpus: Corpus, shared: Quantity, n: int = 1, empty_agree: bool = False) -> None:
        """With `empty_agree`, F1 is 1 where both texts are empty."""
        self.corpus, self.shared = corpus, shared
        self.predicted = Length(corpus.texts.predicted, [corpus.predictions], n).named(PREDICTED_UNITS)
        self.reference = Length(corpus.texts.true, corpus.references, n).named(REFERENCE_UNITS)
        self.precision = Divide(shared, self.predicted, on_zero=0).named(PRECISION)
        self.recall = Divide(shared, self.reference, on_zero=0).named(RECALL)
        f1: Quantity = Divide(2 * self.precision * self.recall, self.precision + self.recall, on_zero=0)
        if empty_agree and not all(corpus.predictions):
            f1 = Where(equal(self.predicted + self.reference, 0), Constant(1), f1)
        self.f1 = f1.named(F1)

    def zero_notices(self) -> list[Notice]:
        """Where F1 is 0/0, for any reference."""
        is_zero = self.f1.values() == 0
        if self.corpus.texts.present is not None:
            is_zero &= self.corpus.texts.present
        return notice_where("nothing_shared", Data(is_zero, self.shared.axes))

    def measure(self, name: str) -> Quantity:
        return {"fmeasure": self.f1, "precision": self.precision, "recall": self.recall}[name]
