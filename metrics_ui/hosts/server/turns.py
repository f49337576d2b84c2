"""Students take turns. Threads that share the interpreter would all finish late, and use more of it."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Nobody waits for a turn that has lasted longer than this, such as one on a million rows.
_LONGEST_TURN = 0.05
_lock = threading.Lock()
_began = 0.0


@contextmanager
def turn() -> Iterator[None]:
    global _began
    is_mine = _lock.acquire(blocking=False)
    while not is_mine and time.monotonic() - _began < _LONGEST_TURN:
        is_mine = _lock.acquire(timeout=_LONGEST_TURN)
    if is_mine:
        _began = time.monotonic()
    try:
        yield
    finally:
        if is_mine:
            _lock.release()
