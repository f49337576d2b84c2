"""The app's own addresses beside Streamlit's: its scripts and styles, and the socket for its events."""

from __future__ import annotations

import asyncio
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from metrics_ui.app.protocol import Malformed
from metrics_ui.hosts import assets
from metrics_ui.hosts.server.connections import Connection, connected
from metrics_ui.hosts.server.host import ServerHost

ASSETS_FOLDER = "assets"
# More at once would finish no sooner, would each need memory to work in, and would slow everyone else.
_heavy_answers = asyncio.Semaphore(3)
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_SHORTEST_ID = 20
host = cache(ServerHost)


@cache
def _files() -> dict[str, bytes]:
    return assets.files(Path(__file__).with_name("static"))


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    content = assets.chart_script() if name == assets.CHART_SCRIPT else _files().get(name)
    if content is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "no-cache", "ETag": f'"{hash(content):x}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=_MEDIA_TYPES[Path(name).suffix], headers=headers)


def _is_own_page(headers: Headers) -> bool:
    """Another site's script must not open sessions here. A proxy that hides the host is named in settings."""
    origin = headers.get("origin")
    if origin is None or not st.get_option("server.enableCORS"):
        return True
    parts = urlsplit(origin)
    allowed = [*st.get_option("server.corsAllowedOrigins"), st.get_option("browser.serverAddress")]
    names = {urlsplit(entry).hostname or entry for entry in allowed}
    return parts.netloc in (headers.get("host"), headers.get("x-forwarded-host")) or parts.hostname in names


async def _exchange(socket: WebSocket, connection: Connection) -> None:
    """One request and its answer. A part of a file comes just before the request that names it."""
    message = await socket.receive()
    if (file := message.get("bytes")) is not None:
        message = await socket.receive()
    if message.get("text") is None:
        raise WebSocketDisconnect
    answer = connection.answer_if_quick(message["text"])
    if answer is None:
        async with _heavy_answers if connection.is_heavy else nullcontext():
            answer = await run_in_threadpool(connection.answer, message["text"], file)
    await socket.send_bytes(answer)


async def _events(socket: WebSocket) -> None:
    id = socket.path_params["session"]
    if len(id) < _SHORTEST_ID or not _is_own_page(socket.headers):
        await socket.close()
        return
    await socket.accept()
    with suppress(WebSocketDisconnect), connected(id, host()) as connection:
        with suppress(Malformed):
            while True:
                await _exchange(socket, connection)
        await socket.close()


# Streamlit does not put `server.baseUrlPath` before an app's own routes.
ROUTES = [
    Route(f"/{{base:path}}{ASSETS_FOLDER}/{{name}}", _asset),
    WebSocketRoute("/{base:path}events/{session}", _events),
]
