"""Known mistakes with intervals and significance tests."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from metrics_core.engine import Clip, Constant, Data, Node, Quantity, distributions, minimum, sqrt, square
from metrics_core.engine.ops.intervals import PlusMinus, signs_of
from metrics_core.engine.ops.resampling import ResampleTotal, Resampling
from metrics_core.engine.ops.tails import CoinTail, chi_squared_tail, normal_tail
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.mistakes import Change, Mistake, Options, Parts, extra, operand
from metrics_core.metrics.uncertainty.bootstrap import Bootstrap
from metrics_core.metrics.uncertainty.mcnemar import CHI_SQUARED
from metrics_core.metrics.uncertainty.ttests import mean_and_sd
from metrics_core.metrics.uncertainty.wilson import centre_and_margin

_MOST_REDRAWN = 2_000_000


def _other_end(parts: Parts) -> Iterator[Change]:
    bound = parts.options["bound"]
    if bound != "both":
        yield Options({"bound": "high" if bound == "low" else "low"})


def _one_tail(parts: Parts) -> Iterator[Change]:
    level = parts.get("confidence_level")
    if level.number({}) > 0.5:
        yield {level: 2 * unnamed(level) - 1}


def _trials(parts: Parts) -> Quantity:
    return operand(parts.get("observed_proportion"), 1)


def _wald(parts: Parts) -> Iterator[Change]:
    p, z = parts.get("observed_proportion"), parts.get("z_critical")
    yield {parts.get("wilson_centre"): p, parts.get("wilson_margin"): z * sqrt(p * (1 - p) / _trials(parts))}


def _centre_not_moved(parts: Parts) -> Iterator[Change]:
    yield {parts.get("wilson_centre"): parts.get("observed_proportion")}


def _continuity(parts: Parts) -> Iterator[Change]:
    ends, k, n = parts.score.axes[0], operand(parts.get("observed_proportion")), _trials(parts)
    # R corrects towards its null hypothesis of 1/2, and never past it.
    moved = PlusMinus(k, minimum(Constant(0.5), abs(k - n / 2)), ends)
    p = Clip(moved, Constant(0), n) / n
    yield {parts.score: PlusMinus(*centre_and_margin(p, n, parts.get("z_critical")), ends)}


def _is_long(parts: Parts) -> bool:
    resampling = parts.basis(Bootstrap).resampling
    return not resampling.is_by_kind and resampling.size * resampling.resamples.size > _MOST_REDRAWN


def _whole_range(parts: Parts) -> Iterator[Change]:
    yield {parts.get("confidence_level"): Constant(1)}


def _rank_not_shifted(parts: Parts) -> Iterator[Change]:
    yield {parts.get("percentile_rank"): parts.get("percentile_level") * parts.get("resamples")}


def _legacy_draws(parts: Parts) -> Iterator[Change]:
    basis = parts.basis(Bootstrap)
    old = basis.resampling
    if not old.is_by_kind:
        legacy = Resampling(old.rows, old.resamples, old.seed, old.kinds, is_legacy=True)
        yield {total: ResampleTotal(operand(total), legacy) for total in basis.totals}


def _bca(parts: Parts) -> Iterator[Change]:
    """The bias-corrected and accelerated interval reads the same scores at other percentiles."""
    basis = parts.basis(Bootstrap)
    terms, scores = basis.terms, basis.scores.values()
    if np.isnan(scores).any():
        return
    *totals, observed = basis.observed()
    rest = [total - term for total, term in zip(totals, terms.terms.values(), strict=True)]
    jackknife = terms.formula(basis.size - 1, *rest).values()
    weights = np.ones(terms.rows.size) if terms.counts is None else terms.counts.values()
    jackknife, weights = jackknife[weights > 0], weights[weights > 0]
    influence = np.average(jackknife, weights=weights) - jackknife
    acceleration = (weights * influence**3).sum() / (6 * (weights * influence**2).sum() ** 1.5)
    below = float(((scores < observed.values()).mean() + (scores <= observed.values()).mean()) / 2)
    bias, ends = distributions.normal_critical(1 - below), parts.score.axes[0]
    z = bias + signs_of(ends) * distributions.normal_critical((1 - parts.options["confidence_level"]) / 2)
    moved = bias + z / (1 - acceleration * z)
    if np.isfinite(moved).all():
        levels = np.array([distributions.normal_tail(-value) for value in moved.tolist()])
        yield {parts.get("percentile_level"): Data(levels, (ends,))}


def _one_sided(parts: Parts) -> Iterator[Change]:
    tail = parts.find("t_tail", "coin_tail")
    yield {parts.score: tail or unnamed(parts.score) / 2}


def _statistic_given(parts: Parts) -> Iterator[Change]:
    if statistic := parts.find("t_statistic", "chi_squared"):
        yield {parts.score: statistic}
        yield {parts.score: abs(statistic)}


def _sd_over_k(parts: Parts) -> Iterator[Change]:
    variance = operand(parts.get("difference_sd"))
    yield {variance: operand(variance) / parts.get("folds")}


def _sd_for_error(parts: Parts) -> Iterator[Change]:
    yield {parts.get("standard_error", "corrected_error"): parts.get("difference_sd")}


def _unpaired(parts: Parts) -> Iterator[Change]:
    first, second = mean_and_sd(parts.true, "A")[1], mean_and_sd(parts.predicted, "B")[1]
    folds = parts.get("folds")
    error: dict[Node, Node] = {parts.get("standard_error"): sqrt((square(first) + square(second)) / folds)}
    df = parts.find("degrees_of_freedom")
    yield {**error, df: 2 * folds - 2} if df else error


def _df_is_k(parts: Parts) -> Iterator[Change]:
    yield {parts.get("degrees_of_freedom"): parts.get("folds")}


def _normal_table(parts: Parts) -> Iterator[Change]:
    yield {parts.get("t_tail"): normal_tail(abs(parts.get("t_statistic")))}


def _uncorrected(parts: Parts) -> Iterator[Change]:
    yield {parts.get("corrected_error"): parts.get("difference_sd") / sqrt(parts.get("folds"))}


def _sizes_swapped(parts: Parts) -> Iterator[Change]:
    train, test = parts.get("train_size"), parts.get("test_size")
    overlap = operand(operand(operand(parts.get("corrected_error"), 1)), 1)
    yield {overlap: train / test}


def _disagreements(parts: Parts) -> tuple[Quantity, Quantity]:
    return parts.get("only_a"), parts.get("only_b")


def _approximated(parts: Parts) -> Iterator[Change]:
    b, c = _disagreements(parts)
    if parts.options["exact"] and b.number({}) != c.number({}):
        yield {parts.score: chi_squared_tail(square(abs(b - c) - 1) / (b + c))}


def _exact_given(parts: Parts) -> Iterator[Change]:
    b, c = _disagreements(parts)
    if not parts.options["exact"]:
        yield {parts.score: minimum(Constant(1), 2 * CoinTail(minimum(b, c), b + c))}


def _not_corrected(parts: Parts) -> Iterator[Change]:
    b, c = _disagreements(parts)
    if parts.options["exact"] or parts.options["correction"]:
        yield {parts.score: chi_squared_tail(square(b - c) / (b + c))}


def _corrected(parts: Parts) -> Iterator[Change]:
    b, c = _disagreements(parts)
    if not (parts.options["exact"] or parts.options["correction"]) and b.number({}) != c.number({}):
        yield {parts.get("chi_squared"): square(abs(b - c) - 1) / (b + c)}


def _overcorrected(parts: Parts) -> Iterator[Change]:
    b, c = _disagreements(parts)
    if b.number({}) == c.number({}):
        yield {parts.score: chi_squared_tail(square(abs(b - c) - 1) / (b + c))}


def _one_term(parts: Parts) -> Iterator[Change]:
    if (tail := parts.find("coin_tail")) and (fewer := parts.get("fewer_wins")).number({}):
        yield {tail: unnamed(tail) - CoinTail(fewer - 1, parts.get("disagreements"))}


def _chi_squared(parts: Parts, is_exact: bool, corrections: tuple[int, ...]) -> Iterator[Change]:
    b, c = _disagreements(parts)
    for correction in corrections if parts.options["exact"] == is_exact else ():
        distance = abs(b - c) - correction if correction else b - c
        yield {parts.score: (square(distance) / (b + c)).named(CHI_SQUARED)}


def _not_squared(parts: Parts) -> Iterator[Change]:
    if not parts.options["exact"]:
        yield {operand(parts.score): abs(operand(operand(parts.score)))}


_OTHER_END = Mistake("other_end", _other_end, "other")
_ONE_TAIL = Mistake("one_tail_interval", _one_tail)
_ONE_SIDED = Mistake("one_sided", _one_sided)
_STATISTIC = extra("statistic_given", _statistic_given, "other")
_BOOTSTRAP = (
    _OTHER_END,
    Mistake("whole_range", _whole_range),
    extra("one_tail_interval", _one_tail),
    extra("bca_interval", _bca, "convention"),
    extra("legacy_draws", _legacy_draws, "convention", is_too_slow=_is_long),
    extra("rank_not_shifted", _rank_not_shifted, "convention"),
)
_T_TEST = (
    _ONE_SIDED,
    _STATISTIC,
    Mistake("sd_over_k", _sd_over_k),
    Mistake("sd_for_error", _sd_for_error),
    extra("df_is_k", _df_is_k),
    extra("normal_table", _normal_table),
)
_MCNEMAR = (
    _ONE_SIDED,
    _STATISTIC,
    Mistake("one_binomial_term", _one_term),
    extra("chi_squared_given", _approximated, "convention"),
    extra("exact_given", _exact_given, "convention"),
    extra("not_corrected", _not_corrected, "convention"),
    extra("corrected_given", _corrected, "convention"),
    extra("overcorrected", _overcorrected, "convention"),
)

MISTAKES = {
    "wilson_interval": (
        Mistake("wald_interval", _wald, "convention"),
        _OTHER_END,
        Mistake("centre_not_moved", _centre_not_moved),
        _ONE_TAIL,
        extra("continuity_interval", _continuity, "convention"),
    ),
    "bootstrap_interval": _BOOTSTRAP,
    "bootstrap_error_interval": _BOOTSTRAP,
    "paired_ttest": (*_T_TEST, Mistake("unpaired_test", _unpaired)),
    "corrected_ttest": (
        Mistake("uncorrected_test", _uncorrected),
        *_T_TEST,
        Mistake("sizes_swapped", _sizes_swapped),
    ),
    "mcnemar_test": _MCNEMAR,
    "mcnemar_table_test": _MCNEMAR,
}

_OF_T = extra("sd_over_k", _sd_over_k), extra("sd_for_error", _sd_for_error)
_OF_CHI_SQUARED = (
    extra("statistic_not_corrected", partial(_chi_squared, is_exact=False, corrections=(0,)), "convention"),
    extra("corrected_given", _corrected, "convention"),
    extra("difference_not_squared", _not_squared),
    extra("statistic_for_exact", partial(_chi_squared, is_exact=True, corrections=(1, 0)), "other"),
)
# Mistakes in an answer that stops at the test statistic. Their `Parts.score` is that, if the test has one.
STATISTIC_MISTAKES = {
    "paired_ttest": (*_OF_T, extra("unpaired_test", _unpaired)),
    "corrected_ttest": (
        extra("uncorrected_test", _uncorrected),
        *_OF_T,
        extra("sizes_swapped", _sizes_swapped),
    ),
    "mcnemar_test": _OF_CHI_SQUARED,
    "mcnemar_table_test": _OF_CHI_SQUARED,
}
