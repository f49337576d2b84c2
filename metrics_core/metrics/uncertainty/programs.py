"""The SciPy or NumPy program that gives each result."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.metrics.records import Program

_ENDS = {"both": "(low, high)", "low": "low", "high": "high"}
_STATISTICS = {
    "accuracy_score": "np.mean(y == p, axis=1)",
    "precision_score": "np.sum(y & p, axis=1) / np.sum(p, axis=1)",
    "recall_score": "np.sum(y & p, axis=1) / np.sum(y, axis=1)",
    "f1_score": "2 * np.sum(y & p, axis=1) / (np.sum(y, axis=1) + np.sum(p, axis=1))",
    "mean_absolute_error": "np.mean(np.abs(y - p), axis=1)",
    "mean_squared_error": "np.mean((y - p) ** 2, axis=1)",
    "root_mean_squared_error": "np.sqrt(np.mean((y - p) ** 2, axis=1))",
}


def wilson(options: Mapping[str, Any]) -> Program:
    lines = (
        '# In statsmodels: proportion_confint(count, nobs, method="wilson").',
        "test = binomtest(int(count[0]), int(nobs[0]))",
        f'low, high = map(float, test.proportion_ci({options["confidence_level"]!r}, method="wilson"))',
        f"score = {_ENDS[options['bound']]}",
    )
    return Program(("from scipy.stats import binomtest",), lines)


def bootstrap(options: Mapping[str, Any]) -> Program:
    metric, level = options["metric"], options["confidence_level"]
    is_of_one_class = metric in ("precision_score", "recall_score", "f1_score")
    test = f" == {options['pos_label']!r}" if is_of_one_class else ""
    lines = (
        '# In SciPy: bootstrap(..., paired=True, method="percentile", rng=seed).',
        f"rng = np.random.default_rng({options['random_state']!r})",
        f"rows = rng.integers(0, len(y_true), ({options['n_resamples']!r}, len(y_true)))",
        f"y, p = np.array(y_true)[rows]{test}, np.array(y_pred)[rows]{test}",
        'with np.errstate(invalid="ignore"):' if is_of_one_class else "",
        f"{'    ' * is_of_one_class}scores = {_STATISTICS[metric]}",
        f"low, high = np.nanquantile(scores, [{(1 - level) / 2:.12g}, {(1 + level) / 2:.12g}]).tolist()",
        f"score = {_ENDS[options['bound']]}",
    )
    return Program(("import numpy as np",), tuple(filter(None, lines)))


def _mcnemar(options: Mapping[str, Any], *counting: str) -> Program:
    if options["exact"]:
        imported, test = "binom", "min(1, 2 * binom.cdf(min(b, c), b + c, 0.5))"
    else:
        distance = "max(0, abs(b - c) - 1)" if options["correction"] else "(b - c)"
        imported, test = "chi2", f'chi2.sf({distance} ** 2 / (b + c), 1) if b + c else float("nan")'
    lines = ("# In statsmodels: mcnemar(table).pvalue.", *counting, f"score = {test}")
    return Program((f"from scipy.stats import {imported}",), lines)


def mcnemar(options: Mapping[str, Any]) -> Program:
    return _mcnemar(
        options,
        "b = sum(p == y != q for y, p, q in zip(y_true, y_pred_a, y_pred_b))",
        "c = sum(q == y != p for y, p, q in zip(y_true, y_pred_a, y_pred_b))",
    )


def mcnemar_table(options: Mapping[str, Any]) -> Program:
    return _mcnemar(options, "b, c = b_wrong[0], b_correct[1]")


def paired(options: Mapping[str, Any]) -> Program:
    lines = ("score = ttest_rel(scores_a, scores_b).pvalue",)
    return Program(("from scipy.stats import ttest_rel",), lines)


def corrected(options: Mapping[str, Any]) -> Program:
    lines = (
        "# In julearn: corrected_ttest.",
        "d = np.subtract(scores_a, scores_b)",
        f"error = np.sqrt(d.var(ddof=1) * (1 / len(d) + {options['n_test']!r} / {options['n_train']!r}))",
        "score = 2 * t.sf(abs(d.mean() / error), len(d) - 1)",
    )
    return Program(("import numpy as np", "from scipy.stats import t"), lines)
