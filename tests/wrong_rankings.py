"""Mistakes with orders, curves and distances, made without the engine. See `wrong_calculations`."""

import numpy as np
import sklearn.metrics as sk
from wrong_calculations import right, rows


def pair_share(y, p, w, test):
    w = np.ones(len(y)) if w is None else w
    pairs = np.outer(w[y == 1], w[y == 0])
    return (pairs * test(p[y == 1, None], p[y == 0])).sum() / pairs.sum()


def curve(y, p, w):
    return sk.precision_recall_curve(y, p, sample_weight=w)


def discounted(name, y, p, w, o, discount):
    """Tied items share their places, which for two of them is the mean of both orders."""
    places = np.arange(1, y.shape[1] + 1)
    worth = discount(places) * (places <= o.get("k", len(places)))
    forwards, backwards = [
        np.take_along_axis(y[:, ::step], np.argsort(-p[:, ::step], kind="stable"), axis=1) @ worth
        for step in (1, -1)
    ]
    best = -np.sort(-y) @ worth if name == "ndcg_score" else 1
    return rows((forwards + backwards) / 2 / best, w)


def ranks(p):
    return (p[:, None, :] >= p[:, :, None]).sum(axis=2)


def wrong_pairs(y, p):
    return np.array([(s[t == 0, None] >= s[t == 1]).sum() for t, s in zip(y, p, strict=True)])


def silhouette(y, p, o, alone=0, others=-1, pick=min):
    distances, widths = sk.pairwise_distances(p, metric=o.get("metric", "euclidean")), []
    for own, line in zip(y, distances, strict=True):
        size, b = (y == own).sum(), pick(line[y == other].mean() for other in set(y) - {own})
        a = line[y == own].sum() / max(size + others, 1)
        widths.append(alone if size == 1 else (b - a) / (max(a, b) or 1))
    return np.mean(widths)


def clusters(y, p):
    groups = [p[y == label] for label in np.unique(y)]
    centres = np.array([group.mean(axis=0) for group in groups])
    return centres, [
        np.linalg.norm(group - centre, axis=1) for group, centre in zip(groups, centres, strict=True)
    ]


def davies(y, p, scatter=np.mean, combine=np.mean):
    centres, radii = clusters(y, p)
    scatters, apart = np.array([scatter(r) for r in radii]), sk.pairwise_distances(centres)
    np.fill_diagonal(apart, np.inf)
    return combine(((scatters + scatters[:, None]) / apart).max(axis=1))


def sizes_forgotten(name, y, p, w, o):
    centres, radii = clusters(y, p)
    between, within = ((centres - p.mean(axis=0)) ** 2).sum(), sum((r**2).sum() for r in radii)
    return between / (len(centres) - 1) / (within / (len(y) - len(centres)))


WRONG = {
    "hard_labels": lambda name, y, p, w, o: sk.balanced_accuracy_score(y, p >= 0.5, sample_weight=w),
    "other_column": lambda name, y, p, w, o: 1 - right(name, y, p, w, o),
    "ties_dropped": lambda name, y, p, w, o: pair_share(y, p, w, np.greater),
    "ties_in_full": lambda name, y, p, w, o: pair_share(y, p, w, np.greater_equal),
    "other_split": lambda name, y, p, w, o: right(name, y, p, w, o, multi_class="ovo"),
    "trapezoids": lambda name, y, p, w, o: sk.auc(*curve(y, p, w)[1::-1]),
    "every_threshold": lambda name, y, p, w, o: curve(y, p, w)[0][:-1].mean(),
    "roc_given": lambda name, y, p, w, o: right("roc_auc_score", y, p, w, o),
    "left_heights": lambda name, y, p, w, o: np.diff(np.sort(y)) @ p[y.argsort()][:-1],
    "right_heights": lambda name, y, p, w, o: np.diff(np.sort(y)) @ p[y.argsort()][1:],
    "not_halved": lambda name, y, p, w, o: 2 * sk.auc(y, p),
    "axes_swapped": lambda name, y, p, w, o: np.trapezoid(np.sort(y), p[y.argsort()]),
    "exponential_gain": lambda name, y, p, w, o: right(name, 2**y - 1, p, w, o),
    "late_discount": lambda *call: discounted(*call, lambda r: 1 / np.log2(np.maximum(r, 2))),
    "divided_by_place": lambda *call: discounted(*call, lambda r: 1 / r),
    "natural_discount": lambda name, y, p, w, o: right(name, y, p, w, o, log_base=np.e),
    "dcg_given": lambda name, y, p, w, o: right("dcg_score", y, p, w, o),
    "minus_one": lambda name, y, p, w, o: right(name, y, p, w, o) - 1,
    "first_true": lambda name, y, p, w, o: rows(np.where(y, ranks(p), np.inf).min(axis=1), w),
    "reciprocal_ranks": lambda name, y, p, w, o: rows((y / ranks(p)).sum(axis=1) / y.sum(axis=1), w),
    "over_all_labels": lambda name, y, p, w, o: rows(
        [right(name, [t], [s], None, o) * t.mean() for t, s in zip(y, p, strict=True)], w
    ),
    "pairs_counted": lambda name, y, p, w, o: rows(wrong_pairs(y, p), w),
    "over_all_pairs": lambda name, y, p, w, o: rows(wrong_pairs(y, p), w) / sum(range(y.shape[1])),
    "pairs_in_order": lambda name, y, p, w, o: 1 - right(name, y, p, w, o),
    "alone_as_one": lambda name, y, p, w, o: silhouette(y, p, o, alone=1),
    "self_counted": lambda name, y, p, w, o: silhouette(y, p, o, others=0),
    "farthest_cluster": lambda name, y, p, w, o: silhouette(y, p, o, pick=max),
    "sign_reversed": lambda name, y, p, w, o: -right(name, y, p, w, o),
    "no_degrees": lambda name, y, p, w, o: (
        right(name, y, p, w, o) * (len(set(y)) - 1) / (len(y) - len(set(y)))
    ),
    "sizes_forgotten": sizes_forgotten,
    "upside_down": lambda name, y, p, w, o: 1 / right(name, y, p, w, o),
    "root_mean_square": lambda name, y, p, w, o: davies(y, p, scatter=lambda r: np.sqrt(np.mean(r**2))),
    "scatter_summed": lambda name, y, p, w, o: davies(y, p, scatter=np.sum),
    "worst_of_all": lambda name, y, p, w, o: davies(y, p, combine=np.max),
}
