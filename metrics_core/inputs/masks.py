"""Masks: grids with a whole number for each pixel."""

from __future__ import annotations

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.arrays import ArrayLike, as_table, error_at
from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Code

# A pair of classes then has a code that fits the browser's 32-bit integers.
LARGEST_CLASS = 2**21


def shape_text(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape))


def _as_array(given: ArrayLike, argument: str) -> Array:
    if np.ma.is_masked(given):
        as_table(given, argument)
    try:
        array = np.asarray(given)
    except ValueError:
        as_table(given, argument)
        raise
    if not array.ndim:
        raise InputError("not_a_list", argument, value=shown(given))
    if not array.size:
        raise InputError("mask_empty", argument)
    if array.dtype.kind in "biuf":
        return array
    try:
        if array.dtype.kind in "OUS":
            return array.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError("mask_not_numbers", argument)


def _as_grid(array: Array, argument: str) -> Array:
    """Rows of whole numbers. The images of a batch, or the slices of a volume, lie one under another."""
    grid = array if array.ndim == 2 else array.reshape(-1, array.shape[-1] if array.ndim > 2 else 1)
    if grid.dtype.kind == "f":
        if not (is_finite := np.isfinite(grid)).all():
            raise error_at(~is_finite, "mask_not_finite", argument, grid)
        if (is_fraction := grid != np.floor(grid)).any():
            raise error_at(is_fraction, "mask_fraction", argument, grid)
    return grid.view(np.uint8) if grid.dtype.kind == "b" else grid


def read_masks(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array, tuple[int, ...]]:
    """Two grids of one size, which may still be the caller's own arrays, and the shape that they came in."""
    true, predicted = _as_array(y_true, "y_true"), _as_array(y_pred, "y_pred")
    shapes = true.shape, predicted.shape
    if true.ndim > 2 or predicted.ndim > 2:
        true, predicted = np.atleast_1d(true.squeeze(), predicted.squeeze())
    if true.shape != predicted.shape:
        raise InputError(
            "mask_shapes",
            "y_pred",
            other=Code("y_true"),
            true=shape_text(shapes[0]),
            shape=shape_text(shapes[1]),
        )
    return _as_grid(true, "y_true"), _as_grid(predicted, "y_pred"), true.shape


def owned_classes(grid: Array, argument: str) -> Array:
    """A copy of a grid, in small integers."""
    if grid.itemsize <= 2 and grid.dtype.kind != "f":
        return grid.copy()
    low, high = grid.min().item(), grid.max().item()
    if max(-low, high) >= LARGEST_CLASS:
        is_far = np.abs(grid.astype(float)) >= LARGEST_CLASS
        raise error_at(is_far, "mask_far", argument, grid, most=f"{LARGEST_CLASS:,}")
    return grid.astype(np.uint8 if low >= 0 and high < 256 else np.int32)
