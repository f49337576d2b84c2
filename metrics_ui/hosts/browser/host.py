"""The browser as a host: Pyodide in a Web Worker, which holds the session of one tab."""

from __future__ import annotations

from metrics_ui.app import protocol
from metrics_ui.app.host import Host
from metrics_ui.app.session import Session


class BrowserHost(Host):
    # Each page is a folder, which any file server can serve.
    page_suffix = "/"


_session = Session(BrowserHost())


def respond(request: str, file: bytes | None) -> bytes:
    """The worker calls this for each request."""
    return protocol.answer(_session, request, file)
