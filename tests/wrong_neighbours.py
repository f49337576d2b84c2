"""Answers to another question than the one asked, worked without the engine. See `wrong_calculations`."""

import numpy as np
import sklearn.metrics as sk
from wrong_calculations import RATES, WRONG, counted, finish, outputs, right, rows
from wrong_rankings import WRONG as WRONG_ORDERS


def one_part(name, y, p, w, o):
    if name in RATES:
        return [counted(y, p, w, {"labels": [c], "average": "macro"}, RATES[name]) for c in np.union1d(y, p)]
    return right(name, y, p, w, o, **({"average": None} if "average" in o else {"multioutput": "raw_values"}))


def wrong_positive(name, y, p, w, o):
    if name == "hinge_loss":
        return right(name, y, -p, w, o)
    if name == "average_precision_score":
        return [right(name, y != y.max(), scores, w, {}) for scores in (p, -p)]
    return WRONG["wrong_positive"](name, y, p, w, o)


def hard_labels(name, y, p, w, o):
    if name == "average_precision_score":
        return right(name, y, p >= 0.5, w, o)
    return WRONG_ORDERS["hard_labels"](name, y, p, w, o)


def base_10(name, y, p, w, o):
    return right(name, y, p, w, o, log_base=10) if name == "dcg_score" else WRONG["base_10"](name, y, p, w, o)


def not_discounted(name, y, p, w, o):
    gains = [
        [truths[scores == score].mean() for score in np.sort(scores)[::-1]]
        for truths, scores in zip(y, p, strict=True)
    ]
    return rows(np.array(gains)[:, : o.get("k")].sum(axis=1), w)


def correlation(name, y, p, w, o):
    table = np.cov(y, p, aweights=w)
    return table[0, 1] / np.sqrt(table[0, 0] * table[1, 1])


def adjusted_r2(name, y, p, w, o):
    return [
        1 - (1 - right(name, y, p, w, o)) * (len(y) - 1) / (len(y) - k - 1)
        for k in (1, 2, 3)
        if k < len(y) - 1
    ]


NEIGHBOURS = {
    "one_part": one_part,
    "wrong_positive": wrong_positive,
    "hard_labels": hard_labels,
    "base_10": base_10,
    "class_against_rest": lambda name, y, p, w, o: [rows((y == c) == (p == c), w) for c in np.union1d(y, p)],
    "false_discovery": lambda name, y, p, w, o: counted(y, p, w, o, lambda tp, fp, fn, tn: fp / (tp + fp)),
    "false_omission": lambda name, y, p, w, o: counted(y, p, w, o, lambda tp, fp, fn, tn: fn / (tn + fn)),
    "gini": lambda name, y, p, w, o: 2 * right(name, y, p, w, o) - 1,
    "halved": lambda name, y, p, w, o: right(name, y, p, w, o) / 2,
    "n_minus_two": lambda name, y, p, w, o: finish(name, ((y - p) ** 2).sum(axis=0) / (len(y) - 2), o),
    "symmetric": lambda name, y, p, w, o: outputs(rows(2 * abs(y - p) / (abs(y) + abs(p)), w), o),
    "correlation": correlation,
    "adjusted_r2": adjusted_r2,
    "other_distance": lambda name, y, p, w, o: [
        sk.silhouette_score(p, y, metric=metric) for metric in ("euclidean", "manhattan")
    ],
    "k_ignored": lambda name, y, p, w, o: right(name, y, p, w, o, k=None),
    "not_discounted": not_discounted,
}
