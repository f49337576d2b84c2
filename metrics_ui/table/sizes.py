"""How much memory an object keeps alive."""

from __future__ import annotations

import gc
import sys
from types import FunctionType, ModuleType

import numpy as np

from metrics_core.registry import Metric

# Shared by every visitor, and leading to most of the program.
_SHARED = (type, ModuleType, Metric)


def held_bytes(root: object, seen: set[int] | None = None) -> int:
    """The bytes of everything that `root` leads to, except the objects in `seen`, which it adds to."""
    seen = set() if seen is None else seen
    total, waiting = 0, [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _SHARED):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            # A slice holds the whole of what it was cut from.
            if isinstance(item.base, np.ndarray | bytes):
                waiting.append(item.base)
            else:
                total += item.nbytes
        elif isinstance(item, FunctionType):
            waiting += item.__closure__ or ()
        else:
            total += sys.getsizeof(item)
            waiting += gc.get_referents(item)
    return total
