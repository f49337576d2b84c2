"""Each group's rates from scikit-learn's confusion matrix."""

import numpy as np
from sklearn.metrics import confusion_matrix


def _rates(true, predicted, sensitive_features, pos_label):
    """The selection rate, the TPR and the FPR, each with a value for every group."""
    true, predicted, groups = map(np.asarray, (true, predicted, sensitive_features))
    classes, names = np.union1d(true, predicted).tolist(), np.unique(groups)
    if len(names) < 2 or len(classes) > 2 or (len(classes) == 2 and pos_label not in classes):
        raise ValueError
    actual, selected = true == pos_label, predicted == pos_label
    matrices = [confusion_matrix(actual[groups == g], selected[groups == g], labels=[0, 1]) for g in names]
    tn, fp, fn, tp = np.reshape(matrices, (-1, 4)).T
    with np.errstate(invalid="ignore"):
        return (tp + fp) / (tn + fp + fn + tp), tp / (tp + fn), fp / (fp + tn)


def demographic_parity_difference(true, predicted, sensitive_features, pos_label=1):
    return float(np.ptp(_rates(true, predicted, sensitive_features, pos_label)[0]))


def equal_opportunity_difference(true, predicted, sensitive_features, pos_label=1):
    return float(np.ptp(_rates(true, predicted, sensitive_features, pos_label)[1]))


def equalized_odds_difference(true, predicted, sensitive_features, agg="worst_case", pos_label=1):
    differences = np.ptp(_rates(true, predicted, sensitive_features, pos_label)[1:], axis=1)
    return float(differences.max() if agg == "worst_case" else differences.mean())


def _call(rng, rows):
    classes = [np.array([0, 1]), np.array([-9, -2]), np.array(["ant", "bee"])][rng.integers(3)]
    names = [np.arange(5), np.array(["east", "north", "south", "west", "x"])][rng.integers(2)]
    true = rng.choice(classes, rows)
    predicted = np.where(rng.random(rows) < 0.4, true, rng.choice(classes, rows))
    groups = rng.choice(names[: rng.choice([2, 2, 3, 5])], rows)
    return true, predicted, {"sensitive_features": groups, "pos_label": rng.choice(classes).item()}


def _odds_call(rng, rows):
    true, predicted, options = _call(rng, rows)
    return true, predicted, options | {"agg": ("worst_case", "mean")[rng.integers(2)]}


ORACLES = {
    oracle.__name__: oracle
    for oracle in (demographic_parity_difference, equal_opportunity_difference, equalized_odds_difference)
}
RANDOM_CALLS = dict.fromkeys(ORACLES, _call) | {"equalized_odds_difference": _odds_call}


def _spread(y, p, o, rate):
    """The lowest and the highest of `rate(actual, predicted)` over the groups."""
    groups = np.array(o["sensitive_features"])
    rates = [rate(y[groups == g], p[groups == g]) for g in set(groups)]
    return min(rates), max(rates)


def _difference(y, p, o, rate):
    return np.ptp(_spread(y, p, o, rate))


def _tpr(y, p):
    return p[y == 1].mean()


def _fpr(y, p):
    return p[y == 0].mean()


def _compared(name):
    return (lambda y, p: p.mean()) if "parity" in name else _tpr


def _over_group(name, y, p, w, o):
    found = _difference(y, p, o, lambda y, p: (p * y).mean())
    both = found, _difference(y, p, o, lambda y, p: (p * (1 - y)).mean())
    return {None: found, "mean": np.mean(both), "worst_case": max(both)}[o.get("agg")]


def _both(y, p, o):
    return _difference(y, p, o, _tpr), _difference(y, p, o, _fpr)


WRONG = {
    "group_signed": lambda name, y, p, w, o: np.subtract(*_spread(y, p, o, _compared(name))),
    "group_ratio": lambda name, y, p, w, o: np.divide(*_spread(y, p, o, _compared(name))),
    "group_over_everyone": lambda name, y, p, w, o: _difference(y, p, o, lambda _, p: p.sum()) / len(y),
    "group_size_as_denominator": _over_group,
    "group_actual_classes": lambda name, y, p, w, o: _difference(y, p, o, lambda y, _: y.mean()),
    "group_precision": lambda name, y, p, w, o: _difference(y, p, o, lambda y, p: y[p == 1].mean()),
    "group_other_class": lambda name, y, p, w, o: _difference(y, p, o, _fpr),
    "group_other_agg": lambda name, y, p, w, o: (max if o["agg"] == "mean" else np.mean)(_both(y, p, o)),
    "group_differences_added": lambda name, y, p, w, o: sum(_both(y, p, o)),
    "group_fpr_alone": lambda name, y, p, w, o: _difference(y, p, o, _fpr),
    "percentage": lambda name, y, p, w, o: 100 * ORACLES[name](y, p, **o),
}
