"""What the array functions of every library have in common: element types, activations and their cost."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.tables.code.values import Program, Tensor

_TYPES = {
    r"(?:u?int(?:8|16|32|64|_)?|long|LongTensor|IntTensor)": int,
    r"(?:float(?:32|64|_)?|double|FloatTensor|DoubleTensor)": float,
    r"(?:bool_?|BoolTensor)": bool,
    r"str_?|<U\d+": str,
}
Function = Callable[..., Any]
FUNCTIONS: dict[str, Function] = {}


def sigmoid(logits: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def softmax(logits: Array, axis: int | None = -1) -> Array:
    with np.errstate(all="ignore"):
        powers = np.exp(logits - logits.max(axis, keepdims=True))
        return np.asarray(powers / powers.sum(axis, keepdims=True))


def element_type(name: str) -> type | None:
    return next((kind for pattern, kind in _TYPES.items() if re.fullmatch(pattern, name)), None)


class Library:
    """The library that a function is taken from. `name` is "numpy", "torch", "tensorflow" and so on."""

    def __init__(self, program: Program, name: str, is_method: bool = False) -> None:
        self.program, self.budget, self.name, self.is_method = program, program.budget, name, is_method

    def array(self, value: Any) -> Array:
        """The value as an array, paying for one more of its size."""
        array = self.budget.array(value)
        self.budget.allocate(array.shape, array)
        return array

    def numbers(self, value: Any) -> Array:
        if (array := self.array(value)).dtype.kind not in "biuf":
            raise TypeError
        return array

    def activated(self, result: Array, logits: Array) -> Array:
        result = result.view(Tensor) if self.name == "torch" else result
        self.program.activations.append((result, logits))
        return result


def known(function: Function) -> Function:
    FUNCTIONS[function.__name__.removeprefix("_")] = function
    return function


def shape_of(lengths: tuple[Any, ...]) -> list[int]:
    shape = list(lengths[0] if len(lengths) == 1 and isinstance(lengths[0], list) else lengths)
    if not all(type(length) is int for length in shape):
        raise TypeError
    return shape
