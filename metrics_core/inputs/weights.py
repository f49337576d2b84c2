"""Weights for rows and for outputs."""

from __future__ import annotations

import numpy as np

from metrics_core.engine import Array, Axis, Measurements, Symbol
from metrics_core.engine.counts import CellAxis
from metrics_core.inputs.arrays import ArrayLike, as_numbers, error_at, require_finite
from metrics_core.inputs.errors import InputError

ROW_WEIGHT = Symbol("weight", "w", tone="weight")
OUTPUT_WEIGHT = Symbol("output_weight", "v", tone="weight")


def read_weights(
    given: ArrayLike, over: Axis, *, divides: bool = True, allow_negative: bool = True
) -> Measurements | None:
    """The weights along an axis, or None if they change nothing. `divides`: their sum is a denominator.

    The cells of a table weigh as much as their counts.
    """
    if isinstance(over, CellAxis):
        if given is not None:
            raise InputError("counts.weights", "sample_weight", fixes=[{"sample_weight": None}])
        return over.counts
    if given is None:
        return None
    argument = "sample_weight" if over.kind == "row" else "multioutput"
    weights = as_numbers(given, argument)
    if weights.shape != (over.size,):
        raise InputError(f"{over.kind}_weights", argument, given=weights.size, needed=over.size)
    lowest, highest = float(weights.min()), float(weights.max())
    if not -np.inf < lowest <= highest < np.inf:
        require_finite(weights, argument)
    if lowest == highest == 1:
        return None
    if lowest == highest == 0:
        raise InputError("zero_weights", argument)
    if lowest < 0 and not allow_negative:
        raise error_at(weights < 0, "negative_weight", argument, weights)
    if lowest < 0 and divides and abs(weights.sum()) <= 1e-14 * max(highest, -lowest):
        raise InputError("cancelling_weights", argument)
    return Measurements(weights, (over,), argument).named(ROW_WEIGHT if over.kind == "row" else OUTPUT_WEIGHT)


def are_whole(given: ArrayLike) -> bool:
    """Whether counts weighted by these stay integers."""
    return given is None or np.asarray(given).dtype.kind in "iub"


def as_counts(values: Array, is_whole: bool) -> Array:
    """Counts as integers if they are whole, unless too large for a float to hold exactly."""
    fits = values.dtype.kind != "f" or np.abs(values).max() < 2**53
    return values.astype(np.int64 if is_whole and fits else float, copy=False)
