"""The catalogue's records of the fairness metrics."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.metrics.fairness.differences import (
    AGGREGATES,
    demographic_parity_difference,
    equal_opportunity_difference,
    equalized_odds_difference,
)
from metrics_core.metrics.records import POS_LABEL, Example, Inputs, Metric, Option, Program, ThirdColumn

_INPUTS = Inputs("y_true", "y_pred", "classes", third=ThirdColumn("sensitive_features", "group"))
# The samples that each rate is a proportion of.
_AMONG = {"sr": "groups == g", "tpr": "(groups == g) & actual", "fpr": "(groups == g) & ~actual"}
_COMBINED = {"worst_case": "np.max", "mean": "np.mean"}


def _example(id: str, true: str, predicted: str, names: str = "loans", **options: str) -> Example:
    """A space parts one group's samples from the next group's."""
    groups = [group for group, cells in zip("abc", true.split(), strict=False) for _ in cells]
    sides = [[int(cell) for cell in side.replace(" ", "")] for side in (true, predicted)]
    return Example(id, sides[0], sides[1], {"sensitive_features": groups, "pos_label": 1, **options}, names)


def _program(name: str, *rates: str) -> Callable[[Mapping[str, Any]], Program]:
    def program(options: Mapping[str, Any]) -> Program:
        positive = repr(options["pos_label"])
        differences = ", ".join(f"np.ptp({rate})" for rate in rates)
        score = f"{_COMBINED[options['agg']]}([{differences}])" if rates[1:] else differences
        lines = (
            f"# The usual library is Fairlearn: fairlearn.metrics.{name}.",
            *([] if rates == ("sr",) else [f"actual = np.array(y_true) == {positive}"]),
            f"selected = np.array(y_pred) == {positive}",
            "groups = np.array(sensitive_features)",
            *[f"{rate} = [selected[{_AMONG[rate]}].mean() for g in set(groups)]" for rate in rates],
            f"score = {score}  # ptp: the highest minus the lowest",
        )
        return Program(("import numpy as np",), lines)

    return program


def _record(
    function: Callable[..., Derivation],
    rates: tuple[str, ...],
    examples: tuple[Example, ...],
    *options: Option,
) -> Metric:
    return Metric(
        function,
        replace(_INPUTS, is_truth_optional=rates == ("sr",)),
        (*options, POS_LABEL),
        examples,
        ("fairness.matrices", "fairness.rates"),
        higher_is_better=False,
        kin="group_differences",
        is_compared=False,
        program=_program(function.__name__, *rates),
    )


_STARTER = _example("starter", "110 1100", "111 1000")
_PERFECT = _example("perfect", "1110 1000", "1110 1000")
_THREE_GROUPS = _example("three_groups", "1100 1100 1100", "1110 1100 1000")
_FALSE_POSITIVES = _example("false_positives", "1100 1100", "1110 1100", "illness")

METRICS = (
    _record(
        demographic_parity_difference,
        ("sr",),
        (_STARTER, _PERFECT, _example("wrong_people", "1100 1100", "1100 0011"), _THREE_GROUPS),
    ),
    _record(
        equal_opportunity_difference,
        ("tpr",),
        (_STARTER, _PERFECT, _FALSE_POSITIVES, _example("no_positives", "110 000", "110 000", "illness")),
    ),
    _record(
        equalized_odds_difference,
        ("tpr", "fpr"),
        (
            _STARTER,
            _FALSE_POSITIVES,
            _example("prevalence", "11100 100", "11110 110", "illness"),
            _example("mean", "110 1100", "111 1000", agg="mean"),
        ),
        Option("agg", "choice", AGGREGATES),
    ),
)
