"""Metrics of costs and base rates."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.metrics.costs import programs
from metrics_core.metrics.costs.expected import expected_cost
from metrics_core.metrics.costs.screening import ppv_at_prevalence, youden_j_score
from metrics_core.metrics.costs.threshold import minimum_expected_cost
from metrics_core.metrics.records import POS_LABEL, SCORED_CLASS, Example, Inputs, Metric, Option

_CLASSES = Inputs("y_true", "y_pred", "classes")
_CLINIC = Example("starter", [1] * 4 + [0] * 6, [1, 1, 1, 0, 1, 1, 0, 0, 0, 0], names="patients")
_GOOD_TEST = Example("", [1] * 5 + [0] * 5, [1] * 4 + [0, 1] + [0] * 4, names="patients")
_EIGHT = Example("", [1, 1, 0, 0, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.2, 0.1], names="patients")


def _costs(*matrix: list[int]) -> dict[str, object]:
    """The classes are listed, since their names sort differently in each language."""
    return {"cost_matrix": list(matrix), "labels": list(range(len(matrix)))}


METRICS = (
    Metric(
        ppv_at_prevalence,
        _CLASSES,
        (Option("prevalence", "number", start=0.1), POS_LABEL),
        (
            replace(_CLINIC, options={"prevalence": 0.1}),
            replace(_GOOD_TEST, id="screening", options={"prevalence": 0.01}),
            replace(_GOOD_TEST, id="referred", options={"prevalence": 0.5}),
        ),
        ("costs.people", "costs.by_prevalence"),
        is_compared=False,
        program=programs.ppv_at_prevalence,
    ),
    Metric(
        youden_j_score,
        _CLASSES,
        (POS_LABEL,),
        (
            _CLINIC,
            Example("rare", [1] + [0] * 9, [0] * 10, names="patients"),
            Example("backwards", [1] * 4 + [0] * 4, [1, 0, 0, 0, 1, 1, 1, 0], names="patients"),
        ),
        ("outcome_matrix", "costs.youden"),
        is_compared=False,
        program=programs.youden_j_score,
    ),
    Metric(
        expected_cost,
        _CLASSES,
        (
            Option("cost_matrix", "matrix", start=[[0, 1], [1, 0]], shared_as="costs", headed_by="labels"),
            Option("labels", "classes", words="cost_labels"),
        ),
        (
            replace(_CLINIC, options=_costs([0, 1], [5, 0])),
            replace(_CLINIC, id="cautious", predicted=[1] * 8 + [0] * 2, options=_costs([0, 1], [5, 0])),
            replace(_CLINIC, id="spam", names="email", options=_costs([0, 10], [1, 0])),
            Example(
                "levels",
                [0, 0, 0, 1, 1, 1, 2, 2],
                [0, 0, 1, 1, 1, 2, 2, 0],
                _costs([0, 1, 2], [3, 0, 1], [10, 4, 0]),
                "levels",
            ),
        ),
        ("matrix", "costs.cost_line"),
        higher_is_better=False,
        is_compared=False,
        program=programs.expected_cost,
    ),
    Metric(
        minimum_expected_cost,
        Inputs("y_true", "y_score", "scores", scale="order"),
        (
            Option("fn_cost", "number", shared_as="miss_cost"),
            Option("fp_cost", "number", shared_as="false_alarm_cost"),
            SCORED_CLASS,
        ),
        (
            replace(_EIGHT, id="starter", options={"fn_cost": 5}),
            replace(_EIGHT, id="equal", options={"fn_cost": 1}),
            Example(
                "nobody",
                [0, 1, 1, 0, 0, 0],
                [0.9, 0.8, 0.7, 0.4, 0.3, 0.1],
                {"fn_cost": 1, "fp_cost": 10},
                "email",
            ),
        ),
        ("costs.by_threshold", "costs.envelope"),
        higher_is_better=False,
        is_compared=False,
        program=programs.minimum_expected_cost,
    ),
)
