"""Forecasts, fit and correlation, from scikit-learn, SciPy and the textbook's loops."""

import math
import warnings

import numpy as np
from scipy import special, stats
from sklearn.metrics import mean_absolute_error, r2_score


def smape(true, predicted):
    pairs = zip(np.asarray(true, float).tolist(), np.asarray(predicted, float).tolist(), strict=True)
    return math.fsum(abs(y - f) / ((abs(y) + abs(f)) / 2) for y, f in pairs if y or f) / len(true)


def wape(true, predicted):
    size = np.abs(true).mean()
    return mean_absolute_error(true, predicted) / size if size else math.nan


def mase(true, predicted, *, y_train, sp=1):
    naive = mean_absolute_error(y_train[sp:], y_train[:-sp])
    return mean_absolute_error(true, predicted) / naive if naive else math.nan


def adjusted_r2(true, predicted, *, n_features):
    freedom = len(true) - n_features - 1
    if freedom <= 0 or np.ptp(true) == 0:
        return math.nan
    return 1 - (1 - r2_score(true, predicted)) * (len(true) - 1) / freedom


def huber(true, predicted, *, delta=1.0):
    return special.huber(delta, np.subtract(true, predicted)).mean()


def _coefficient(function):
    def oracle(x, y):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return function(x, y).statistic if len(x) > 1 else math.nan

    return oracle


def _values(rng, *shape):
    """Sometimes a few small whole numbers, with zeros and ties."""
    if rng.random() < 0.25:
        return rng.integers(0, 3, shape).astype(float)
    return rng.uniform(-20, 20, shape).round(rng.choice([0, 1, 2, 17]))


def _with(options):
    return lambda rng, rows: (*_values(rng, 2, rows), options(rng, rows))


def _history(rng, rows):
    periods = rows if rows > 1000 else rng.choice([2, 3, 5, 9, 30])
    return {"y_train": _values(rng, periods).tolist(), "sp": int(rng.choice([1, 1, 2, 4]))}


ORACLES = {
    "symmetric_mean_absolute_percentage_error": smape,
    "weighted_absolute_percentage_error": wape,
    "mean_absolute_scaled_error": mase,
    "adjusted_r2_score": adjusted_r2,
    "huber_loss": huber,
    "pearsonr": _coefficient(stats.pearsonr),
    "spearmanr": _coefficient(stats.spearmanr),
}
RANDOM_CALLS = dict.fromkeys(ORACLES, _with(lambda *_: {})) | {
    "mean_absolute_scaled_error": _with(_history),
    "adjusted_r2_score": _with(lambda rng, _: {"n_features": int(rng.integers(4))}),
    "huber_loss": _with(lambda rng, _: {"delta": float(rng.choice([0.5, 1, 2, 10]))}),
}


def _signs_kept(name, y, p, o):
    if name.startswith("symmetric"):
        return np.mean(2 * (y - p) / (abs(y) + abs(p)))
    return ORACLES[name](y, p, **o) * (y - p).sum() / abs(y - p).sum()


def _naive_on_test(y, p, y_train, sp=1):
    histories = [[*before, *y] for before in ([], y_train[-sp:], y_train)]
    return [mase(y, p, y_train=history, sp=sp) for history in histories if len(history) > sp]


def _adjusted(formula):
    return lambda name, y, p, w, o: formula(1 - r2_score(y, p), len(y), o["n_features"])


def _huber(small, large):
    def wrong(name, y, p, w, o):
        return np.mean([(small if e <= o["delta"] else large)(e, o["delta"]) for e in abs(y - p)])

    return wrong


def _half_square(e, d):
    return e * e / 2


def _linear(e, d):
    return d * (e - d / 2)


def _shortcut(y, p, size=np.square):
    return 6 * size(stats.rankdata(y) - stats.rankdata(p)).sum() / (len(y) ** 3 - len(y))


def _naive_count(o):
    return len(o["y_train"]) - o.get("sp", 1)


# Each mistake as it is made on paper, from (name, y, p, weights, options).
WRONG = {
    "signs_kept": lambda name, y, p, w, o: np.array([1, -1]) * _signs_kept(name, y, p, o),
    "smape_halved": lambda name, y, p, w, o: smape(y, p) / 2,
    "both_zero_dropped": lambda name, y, p, w, o: smape(y, p) * len(y) / np.count_nonzero(abs(y) + abs(p)),
    "smape_of_totals": lambda name, y, p, w, o: 2 * abs(y - p).sum() / (abs(y) + abs(p)).sum(),
    "over_forecast_total": lambda name, y, p, w, o: wape(p, y),
    "signed_total": lambda name, y, p, w, o: abs(y - p).sum() / y.sum(),
    "naive_over_all": lambda name, y, p, w, o: mase(y, p, **o) * len(o["y_train"]) / _naive_count(o),
    "naive_on_test": lambda name, y, p, w, o: _naive_on_test(y, p, **o),
    "season_ignored": lambda name, y, p, w, o: mase(y, p, y_train=o["y_train"]),
    "mase_inverted": lambda name, y, p, w, o: 1 / mase(y, p, **o),
    "naive_summed": lambda name, y, p, w, o: mase(y, p, **o) / _naive_count(o),
    "naive_floored": lambda name, y, p, w, o: mean_absolute_error(y, p) * 2**52,
    "intercept_forgotten": _adjusted(lambda left, n, k: 1 - left * (n - 1) / (n - k)),
    "adjustment_inverted": _adjusted(lambda left, n, k: 1 - left * (n - k - 1) / (n - 1)),
    "adjusted_ratio_only": _adjusted(lambda left, n, k: left * (n - 1) / (n - k - 1)),
    "no_intercept": _adjusted(lambda left, n, k: 1 - left * n / (n - k)),
    "huber_all_squared": _huber(_half_square, _half_square),
    "huber_not_halved": _huber(lambda e, d: e * e, _linear),
    "huber_no_offset": _huber(_half_square, lambda e, d: d * e),
    "huber_cases_swapped": _huber(_linear, _half_square),
    "smooth_l1": _huber(lambda e, d: e * e / 2 / d, lambda e, d: e - d / 2),
    "root_dropped": lambda name, y, p, w, o: np.cov(y, p, ddof=0)[0, 1] / (len(y) * y.var() * p.var()),
    "r_squared": lambda name, y, p, w, o: np.corrcoef(y, p)[0, 1] ** 2,
    "covariance_given": lambda name, y, p, w, o: [np.cov(y, p, ddof=lost)[0, 1] for lost in (0, 1)],
    "mixed_divisors": lambda name, y, p, w, o: [
        np.cov(y, p, ddof=lost)[0, 1] / (y.std(ddof=1 - lost) * p.std(ddof=1 - lost)) for lost in (0, 1)
    ],
    "not_centred": lambda name, y, p, w, o: y @ p / np.sqrt((y @ y) * (p @ p)),
    "shortcut_with_ties": lambda name, y, p, w, o: 1 - _shortcut(y, p),
    "ties_not_averaged": lambda name, y, p, w, o: [
        np.corrcoef(stats.rankdata(y, way), stats.rankdata(p, way))[0, 1]
        for way in ("ordinal", "min", "dense")
    ],
    "ranked_oppositely": lambda name, y, p, w, o: stats.spearmanr(y, -p).statistic,
    "shortcut_ratio_only": lambda name, y, p, w, o: _shortcut(y, p),
    "differences_not_squared": lambda name, y, p, w, o: 1 - _shortcut(y, p, abs),
}
