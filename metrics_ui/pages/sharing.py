"""A link as the Share panels show it, with its QR code."""

from __future__ import annotations

from urllib.parse import urlsplit

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# A denser code cannot be scanned from the back of a room.
_LONGEST_QR = 1_000


def _qr_code(link: str) -> str:
    """Empty if the link is too long."""
    if len(link) > _LONGEST_QR:
        return ""
    # Importing it would delay every start of the static site.
    import segno

    return str(segno.make_qr(link, error="l").svg_data_uri(border=3, light="#fff", omitsize=True))


def shared_link(link: str, host: str) -> dict[str, object]:
    """What templates/shared_link.html reads as `sharing`."""
    is_local = urlsplit(link).hostname in LOOPBACK
    return {"link": link, "qr_code": _qr_code(link), "host": host, "is_local": is_local}
