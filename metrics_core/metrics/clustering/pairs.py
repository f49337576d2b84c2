"""Scores that ask, of every two rows, whether both groupings put them together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import (
    Array,
    Axis,
    Cell,
    Constant,
    Divide,
    Quantity,
    Sum,
    Symbol,
    pairs_among,
    product,
    sqrt,
)
from metrics_core.engine.counts import store_exact_if_large
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.locales import Phrase
from metrics_core.metrics.clustering.groupings import Groupings, read_groupings, without_rows
from metrics_core.metrics.labels.formulas import precision_recall_f
from metrics_core.metrics.labels.outcomes import Outcomes
from metrics_core.render.steps import Across, Lines, Notice, Step, StepColumn, StepTable, heading

ALL_PAIRS = Symbol("all_pairs", "N")
TRUE_PAIRS = Symbol("true_pairs", "A", tone="true")
PREDICTED_PAIRS = Symbol("predicted_pairs", "B", tone="predicted")
BOTH = Symbol("pairs_both", "TP", tone="tp")
JOINED = Symbol("pairs_joined", "FP", tone="fp")
SPLIT = Symbol("pairs_split", "FN", tone="fn")
NEITHER = Symbol("pairs_neither", "TN", tone="tn")
BY_CHANCE = Symbol("chance_pairs", "E", is_ratio=True)
MOST = Symbol("most_pairs", "M")
RAND = Symbol("rand", "RI", is_ratio=True)
ARI = Symbol("ari", "ARI", is_ratio=True)
FMI = Symbol("fmi", "FMI", is_ratio=True)
_PAIRWISE = (
    Symbol("pair_precision", "P", is_ratio=True),
    Symbol("pair_recall", "R", is_ratio=True),
    Symbol("pair_f1", "F1", is_ratio=True),
)
_ORDERED = [Symbol("ordered_count", "C", suffix=place) for place in ("00", "01", "10", "11")]


def _pairs_within(sizes: Quantity) -> Quantity:
    return Sum(pairs_among(sizes), sizes.axes[0], where=sizes > 1)


class Pairs:
    def __init__(self, groupings: Groupings) -> None:
        self.groupings = groupings
        self.all = pairs_among(groupings.n).named(ALL_PAIRS)
        self.true = _pairs_within(groupings.a).named(TRUE_PAIRS)
        self.predicted = _pairs_within(groupings.b).named(PREDICTED_PAIRS)
        self.both = _pairs_within(groupings.table.counts).named(BOTH)
        self.joined = (self.predicted - self.both).named(JOINED)
        self.split = (self.true - self.both).named(SPLIT)
        self.neither = (self.all - self.both - self.joined - self.split).named(NEITHER)

    def derivation(
        self, metric: str, result: Quantity | Bundle, steps: Callable[[], Iterator[Step]]
    ) -> Derivation:
        def explain() -> Iterator[Step]:
            yield self.groupings.table_step()
            yield Step("pairs.together", *map(Lines, (self.true, self.predicted, self.both)))
            yield from steps()

        store_exact_if_large(self.groupings.rows, *(result.parts if isinstance(result, Bundle) else [result]))
        return Derivation(metric, result, self.groupings.rows, explain, basis=self)

    def outcomes_step(self) -> Step:
        return Step("pairs.outcomes", *map(Lines, (self.all, self.joined, self.split, self.neither)))

    def precision_recall_step(self) -> Step:
        """Precision, recall and F1, with pairs in place of samples."""
        counts = Outcomes(None, self.both, self.joined, self.split)
        ratios = precision_recall_f(counts, math.nan)
        lines = [Lines(ratio.named(symbol)) for ratio, symbol in zip(ratios, _PAIRWISE, strict=True)]
        is_defined = not any(ratio.is_undefined({}) for ratio in ratios)
        return Step("pairs.pairwise", *lines, *([] if is_defined else [Phrase("pairs.pairwise.undefined")]))


def rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """The Rand index: the proportion of sample pairs that are together in both groupings, or apart in both.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> mc.rand_score([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]).exact
        Fraction(4, 5)
    """
    if (groupings := read_groupings(labels_true, labels_pred)) is None:
        return without_rows("rand_score", {RAND: 1})
    pairs = Pairs(groupings)
    score = Divide(pairs.both + pairs.neither, pairs.all, on_zero=1).named(RAND)

    def steps() -> Iterator[Step]:
        yield pairs.outcomes_step()
        undefined = [Notice("no_pair")] if score.is_undefined({}) else []
        yield Step("pairs.rand", Lines(score), *undefined)
        yield pairs.precision_recall_step()

    return pairs.derivation("rand_score", score, steps)


def adjusted_rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """The adjusted Rand index (ARI): the pairs kept together beyond chance, over the most possible.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is from −0.5 to 1; random clusters score about 0.

    Example:
        >>> mc.adjusted_rand_score([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]).exact
        Fraction(4, 9)
    """
    if (groupings := read_groupings(labels_true, labels_pred)) is None:
        return without_rows("adjusted_rand_score", {ARI: 1})
    pairs = Pairs(groupings)
    chance = Divide(product(pairs.true, pairs.predicted), pairs.all, on_zero=0).named(BY_CHANCE)
    most = ((pairs.true + pairs.predicted) / 2).named(MOST)
    score = Divide(pairs.both - chance, most - chance, on_zero=1).named(ARI)

    def steps() -> Iterator[Step]:
        yield Step("pairs.chance", Lines(pairs.all), Lines(chance))
        undefined = [Notice("ari_trivial")] if score.is_undefined({}) else []
        yield Step("pairs.adjust", Lines(most), Lines(score), *undefined)

    return pairs.derivation("adjusted_rand_score", score, steps)


def fowlkes_mallows_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """The Fowlkes–Mallows index: the geometric mean of precision and recall over pairs of samples.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> round(mc.fowlkes_mallows_score([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]).value, 4)
        0.5774
    """
    if (groupings := read_groupings(labels_true, labels_pred)) is None:
        return without_rows("fowlkes_mallows_score", {FMI: 0})
    pairs = Pairs(groupings)
    score = Divide(pairs.both, sqrt(product(pairs.true, pairs.predicted)), on_zero=0).named(FMI)

    def steps() -> Iterator[Step]:
        yield pairs.outcomes_step()
        yield pairs.precision_recall_step()
        undefined = [Notice("nothing_together")] if score.is_undefined({}) else []
        yield Step("pairs.geometric", Lines(score), *undefined)

    return pairs.derivation("fowlkes_mallows_score", score, steps)


def pair_confusion_matrix(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """The ordered pairs of samples, counted by whether the truth and the clusters put them together.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is [[apart in both, together only in the clusters], [together only
        in the truth, together in both]].

    Example:
        >>> mc.pair_confusion_matrix([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]).value.tolist()
        [[20, 4], [2, 4]]
    """
    groupings = read_groupings(labels_true, labels_pred)
    pairs = Pairs(groupings) if groupings else None
    counts = [pairs.neither, pairs.joined, pairs.split, pairs.both] if pairs else [Constant(0)] * 4
    cells = [(2 * count).named(symbol) for count, symbol in zip(counts, _ORDERED, strict=True)]

    def table() -> StepTable:
        kinds, titles = Axis("kind", "", 2), (heading("apart"), heading("together"))
        columns = Across(
            kinds,
            heading("in_prediction"),
            lambda v: StepColumn(titles[v], lambda u: Cell(cells[2 * u + v], {})),
        )
        return StepTable(kinds, None, [StepColumn(heading("in_truth"), titles.__getitem__), columns])

    def steps() -> Iterator[Step]:
        yield from [pairs.outcomes_step()] if pairs else []
        yield Step("pairs.ordered", *map(Lines, cells))
        yield from [pairs.precision_recall_step()] if pairs else []

    def arrange(*_: object) -> Array:
        # Twice the pairs of some billions of samples are too many for a 64-bit integer.
        counts = [int(cell.exact({})) for cell in cells]
        return np.array(counts, np.int64 if max(counts) < 2**63 else object).reshape(2, 2)

    result = Bundle(cells, arrange, table)
    if pairs is None:
        return Derivation("pair_confusion_matrix", result, Axis.of_rows(0), steps)
    return pairs.derivation("pair_confusion_matrix", result, steps)
