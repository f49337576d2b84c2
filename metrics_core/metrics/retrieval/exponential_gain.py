"""NDCG with the gain that search engines use."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Argsort,
    Array,
    Constant,
    CountWithinRow,
    Divide,
    Pick,
    Quantity,
    Symbol,
    Where,
    equal,
    power,
)
from metrics_core.inputs.arrays import ArrayLike, error_at
from metrics_core.inputs.relevance import Ranked, read_ranked
from metrics_core.locales import Phrase
from metrics_core.metrics.ranking.gain import DCG, IDEAL, MEAN_NDCG, NDCG, Gains, over_rows
from metrics_core.metrics.retrieval.lists import query_notices
from metrics_core.render.steps import Lines, Step

GRADE = Symbol("grade", "rel", tone="true")
IDEAL_GRADE = Symbol("ideal_grade", "ideal", tone="true")
GAIN = Symbol("exponential_gain", "g", tone="true")
IDEAL_GAIN = Symbol("ideal_exponential_gain", "G", tone="true")
# Sums of larger gains could overflow.
_LARGEST_GRADE = 900


def _gain_of(grade: Quantity) -> Quantity:
    return power(Constant(2), grade) - 1


def _has_ties(scores: Array) -> bool:
    rising = np.sort(scores.astype(float, copy=False))
    return bool((rising[:, 1:] == rising[:, :-1]).any())


class ExponentialGains(Gains):
    def __init__(self, data: Ranked, k: int | None) -> None:
        super().__init__(data, k, 2.0, ignore_ties=True)
        self.grade = self.gain.named(GRADE)
        self.tied = Pick(self.level, data.items, self.order)
        self.gain = _gain_of(self.grade)
        if _has_ties(data.scores.array):
            together = CountWithinRow(data.scores, "=", amounts=_gain_of(data.true))
            shared = Pick(together, data.items, self.order) / self.tied
            # In this form of the test, the definition shows the first branch.
            self.gain = Where(2 - self.tied > 0, self.gain, shared)
        self.gain.named(GAIN)
        self.dcg = self.discounted(self.gain).named(DCG)
        self.best = Argsort(data.true, self.places)
        self.ideal_grade = Pick(data.true, data.items, self.best).named(IDEAL_GRADE)
        self.ideal_gain = _gain_of(self.ideal_grade).named(IDEAL_GAIN)
        self.ideal = self.discounted(self.ideal_gain).named(IDEAL)

    def steps(self) -> Iterator[Step]:
        is_cut = self.places.size < self.data.items.size
        cut = Phrase("gain.order.cut", k=self.places.size) if is_cut else ""
        yield Step("lists.grades", self.table(self.order, self.grade), cut=cut)
        yield Step("lists.gains", Lines(self.gain), *query_notices("gains_shared", self.tied > 1))
        yield Step("gain.discount", Lines(self.discount), base=2)
        yield Step("gain.add", Lines(self.dcg))
        ideal = self.table(self.best, self.ideal_grade), Lines(self.ideal_gain), Lines(self.ideal)
        yield Step("gain.ideal", *ideal)


def exponential_ndcg_score(y_true: ArrayLike, y_score: ArrayLike, *, k: int | None = None) -> Derivation:
    """NDCG with 2 ** relevance - 1 as the gain. Tied items each take the mean of their gains.

    Args:
        y_true: The relevance of each item, with a row for each query.
        y_score: The scores that rank the items, in the same shape.
        k: How many of the top ranks count. By default, all.

    Returns: A `Derivation` whose `value` is the mean over the queries, from 0 to 1.

    Example:
        >>> round(mc.exponential_ndcg_score([[1, 0, 2]], [[3, 2, 1]]).value, 4)
        0.6885
    """
    data = read_ranked(y_true, y_score, None, is_graded=True)
    grades = data.true.array
    if grades.min() < 0:
        raise error_at(grades < 0, "negative_relevance", "y_true", grades)
    if grades.max() > _LARGEST_GRADE:
        raise error_at(grades > _LARGEST_GRADE, "grade_too_large", "y_true", grades, most=_LARGEST_GRADE)
    gains = ExponentialGains(data, k)
    each = Divide(gains.dcg, gains.ideal, on_zero=0).named(NDCG)

    def steps() -> Iterator[Step]:
        yield from gains.steps()
        yield Step("gain.normalise", Lines(each), *query_notices("nothing_relevant", equal(gains.ideal, 0)))

    return over_rows("exponential_ndcg_score", gains, each, MEAN_NDCG, steps, k=k)
