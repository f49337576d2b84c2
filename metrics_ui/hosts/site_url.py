"""The address of a published static site, as a teacher gives it."""

from __future__ import annotations

from urllib.parse import urlsplit

SITE_VARIABLE = "WORKED_METRICS_SITE_URL"


def checked_site_url(text: str) -> str:
    """The home page's address, ending in a slash. Any query or fragment copied with it is dropped."""
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"{text!r} is not a site's address; give one such as https://example.org/metrics/")
    return f"{parts.scheme}://{parts.netloc}{parts.path.removesuffix('index.html').rstrip('/')}/"
