"""The token in which a link carries a table or a lesson: a version, a dot, and compressed bytes in base64."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Callable, Collection

LONGEST_TOKEN = 16_000


def pack(data: bytes, version: int, level: int = zlib.Z_DEFAULT_COMPRESSION) -> str | None:
    """None if it would be too long for a link."""
    token = f"{version}.{base64.urlsafe_b64encode(zlib.compress(data, level)).decode().rstrip('=')}"
    return token if len(token) <= LONGEST_TOKEN else None


def unpack(
    token: str, versions: Collection[int], largest: int, refusal: Callable[[str], Exception]
) -> tuple[bytes, int]:
    """At most `largest` bytes, and their version. Raises what `refusal` makes of a fault's id."""
    if len(token) > LONGEST_TOKEN:
        raise refusal("long_link")
    version, _, packed = token.partition(".")
    if version not in map(str, versions):
        raise refusal("newer" if version.isdecimal() and packed else "damaged_link")
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), largest)
    except (ValueError, zlib.error):
        raise refusal("damaged_link") from None
    if not unpacker.eof:
        raise refusal("long_link" if unpacker.unconsumed_tail else "damaged_link")
    return data, int(version)
