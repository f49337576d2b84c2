"""The functions that make arrays and data frames, under the same terms as those in `functions`."""

from __future__ import annotations

from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.tables.code.library import (
    FUNCTIONS,
    Function,
    Library,
    element_type,
    known,
    shape_of,
)
from metrics_core.tables.code.values import Frame, IndexedSeries, Reference, Tensor, is_scalar, needed


@known
def _array(lib: Library, value: Any, dtype: Any = None) -> Array:
    if not isinstance(needed(value), list | np.ndarray | Frame):
        raise TypeError
    array = lib.array(value) if dtype is None else astype(lib, value, dtype)
    return array if lib.name == "torch" or not isinstance(array, Tensor) else array.view(np.ndarray)


@known
def astype(lib: Library, value: Any, dtype: Any) -> Array:
    name, array = dtype.name if isinstance(dtype, Reference) else dtype, lib.array(value)
    if name in ("object", "category"):
        return array
    kind = element_type(name)
    if kind is None or array.dtype == object or (kind is bool and array.dtype.kind == "U"):
        raise TypeError
    if kind is str:
        lib.budget.spend(16 * array.size)
    if kind is int and array.dtype.kind != "U":
        bounds = np.iinfo(name if name[-1].isdigit() else "int64")
        # Compared in Python, since in the browser NumPy would first fit the bounds into 32 bits.
        if not (bounds.min <= array.min(initial=0).item() and array.max(initial=0).item() <= bounds.max):
            raise ValueError
    return array.astype(np.int64 if kind is int else kind, copy=False)


@known
def _arange(lib: Library, *bounds: Any, dtype: Any = None) -> Any:
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    lib.budget.allocate([(stop - start) / step])
    return _array(lib, np.arange(start, stop, step), dtype)


@known
def _linspace(lib: Library, start: float, stop: float, num: int = 50) -> Array:
    lib.budget.allocate([num])
    return np.linspace(float(start), float(stop), num)


@known
def _full(lib: Library, shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    if not is_scalar(fill_value):
        raise TypeError
    lib.budget.allocate(shape_of((shape,)), np.array(fill_value))
    return _array(lib, np.full(shape, fill_value), dtype)


def _filled(fill: float) -> Function:
    def make(lib: Library, *shape: Any, dtype: Any = None) -> Any:
        if isinstance(shape[-1], Reference):
            shape, dtype = shape[:-1], shape[-1]
        return _full(lib, shape_of(shape), fill, dtype)

    return make


def _filled_like(fill: int) -> Function:
    return lambda lib, value, dtype=None: _array(lib, np.full_like(lib.numbers(value), fill), dtype)


@known
def _eye(lib: Library, size: int, dtype: Any = None) -> Any:
    lib.budget.allocate([size, size])
    return _array(lib, np.eye(size), dtype)


@known
def _one_hot(lib: Library, value: Any, num_classes: int | None = None) -> Array:
    classes = lib.numbers(value)
    count = int(classes.max()) + 1 if num_classes in (None, -1) else num_classes
    lib.budget.allocate(shape_of((*classes.shape, count)))
    return np.asarray(classes[..., None] == np.arange(count), int)


def _series(lib: Library, data: Any, index: Any = None, dtype: Any = None) -> Any:
    array = _array(lib, data, dtype)
    return array if index is None else IndexedSeries(array.tolist())


def _frame(lib: Library, data: Any = None, index: Any = None, columns: Any = None) -> Frame:
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        lib.budget.pay_for(data)
        lib.budget.spend(len(data) * len(data[0]))
        data = {key: [row.get(key) for row in data] for key in data[0]}
    if isinstance(data, list | np.ndarray):
        # Each column keeps its own type, as it would not in one array.
        rows = data.tolist() if isinstance(data, np.ndarray) else data
        lib.budget.pay_for(rows)
        cells = list(zip(*rows, strict=True)) if isinstance(rows[0], list) else [rows]
        data = dict(zip(range(len(cells)) if columns is None else columns, map(list, cells), strict=True))
    data = {} if data is None else needed(data)
    if any(isinstance(column, IndexedSeries) for column in data.values()):
        raise TypeError
    return Frame({key: lib.array(data[key]).copy() for key in (data if columns is None else columns)})


FUNCTIONS.update(Series=_series, DataFrame=_frame, zeros=_filled(0.0), ones=_filled(1.0))
FUNCTIONS.update(zeros_like=_filled_like(0), ones_like=_filled_like(1))
