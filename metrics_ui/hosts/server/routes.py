"""The app's own addresses beside Streamlit's: its scripts and styles, events and uploads."""

from __future__ import annotations

import asyncio
from contextlib import nullcontext, suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from metrics_core.render import html
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.app.protocol import Malformed, answer
from metrics_ui.app.session import EVENTS_ROUTE, SESSIONS, UPLOAD_ROUTE
from metrics_ui.hosts.server.surface import ASSETS, ASSETS_ROUTE
from metrics_ui.table.problems import ProblemError

_MOST_UPLOADS = 10
# More at once would finish no sooner, would each need memory to work in, and would slow everyone else.
_heavy_answers = asyncio.Semaphore(3)
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_FILES = {path.name: path for folder in (ASSETS, html.ASSETS) for path in folder.iterdir()}


def _asset(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    # The types are stated because Windows can map .js to one that browsers refuse to run.
    return FileResponse(path, media_type=_MEDIA_TYPES.get(path.suffix), headers={"Cache-Control": "no-cache"})


async def _answered(name: str, request: str) -> str | None:
    """The session is looked up for each request, so that an open socket does not keep it in memory."""
    session = SESSIONS.get(name)
    # One that Streamlit has let go of may linger, but whatever was put into it would be lost.
    if session is None or not session.is_connected:
        return None
    async with _heavy_answers if session.is_heavy else nullcontext():
        return await run_in_threadpool(answer, session, request)


async def _exchanged(socket: WebSocket, name: str) -> bool:
    """One request and its answer, which may be long and is not kept while waiting for the next."""
    text = await _answered(name, await socket.receive_text())
    if text:
        await socket.send_text(text)
    return bool(text)


async def _events(socket: WebSocket) -> None:
    name = socket.path_params["session"]
    with suppress(WebSocketDisconnect):
        if name in SESSIONS:
            await socket.accept()
            with suppress(Malformed):
                while await _exchanged(socket, name):
                    pass
        await socket.close()


async def _upload(request: Request) -> Response:
    """Hold a file in memory for one session. Streamlit's own uploader would spool it to disk."""
    session, data = SESSIONS.get(request.path_params["session"]), bytearray()
    if session is None:
        return Response(status_code=404)
    key, size = request.query_params.get("key", ""), int(request.headers.get("content-length", LARGEST_FILE))
    if size > LARGEST_FILE or len(session.uploads) > _MOST_UPLOADS:
        return Response(status_code=413)
    try:
        await run_in_threadpool(session.require_room, size)
        async for chunk in request.stream():
            data += chunk
            if len(data) > size:
                return Response(status_code=413)
        session.uploads[key] = bytes(data)
    except ProblemError as error:
        session.uploads[key] = error.problem.phrase
        return Response(status_code=507)
    except ClientDisconnect:
        return Response(status_code=400)
    finally:
        session.reserved = 0
    return Response(status_code=204)


ROUTES = [
    Route(ASSETS_ROUTE + "/{name}", _asset),
    WebSocketRoute(f"/{EVENTS_ROUTE}/{{session}}", _events),
    Route(f"/{UPLOAD_ROUTE}/{{session}}", _upload, methods=["PUT"]),
]
