"""Checks on what comes back from a link, a saved file or a tab's storage."""

from __future__ import annotations

import zlib
from typing import Any

from metrics_ui.table.problems import ProblemError
from metrics_ui.table.spelling import Texts

DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    RecursionError,
    zlib.error,
    ProblemError,
)


def require(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError


def texts_in(given: Any, length: int | None = None) -> Texts:
    require(isinstance(given, list) and length in (None, len(given)))
    # Fails for anything but text that can be sent to a browser.
    "".join(given).encode()
    return tuple(given)
