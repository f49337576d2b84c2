"""The likelihood ratios of a yes-or-no test."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from numbers import Real

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Divide, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.positive import negative_then_positive
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import labels as listed
from metrics_core.metrics.labels.confusion import Confusion
from metrics_core.metrics.labels.outcomes import FNR, FPR, TNR, TPR
from metrics_core.render.steps import Lines, Notice, Step

POSITIVE_RATIO = Symbol("positive_ratio", "LR", suffix="+", is_ratio=True)
NEGATIVE_RATIO = Symbol("negative_ratio", "LR", suffix="−", is_ratio=True)


def class_likelihood_ratios(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
    replace_undefined_by: float | Mapping[str, float] = np.nan,
) -> Derivation:
    """The likelihood ratios of a yes-or-no test: LR+ = TPR / FPR and LR− = FNR / TNR.

    Each is the factor by which a positive or a negative result multiplies the odds of the positive class.

    Args:
        y_true, y_pred: The true and the predicted class of each sample.
        labels: The negative class and then the positive one. By default, in sorted order.
        sample_weight: A weight for each sample.
        replace_undefined_by: The result of dividing by zero: NaN, 1, or a dictionary with "LR+" and "LR-".

    Returns: A `Derivation` whose `value` is the pair (LR+, LR−).

    Example:
        >>> mc.class_likelihood_ratios([1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0]).value
        (2.0, 0.5)
    """
    stand_ins = _stand_ins(replace_undefined_by)
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False)
    wanted = data.wanted(labels)
    if wanted is None and data.table and data.is_binary:
        wanted = negative_then_positive(data.names, data.positive)
    names = wanted if wanted and len(data.names) <= 2 else data.names
    if len(names) != 2:
        fixes = [{"labels": [0, 1]}] if names in ([0], [1]) else []
        argument = "labels" if names is wanted else "y_true"
        raise InputError("two_classes", argument, count=len(names), classes=listed(names), fixes=fixes)
    matrix = Confusion(data, wanted, read_weights(sample_weight, data.rows, divides=False))
    outcomes = matrix.outcomes(positive=1)
    tp, fp, fn, tn = outcomes.by_name.values()
    tpr, fnr = [Divide(n, tp + fn, math.nan).named(symbol) for n, symbol in ((tp, TPR), (fn, FNR))]
    fpr, tnr = [Divide(n, fp + tn, 0).named(symbol) for n, symbol in ((fp, FPR), (tn, TNR))]
    positive = Divide(tpr, fpr, stand_ins[0]).named(POSITIVE_RATIO)
    negative = Divide(fnr, tnr, stand_ins[1]).named(NEGATIVE_RATIO)

    def explain() -> Iterator[Step]:
        yield matrix.outcomes_step(outcomes, positive=1)
        lacking = [
            Notice(id) for id, rate in (("no_positives", tpr), ("no_negatives", fpr)) if rate.is_undefined({})
        ]
        yield Step("likelihood.rates", *map(Lines, (tpr, fnr, fpr, tnr)), *lacking)
        for id, ratio in ("positive", positive), ("negative", negative):
            undefined = [Notice(f"{id}_ratio_undefined")] if ratio.is_undefined({}) else []
            yield Step(f"likelihood.{id}", Lines(ratio), *undefined)

    return Derivation(
        "class_likelihood_ratios", Bundle([positive, negative]), data.rows, explain, basis=matrix
    )


def _stand_ins(given: object) -> list[float]:
    pair = [given.get("LR+"), given.get("LR-")] if isinstance(given, Mapping) else [given, given]
    numbers = [float(value) for value in pair if isinstance(value, Real)]
    if len(numbers) < 2 or numbers[0] < 1 or numbers[1] < 0 or numbers[1] > 1:
        argument = "replace_undefined_by"
        raise InputError("ratio_stand_ins", argument, value=shown(given), fixes=[{argument: 1}])
    return numbers
