"""How deeply JSON or Python nests, found before it is parsed.

Python's parsers recurse in C. Natively they raise RecursionError in time, but in the browser they overflow
the JavaScript stack first, which ends Python and the learner's session with it.
"""

from __future__ import annotations

import re

import numpy as np

# Chromium's workers give out at about 2,800 levels of JSON, and at 900 operators or 180 brackets of Python.
_DEEPEST_JSON = 500
_DEEPEST_PYTHON = 300
_BRACKET_DEPTH = 5

_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_PYTHON_MARK = re.compile(r"[][(){},\n+*/%@&|^~<>-]|\.(?!\d)|\b(?:not|if|elif|lambda)\b")


def _json_depth(data: bytes) -> int:
    steps = np.frombuffer(data.translate(_AS_STEPS, _NOT_BRACKETS), np.int8)
    return int(steps.cumsum(dtype=np.int32).max(initial=0))


def require_shallow_json(text: str | bytes) -> None:
    """Raise RecursionError, as the decoder itself would natively, if lists and objects nest too deeply."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    # Taking out the strings, whose brackets do not count, is slow and seldom needed.
    if (
        data.count(b"[") + data.count(b"{") > _DEEPEST_JSON
        and _json_depth(data) > _DEEPEST_JSON
        and _json_depth(_JSON_STRING.sub(b"", data)) > _DEEPEST_JSON
    ):
        raise RecursionError


def require_shallow_python(source: str) -> None:
    """Raise RecursionError if the syntax tree would be too deep. `source` has no strings or comments."""
    # The depth at which each open bracket's items start.
    starts, depth = [0], 0
    for mark in _PYTHON_MARK.findall(source):
        if mark == "," or (mark == "\n" and len(starts) == 1):
            depth = starts[-1]
        elif mark in "[({":
            starts.append(depth := depth + _BRACKET_DEPTH)
        elif mark in "])}" and len(starts) > 1:
            depth = starts.pop() - _BRACKET_DEPTH + 1
        elif mark == "elif":
            depth = starts[-1] = starts[-1] + 1
        elif mark != "\n":
            depth += 1
        if depth > _DEEPEST_PYTHON:
            raise RecursionError
