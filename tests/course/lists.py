"""Ranked lists, by the loops of a textbook."""

import numpy as np
from sklearn.metrics import dcg_score, ndcg_score


def ranked(true, scores, n_relevant=None):
    """Each query's marks in rank order, and its number of relevant items."""
    marks = [
        [bool(row[j] > 0) for j in sorted(range(len(row)), key=lambda j: -given[j])]
        for row, given in zip(np.asarray(true).tolist(), np.asarray(scores).tolist(), strict=True)
    ]
    totals = list(map(sum, marks)) if n_relevant is None else np.broadcast_to(n_relevant, len(marks)).tolist()
    if any(total < sum(row) for row, total in zip(marks, totals, strict=True)):
        raise ValueError
    return list(zip(marks, totals, strict=True))


def over_queries(each):
    def oracle(true, scores, n_relevant=None, **options):
        return np.mean([each(*query, **options) for query in ranked(true, scores, n_relevant)])

    return oracle


def precisions(marks):
    """The precision at each relevant item."""
    ranks = [rank for rank, mark in enumerate(marks, 1) if mark]
    return [found / rank for found, rank in enumerate(ranks, 1)]


def average_precision(marks, total, k=None, denominator="relevant"):
    if k is None and denominator != "relevant":
        raise ValueError
    bottom = total if denominator == "relevant" else k if denominator == "k" else min(k, total)
    return sum(precisions(marks[:k])) / (bottom or 1)


def eleven_point(marks, total, reaches=lambda found, total, level: 10 * found >= level * total):
    points = list(enumerate(precisions(marks), 1))
    return sum(max([p for found, p in points if reaches(found, total, n)], default=0) for n in range(11)) / 11


def first_rank(marks):
    return marks.index(True) + 1 if any(marks) else np.inf


ORACLES = {
    "precision_at_k": over_queries(lambda marks, _, k: sum(marks[:k]) / k),
    "recall_at_k": over_queries(lambda marks, total, k: sum(marks[:k]) / (total or 1)),
    "hit_rate_at_k": over_queries(lambda marks, _, k: any(marks[:k])),
    "r_precision": over_queries(lambda marks, total: sum(marks[:total]) / (total or 1)),
    "mean_reciprocal_rank": over_queries(lambda marks, _, k=None: 1 / first_rank(marks[:k])),
    "mean_average_precision": over_queries(average_precision),
    "eleven_point_average_precision": over_queries(eleven_point),
    "exponential_ndcg_score": lambda true, scores, k=None: ndcg_score(np.exp2(true) - 1, scores, k=k),
}


def _call(*names):
    def call(rng, rows):
        rows = min(rows, 9_000)
        shape = rows, 30 if rng.random() < 0.1 and rows < 50 else int(rng.integers(2, 7))
        drawn = {
            "k": int(rng.integers(1, 8)),
            "n_relevant": None if rng.random() < 0.5 else shape[1] + int(rng.integers(3)),
            "denominator": ["relevant", "min", "k"][rng.integers(3)],
        }
        options = {name.rstrip("?"): drawn[name.rstrip("?")] for name in names}
        if "k?" in names and rng.random() < 0.3:
            options["k"] = None
        true = rng.integers(0, rng.choice([2, 2, 4]), shape)
        return true, rng.random(shape).round(rng.choice([0, 1, 2, 17])), options

    return call


RANDOM_CALLS = {
    "precision_at_k": _call("k"),
    "recall_at_k": _call("k", "n_relevant"),
    "hit_rate_at_k": _call("k"),
    "r_precision": _call("n_relevant"),
    "mean_reciprocal_rank": _call("k?"),
    "mean_average_precision": _call("k?", "n_relevant", "denominator"),
    "eleven_point_average_precision": _call("n_relevant"),
    "exponential_ndcg_score": _call("k?"),
}


def _with(**changed):
    return lambda name, y, p, w, o: ORACLES[name](y, p, **{**o, **changed})


def _each(slip):
    return lambda name, y, p, w, o: over_queries(slip)(y, p, **o)


def _as_trec_eval(found, total, level):
    return found >= int(level / 10 * total + 0.9)


def _discounted(divisor):
    def slip(name, y, p, w, o):
        gains, ranks = 2**y - 1, np.arange(1, y.shape[1] + 1)
        worth = (ranks <= o.get("k", len(ranks))) / divisor(ranks)
        return np.mean(np.take_along_axis(gains, np.argsort(-p), axis=1) @ worth / (-np.sort(-gains) @ worth))

    return slip


WRONG = {
    "unretrieved_forgotten": _with(n_relevant=None),
    "whole_list": lambda name, y, p, w, o: _with(k=y.shape[1])(name, y, p, w, o),
    "lowest_score_first": lambda name, y, p, w, o: ORACLES[name](y, -p, **o),
    "over_list_length": _each(lambda marks, _, k: sum(marks[:k]) / len(marks)),
    "all_ranks_counted": _each(lambda marks, total: sum(marks) / total),
    "reciprocal_of_mean": lambda *call: 1 / _each(lambda marks, _: first_rank(marks))(*call),
    "mean_rank": _each(lambda marks, _: first_rank(marks)),
    "every_reciprocal": _each(lambda marks, _: sum(mark / rank for rank, mark in enumerate(marks, 1))),
    "every_rank_averaged": _each(lambda marks, _: np.mean(np.cumsum(marks) / np.arange(1, len(marks) + 1))),
    "ten_levels": _each(lambda marks, total: eleven_point(marks, total) * 1.1),
    "recall_rounded": _each(lambda marks, total: eleven_point(marks, total, _as_trec_eval)),
    "exponential_dcg_given": lambda name, y, p, w, o: dcg_score(2**y - 1, p, **o),
    "late_discount": _discounted(lambda rank: np.log2(np.maximum(rank, 2))),
    "divided_by_place": _discounted(lambda rank: rank),
    "linear_gain": lambda name, y, p, w, o: ndcg_score(y, p, **o),
}
