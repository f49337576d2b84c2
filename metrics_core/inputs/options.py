"""Checks on a metric's options."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Listing


def require_choice(value: object, argument: str, choices: Sequence[str | None]) -> None:
    if not ((value is None or isinstance(value, str)) and value in choices):
        listed = Listing("plain", [shown(choice) for choice in choices], len(choices))
        raise InputError("choice", argument, value=shown(value), choices=listed)


def require_flag(value: object, argument: str) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError("flag", argument, value=shown(value))


def require_count(value: object, argument: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            "count", argument, value=shown(value), least=least, fixes=[{argument: max(least, 1)}]
        )


def read_number(value: object, argument: str, is_allowed: Callable[[float], bool], usual: float) -> float:
    """A numeric option. If it is not allowed, the error under `errors.range` offers `usual`."""
    if isinstance(value, Real) and is_allowed(number := _as_float(value)):
        return number
    raise InputError(f"range.{argument}", argument, value=shown(value), fixes=[{argument: usual}])


def _as_float(value: Any) -> float:
    return math.inf if value > 1e300 else -math.inf if value < -1e300 else float(value)


def read_zero_division(value: object, allow_nan: bool = True) -> float:
    """What a ratio of 0/0 counts as."""
    if isinstance(value, str) and value == "warn":
        return 0.0
    if isinstance(value, Real) and (value in (0, 1) or (allow_nan and math.isnan(value))):
        return float(value)
    raise InputError(
        "zero_division" if allow_nan else "zero_division_no_nan",
        "zero_division",
        value=shown(value),
        fixes=[{"zero_division": 0}],
    )


def read_eps(value: object, dtype: np.dtype[np.generic]) -> float:
    """How near a probability may come to 0 or 1."""
    if isinstance(value, str) and value == "auto":
        return float(np.finfo(dtype.name if dtype.name in ("float16", "float32") else "float64").eps)
    if isinstance(value, Real) and 0 < float(value) < 0.5:
        return float(value)
    raise InputError("eps", "eps", value=shown(value), fixes=[{"eps": "auto"}])
