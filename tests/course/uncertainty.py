"""Intervals and significance tests, from SciPy."""

import math
import warnings

import numpy as np
from scipy import stats


def _ends(low, high, bound):
    return {"both": (float(low), float(high)), "low": float(low), "high": float(high)}[bound]


def wilson(count, nobs, confidence_level=0.95, bound="both"):
    (count,), (nobs,) = np.ravel(count), np.ravel(nobs)
    return _ends(*stats.binomtest(int(count), int(nobs)).proportion_ci(confidence_level, "wilson"), bound)


STATISTICS = {
    "accuracy_score": lambda y, p, axis: (y == p).mean(axis),
    "precision_score": lambda y, p, axis: (y * p).sum(axis) / p.sum(axis),
    "recall_score": lambda y, p, axis: (y * p).sum(axis) / y.sum(axis),
    "f1_score": lambda y, p, axis: 2 * (y * p).sum(axis) / (y + p).sum(axis),
    "mean_absolute_error": lambda y, p, axis: np.abs(y - p).mean(axis),
    "mean_squared_error": lambda y, p, axis: np.square(y - p).mean(axis),
    "root_mean_squared_error": lambda y, p, axis: np.sqrt(np.square(y - p).mean(axis)),
}


def bootstrap(
    true,
    predicted,
    metric="accuracy_score",
    n_resamples=9999,
    confidence_level=0.95,
    random_state=0,
    pos_label=1,
    bound="both",
):
    sides = np.asarray(true), np.asarray(predicted)
    if metric in ("precision_score", "recall_score", "f1_score"):
        classes = set(np.concatenate(sides))
        is_alike = isinstance(pos_label, str) == (sides[0].dtype.kind == "U")
        if not is_alike or len(classes | {pos_label}) > 2:
            raise ValueError("two classes are needed, one of them positive")
        sides = [(side == pos_label).astype(int) for side in sides]
    elif sides[0].dtype.kind == "U":
        sides = np.unique(sides, return_inverse=True)[1].reshape(2, -1)
    with warnings.catch_warnings(action="ignore"):
        if len(true) == 1:
            return _ends(*[STATISTICS[metric](*sides, 0)] * 2, bound)
        options = {"n_resamples": n_resamples, "paired": True, "method": "percentile", "rng": random_state}
        scores = stats.bootstrap(sides, STATISTICS[metric], **options).bootstrap_distribution
        return _ends(*np.nanquantile(scores, [(1 - confidence_level) / 2, (1 + confidence_level) / 2]), bound)


def bootstrap_error(true, predicted, metric="mean_absolute_error", **options):
    return bootstrap(true, predicted, metric, **options)


def mcnemar_table(b_correct, b_wrong, exact=True, correction=True):
    b, c = int(b_wrong[0]), int(b_correct[1])
    if exact:
        return min(1.0, 2 * float(stats.binom.cdf(min(b, c), b + c, 0.5)))
    return float(stats.chi2.sf(max(0, abs(b - c) - correction) ** 2 / (b + c), 1)) if b + c else math.nan


def mcnemar(true, first, y_pred_b, **options):
    a, b = np.asarray(true) == np.asarray(first), np.asarray(true) == np.asarray(y_pred_b)
    table = stats.contingency.crosstab(b, a, levels=[[True, False]] * 2).count
    return mcnemar_table(*table, **options)


def _has_spread(first, second):
    if len(first) < 2:
        raise ValueError("one fold")
    return np.ptp(np.subtract(first, second)) > 1e-12


def paired(first, second):
    return float(stats.ttest_rel(first, second).pvalue) if _has_spread(first, second) else math.nan


def corrected(first, second, n_train=80, n_test=20):
    if not _has_spread(first, second):
        return math.nan
    t = stats.ttest_rel(first, second).statistic / math.sqrt(1 + len(first) * n_test / n_train)
    return float(2 * stats.t.sf(abs(t), len(first) - 1))


def _one_of(rng, *choices):
    return choices[rng.integers(len(choices))]


def _interval_options(rng):
    return {"confidence_level": _one_of(rng, 0.5, 0.9, 0.95), "bound": _one_of(rng, "both", "low", "high")}


def _resampling(rng, rows):
    resamples = _one_of(rng, 2, 5, 40) if rows > 500 else _one_of(rng, 2, 5, 40, 1000)
    return {"n_resamples": resamples, "random_state": int(rng.integers(100)), **_interval_options(rng)}


def _wilson_call(rng, rows):
    return rng.integers(rows + 1, size=1), np.array([rows]), _interval_options(rng)


def _bootstrap_call(rng, rows):
    true, predicted = rng.integers(0, 2, (2, rows))
    return (
        true,
        predicted,
        {"metric": _one_of(rng, *list(STATISTICS)[:4]), "pos_label": 1, **_resampling(rng, rows)},
    )


def _bootstrap_error_call(rng, rows):
    true, predicted = rng.integers(-50, 200, (2, rows)) / 10
    return true, predicted, {"metric": _one_of(rng, *list(STATISTICS)[4:]), **_resampling(rng, rows)}


def _mcnemar_options(rng):
    return {"exact": bool(rng.integers(2)), "correction": bool(rng.integers(2))}


def _mcnemar_call(rng, rows):
    true, first, second = rng.integers(0, _one_of(rng, 2, 3), (3, rows))
    return true, first, {"y_pred_b": second, **_mcnemar_options(rng)}


def _table_call(rng, rows):
    return *rng.multinomial(rows, [0.5, 0.2, 0.2, 0.1]).reshape(2, 2), _mcnemar_options(rng)


def _folds_call(rng, rows):
    return *(rng.integers(70, 80, (2, max(rows, 2))) / 100), {}


def _corrected_call(rng, rows):
    return *_folds_call(rng, rows)[:2], {"n_train": int(rng.integers(20, 99)), "n_test": 10}


_BOTH = {
    "wilson_interval": (wilson, _wilson_call),
    "bootstrap_interval": (bootstrap, _bootstrap_call),
    "bootstrap_error_interval": (bootstrap_error, _bootstrap_error_call),
    "mcnemar_test": (mcnemar, _mcnemar_call),
    "mcnemar_table_test": (mcnemar_table, _table_call),
    "paired_ttest": (paired, _folds_call),
    "corrected_ttest": (corrected, _corrected_call),
}
ORACLES = {name: oracle for name, (oracle, _) in _BOTH.items()}
RANDOM_CALLS = {name: call for name, (_, call) in _BOTH.items()}

_SEEDED, _OF_COUNTS = (
    ("bootstrap_interval", "bootstrap_error_interval"),
    ("wilson_interval", "mcnemar_table_test"),
)
# tests/test_uncertainty.py holds them to laws of their own.
INAPPLICABLE = {
    # Seeded draws pick rows by their number, and each row of a 2 × 2 table has its own meaning.
    "test_row_order_does_not_matter": (*_SEEDED, "mcnemar_table_test"),
    "test_a_typed_matrix_has_the_mistakes_of_its_samples": _SEEDED,
    # Their definitions sort thousands of scores.
    "test_the_formula_gives_the_score": _SEEDED,
    # None of them measures a prediction against the truth.
    "test_no_prediction_beats_the_truth": tuple(_BOTH),
    "test_renaming_classes_or_shifting_numbers_keeps_the_score": (
        *_OF_COUNTS,
        "mcnemar_test",
        "paired_ttest",
        "corrected_ttest",
    ),
    # They take one row or two.
    "test_a_row_that_moves_the_result_has_a_line": _OF_COUNTS,
    "test_one_bad_value_among_many_is_found": _OF_COUNTS,
    "test_long_inputs": _OF_COUNTS,
}


def _changed(name, y, p, options, **changes):
    return ORACLES[name](y, p, **options | changes)


def _level(options):
    return options.get("confidence_level", 0.95)


def _sign(options):
    return -1 if options["bound"] == "low" else 1


def _wald(name, y, p, w, options):
    share = y[0] / p[0]
    return share + _sign(options) * stats.norm.ppf((1 + _level(options)) / 2) * math.sqrt(
        share * (1 - share) / p[0]
    )


def _not_moved(name, y, p, w, options):
    low, high = _changed(name, y, p, options, bound="both")
    return y[0] / p[0] + _sign(options) * (high - low) / 2


def _continuity(name, y, p, w, options):
    method = "wilson" if 2 * y[0] == p[0] else "wilsoncc"
    return stats.binomtest(int(y[0]), int(p[0])).proportion_ci(_level(options), method)


def _scipy_bootstrap(name, y, p, options, **changes):
    metric = options.get("metric", "mean_absolute_error" if "error" in name else "accuracy_score")
    settings = {"n_resamples": options["n_resamples"], "confidence_level": _level(options), "paired": True}
    with warnings.catch_warnings(action="ignore"):
        return stats.bootstrap((y, p), STATISTICS[metric], **settings, **changes)


def _quantiles(name, y, p, options, levels, **changes):
    changes = changes or {"rng": options["random_state"]}
    scores = _scipy_bootstrap(name, y, p, options, method="percentile", **changes).bootstrap_distribution
    return np.nanquantile(scores, levels(np.isfinite(scores).sum()))


def _below(options):
    return (1 + _sign(options) * _level(options)) / 2


def _t(y, p, options, ddof=1, scale=None):
    scale = scale or 1 / len(y) + options.get("n_test", 0) / options.get("n_train", 1)
    return np.mean(y - p) / math.sqrt(np.var(y - p, ddof=ddof) * scale)


def _p(t, df):
    return 2 * stats.t.sf(abs(t), df)


def _split(name, y, p, options):
    if name == "mcnemar_table_test":
        return p[0], y[1]
    a, b = y == p, y == np.array(options["y_pred_b"])
    return (a & ~b).sum(), (b & ~a).sum()


def _of_split(formula):
    return lambda name, y, p, w, o: formula(*_split(name, y, p, o))


WRONG = {
    "other_end": lambda n, y, p, w, o: _changed(n, y, p, o, bound="high" if _sign(o) < 0 else "low"),
    "one_tail_interval": lambda n, y, p, w, o: _changed(n, y, p, o, confidence_level=2 * _level(o) - 1),
    "wald_interval": _wald,
    "centre_not_moved": _not_moved,
    "continuity_interval": _continuity,
    "whole_range": lambda n, y, p, w, o: _changed(n, y, p, o, confidence_level=1),
    "bca_interval": lambda n, y, p, w, o: (
        _scipy_bootstrap(n, y, p, o, rng=o["random_state"]).confidence_interval
    ),
    "legacy_draws": lambda n, y, p, w, o: _quantiles(
        n, y, p, o, lambda _: _below(o), random_state=o["random_state"]
    ),
    "rank_not_shifted": lambda n, y, p, w, o: _quantiles(
        n, y, p, o, lambda count: max(0, _below(o) * count - 1) / (count - 1)
    ),
    "one_sided": lambda n, y, p, w, o: _changed(n, y, p, o) / 2,
    "statistic_given": lambda n, y, p, w, o: [_t(y, p, o), abs(_t(y, p, o))],
    "sd_over_k": lambda n, y, p, w, o: _p(_t(y, p, o, ddof=0), len(y) - 1),
    "sd_for_error": lambda n, y, p, w, o: _p(_t(y, p, o, scale=1), len(y) - 1),
    "df_is_k": lambda n, y, p, w, o: _p(_t(y, p, o), len(y)),
    "normal_table": lambda n, y, p, w, o: 2 * stats.norm.sf(abs(_t(y, p, o))),
    "unpaired_test": lambda n, y, p, w, o: stats.ttest_ind(y, p).pvalue,
    "uncorrected_test": lambda n, y, p, w, o: paired(y, p),
    "sizes_swapped": lambda n, y, p, w, o: corrected(y, p, o["n_test"], o["n_train"]),
    "one_binomial_term": _of_split(lambda b, c: min(1, 2 * stats.binom.pmf(b, b + c, 0.5))),
    "chi_squared_given": _of_split(lambda b, c: stats.chi2.sf((abs(b - c) - 1) ** 2 / (b + c), 1)),
    "not_corrected": _of_split(lambda b, c: stats.chisquare([b, c]).pvalue),
}
