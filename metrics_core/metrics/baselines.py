"""Scores that set a model's loss against that of the best constant prediction."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Constant, Quantity, Skill, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.render.steps import Lines, Notice, Step

BASELINE = Symbol("baseline_loss", "Base")
D2 = Symbol("d2", "D²")

Steps = Callable[[], Iterator[Step]]


def too_few_rows(metric: str, symbol: Symbol, rows: Axis, *causes: Quantity) -> Derivation:
    score = Constant(math.nan, causes).named(symbol)
    return Derivation(
        metric, score, rows, lambda: [Step("baselines.one_row", Notice("one_row"), Lines(score))]
    )


def against_baseline(metric: str, rows: Axis, loss: Quantity, baseline: Quantity, steps: Steps) -> Derivation:
    """The D² score, 1 − loss / baseline. It is NaN if the baseline is perfect."""
    if rows.size < 2:
        return too_few_rows(metric, D2, rows, loss)
    score = Skill(loss, baseline).named(D2)

    def explain() -> Iterator[Step]:
        yield from steps()
        undefined = [Notice("perfect_baseline")] if score.is_undefined({}) else []
        yield Step("baselines.d2", Lines(score), *undefined, outputs="")

    return Derivation(metric, score, rows, explain)


def unless_one_row(metric: str, error: InputError, y_true: ArrayLike) -> Derivation:
    """NaN for a single row, whose D² is undefined whatever its columns mean. Other errors are raised."""
    if error.id != "one_class" or len(y_true) > 1:
        raise error
    return too_few_rows(metric, D2, Axis.of_rows(1))
