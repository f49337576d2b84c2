"""Each known mistake as a learner would make it on paper, written without the engine.

Every function takes (y, p, w, options) and gives the values that the mistake can lead to.
"""

import re

import numpy as np
import sklearn.metrics as sk
from course import ORACLES
from sklearn.metrics.cluster import contingency_matrix, expected_mutual_information


def rows(terms, w):
    return np.average(terms, axis=0, weights=w)


def outputs(values, o):
    weights = o.get("multioutput")
    return float(np.average(np.atleast_1d(values), weights=weights if isinstance(weights, list) else None))


RATES = {
    "specificity_score": lambda tp, fp, fn, tn: tn / (tn + fp),
    "negative_predictive_value": lambda tp, fp, fn, tn: tn / (tn + fn),
    "false_positive_rate": lambda tp, fp, fn, tn: fp / (fp + tn),
    "false_negative_rate": lambda tp, fp, fn, tn: fn / (fn + tp),
}


def right(name, y, p, w, o, **changed):
    if name in RATES:
        return counted(y, p, w, {**o, **changed}, RATES[name])
    options = {**o, **changed} | ({} if w is None else {"sample_weight": w})
    return (ORACLES.get(name) or getattr(sk, name))(
        *((p, y) if re.match("silh|calinski|davies", name) else (y, p)), **options
    )


def ratio(top, bottom):
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=np.asarray(bottom) != 0)


def counted(y, p, w, o, formula):
    """A formula of TP, FP, FN and TN, averaged as the options say."""
    average = o.get("average", "binary")
    labels = [o.get("pos_label", 1)] if average == "binary" else o.get("labels")
    by_row = average == "samples"
    table = sk.multilabel_confusion_matrix(
        y, p, sample_weight=None if by_row else w, labels=labels, samplewise=by_row
    )
    tn, fp, fn, tp = table.reshape(-1, 4).T.astype(float)
    if average == "micro":
        return float(formula(tp.sum(), fp.sum(), fn.sum(), tn.sum()))
    return float(
        np.average(
            formula(tp, fp, fn, tn), weights=tp + fn if average == "weighted" else w if by_row else None
        )
    )


def pr(combine):
    return lambda tp, fp, fn, tn: combine(ratio(tp, tp + fp), ratio(tp, tp + fn))


def other_class(y, p, o):
    return next(label for label in sorted({*y, *p}) if label != o.get("pos_label", 1))


def f1_of_means(name, y, p, w, o):
    shared, weight = {key: o[key] for key in o.keys() - {"beta"}}, o.get("beta", 1) ** 2
    precision, recall = [right(metric, y, p, w, shared) for metric in ("precision_score", "recall_score")]
    return ratio((1 + weight) * precision * recall, weight * precision + recall)


def over_all_rows(name, y, p, w, o):
    top = {
        "specificity_score": 3,
        "negative_predictive_value": 3,
        "false_positive_rate": 1,
        "false_negative_rate": 2,
    }
    return counted(y, p, w, o, lambda *counts: counts[top.get(name, 0)] / sum(counts))


def zero_dropped(name, y, p, w, o):
    if name != "jaccard_score":
        return right(name, y, p, w, o, zero_division=np.nan)
    kept = counted(y, p, w, o, lambda tp, fp, fn, tn: 1.0 * (tp + fp + fn > 0))
    return right(name, y, p, w, o) / kept


def recalls(y, p, w):
    return sk.recall_score(y, p, average=None, sample_weight=w, labels=sorted(set(y)))


def rescaled(value, y, o):
    chance = 1 / len(set(y))
    return (value - chance) / (1 - chance) if o.get("adjusted") else value


def places(y, p, o, later_wins=True):
    classes = o.get("labels") or sorted(set(y))
    orders = [sorted(range(len(row)), key=lambda c: (-row[c], -c if later_wins else c)) for row in p]
    return np.array([order.index(classes.index(label)) + 1 for order, label in zip(orders, y, strict=True)])


def surprises(y, p, o, reverse=False):
    classes = o.get("labels") or sorted(set(y))
    table = p if p.ndim == 2 else np.c_[1 - p, p]
    return np.array(
        [
            -np.log(row[:: -1 if reverse else 1][classes.index(label)])
            for row, label in zip(table, y, strict=True)
        ]
    )


def information(y, p, o):
    """MI, expected MI and the ceiling."""
    entropies = np.array([sk.mutual_info_score(side, side) for side in (y, p)])
    means = {"min": np.min, "max": np.max, "arithmetic": np.mean, "geometric": lambda h: np.sqrt(h.prod())}
    expected = expected_mutual_information(contingency_matrix(y, p, sparse=True), len(y))
    return sk.mutual_info_score(y, p), expected, means[o.get("average_method", "arithmetic")](entropies)


def bases_mixed(name, y, p, w, o):
    mutual, expected, ceiling = information(y, p, o)
    return (mutual / np.log(2) - expected) / (ceiling / np.log(2) - expected)


def gaps(name, y, p):
    return np.log1p(y) - np.log1p(p) if "log" in name else y - p


def finish(name, mean_squares, o):
    return outputs(np.sqrt(mean_squares) if name.startswith("root") else mean_squares, o)


def repeated(values, w):
    return np.sort(values if w is None else np.repeat(values, w, axis=0), axis=0)


def signs_kept(name, y, p, w, o):
    if name == "max_error":
        return [min((y - p).max(), (p - y).max())]
    signed = (y - p) / np.abs(y) if "percentage" in name else y - p
    middle = np.median(repeated(signed, w), axis=0) if "median" in name else rows(signed, w)
    return [outputs(middle, o), -outputs(middle, o)]


def not_divided(name, y, p, w, o):
    total = len(y) if w is None else sum(w)
    return right(name, y, p, w, o) * (np.sqrt(total) if name.startswith("root") else total)


WRONG = {
    "weights_ignored": lambda name, y, p, w, o: right(name, y, p, None, o),
    "not_divided": not_divided,
    "arguments_swapped": lambda name, y, p, w, o: right(name, p, y, w, o),
    "percentage": lambda name, y, p, w, o: 100 * right(name, y, p, w, o),
    "partial_credit": lambda name, y, p, w, o: rows((y == p).mean(axis=1), w),
    "error_rate": lambda name, y, p, w, o: sk.zero_one_loss(y, p, sample_weight=w),
    "recalls_not_averaged": lambda name, y, p, w, o: rescaled(recalls(y, p, w).sum(), y, o),
    "predicted_only_kept": lambda name, y, p, w, o: rescaled(recalls(y, p, w).sum() / len({*y, *p}), y, o),
    "one_against_rest": lambda name, y, p, w, o: rescaled(
        np.mean([rows((y == c) == (p == c), w) for c in set(y)]), y, o
    ),
    "plain_accuracy": lambda name, y, p, w, o: rescaled(rows(y == p, w), y, o),
    "wrong_positive": lambda name, y, p, w, o: right(name, y, p, w, o, pos_label=other_class(y, p, o)),
    "top_left_as_tp": lambda name, y, p, w, o: right(name, y, p, w, o, pos_label=min({*y, *p})),
    "over_all_rows": over_all_rows,
    **{
        f"as_{average}": lambda name, y, p, w, o, average=average: right(name, y, p, w, o, average=average)
        for average in ("micro", "macro", "weighted", "samples")
    },
    "zero_dropped": zero_dropped,
    "zero_as_one": lambda name, y, p, w, o: right(name, y, p, w, o, zero_division=1),
    "arithmetic_mean": lambda name, y, p, w, o: counted(y, p, w, o, pr(lambda a, b: (a + b) / 2)),
    "f1_of_means": f1_of_means,
    "two_dropped": lambda name, y, p, w, o: right(name, y, p, w, o) / 2,
    "true_negatives_counted": lambda name, y, p, w, o: counted(y, p, w, o, lambda *c: (c[0] + c[3]) / sum(c)),
    "dice": lambda name, y, p, w, o: right("f1_score", y, p, w, o),
    "beta_not_squared": lambda name, y, p, w, o: counted(
        y, p, w, o, pr(lambda a, b: ratio((1 + o["beta"]) * a * b, o["beta"] * a + b))
    ),
    "beta_inverted": lambda name, y, p, w, o: counted(
        y, p, w, o, pr(lambda a, b: ratio((1 + o["beta"] ** 2) * a * b, a + o["beta"] ** 2 * b))
    ),
    "beta_ignored": lambda name, y, p, w, o: counted(y, p, w, o, pr(lambda a, b: ratio(2 * a * b, a + b))),
    "whole_rows": lambda name, y, p, w, o: right("zero_one_loss", y, p, w, o),
    "each_label": lambda name, y, p, w, o: right("hamming_loss", y, p, w, o),
    "labels_not_divided": lambda name, y, p, w, o: rows((y != p).sum(axis=1), w),
    "share_right": lambda name, y, p, w, o: 1 - right(name, y, p, w, o),
    "tie_to_lower": lambda name, y, p, w, o: rows(places(y, p, o, later_wins=False) <= o["k"], w),
    "first_guess_only": lambda name, y, p, w, o: rows(places(y, p, o) == 1, w),
    "exactly_kth": lambda name, y, p, w, o: rows(places(y, p, o) == o["k"], w),
    "base_2": lambda name, y, p, w, o: right(name, y, p, w, o) * np.log2(np.e),
    "base_10": lambda name, y, p, w, o: (
        right(name, y, p, w, o) * np.log10(np.e) ** (2 if name.startswith("mean") else 1)
    ),
    "negative_term_dropped": lambda name, y, p, w, o: rows(surprises(y, p, o) * (y == max(y)), w),
    "columns_reversed": lambda name, y, p, w, o: rows(surprises(y, p, o, reverse=True), w),
    "sign_lost": lambda name, y, p, w, o: -right(name, y, p, w, o),
    "mi_given": lambda name, y, p, w, o: sk.mutual_info_score(y, p),
    "mi_in_bits": lambda name, y, p, w, o: sk.mutual_info_score(y, p) / np.log(2),
    "nmi_given": lambda name, y, p, w, o: sk.normalized_mutual_info_score(y, p, **o),
    "bases_mixed": bases_mixed,
    **{
        f"normaliser_{method}": lambda name, y, p, w, o, method=method: right(
            name, y, p, w, o, average_method=method
        )
        for method in ("min", "geometric", "arithmetic", "max")
    },
    "signs_kept": signs_kept,
    "mean_given": lambda name, y, p, w, o: right("mean_absolute_error", y, p, w, o),
    "squared_errors": lambda name, y, p, w, o: right("mean_squared_error", y, p, w, o),
    "lower_middle": lambda name, y, p, w, o: outputs((e := repeated(abs(y - p), w))[(len(e) - 1) // 2], o),
    "upper_middle": lambda name, y, p, w, o: outputs((e := repeated(abs(y - p), w))[len(e) // 2], o),
    "unsorted": lambda name, y, p, w, o: outputs(
        abs(y - p)[[(len(y) - 1) // 2, len(y) // 2]].mean(axis=0), o
    ),
    "root_forgotten": lambda name, y, p, w, o: right(name.removeprefix("root_"), y, p, w, o),
    "root_taken": lambda name, y, p, w, o: right(f"root_{name}", y, p, w, o),
    "n_minus_one": lambda name, y, p, w, o: finish(
        name, (gaps(name, y, p) ** 2).sum(axis=0) / (len(y) - 1), o
    ),
    "root_of_pooled": lambda name, y, p, w, o: np.sqrt(right(name.removeprefix("root_"), y, p, w, o)),
    "root_inside": lambda name, y, p, w, o: outputs(rows(abs(gaps(name, y, p)), w), o),
    "squared_after": lambda name, y, p, w, o: outputs(rows(abs(gaps(name, y, p)), w) ** 2, o),
    "one_dropped": lambda name, y, p, w, o: finish(name, rows(np.log(y / p) ** 2, w), o),
    "divided_by_prediction": lambda name, y, p, w, o: right(name, p, y, w, o),
    "zero_truths_dropped": lambda name, y, p, w, o: right(
        name, y[y != 0], p[y != 0], w if w is None else w[y != 0], o
    ),
    "ratio_of_totals": lambda name, y, p, w, o: outputs(rows(abs(y - p), w) / rows(abs(y), w), o),
}
