"""Shapes and numbers."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Code

# Lists, tuples, NumPy arrays, pandas objects and whatever else NumPy can read.
ArrayLike = Any


def is_list(given: object) -> bool:
    """Whether it holds items in order. A string counts as one item."""
    return isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | Set)


def as_list(given: ArrayLike) -> list[Any] | None:
    """The items as Python objects, for texts and tags that need no array. None if it is not a list."""
    items = np.asarray(given).tolist() if hasattr(given, "__array__") else given
    return list(items) if is_list(items) else None


def as_table(given: ArrayLike, argument: str) -> Array:
    """An array with one value, or one row of values, for each sample. One column counts as one value."""
    if type(given) is np.ndarray:
        array = given
    else:
        if np.ma.is_masked(given):
            raise error_at(np.ma.getmaskarray(given), "missing", argument, given)
        try:
            array = np.asarray(given.toarray() if hasattr(given, "toarray") else given)
        except InputError:
            raise
        except ValueError:
            raise _ragged(given, argument) from None
    if array.ndim == 1:
        return array
    if array.ndim == 0:
        raise InputError("not_a_list", argument, value=shown(given))
    if array.ndim > 2 or array.shape[1] == 0:
        raise InputError("bad_shape", argument, shape=shown(array.shape))
    return array[:, 0] if array.shape[1] == 1 else array


def _ragged(given: ArrayLike, argument: str) -> InputError:
    widths = [len(row) if hasattr(row, "__len__") and not isinstance(row, str) else None for row in given]
    odd = next((row for row, width in enumerate(widths) if width != widths[0]), 0)
    return InputError("ragged", argument, row=odd + 1)


def error_at(faulty: Array, id: str, argument: str, values: Array, **facts: Any) -> InputError:
    """The error for the first cell that a mask marks."""
    index = np.unravel_index(int(faulty.argmax()), faulty.shape)
    column = int(index[1]) + 1 if len(index) > 1 else None
    return InputError(id, argument, row=int(index[0]) + 1, column=column, value=shown(values[index]), **facts)


def as_numbers(given: ArrayLike, argument: str) -> Array:
    """A table of real numbers in their own dtype. They may still hold NaN or infinity."""
    if type(given) is list and given and type(given[0]) in (float, int):
        # About three times as fast as NumPy at reading a list that holds only numbers.
        with suppress(struct.error, OverflowError):
            return np.frombuffer(struct.pack(f"{len(given)}d", *given))
    array = as_table(given, argument)
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind not in "OUST":
        raise InputError("not_real", argument, dtype=shown(array.dtype.name))
    try:
        return array.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        raise error_at(np.vectorize(_is_not_a_number)(array), "not_a_number", argument, array) from None


def _is_not_a_number(value: Any) -> bool:
    try:
        float(value)
    except (ValueError, TypeError, OverflowError):
        return True
    return False


def require_finite(array: Array, argument: str) -> None:
    if array.dtype.kind == "f" and not (finite := np.isfinite(array)).all():
        raise error_at(~finite, "not_finite", argument, array)


def require_rows(first: tuple[str, int], second: tuple[str, int], allow_empty: bool = False) -> None:
    """Check two (argument, length) pairs."""
    if first[1] != second[1]:
        raise InputError("lengths", second[0], rows=second[1], other=Code(first[0]), other_rows=first[1])
    if not first[1] and not allow_empty:
        raise InputError("empty", first[0])


def width(array: Array) -> int:
    return 1 if array.ndim == 1 else int(array.shape[1])


def require_same_width(true: Array, predicted: Array, argument: str = "y_pred") -> None:
    if true.shape[1:] != predicted.shape[1:]:
        raise InputError("widths", argument, columns=width(predicted), true_columns=width(true))
