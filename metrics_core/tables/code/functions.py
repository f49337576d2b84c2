"""The array functions of NumPy, pandas, PyTorch and TensorFlow whose results can be worked out.

Each takes only the arguments whose meaning is certain. Any other raises TypeError or ValueError.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.engine.integers import as_64_bit
from metrics_core.tables.code.constructors import astype
from metrics_core.tables.code.library import (
    FUNCTIONS,
    Function,
    Library,
    element_type,
    known,
    shape_of,
    sigmoid,
    softmax,
)
from metrics_core.tables.code.values import Frame, Reference, Tensor, is_scalar

_ELEMENTWISE = ("abs", "exp", "log", "log1p", "log2", "log10", "expm1", "sqrt", "square", "floor", "ceil")
_JOINS = ("concatenate", "stack", "hstack", "vstack", "column_stack")
_SYNONYMS = {
    "array": "asarray tensor as_tensor constant convert_to_tensor from_numpy Variable Tensor",
    "same": "cpu cuda detach to_numpy contiguous requires_grad_ values data",
    "copy": "clone deepcopy",
    "tolist": "to_list",
    "astype": "cast type",
    "reshape": "view",
    "ravel": "flatten",
    "expand_dims": "unsqueeze",
    "transpose": "T t",
    "concatenate": "cat concat",
    "round": "around rint",
    "clip": "clamp clip_by_value",
    "sigmoid": "expit",
    "one_hot": "to_categorical",
    "abs": "absolute",
}
_CANONICAL = {synonym: name for name, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
_KEYWORDS = {"dim": "axis", "keepdim": "keepdims", "depth": "num_classes", "a_min": "min", "a_max": "max"}
_IGNORED_KEYWORDS = frozenset({"device", "requires_grad", "name"})


def call_function(lib: Library, function: str, positional: list[Any], keywords: dict[str, Any]) -> Any:
    function = _CANONICAL.get(function, function)
    options = {_KEYWORDS.get(k, k): value for k, value in keywords.items() if k not in _IGNORED_KEYWORDS}
    if function == "array" and "shape" in options:
        positional[0] = _reshape(lib, positional[0], options.pop("shape"))
    if element_type(function):
        (value,) = positional
        result = astype(lib, value, function, **options)
    elif function in _ELEMENTWISE and len(positional) == 1 and not options:
        result = getattr(np, function)(lib.numbers(positional[0]))
    elif function in FUNCTIONS:
        result = FUNCTIONS[function](lib, *positional, **options)
    else:
        raise TypeError
    if isinstance(result, np.ndarray):
        result = as_64_bit(result)
    if type(result) is np.ndarray and lib.name == "torch" and function not in ("same", "numpy"):
        return result.view(Tensor)
    return result


@known
def _to(lib: Library, value: Any, target: Any = "cpu", dtype: Any = None) -> Any:
    if isinstance(target, Reference) and target.path.startswith("torch."):
        dtype = target
    return value if dtype is None else astype(lib, value, dtype)


@known
def _same(lib: Library, value: Any) -> Any:
    return lib.budget.array(value)


@known
def _numpy(lib: Library, value: Any) -> Array:
    return np.asarray(lib.budget.array(value))


@known
def _copy(lib: Library, value: Any) -> Any:
    lib.budget.pay_for(value)
    return type(value)(value) if isinstance(value, list | dict) else value.copy()


@known
def _tolist(lib: Library, value: Any) -> Any:
    return lib.array(value).tolist()


@known
def _reshape(lib: Library, value: Any, *shape: Any) -> Array:
    return lib.array(value).reshape(shape_of(shape))


@known
def _ravel(lib: Library, value: Any) -> Array:
    return lib.array(value).ravel()


@known
def _squeeze(lib: Library, value: Any, axis: int | None = None) -> Array:
    return lib.array(value).squeeze(axis)


@known
def _expand_dims(lib: Library, value: Any, axis: int) -> Array:
    return np.expand_dims(lib.array(value), axis)


@known
def _transpose(lib: Library, value: Any) -> Array:
    return lib.array(value).T


@known
def _repeat(lib: Library, value: Any, repeats: Any, axis: int | None = None) -> Any:
    if lib.name == "torch":
        return _tile(lib, value, repeats if axis is None else [repeats, axis])
    array, counts = lib.array(value), lib.numbers(repeats)
    lib.budget.allocate([array.size, int(counts.max())], array)
    return np.repeat(array, counts, axis)


@known
def _tile(lib: Library, value: Any, reps: Any) -> Array:
    array = lib.array(value)
    lib.budget.allocate([array.size, *shape_of((reps,))], array)
    return np.tile(array, reps)


def _joining(join: Function) -> Function:
    def make(lib: Library, parts: Any, axis: int | None = None) -> Any:
        if not isinstance(parts, list) or (lib.name == "pandas" and axis):
            raise TypeError
        lib.budget.spend(20 * len(parts))
        arrays = [lib.array(part) for part in parts]
        lib.budget.allocate([sum(array.size for array in arrays)], *arrays)
        return join(arrays) if axis is None else join(arrays, axis=axis)

    return make


@known
def _where(lib: Library, condition: Any, chosen: Any, other: Any) -> Array:
    if lib.is_method:
        raise TypeError
    arrays = [lib.array(value) for value in (condition, chosen, other)]
    lib.budget.allocate(np.broadcast_shapes(*[array.shape for array in arrays]), *arrays)
    return np.where(arrays[0], arrays[1], arrays[2])


def _position(find: Function) -> Function:
    def make(lib: Library, value: Any, axis: int | None = None, keepdims: bool = False) -> Any:
        if axis is None:
            axis = {"tensorflow": 0, "backend": -1}.get(lib.name)
        return find(lib.numbers(value), axis, keepdims=keepdims)

    return make


def _reduction(name: str) -> Function:
    def make(lib: Library, value: Any, axis: int | None = None, keepdims: bool = False) -> Any:
        array = lib.numbers(value)
        # pandas skips missing values, and it and the built-in functions keep the columns apart.
        if np.isnan(array).any() or isinstance(value, Frame) or (lib.name == "builtins" and array.ndim != 1):
            raise ValueError
        result = getattr(np, name)(array, axis, keepdims=keepdims)
        if lib.name == "torch" and name in ("max", "min") and axis is not None:
            return {"values": result, "indices": getattr(np, f"arg{name}")(array, axis, keepdims=keepdims)}
        return result

    return make


@known
def _round(lib: Library, value: Any, decimals: int | None = None) -> Any:
    if abs(decimals or 0) > 20:
        raise ValueError
    return round(value, decimals) if lib.name == "builtins" else np.round(lib.numbers(value), decimals or 0)


@known
def _clip(lib: Library, value: Any, min: float | None = None, max: float | None = None) -> Any:
    if not all(bound is None or is_scalar(bound) for bound in (min, max)):
        raise TypeError
    return np.clip(lib.numbers(value), min, max)


@known
def _sigmoid(lib: Library, value: Any) -> Array:
    logits = lib.numbers(value).astype(float)
    result = sigmoid(logits)
    return lib.activated(result, logits) if logits.shape[1:] in ((), (1,)) else result


@known
def _softmax(lib: Library, value: Any, axis: int | None = None) -> Array:
    logits = lib.numbers(value).astype(float)
    if axis is None and lib.name != "scipy":
        if logits.ndim > 2 or (logits.ndim == 2 and not lib.name):
            raise ValueError
        axis = -1
    result = softmax(logits, axis)
    return lib.activated(result, logits) if logits.ndim == 2 and axis in (1, -1) else result


@known
def _log_softmax(lib: Library, value: Any, axis: int | None = None) -> Any:
    return np.log(_softmax(lib, value, axis))


@known
def _map(lib: Library, value: Any, mapping: Any) -> Array:
    array = lib.array(value)
    lib.budget.spend(4 * array.size)
    if not lib.is_method or not isinstance(mapping, dict):
        raise TypeError
    return lib.array([mapping[cell] for cell in array.tolist()])


FUNCTIONS.update(argmax=_position(np.argmax), argmin=_position(np.argmin))
FUNCTIONS.update({name: _reduction(name) for name in ("sum", "mean", "max", "min")})
FUNCTIONS.update({name: _joining(getattr(np, name)) for name in _JOINS})
