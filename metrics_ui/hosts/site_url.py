"""The address of a published static site, as a teacher gives it."""

from __future__ import annotations

from urllib.parse import urlsplit

SITE_VARIABLE = "WORKED_METRICS_SITE_URL"


def checked_site_url(text: str) -> str:
    """The home page's address, ending in a slash. A metric's page may be given in its place."""
    # The commands import this module, and most of them would be slowed by that one.
    from metrics_core.registry import METRICS

    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"{text!r} is not a site's address; give one such as https://example.org/metrics/")
    path = parts.path.removesuffix("index.html").rstrip("/")
    folder, _, last = path.rpartition("/")
    return f"{parts.scheme}://{parts.netloc}{folder if last in METRICS else path}/"
