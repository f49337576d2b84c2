"""Slow work on long inputs is shared with a second core. NumPy lets go of the interpreter meanwhile."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_HAS_SECOND_CORE = (os.cpu_count() or 1) > 1


@lru_cache(maxsize=1)
def _second_core(process: int) -> ThreadPoolExecutor:
    """The worker thread of this process. A forked process needs its own."""
    return ThreadPoolExecutor(1)


def shared(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map a function over items on two cores. The results are in order, whichever core made them."""
    results: dict[int, R] = {}
    waiting = iter(range(len(items)))

    def take_some() -> None:
        for number in waiting:
            results[number] = work(items[number])

    helping = None
    # No work is taken once the main thread has ended.
    with suppress(RuntimeError):
        if _HAS_SECOND_CORE:
            # The context carries NumPy's error settings.
            helping = _second_core(os.getpid()).submit(copy_context().run, take_some)
    take_some()
    if helping and not helping.cancel():
        helping.result()
    return [results[number] for number in range(len(items))]
