"""The app's own addresses beside Streamlit's: its scripts and styles, events and uploads."""

from __future__ import annotations

from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit import runtime

from metrics_core.render import html
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.exchange import Malformed, answer
from metrics_ui.surface import ASSETS, ASSETS_ROUTE
from metrics_ui.visit import EVENTS_ROUTE, UPLOAD_ROUTE, VISITS

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_FILES = {path.name: path for folder in (ASSETS, html.ASSETS) for path in folder.iterdir()}


def _asset(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    # The types are stated because Windows can map .js to one that browsers refuse to run.
    return FileResponse(path, media_type=_MEDIA_TYPES.get(path.suffix), headers={"Cache-Control": "no-cache"})


async def _answered(name: str, request: str) -> str | None:
    """The visit is looked up for each request, so that an open socket does not keep it in memory."""
    visit = VISITS.get(name)
    # One that Streamlit has let go of may linger, but whatever was put into it would be lost.
    if visit is None or not runtime.get_instance().is_active_session(visit.session):
        return None
    return await run_in_threadpool(answer, visit, request)


async def _events(socket: WebSocket) -> None:
    name = socket.path_params["visit"]
    with suppress(WebSocketDisconnect):
        if name in VISITS:
            await socket.accept()
            with suppress(Malformed):
                while text := await _answered(name, await socket.receive_text()):
                    await socket.send_text(text)
        await socket.close()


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


ROUTES = [
    Route(ASSETS_ROUTE + "/{name}", _asset),
    WebSocketRoute(f"/{EVENTS_ROUTE}/{{visit}}", _events),
    Route(f"/{UPLOAD_ROUTE}/{{visit}}", _upload, methods=["PUT"]),
]
