"""Class labels of any type, reduced to their sorted distinct values and a position for each row."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from metrics_core.engine import Array, Axis
from metrics_core.inputs.arrays import ArrayLike, as_table, error_at, require_finite
from metrics_core.inputs.errors import InputError, shown

_SHORT = 200
_PLAIN_TYPES = frozenset({int, str, bool})


@dataclass(slots=True)
class Encoded:
    classes: list[Any]
    codes: Array
    # On the truth: the class to call positive, in a metric that has no option for it.
    positive: Any = None

    @classmethod
    def of(cls, classes: Axis, codes: Array) -> Encoded:
        """Positions on an axis of classes, keeping only the classes that occur."""
        assert classes.names is not None
        present = np.bincount(codes, minlength=classes.size) > 0
        return cls(
            [classes.names(c) for c in np.flatnonzero(present).tolist()], (present.cumsum() - 1).take(codes)
        )

    @classmethod
    def in_order(cls, classes: list[Any]) -> Encoded:
        """Each class once, unsorted."""
        return cls(classes, np.arange(len(classes), dtype=_code_type(len(classes))))

    def __len__(self) -> int:
        return len(self.codes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.classes, dtype or (object if self.is_text else None)).take(self.codes)

    @property
    def is_text(self) -> bool:
        return bool(self.classes) and isinstance(self.classes[0], str)

    def among(self, classes: Sequence[Any]) -> Array:
        """Each row's position in a longer list of classes."""
        if self.classes == classes[: len(self.classes)]:
            return self.codes
        positions = {label: position for position, label in enumerate(classes)}
        return _recoded(self.codes, [positions[label] for label in self.classes], len(classes))

    def first_row(self, label: object) -> int:
        return int((self.codes == self.classes.index(label)).argmax()) + 1


def read_labels(given: ArrayLike, argument: str) -> Encoded | Array:
    """One class a row, encoded; or several, as a yes/no matrix."""
    labels = _encoded_or_matrix(given, argument)
    return _whole(labels, argument) if isinstance(labels, Encoded) else indicators(labels, argument)


def read_single_labels(given: ArrayLike, argument: str, allow_fractions: bool = False) -> Encoded:
    labels = _encoded_or_matrix(given, argument)
    if not isinstance(labels, Encoded):
        raise InputError("one_label_a_row", argument, columns=labels.shape[1])
    return labels if allow_fractions else _whole(labels, argument)


def _encoded_or_matrix(given: ArrayLike, argument: str) -> Encoded | Array:
    if isinstance(given, Encoded):
        return given
    # NumPy would turn a missing value among strings into the class "nan".
    if isinstance(given, list | tuple) and given and isinstance(given[0], str | int | float):
        return _encode_objects(given, argument)
    if hasattr(given, "iloc") and hasattr(given, "factorize") and given.dtype.kind == "O":
        return _encode_column(given, argument)
    array = as_table(given, argument)
    return array if array.ndim == 2 else _encode_array(array, argument)


def _whole(labels: Encoded, argument: str) -> Encoded:
    for label in labels.classes:
        if type(label) is float:
            raise InputError("fractional", argument, row=labels.first_row(label), value=shown(label))
    return labels


def _encode_array(array: Array, argument: str) -> Encoded:
    if array.dtype.kind not in "biufOUST":
        raise InputError("not_labels", argument, dtype=shown(array.dtype.name))
    if len(array) > _SHORT and array.dtype.kind == "U" and (encoded := _encode_few_strings(array)):
        return encoded
    if len(array) <= _SHORT or array.dtype.kind in "OUST":
        return _encode_objects(array.tolist(), argument)
    require_finite(array, argument)
    if array.dtype.kind == "f" and (np.abs(array).max() > 2**53 or (array != np.rint(array)).any()):
        classes, codes = np.unique(array, return_inverse=True)
        return Encoded([_plain(label) for label in classes.tolist()], codes)
    classes, codes = distinct_integers(array)
    return Encoded(classes.astype(bool).tolist() if array.dtype.kind == "b" else classes.tolist(), codes)


def _encode_few_strings(array: Array) -> Encoded | None:
    """Encode strings by hashing them against a sample's classes. None if the sample missed a class."""
    classes = np.unique(array[:: 1 + len(array) // 2000])
    known, rows = [np.ascontiguousarray(a).view(np.uint32).reshape(len(a), -1) for a in (classes, array)]
    mixers = np.full(known.shape[1], 1_000_003, np.uint32).cumprod(dtype=np.uint32)
    hashes = known @ mixers
    order = hashes.argsort()
    codes = order.take(hashes[order].searchsorted(rows @ mixers), mode="clip")
    return Encoded(classes.tolist(), codes) if np.array_equal(known.take(codes, axis=0), rows) else None


def distinct_integers(array: Array) -> tuple[Array, Array]:
    """The sorted distinct values of whole numbers, and each one's position among them."""
    lowest, highest = int(array.min()), int(array.max())
    span = highest - lowest + 1
    if span > 4 * len(array) + 1000 or highest >= 2**63:
        whole = array.astype(np.int64) if array.dtype.kind == "f" else array
        # Among many values, one sort is quicker than a search for each.
        if len(set(whole[:200].tolist())) > 100:
            return np.unique(whole, return_inverse=True)
        classes = np.unique(whole)
        return classes, classes.searchsorted(whole)
    offsets = (array.astype(np.int64) - lowest if lowest else array).astype(_code_type(span))
    # Usually the first rows already hold every value.
    present = np.bincount(offsets[: 20 * span + 1000], minlength=span) > 0
    if not present.all():
        present = np.bincount(offsets, minlength=span) > 0
    classes = np.flatnonzero(present) + np.int64(lowest)
    return classes, offsets if len(classes) == span else _recoded(offsets, present.cumsum() - 1, len(classes))


def _encode_objects(values: Sequence[Any], argument: str) -> Encoded:
    try:
        distinct = set(values)
    except TypeError:
        row = next(row for row, value in enumerate(values) if value.__hash__ is None or type(value) is tuple)
        raise InputError("ragged", argument, row=row + 1) from None
    kinds = set(map(type, distinct))
    if len(kinds) <= 1 and kinds <= _PLAIN_TYPES:
        classes = sorted(distinct)
        positions = dict(zip(classes, range(len(classes)), strict=True))
    else:
        labels = {value: _plain(value) for value in distinct}
        if None in labels.values():
            row = next(row for row, value in enumerate(values) if labels.get(value) is None)
            raise InputError("not_a_label", argument, row=row + 1, value=shown(values[row]))
        if any(isinstance(label, str) for label in labels.values()):
            labels = {value: str(label) for value, label in labels.items()}
        classes = sorted(set(labels.values()))
        order = {label: position for position, label in enumerate(classes)}
        positions = {value: order[label] for value, label in labels.items()}
    codes = np.fromiter(map(positions.__getitem__, values), _code_type(len(classes)), len(values))
    return Encoded(classes, codes)


def _encode_column(column: Any, argument: str) -> Encoded:
    """Encode a pandas column of text or categories by its own methods, which is fastest."""
    try:
        codes, distinct = column.factorize()
        encoded = _encode_objects(distinct.tolist(), argument)
    except (TypeError, InputError):
        return _encode_objects(column.tolist(), argument)
    if (codes < 0).any():
        raise error_at(codes < 0, "not_a_label", argument, column.to_numpy())
    return Encoded(encoded.classes, encoded.codes.take(codes))


def _plain(value: object) -> Any:
    """A label as a built-in str, bool, int or float; None if it cannot be one."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int):
        return value
    if isinstance(value, Real) and math.isfinite(number := float(value)):
        return int(number) if number.is_integer() else number
    return None


def _code_type(classes: int) -> type[np.integer[Any]]:
    return np.uint8 if classes <= 256 else np.int32


def _recoded(codes: Array, positions: ArrayLike, classes: int) -> Array:
    return np.asarray(positions).astype(_code_type(classes)).take(codes)


def indicators(array: Array, argument: str) -> Array:
    if array.dtype.kind not in "biufO":
        raise error_at(np.ones(array.shape, bool), "not_indicator", argument, array)
    try:
        ones = array == 1
        valid = ones | (array == 0)
    except TypeError:
        valid = np.vectorize(lambda value: _plain(value) in (0, 1))(array)
    if not valid.all():
        raise error_at(~valid, "not_indicator", argument, array)
    return np.asarray(ones)
