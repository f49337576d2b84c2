"""The web application around the pages: its files, its start-up, and what it must never do."""

from __future__ import annotations

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from streamlit import config, net_util

from metrics_core.render import html
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui import memory
from metrics_ui.middleware import Remembered, Unbuffered
from metrics_ui.room import EVERYWHERE, room_urls, url_of
from metrics_ui.surface import ASSETS, ASSETS_ROUTE
from metrics_ui.visit import UPLOAD_ROUTE, VISITS, Visit

_WANTED_FILE_LIMIT = 8192
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_FILES = {path.name: path for folder in (ASSETS, html.ASSETS) for path in folder.iterdir()}


def _asset(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    # The types are stated because Windows can map .js to one that browsers refuse to run.
    return FileResponse(path, media_type=_MEDIA_TYPES.get(path.suffix), headers={"Cache-Control": "no-cache"})


async def _upload(request: Request) -> Response:
    """Hold a file in memory for one visit. Streamlit's own uploader would spool it to disk."""
    visit, data = VISITS.get(request.path_params["visit"]), bytearray()
    if visit is None:
        return Response(status_code=404)
    size = int(request.headers.get("content-length", LARGEST_FILE))
    visit.uploaded = None
    if size > LARGEST_FILE:
        return Response(status_code=413)
    if not visit.make_room("upload", size):
        visit.brought["upload"], visit.was_refused = 0, True
        return Response(status_code=507)
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > size:
                return Response(status_code=413)
        visit.uploaded = bytes(data)
    except ClientDisconnect:
        return Response(status_code=400)
    finally:
        visit.brought["upload"] = len(visit.uploaded or b"")
    return Response(status_code=204)


def _no_address() -> None:
    return None


def _raise_file_limit() -> None:
    """Each visitor holds about four files open, and some systems allow a process only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _WANTED_FILE_LIMIT if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILE_LIMIT)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _announce() -> None:
    host = st.get_option("server.address")
    url = url_of("127.0.0.1" if host is None or host in EVERYWHERE else host)
    lines = [f"Worked Metrics is at {url} (Ctrl+C stops it)"]
    if host in EVERYWHERE:
        likeliest, *others = room_urls() or [""]
        lines += [f"Students open {likeliest}" if likeliest else "This computer is on no network yet."]
        lines += [f"  or, on another of this computer's networks, {other}" for other in others]
    print(*lines, sep="\n", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _warm_up() -> None:
    """Load what the first page needs while the browser is still fetching Streamlit's scripts."""
    from metrics_ui.pictures.chart import chart
    from metrics_ui.views.editor import editor_html
    from metrics_ui.views.results import score_html, working_html

    study = Visit("en").study("f1_score")
    for view in editor_html, score_html, working_html:
        view(study)
    chart(study.pictures[0])
    memory.manage()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit would contact outside hosts to learn this machine's address when it meets a strange Origin.
    net_util.get_external_ip = net_util.get_internal_ip = _no_address  # type: ignore[assignment]
    _raise_file_limit()
    # It goes through all its options six times at every rerun, and they never change.
    config.get_options_for_section = cache(config.get_options_for_section)
    threading.Thread(target=_warm_up, daemon=True).start()
    _announce()
    yield


ROUTES = [
    Route(ASSETS_ROUTE + "/{name}", _asset),
    Route(f"/{UPLOAD_ROUTE}/{{visit}}", _upload, methods=["PUT"]),
]
MIDDLEWARE = [
    Middleware(Unbuffered),
    Middleware(Remembered, ("/static/", f"{ASSETS_ROUTE}/")),
    Middleware(GZipMiddleware, compresslevel=5),
]
