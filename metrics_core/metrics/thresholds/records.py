"""Metrics of what happens as a threshold moves through the scores."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from metrics_core.derivation import Derivation
from metrics_core.metrics.records import SCORED_CLASS, Example, Inputs, Metric, Option
from metrics_core.metrics.thresholds import curves
from metrics_core.metrics.thresholds.areas import auc
from metrics_core.metrics.thresholds.average_precision import average_precision_score
from metrics_core.metrics.thresholds.roc_auc import MULTI_CLASS, roc_auc_score

_ANY_CLASSES = Inputs("y_true", "y_score", "scores", widens_by="class", fewest_named=3, scale="order")
_AVERAGE = Option("average", "choice", ("macro", "weighted", "micro", None), words="threshold_average")
_OPTIONS = SCORED_CLASS, Option("drop_intermediate", "flag")

_EIGHT = Example(
    "starter", [1, 1, 0, 1, 0, 0, 1, 0], [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2], names="patients"
)
_TIES = Example("ties", [1, 1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.6, 0.3, 0.3], names="patients")
_SEPARATED = Example("perfect", [1, 1, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.3, 0.1], names="patients")
_RARE = Example(
    "rare",
    [0, 0, 1, 0, 0, 0, 0, 0, 0, 0],
    [0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1],
    names="patients",
)
_THREE = (
    ["A", "A", "A", "B", "B", "C"],
    [[0.7, 0.2, 0.1], [0.5, 0.1, 0.4], [0.3, 0.5, 0.2], [0.4, 0.4, 0.2], [0.1, 0.6, 0.3], [0.35, 0.3, 0.35]],
)


def _curve(
    function: Callable[..., Derivation],
    picture: str,
    *examples: Example,
    options: tuple[Option, ...] = _OPTIONS,
) -> Metric:
    inputs = Inputs("y_true", "y_score", "scores", scale="order")
    practised = "average_precision_score" if picture == "pr" else "roc_auc_score"
    return Metric(
        function,
        inputs,
        options,
        examples,
        ("samples", picture),
        higher_is_better=None,
        is_common=picture in ("roc", "pr"),
        practised_as=practised,
    )


METRICS = (
    Metric(
        roc_auc_score,
        _ANY_CLASSES,
        (SCORED_CLASS, Option("multi_class", "choice", MULTI_CLASS), _AVERAGE, Option("max_fpr", "number")),
        (
            _EIGHT,
            Example(
                "squeezed", _EIGHT.true, [0.09, 0.08, 0.07, 0.06, 0.05, 0.04, 0.03, 0.02], names="patients"
            ),
            Example("labels", _SEPARATED.true, [1, 1, 1, 1, 0, 0], names="patients"),
            Example("reversed", ["ill", "ill", "well", "well"], [0.9, 0.7, 0.4, 0.2], names="ill_or_well"),
            Example("rest", *_THREE, {"multi_class": "ovr"}, "animals"),
            Example("pairs", *_THREE, {"multi_class": "ovo"}, "animals"),
        ),
        pictures=("samples", "roc"),
        is_common=True,
    ),
    _curve(
        curves.roc_curve,
        "roc",
        replace(_EIGHT, options={"drop_intermediate": False}),
        _SEPARATED,
        _TIES,
        Example(
            "positive",
            ["ill", "well", "ill", "well"],
            [0.9, 0.6, 0.5, 0.2],
            {"pos_label": "ill"},
            "ill_or_well",
        ),
    ),
    _curve(curves.precision_recall_curve, "pr", _EIGHT, _RARE, _SEPARATED),
    Metric(
        average_precision_score,
        _ANY_CLASSES,
        (SCORED_CLASS, _AVERAGE),
        (
            _EIGHT,
            Example("stairs", [1, 0, 1], [0.9, 0.6, 0.3], names="patients"),
            _RARE,
            Example("classes", *_THREE, names="animals"),
        ),
        pictures=("samples", "pr"),
    ),
    Metric(
        auc,
        Inputs("x", "y", "curve"),
        (),
        (
            Example("starter", [0, 0.25, 0.5, 1], [0, 0.5, 0.75, 1]),
            Example("coarse", [0, 1, 2, 3], [0, 1, 4, 9]),
            Example("falling", [1, 0.5, 0.5, 0], [0.5, 0.5, 1, 1]),
        ),
        pictures=("strips",),
        higher_is_better=None,
        is_compared=False,
    ),
    _curve(curves.det_curve, "det", _EIGHT, _TIES, _SEPARATED),
    _curve(
        curves.confusion_matrix_at_thresholds,
        "mistakes",
        _EIGHT,
        _TIES,
        Example("weights", [1, 0, 1, 0], [0.8, 0.6, 0.4, 0.2], {"sample_weight": [1, 10, 1, 10]}, "patients"),
        options=(SCORED_CLASS,),
    ),
)
