"""KS from SciPy, the calibration curve from scikit-learn, and the others from their definitions."""

import math

import numpy as np
import scipy.special
import scipy.stats
import sklearn.calibration
import sklearn.metrics


def _is_positive(true, pos_label):
    return np.asarray(true) == (1 if pos_label is None else pos_label)


def _probabilities(given, from_logits):
    given = np.asarray(given, float)
    if not from_logits:
        return given
    return scipy.special.expit(given) if given.ndim == 1 else scipy.special.softmax(given, axis=1)


def ks_statistic(true, scores, pos_label=None):
    is_positive, scores = _is_positive(true, pos_label), np.asarray(scores)
    if is_positive.all() or not is_positive.any():
        return math.nan
    return scipy.stats.ks_2samp(scores[is_positive], scores[~is_positive], method="asymp").statistic


def lift_at_depth(true, scores, depth, pos_label=None):
    is_positive = _is_positive(true, pos_label)
    if not is_positive.any():
        return math.nan
    _, fp, _, tp, _ = sklearn.metrics.confusion_matrix_at_thresholds(is_positive, scores)
    return np.interp(depth * len(true), np.r_[0, tp + fp], np.r_[0, tp]) / tp[-1] / depth


def calibration_curve(true, given, from_logits=False, **options):
    return sklearn.calibration.calibration_curve(true, _probabilities(given, from_logits), **options)


def _bins(true, p, n_bins, pos_label=None, labels=None, side="left"):
    """Each bin's number, its proportion of the samples, what happened in it and what was predicted."""
    if p.ndim == 1:
        happened = _is_positive(true, pos_label)
    else:
        classes = np.unique(true if labels is None else labels)
        classes = classes if len(classes) == p.shape[1] else np.arange(p.shape[1])
        happened, p = classes[p.argmax(axis=1)] == true, p.max(axis=1)
    bins = np.searchsorted([k / n_bins for k in range(1, n_bins)], p, side)
    members = {b: bins == b for b in range(n_bins)}
    return np.array([(b, m.mean(), happened[m].mean(), p[m].mean()) for b, m in members.items() if m.any()]).T


def expected_calibration_error(true, given, n_bins=15, from_logits=False, **options):
    _, share, observed, predicted = _bins(true, _probabilities(given, from_logits), n_bins, **options)
    return share @ abs(observed - predicted)


def _binary(rng, rows):
    names = [np.array([0, 1]), np.array([-9, -2]), np.array(["ant", "bee"])][rng.integers(3)]
    scores = rng.random(rows)
    true = names[(rng.random(rows) < scores).astype(int)]
    return true, scores.round(rng.choice([1, 2, 17])), {"pos_label": true[rng.integers(rows)].item()}


def _lift_call(rng, rows):
    true, scores, options = _binary(rng, rows)
    return true, scores, options | {"depth": float(rng.choice([0.07, 0.1, 0.25, 0.4, 0.5, 1]))}


def _as_logits(rng, true, p, options):
    return (
        (true, (p * 6 - 2.9).round(9), options | {"from_logits": True})
        if rng.random() < 0.2
        else (true, p, options)
    )


def _curve_call(rng, rows):
    true, p, options = _binary(rng, rows)
    if rng.random() < 0.4:
        # scikit-learn's other quantiles are rounded, which can move a sample across an edge.
        return true, p, options | {"strategy": "quantile", "n_bins": int(rng.choice([1, 2, 4, 8]))}
    return _as_logits(rng, true, p, options | {"n_bins": int(rng.choice([1, 2, 3, 5, 10, 50]))})


def _error_call(rng, rows):
    true, p, options = _binary(rng, rows)
    if rng.random() < 0.4:
        classes = int(rng.integers(2, 5))
        true, p = (
            rng.integers(0, classes, rows),
            rng.dirichlet(np.ones(classes), rows).round(rng.choice([1, 17])),
        )
        options = {"labels": list(range(classes))} if len(set(true)) < classes else {}
    return _as_logits(rng, true, p, options | {"n_bins": int(rng.choice([1, 3, 5, 15]))})


ORACLES = {
    f.__name__: f for f in (ks_statistic, lift_at_depth, calibration_curve, expected_calibration_error)
}
RANDOM_CALLS = dict(zip(ORACLES, (_binary, _lift_call, _curve_call, _error_call), strict=True))


def _counts(y, p):
    return np.array([[(p[y == c] >= t).sum() for t in [np.inf, *np.unique(p)]] for c in (1, 0)])


def _one_at_a_time(y, p):
    steps = np.where(y == 1, 1 / y.sum(), -1 / (y == 0).sum())
    differences = [(steps[np.lexsort((first, -p))]).cumsum() for first in (y, -y)]
    return [abs(each).max() for each in differences]


def _taken(y, p, depth, counts):
    found = {count: y[np.argsort(-p, kind="stable")[:count]].sum() / y.sum() for count in counts if count}
    return [gain / share for count, gain in found.items() for share in (depth, count / len(y))]


def _of_bins(formula):
    return lambda _, y, p, w, o: formula(o["n_bins"], *_bins(y, p, o["n_bins"]))


def _unbinned(_, y, p, w, o):
    return abs(y - p).mean() if p.ndim == 1 else abs((np.unique(y)[p.argmax(1)] == y) - p.max(1)).mean()


WRONG = {
    "ks_signed": lambda _, y, p, w, o: ([1 / y.sum(), -1 / (y == 0).sum()] @ _counts(y, p)).max(),
    "ks_over_all": lambda _, y, p, w, o: abs([1, -1] @ _counts(y, p)).max() / len(y),
    "ks_ties_split": lambda _, y, p, w, o: _one_at_a_time(y, p),
    "ks_one_threshold": lambda _, y, p, w, o: abs((p[y == 1] >= 0.5).mean() - (p[y == 0] >= 0.5).mean()),
    "lift_gain_only": lambda _, y, p, w, o: lift_at_depth(y, p, **o) * o["depth"],
    "lift_response_rate": lambda _, y, p, w, o: lift_at_depth(y, p, **o) * y.mean(),
    "lift_whole_tie": lambda _, y, p, w, o: _taken(
        y, p, o["depth"], [(p >= np.sort(p)[-math.ceil(o["depth"] * len(y))]).sum()]
    ),
    "lift_whole_samples": lambda _, y, p, w, o: _taken(
        y, p, o["depth"], [rounded(o["depth"] * len(y)) for rounded in (math.floor, math.ceil)]
    ),
    "lift_lowest_first": lambda _, y, p, w, o: lift_at_depth(y, -p, **o),
    "lift_increase": lambda _, y, p, w, o: lift_at_depth(y, p, **o) - 1,
    "ece_unweighted": _of_bins(lambda n, b, share, f, p: abs(f - p).mean()),
    "ece_signed": _of_bins(lambda n, b, share, f, p: [share @ (f - p), share @ (p - f)]),
    "ece_midpoints": _of_bins(lambda n, b, share, f, p: share @ abs(f - (b + 0.5) / n)),
    "ece_largest": _of_bins(lambda n, b, share, f, p: abs(f - p).max()),
    "ece_edge_goes_up": lambda _, y, p, w, o: expected_calibration_error(y, p, **o, side="right"),
    "ece_other_event": lambda _, y, p, w, o: expected_calibration_error(y, np.c_[(1 - p).round(9), p], **o),
    "ece_other_bins": lambda _, y, p, w, o: [expected_calibration_error(y, p, n) for n in (5, 10, 15)],
    "ece_unbinned": _unbinned,
}
