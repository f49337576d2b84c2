"""What the tests and the intervals share: their level, and how their result is read."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from metrics_core.engine import Array, Axis, Constant, Measurements, Quantity, Symbol
from metrics_core.engine.ops.intervals import ends_axis
from metrics_core.inputs.arrays import ArrayLike, as_numbers, error_at, require_finite
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.options import read_number, require_choice
from metrics_core.locales import Phrase
from metrics_core.render.steps import Lines, Step, StepTable, column

# The significance level at which a working, and Compare, give their verdict.
ALPHA = 0.05
BOUNDS = ("both", "low", "high")
LARGEST_COUNT = 10**12

P_VALUE = Symbol("p_value", "p")
CONFIDENCE = Symbol("confidence_level", "CL")
_TABLED = Symbol("significance_level", "α")
_CRITICAL = Symbol("critical_value", "crit")


def read_interval_options(confidence_level: object, bound: str) -> tuple[Constant, Axis]:
    level = read_number(confidence_level, "confidence_level", lambda level: 1e-6 <= level <= 1 - 1e-9, 0.95)
    require_choice(bound, "bound", BOUNDS)
    return Constant(level).named(CONFIDENCE), ends_axis(bound)


def percent(level: Constant) -> str:
    return f"{100 * level.value:.10g}%"


def read_whole_numbers(given: ArrayLike, argument: str, size: int) -> Array:
    """Exactly `size` counts. One may be given without a list."""
    numbers = as_numbers([given] if np.isscalar(given) else given, argument)
    if numbers.shape != (size,):
        raise InputError("one_count" if size == 1 else "two_counts", argument)
    values = numbers.tolist()
    if not all(0 <= value <= LARGEST_COUNT and value % 1 == 0 for value in values):
        require_finite(numbers, argument)
        faulty = (numbers < 0) | (numbers > LARGEST_COUNT) | (numbers % 1 != 0)
        raise error_at(faulty, "not_a_count", argument, numbers)
    return np.array(values, float)


def critical_values(critical: Callable[[Quantity], Quantity], heading: Phrase) -> StepTable:
    """One line of a statistical table."""
    levels = Axis("level", "j", 3)
    alpha = Measurements(np.array([0.1, ALPHA, 0.01]), (levels,)).named(_TABLED)
    columns = [column(Phrase("significance.level"), alpha), column(heading, critical(alpha).named(_CRITICAL))]
    return StepTable(levels, None, columns)


def verdict_step(p: Quantity, lead: float, words: str) -> Step:
    """`lead` is above 0 if model A has the higher score. `words` is the file that says what a lead means."""
    value = p.number({})
    verdict = "undefined" if math.isnan(value) else "unclear" if value >= ALPHA else "a" if lead > 0 else "b"
    stem = words if verdict in ("a", "b") else "significance"
    return Step("significance.verdict", Lines(p), Phrase(f"{stem}.found.{verdict}"))
