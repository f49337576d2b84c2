"""Mistakes with chance, baselines and groupings, made without the engine. See `wrong_calculations`."""

import numpy as np
import sklearn.metrics as sk
from wrong_calculations import outputs, right, rows


def shares(y, p, w):
    return [np.array([rows(side == c, w) for c in np.union1d(y, p)]) for side in (y, p)]


def beyond(y, p, w, chance):
    return (rows(y == p, w) - chance) / (1 - chance)


def root_dropped(name, y, p, w, o):
    if name == "fowlkes_mallows_score":
        _, fp, fn, tp = pairs(y, p)
        return tp / (tp + fp) / (tp + fn)
    table = sk.confusion_matrix(y, p, sample_weight=w)
    spreads = [table.sum() ** 2 - (table.sum(axis=n) ** 2).sum() for n in (0, 1)]
    return right(name, y, p, w, o) / (np.sqrt(np.prod(spreads)) or 1) * (2 if len(table) == 2 else 1)


def gaps(y, p):
    return p - (y == y.max() if p.ndim == 1 else y[:, None] == np.unique(y))


def margins(y, p):
    """Against each rival, and infinite against itself."""
    if p.ndim == 1:
        return (y * p)[:, None]
    is_own = y[:, None] == np.unique(y)
    return np.where(is_own, np.inf, p[is_own][:, None] - p)


def even_baseline(name, y, p, w, o):
    loss = sk.log_loss if "log" in name else sk.brier_score_loss
    return 1 - loss(y, p, sample_weight=w) / loss(y, np.full(p.shape, 1 / len(set(y))), sample_weight=w)


def squared_correlation(name, y, p, w, o):
    table = np.cov(y, p, aweights=w)
    return table[0, 1] ** 2 / table[0, 0] / table[1, 1]


def pinball(y, p, w, alpha):
    return sk.mean_pinball_loss(y, p + 0 * y, sample_weight=w, alpha=alpha)


def prices_swapped(name, y, p, w, o):
    if name == "mean_pinball_loss":
        return right(name, y, p, w, o, alpha=1 - o["alpha"])
    return 1 - pinball(y, p, w, 1 - o["alpha"]) / min(pinball(y, level, w, o["alpha"]) for level in y)


def pairs(y, p):
    return sk.pair_confusion_matrix(y, p).ravel() / 2


WRONG = {
    "agreement_given": lambda name, y, p, w, o: rows(y == p, w),
    "root_dropped": root_dropped,
    "not_rescaled": lambda name, y, p, w, o: rows(y == p, w) - np.dot(*shares(y, p, w)),
    "even_chance": lambda name, y, p, w, o: beyond(y, p, w, 1 / len({*y, *p})),
    "pooled_shares": lambda name, y, p, w, o: beyond(y, p, w, ((sum(shares(y, p, w)) / 2) ** 2).sum()),
    "other_penalties": lambda name, y, p, w, o: [
        right(name, y, p, w, o, weights=way) for way in {None, "linear", "quadratic"} - {o["weights"]}
    ],
    "gaps_not_squared": lambda name, y, p, w, o: rows(abs(gaps(y, p)), w).sum(),
    "other_scale": lambda name, y, p, w, o: right(name, y, p, w, o, scale_by_half=p.ndim == 2),
    "true_class_only": lambda name, y, p, w, o: rows(gaps(y, p).min(axis=1) ** 2, w),
    "other_class": lambda name, y, p, w, o: right(name, y, 1 - p, w, o),
    "no_margin": lambda name, y, p, w, o: rows(np.maximum(0, -margins(y, p).min(axis=1)), w),
    "not_floored": lambda name, y, p, w, o: rows(1 - margins(y, p).min(axis=1), w),
    "squared_hinge": lambda name, y, p, w, o: rows(np.maximum(0, 1 - margins(y, p).min(axis=1)) ** 2, w),
    "every_rival": lambda name, y, p, w, o: rows(np.maximum(0, 1 - margins(y, p)).sum(axis=1), w),
    "ratio_only": lambda name, y, p, w, o: 1 - right(name, y, p, w, o),
    "even_baseline": even_baseline,
    "squared_correlation": squared_correlation,
    "spread_of_predictions": lambda name, y, p, w, o: right(name, p, y, w, o),
    "explained_sum": lambda name, y, p, w, o: rows((p - rows(y, w)) ** 2, w) / rows((y - rows(y, w)) ** 2, w),
    "bias_forgiven": lambda name, y, p, w, o: right("explained_variance_score", y, p, w, o),
    "bias_kept": lambda name, y, p, w, o: right("r2_score", y, p, w, o),
    "prices_swapped": prices_swapped,
    "unpriced": lambda name, y, p, w, o: outputs(rows(abs(y - p), w), o),
    "mean_as_baseline": lambda name, y, p, w, o: (
        1 - pinball(y, p, w, o.get("alpha", 0.5)) / pinball(y, rows(y, w), w, o.get("alpha", 0.5))
    ),
    "two_left_out": lambda name, y, p, w, o: right(name, y, p, w, o) / 2,
    "deviance_swapped": lambda name, y, p, w, o: right(name, p, y, w, o),
    "squares_instead": lambda name, y, p, w, o: right(
        "r2_score" if "d2" in name else "mean_squared_error", y, p, w, {}
    ),
    "in_bits": lambda name, y, p, w, o: sk.mutual_info_score(y, p) / np.log(2),
    "not_normalised": lambda name, y, p, w, o: sk.mutual_info_score(y, p),
    "bits_over_nats": lambda name, y, p, w, o: right(name, y, p, w, o) / np.log(2),
    "other_entropy": lambda name, y, p, w, o: right(name, p, y, w, o),
    "plain_mean": lambda name, y, p, w, o: np.mean(sk.homogeneity_completeness_v_measure(y, p)[:2]),
    "beta_squared": lambda name, y, p, w, o: sk.v_measure_score(y, p, beta=o["beta"] ** 2),
    "apart_forgotten": lambda name, y, p, w, o: pairs(y, p)[3] / pairs(y, p).sum(),
    "pair_jaccard": lambda name, y, p, w, o: pairs(y, p)[3] / pairs(y, p)[1:].sum(),
    "disagreeing_pairs": lambda name, y, p, w, o: pairs(y, p)[1:3].sum() / pairs(y, p).sum(),
    "rand_given": lambda name, y, p, w, o: sk.rand_score(y, p),
    "pair_f1": lambda name, y, p, w, o: 2 * pairs(y, p)[3] / (pairs(y, p) @ [0, 1, 1, 2]),
}
