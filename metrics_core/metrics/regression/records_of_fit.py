"""Metrics of forecasts and of fit that scikit-learn lacks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from metrics_core.metrics.records import Example, Inputs, Metric, Option, Program
from metrics_core.metrics.regression import adjusted, correlation, forecasts, huber

_VALUES, _PAIRS = Inputs("y_true", "y_pred", "numbers"), Inputs("x", "y", "numbers")
_NUMPY = "import numpy as np"
_AS_ARRAYS = "y_true, y_pred = np.array(y_true, float), np.array(y_pred, float)"
_ROOMS = [2, 4, 6, 8], [3, 3, 6, 10]
_FLATS = [10, 12, 14, 16, 18, 20], [11, 11, 15, 15, 20, 18]
_DELIVERIES = [10, 12, 14, 16], [11, 11, 15, 26]
_QUARTERS = [10, 30, 50, 20, 12, 34, 52, 24]
_NEXT_YEAR = [14, 36, 56, 26], [15, 32, 50, 25]


def _smape_program(_: Mapping[str, Any]) -> Program:
    lines = (
        "# In sktime: mean_absolute_percentage_error(y_true, y_pred, symmetric=True)",
        _AS_ARRAYS,
        "sizes = np.abs(y_true) + np.abs(y_pred)",
        "score = np.mean(2 * np.abs(y_true - y_pred) / np.where(sizes == 0, 1, sizes))",
    )
    return Program((_NUMPY,), lines)


def _wape_program(_: Mapping[str, Any]) -> Program:
    lines = (
        "# In utilsforecast: losses.wape",
        _AS_ARRAYS,
        "actual = np.abs(y_true).sum()",
        "score = np.abs(y_true - y_pred).sum() / actual if actual else np.nan",
    )
    return Program((_NUMPY,), lines)


def _mase_program(options: Mapping[str, Any]) -> Program:
    history = ", ".join(repr(float(value)).removesuffix(".0") for value in options["y_train"])
    lines = (
        f"y_train = [{history}]",
        f"sp = {options['sp']}",
        "# In sktime: mean_absolute_scaled_error(y_true, y_pred, y_train=y_train, sp=sp)",
        "naive = mean_absolute_error(y_train[sp:], y_train[:-sp])",
        "score = mean_absolute_error(y_true, y_pred) / naive if naive else np.nan",
    )
    return Program((_NUMPY, "from sklearn.metrics import mean_absolute_error"), lines)


def _adjusted_program(options: Mapping[str, Any]) -> Program:
    lines = (
        "# In statsmodels: the rsquared_adj of a fitted model",
        f"n, p = len(y_true), {options['n_features']}",
        "score = np.nan",
        "if n > p + 1 and np.ptp(y_true) > 0:",
        "    score = 1 - (1 - r2_score(y_true, y_pred)) * (n - 1) / (n - p - 1)",
    )
    return Program((_NUMPY, "from sklearn.metrics import r2_score"), lines)


def _huber_program(options: Mapping[str, Any]) -> Program:
    line = f"score = huber({float(options['delta'])!r}, np.subtract(y_true, y_pred)).mean()"
    return Program((_NUMPY, "from scipy.special import huber"), (line,))


def _scipy_statistic(name: str) -> Callable[[Mapping[str, Any]], Program]:
    line = f"score = {name}(x, y).statistic if len(x) > 1 else np.nan"
    return lambda _: Program((_NUMPY, f"from scipy.stats import {name}"), (line,))


METRICS = (
    Metric(
        forecasts.symmetric_mean_absolute_percentage_error,
        _VALUES,
        (),
        (
            Example("starter", [90, 60, 50], [110, 40, 50]),
            Example("lopsided", [100, 100], [150, 50]),
            Example("zero", [0, 0, 50, 100], [1, 0, 50, 100]),
        ),
        ("penalty", "row_terms"),
        higher_is_better=False,
        kin="percentage_errors",
        program=_smape_program,
    ),
    Metric(
        forecasts.weighted_absolute_percentage_error,
        _VALUES,
        (),
        (
            Example("starter", *_ROOMS),
            Example("small_truth", [150, 48, 2], [155, 53, 7]),
            Example("zero", [0, 5, 0, 15], [1, 4, 2, 14]),
        ),
        ("segments", "forecasts.totals"),
        higher_is_better=False,
        kin="percentage_errors",
        program=_wape_program,
    ),
    Metric(
        forecasts.mean_absolute_scaled_error,
        _VALUES,
        (Option("y_train", "numbers", start=(1, 3, 5)), Option("sp", "number")),
        (
            Example("starter", [27, 29, 28], [26, 27, 28], {"y_train": [20, 23, 22, 25, 26]}),
            Example("seasonal", *_NEXT_YEAR, {"y_train": _QUARTERS, "sp": 4}),
            Example("season_ignored", *_NEXT_YEAR, {"y_train": _QUARTERS}),
            Example("naive", [28, 30, 32], [26, 26, 26], {"y_train": [20, 22, 24, 26]}),
        ),
        ("forecasts.timeline", "forecasts.against_naive"),
        higher_is_better=False,
        is_compared=False,
        program=_mase_program,
    ),
    Metric(
        adjusted.adjusted_r2_score,
        _VALUES,
        (Option("n_features", "number", start=1),),
        (
            Example("starter", *_ROOMS, {"n_features": 1}),
            Example("few_features", *_FLATS, {"n_features": 1}),
            Example("many_features", _FLATS[0], [11, 11, 15, 15, 19, 19], {"n_features": 4}),
        ),
        ("model_squares", "forecasts.by_features"),
        is_compared=False,
        program=_adjusted_program,
    ),
    Metric(
        huber.huber_loss,
        _VALUES,
        (Option("delta", "number"),),
        (
            Example("starter", [10, 12, 14, 16], [11, 12, 12, 21], {"delta": 2}),
            Example("outlier", *_DELIVERIES),
            Example("wide", *_DELIVERIES, {"delta": 10}),
        ),
        ("penalty", "row_terms"),
        higher_is_better=False,
        is_compared=False,
        program=_huber_program,
    ),
    Metric(
        correlation.pearsonr,
        _PAIRS,
        (),
        (
            Example("starter", [1, 2, 3, 4, 5], [4, 2, 8, 6, 10]),
            Example("biased", [1, 2, 3], [12, 14, 16]),
            Example("curved", [10, 15, 20, 25, 30], [9, 3, 1, 3, 9]),
            Example("outlier", [1, 2, 3, 4, 20], [4, 3, 2, 1, 20]),
        ),
        ("correlation.scatter", "correlation.products"),
        kin="correlations",
        program=_scipy_statistic("pearsonr"),
    ),
    Metric(
        correlation.spearmanr,
        _PAIRS,
        (),
        (
            Example("starter", [62, 85, 70, 91, 55], [58, 90, 75, 80, 60]),
            Example("ties", *_ROOMS),
            Example("curved", [1, 2, 3, 4, 5], [1, 10, 100, 1000, 10000]),
            Example("outlier", [1, 2, 3, 4, 20], [4, 3, 2, 1, 20]),
        ),
        ("correlation.scatter", "correlation.ranks"),
        kin="correlations",
        program=_scipy_statistic("spearmanr"),
    ),
)
