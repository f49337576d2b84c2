"""Python's operators on numbers, lists and arrays, paid for before they are applied."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from metrics_core.tables.code.values import Budget, Frame, IndexedSeries, is_scalar, needed

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_HIGHEST_POWER = 400


def truth_of(value: Any) -> bool:
    if not is_scalar(needed(value)):
        raise TypeError
    return bool(value)


def items_of(budget: Budget, value: Any) -> list[Any]:
    """What a loop over the value would visit."""
    if not isinstance(needed(value), list | np.ndarray | str | dict):
        raise TypeError
    is_flat = isinstance(value, np.ndarray) and value.ndim == 1
    budget.allocate([len(value), 4], *([value] if is_flat else []))
    return list(value.tolist() if is_flat else value)


def combine(budget: Budget, left: Any, sign: ast.AST, right: Any) -> Any:
    """A binary operation or a comparison."""
    sides = needed(left), needed(right)
    if isinstance(sign, ast.In | ast.NotIn) and is_scalar(left) and type(right) is list:
        budget.pay_for(right)
        return (left in right) == isinstance(sign, ast.In)
    apply = _OPERATORS[type(sign)]
    if any(isinstance(side, dict | IndexedSeries) for side in sides):
        raise TypeError
    if any(isinstance(side, np.ndarray) for side in sides):
        arrays = [budget.array(side) for side in sides]
        if any(
            array.dtype.kind not in ("biufU" if isinstance(sign, ast.cmpop) else "biuf") for array in arrays
        ):
            raise TypeError
        budget.allocate(np.broadcast_shapes(*[array.shape for array in arrays]), *arrays)
        return apply(*arrays)
    if isinstance(sign, ast.Add) and type(left) is type(right) is list:
        budget.spend(len(left) + len(right))
        return left + right
    for items, times in sides, sides[::-1]:
        if isinstance(sign, ast.Mult) and type(items) is list and type(times) is int:
            budget.allocate([len(items) * times])
            return items * times
    if all(isinstance(side, int | float) for side in sides):
        if isinstance(sign, ast.Pow) and abs(right) > _HIGHEST_POWER:
            raise OverflowError
        return apply(left, right)
    if isinstance(sign, ast.cmpop) and all(map(is_scalar, sides)):
        return apply(left, right)
    raise TypeError


def select(budget: Budget, owner: Any, key: Any) -> Any:
    """`owner[key]`."""
    if isinstance(owner, Frame) and isinstance(key, list):
        budget.spend(len(key))
        return Frame({name: owner[name] for name in key})
    if isinstance(owner, dict) and is_scalar(key):
        is_torch_max = list(owner) == ["values", "indices"] if len(owner) == 2 else False
        return list(owner.values())[key] if is_torch_max and isinstance(key, int) else owner[key]
    if type(owner) is list and isinstance(key, int | slice):
        budget.spend(len(owner) if isinstance(key, slice) else 0)
        return owner[key]
    if not isinstance(owner, np.ndarray):
        raise TypeError
    keys = tuple(
        budget.array(k) if isinstance(k, list) else k for k in (key if isinstance(key, tuple) else [key])
    )
    if lists := [k for k in keys if isinstance(k, np.ndarray)]:
        picked = np.broadcast_shapes(*[k.shape for k in lists])
        budget.allocate([*picked, owner.size // max(min(owner.shape), 1)], owner)
    return owner[keys]
