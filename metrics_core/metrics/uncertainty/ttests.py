"""t tests of two models' scores on the same folds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Constant, Divide, Measurements, Quantity, Sum, Symbol, gap, sqrt, square
from metrics_core.engine.ops.tails import t_critical, t_tail
from metrics_core.inputs.arrays import ArrayLike, as_numbers, require_finite, require_rows
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import read_number
from metrics_core.locales import Phrase
from metrics_core.metrics.uncertainty.significance import P_VALUE, critical_values, verdict_step
from metrics_core.render.numerals import score_text
from metrics_core.render.steps import Lines, Notice, Step

SCORE_A = Symbol("fold_score_a", "a", tone="true")
SCORE_B = Symbol("fold_score_b", "b", tone="predicted")
FOLDS = Symbol("folds", "k")
MEAN = Symbol("fold_mean", "M")
SD = Symbol("fold_sd", "SD")
DIFFERENCE = Symbol("fold_difference", "d", tone="error")
MEAN_DIFFERENCE = Symbol("mean_difference", "M", suffix="d")
SD_DIFFERENCE = Symbol("difference_sd", "SD", suffix="d")
N_TRAIN = Symbol("train_size", "n", suffix="train")
N_TEST = Symbol("test_size", "n", suffix="test")
STANDARD_ERROR = Symbol("standard_error", "SE")
CORRECTED_ERROR = Symbol("corrected_error", "SE")
T = Symbol("t_statistic", "t")
DF = Symbol("degrees_of_freedom", "df")
TAIL = Symbol("t_tail", "q")

_EPSILON = float(np.finfo(float).eps)


def _sd(deviation: Quantity, folds: Quantity) -> Quantity:
    return sqrt(Sum(square(deviation), deviation.axes[0]) / (folds - 1))


def mean_and_sd(scores: Quantity, model: str = "") -> tuple[Quantity, Quantity]:
    """Of one model's folds. The standard deviation divides by one less than their number."""
    folds = Constant(scores.shape[0]).named(FOLDS)
    mean = (Sum(scores, scores.axes[0]) / folds).named(replace(MEAN, suffix=model))
    return mean, _sd(scores - mean, folds).named(replace(SD, suffix=model))


def _read(scores_a: ArrayLike, scores_b: ArrayLike) -> tuple[Measurements, Measurements]:
    a, b = as_numbers(scores_a, "scores_a"), as_numbers(scores_b, "scores_b")
    require_rows(("scores_a", len(a)), ("scores_b", len(b)))
    for scores, argument in (a, "scores_a"), (b, "scores_b"):
        if scores.ndim > 1:
            raise InputError("one_score_a_fold", argument)
    if len(a) < 2:
        raise InputError("one_fold", "scores_a")
    axes = (Axis.of_rows(len(a), noun="fold"),)
    return Measurements(a, axes, "scores_a").named(SCORE_A), Measurements(b, axes, "scores_b").named(SCORE_B)


def _spread(a: Measurements, b: Measurements, folds: Quantity) -> tuple[Quantity, Quantity, Quantity]:
    """The differences, their mean and their standard deviation."""
    difference = (a - b).named(DIFFERENCE)
    mean = (Sum(difference, a.axes[0]) / folds).named(MEAN_DIFFERENCE)
    sd = _sd(difference - mean, folds)
    with np.errstate(all="ignore"):
        spread = sd.number({})
        if not math.isfinite(spread):
            for scores in a, b:
                require_finite(scores.array, scores.argument)
            raise InputError("huge_scores", "scores_a")
        if spread <= 1e-6 * (abs(a.array.item(0)) + abs(b.array.item(0)) + abs(mean.number({}))):
            # 0.8 − 0.7 and 0.9 − 0.8 differ in their last bits, which would make t enormous.
            largest = max(float(np.abs(scores.array.astype(float)).max()) for scores in (a, b))
            sd = _sd(gap(difference, mean, np.asarray(8 * _EPSILON * largest)), folds)
    return difference, mean, sd.named(SD_DIFFERENCE)


def _ttest(name: str, a: Measurements, b: Measurements, sizes: dict[str, float]) -> Derivation:
    rows = a.axes[0]
    folds = Constant(rows.size).named(FOLDS)
    difference, mean, sd = _spread(a, b, folds)
    if sizes:
        overlap = Constant(sizes["n_test"]).named(N_TEST) / Constant(sizes["n_train"]).named(N_TRAIN)
        error = (sd * sqrt(1 / folds + overlap)).named(CORRECTED_ERROR)
    else:
        error = (sd / sqrt(folds)).named(STANDARD_ERROR)
    t = Divide(mean, error, on_zero=math.nan).named(T)
    df = (folds - 1).named(DF)
    tail = t_tail(abs(t), df).named(TAIL)
    p = (2 * tail).named(P_VALUE)

    def explain() -> Iterator[Step]:
        models = mean_and_sd(a, "A"), mean_and_sd(b, "B")
        first, second = [" ± ".join(score_text(part.exact({})) for part in model) for model in models]
        summary = Phrase("ttest.models.summary", first=first, second=second)
        yield Step("ttest.models", *[Lines(part) for model in models for part in model], summary)
        yield Step("ttest.differences", Lines(difference))
        yield Step("ttest.spread", Lines(mean), Lines(sd))
        yield Step("ttest.corrected_error" if sizes else "ttest.error", Lines(error))
        notices = [] if sd.number({}) else [Notice("no_spread" if mean.number({}) else "same_scores")]
        yield Step("ttest.statistic", Lines(t), *notices)
        table = critical_values(lambda alpha: t_critical(alpha / 2, df), Phrase("ttest.look_up.heading"))
        yield Step("ttest.look_up", Lines(df), table, Lines(tail))
        yield verdict_step(p, mean.number({}), "significance")

    derivation = Derivation(name, p, rows, explain, options=sizes)
    derivation.statistic = t
    return derivation


def paired_ttest(scores_a: ArrayLike, scores_b: ArrayLike) -> Derivation:
    """The paired t test: whether two models' mean scores differ by more than their folds vary.

    Args:
        scores_a, scores_b: Each model's score on each of the same folds, in the same order.

    Returns: A `Derivation` whose `value` is the two-sided p-value, or NaN if the differences are all equal.

    Example:
        >>> round(mc.paired_ttest([0.8, 0.9, 0.7], [0.7, 0.7, 0.7]).value, 4)
        0.2254
    """
    return _ttest("paired_ttest", *_read(scores_a, scores_b), {})


def corrected_ttest(scores_a: ArrayLike, scores_b: ArrayLike, *, n_train: float, n_test: float) -> Derivation:
    """Nadeau and Bengio's paired t test, which allows for the overlap of the folds' training sets.

    Args:
        scores_a, scores_b: Each model's score on each of the same folds, in the same order.
        n_train, n_test: How many samples one fold trains on and tests on. Only their ratio matters.

    Returns: A `Derivation` whose `value` is the two-sided p-value, or NaN if the differences are all equal.

    Example:
        >>> round(mc.corrected_ttest([0.8, 0.9, 0.7], [0.7, 0.7, 0.7], n_train=20, n_test=10).value, 4)
        0.3876
    """
    sizes = {}
    for argument, given, usual in ("n_train", n_train, 80), ("n_test", n_test, 20):
        size = read_number(given, argument, lambda size: 1e-12 <= size <= 1e15, usual)
        sizes[argument] = int(size) if size.is_integer() else size
    return _ttest("corrected_ttest", *_read(scores_a, scores_b), sizes)
