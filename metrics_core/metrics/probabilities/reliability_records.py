"""The records of the calibration curve and of calibration error."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.metrics.probabilities.calibration import (
    STRATEGIES,
    calibration_curve,
    expected_calibration_error,
)
from metrics_core.metrics.records import SCORED_CLASS, Example, Inputs, Metric, Option, Program

_BINS, _FROM_LOGITS = Option("n_bins", "number", shared_as="bins"), Option("from_logits", "flag")
_PICTURES = "calibration.reliability", "calibration.bin_sizes"
_TEN_DAYS = [0, 0, 1, 0, 0, 1, 1, 1, 0, 1], [0.1, 0.1, 0.2, 0.3, 0.45, 0.55, 0.7, 0.9, 0.9, 0.9]
_FIVE_DAYS = [1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2]
_OUTCOMES = [0, 0, 0, 1, 1, 1, 1, 0]


def _curve_program(options: Mapping[str, Any]) -> Program:
    logits, positive = options["from_logits"], 1 if options["pos_label"] is None else options["pos_label"]
    given = f"n_bins={options['n_bins']}, strategy={options['strategy']!r}"
    return Program(
        (
            *(["from scipy.special import expit"] if logits else []),
            "from sklearn.calibration import calibration_curve",
        ),
        (
            *(["y_prob = expit(y_prob)"] if logits else []),
            f"is_positive = [y == {positive!r} for y in y_true]",
            f"result = calibration_curve(is_positive, y_prob, {given})",
        ),
    )


def _error_program(options: Mapping[str, Any]) -> Program:
    bins, labels, logits = options["n_bins"], options["labels"], options["from_logits"]
    positive = 1 if options["pos_label"] is None else options["pos_label"]
    classes = "np.unique(y) if len(set(y)) == p.shape[1] else np.arange(p.shape[1])"
    return Program(
        ("import numpy as np", *(["from scipy.special import expit, softmax"] if logits else [])),
        (
            "# scikit-learn has no ECE. This is get_ece of the package uncertainty-calibration.",
            "y, p = np.asarray(y_true), np.asarray(y_prob)",
            *(["p = expit(p) if p.ndim == 1 else softmax(p, axis=1)"] if logits else []),
            "if p.ndim == 1:",
            f"    happened = y == {positive!r}",
            "else:",
            f"    classes = {classes if labels is None else f'np.unique({list(labels)!r})'}",
            "    happened, p = y == classes[p.argmax(axis=1)], p.max(axis=1)",
            f"bins = np.searchsorted(np.arange(1, {bins}) / {bins}, p)",
            "score = np.abs(np.bincount(bins, happened - p)).sum() / len(p)",
        ),
    )


METRICS = (
    Metric(
        calibration_curve,
        Inputs("y_true", "y_prob", "scores"),
        (_BINS, Option("strategy", "choice", STRATEGIES, words="bin_strategy"), SCORED_CLASS, _FROM_LOGITS),
        (
            Example("starter", *_TEN_DAYS, {"n_bins": 3}, "rain"),
            Example("calibrated", _OUTCOMES, [0.25] * 4 + [0.75] * 4, {"n_bins": 2}, "rain"),
            Example("overconfident", _OUTCOMES, [0.05] * 4 + [0.95] * 4, {"n_bins": 2}, "rain"),
            Example("edges", *_FIVE_DAYS, names="rain"),
            Example(
                "quantile",
                [0, 0, 0, 0, 1, 0, 1, 1],
                [0.02, 0.04, 0.06, 0.08, 0.1, 0.2, 0.3, 0.4],
                {"n_bins": 2, "strategy": "quantile"},
                "rain",
            ),
        ),
        pictures=_PICTURES,
        higher_is_better=None,
        practised_as="expected_calibration_error",
        program=_curve_program,
    ),
    Metric(
        expected_calibration_error,
        Inputs("y_true", "y_prob", "scores", widens_by="class"),
        (_BINS, SCORED_CLASS, _FROM_LOGITS),
        (
            Example("starter", *_FIVE_DAYS, {"n_bins": 2}, "rain"),
            Example("many_bins", *_FIVE_DAYS, names="rain"),
            Example("baseline", [1, 0, 0, 1, 0], [0.4] * 5, {"n_bins": 2}, "rain"),
            Example(
                "classes",
                [0, 1, 2, 2, 0],
                [[0.9, 0.05, 0.05], [0.1, 0.8, 0.1], [0.85, 0.05, 0.1], [0.2, 0.3, 0.5], [0.3, 0.4, 0.3]],
                {"n_bins": 3},
                "animals",
            ),
        ),
        pictures=_PICTURES,
        higher_is_better=False,
        # One column and a column for each class measure different things, and models may bring either.
        is_compared=False,
        program=_error_program,
    ),
)
