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
def _second_core(process_id: int) -> ThreadPoolExecutor:
    """The worker thread of this process. A forked process needs its own."""
    return ThreadPoolExecutor(1)


def parallel_map(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map a function over items on two cores. The results are in order, whichever core made them."""
    results: dict[int, R] = {}
    remaining = iter(range(len(items)))

    def work_through() -> None:
        for number in remaining:
            results[number] = work(items[number])

    helper = None
    # No work is taken once the main thread has ended.
    with suppress(RuntimeError):
        if _HAS_SECOND_CORE:
            # The context carries NumPy's error settings.
            helper = _second_core(os.getpid()).submit(copy_context().run, work_through)
    work_through()
    if helper and not helper.cancel():
        helper.result()
    return [results[number] for number in range(len(items))]
