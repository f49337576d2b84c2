"""JSON for the browser, by msgspec, which writes numbers and long texts several times as fast as `json`."""

from __future__ import annotations

import json

import msgspec


def _plain(value: object) -> str | float:
    """msgspec takes no subclass of a built-in type, such as `Markup` or NumPy's float."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float):
        return float(value)
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")


_encode = msgspec.json.Encoder(enc_hook=_plain).encode


def to_json(value: object) -> bytes:
    try:
        return _encode(value)
    except UnicodeEncodeError:
        # Half of a surrogate pair, which a user can paste, has an escape but no UTF-8.
        return json.dumps(value).encode()
