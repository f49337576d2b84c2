"""Costs, base rates, purity and inertia, from scikit-learn's counts."""

import numpy as np
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix

NAMES = np.array(["ant", "bee", "cat", "dog", "eel", "fox"])


def _rates(true, predicted, pos_label):
    classes = set(np.union1d(true, predicted).tolist())
    if len(classes) > 2 or (len(classes) == 2 and pos_label not in classes):
        raise ValueError("two classes are needed")
    actual, called = np.asarray(true) == pos_label, np.asarray(predicted) == pos_label
    tn, fp, fn, tp = metrics.confusion_matrix(actual, called, labels=[False, True]).ravel()
    with np.errstate(all="ignore"):
        return tp / (tp + fn), tn / (tn + fp)


def youden_j_score(true, predicted, pos_label=1):
    return sum(_rates(true, predicted, pos_label)) - 1


def ppv_at_prevalence(true, predicted, prevalence, pos_label=1):
    sensitivity, specificity = _rates(true, predicted, pos_label)
    with np.errstate(all="ignore"):
        return sensitivity * prevalence / (sensitivity * prevalence + (1 - specificity) * (1 - prevalence))


def expected_cost(true, predicted, cost_matrix, labels=None):
    counts = metrics.confusion_matrix(true, predicted, labels=labels)
    if counts.shape != np.shape(cost_matrix) or counts.sum() < len(true):
        raise ValueError("the costs do not fit the classes")
    return (counts * cost_matrix).sum() / len(true)


def minimum_expected_cost(true, scores, fn_cost=1, fp_cost=1, pos_label=None):
    _, fp, fn, tp, _ = metrics.confusion_matrix_at_thresholds(true, scores, pos_label=pos_label)
    return min(fn_cost * tp[-1], (fn_cost * fn + fp_cost * fp).min()) / len(true)


def purity_score(true, predicted):
    return contingency_matrix(true, predicted).max(axis=0).sum() / len(true)


def inertia_score(labels, points):
    labels, points = np.asarray(labels), metrics.pairwise.check_array(points)
    clusters = (points[labels == label] for label in np.unique(labels))
    return sum(((cluster - cluster.mean(axis=0)) ** 2).sum() for cluster in clusters)


def _labels(rng, rows, classes):
    names = [np.arange(classes), np.arange(classes) * 7 - 9, NAMES[:classes]][rng.integers(3)]
    true = rng.choice(names, rows)
    return true, np.where(rng.random(rows) < 0.4, true, rng.choice(names, rows)), names.tolist()


def _tested(rng, rows):
    true, predicted, _ = _labels(rng, rows, 2)
    return true, predicted, {"pos_label": rng.choice(true).item()}


def _at_prevalence(rng, rows):
    true, predicted, options = _tested(rng, rows)
    return true, predicted, {**options, "prevalence": float(rng.choice([0, 0.001, 0.02, 0.1, 0.35, 0.5, 1]))}


def _costed(rng, rows):
    true, predicted, names = _labels(rng, rows, int(rng.choice([2, 2, 3, 5])))
    is_listed = rng.random() < 0.5
    names = rng.permutation(names).tolist() if is_listed else np.union1d(true, predicted)
    costs = rng.integers(-2 * rng.integers(2), 12, (len(names),) * 2) / rng.choice([1, 1, 10])
    if rng.random() < 0.7:
        np.fill_diagonal(costs, 0)
    return true, predicted, {"cost_matrix": (costs + 0.0).tolist(), "labels": names if is_listed else None}


def _scored(rng, rows):
    true, _, options = _tested(rng, rows)
    scores = (0.7 * rng.random(rows) + 0.3 * (true == options["pos_label"])).round(rng.choice([1, 2, 17]))
    fn_cost, fp_cost = rng.choice([0, 0.1, 1, 1, 2.5, 5, 20], 2).tolist()
    return true, scores, {**options, "fn_cost": fn_cost, "fp_cost": fp_cost}


ORACLES = {
    oracle.__name__: oracle
    for oracle in (
        youden_j_score,
        ppv_at_prevalence,
        expected_cost,
        minimum_expected_cost,
        purity_score,
        inertia_score,
    )
}
RANDOM_CALLS = {
    "youden_j_score": _tested,
    "ppv_at_prevalence": _at_prevalence,
    "expected_cost": _costed,
    "minimum_expected_cost": _scored,
}


def _of_counts(formula):
    """A slip in terms of the four counts and the prevalence."""

    def wrong(name, y, p, w, o):
        tn, fp, fn, tp = metrics.confusion_matrix(y, p).ravel()
        return formula(tp, fp, fn, tn, o.get("prevalence"))

    return wrong


def _bayes(sensitivity, fpr, prevalence, negatives=None):
    negatives = 1 - prevalence if negatives is None else negatives
    return sensitivity * prevalence / (sensitivity * prevalence + fpr * negatives)


def _fpr_for_specificity(tp, fp, fn, tn, prevalence):
    if prevalence is None:
        return tp / (tp + fn) + fp / (fp + tn) - 1
    return _bayes(tp / (tp + fn), tn / (fp + tn), prevalence)


def _total(name, y, p, w, o):
    return len(y) * ORACLES[name](y, p, **o)


def _normalised(name, y, p, w, o):
    return _total(name, y, p, w, o) / (len(y) * expected_cost(y, 1 - y, **o))


def _cost_at(y, scores, o, level):
    return (o["fn_cost"] * (y > (scores >= level)) + o["fp_cost"] * (y < (scores >= level))).mean()


def _best_level(y, scores, o):
    return min(
        [np.inf, *sorted(scores, reverse=True)], key=lambda level: round(_cost_at(y, scores, o, level), 9)
    )


def _squares(y, points):
    return np.array(
        [
            ((point - points[y == label].mean(axis=0)) ** 2).sum()
            for label, point in zip(y, points, strict=True)
        ]
    )


WRONG = {
    "one_not_subtracted": _of_counts(lambda tp, fp, fn, tn, _: tp / (tp + fn) + tn / (tn + fp)),
    "markedness": _of_counts(lambda tp, fp, fn, tn, _: tp / (tp + fp) + tn / (tn + fn) - 1),
    "fpr_for_specificity": _of_counts(_fpr_for_specificity),
    "base_rate_neglected": _of_counts(lambda tp, fp, fn, tn, _: tp / (tp + fn)),
    "sample_prevalence": _of_counts(lambda tp, fp, fn, tn, _: tp / (tp + fp)),
    "over_everyone": _of_counts(lambda tp, fp, fn, tn, prevalence: prevalence * tp / (tp + fn)),
    "everyone_negative": _of_counts(
        lambda tp, fp, fn, tn, prev: _bayes(tp / (tp + fn), fp / (fp + tn), prev, 1)
    ),
    "ppv_of_other_class": lambda name, y, p, w, o: ppv_at_prevalence(y, p, **o, pos_label=0),
    "costs_transposed": lambda name, y, p, w, o: expected_cost(p, y, **o),
    "cost_classes_reversed": lambda name, y, p, w, o: expected_cost(
        y, p, np.flip(o["cost_matrix"]), o["labels"]
    ),
    "total_cost_given": _total,
    "over_errors": lambda name, y, p, w, o: _total(name, y, p, w, o) / (y != p).sum(),
    "normalised_cost_given": _normalised,
    "error_costs_swapped": lambda name, y, p, w, o: minimum_expected_cost(y, p, o["fp_cost"], o["fn_cost"]),
    "fewest_errors": lambda name, y, p, w, o: _cost_at(
        y, p, o, _best_level(y, p, {"fn_cost": 1, "fp_cost": 1})
    ),
    "halfway_threshold": lambda name, y, p, w, o: _cost_at(y, p, o, 0.5),
    "threshold_given": lambda name, y, p, w, o: [
        level for level in p if np.isclose(_cost_at(y, p, o, level), _cost_at(y, p, o, _best_level(y, p, o)))
    ],
    "inverse_purity": lambda name, y, p, w, o: purity_score(p, y),
    "purities_averaged": lambda name, y, p, w, o: np.mean(
        [purity_score(y[p == c], p[p == c]) for c in set(p)]
    ),
    "majorities_not_divided": _total,
    "distances_not_squared": lambda name, y, p, w, o: np.sqrt(_squares(y, p)).sum(),
    "inertia_averaged": lambda name, y, p, w, o: _squares(y, p).mean(),
    "variances_added": lambda name, y, p, w, o: sum(p[y == c].var(axis=0).sum() for c in set(y)),
    "overall_centre": lambda name, y, p, w, o: len(p) * p.var(axis=0).sum(),
    "kmeans_score": lambda name, y, p, w, o: -_squares(y, p).sum(),
}
