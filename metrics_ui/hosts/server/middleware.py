"""What the app needs of the web server that Streamlit has no setting for."""

from __future__ import annotations

import asyncio
import socket
from weakref import WeakValueDictionary

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REMEMBERED_BYTES = 16 * 2**20


class TcpNoDelay:
    """Streamlit's socket leaves Nagle's algorithm on, which holds each answer back for about 40 ms."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # ASGI has no word for the socket, but uvicorn's `receive` is a method of the connection.
        transport = getattr(getattr(receive, "__self__", None), "transport", None)
        if transport and (connection := transport.get_extra_info("socket")):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await self.app(scope, receive, send)


class NoErrorDialogs:
    """The app reports a lost server or a wrong address itself. Streamlit's dialog would lock the page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_changed(message: Message) -> None:
            if body := message.get("body"):
                # The space keeps the length that the headers have given.
                changed = body.replace(b'"blockErrorDialogs":false', b'"blockErrorDialogs": true')
                message = {**message, "body": changed}
            await send(message)

        is_config = scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config")
        await self.app(scope, receive, send_changed if is_config else send)


class OldBrowsers:
    """Streamlit's script fails before Safari 18.4, Chrome 122 and Firefox 131. The app then starts alone."""

    def __init__(self, app: ASGIApp, script: str) -> None:
        self.app = app
        start = f'() => import("{script}").then((host) => host.mount({{ bar: "" }}))'
        self.addition = f'<script>addEventListener("error", {start}, {{ once: true }})</script>'.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            await self.app(scope, receive, send)
            return
        addition = b""

        async def send_changed(message: Message) -> None:
            nonlocal addition
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if message["status"] == 200 and headers.get("content-type", "").startswith("text/html"):
                    addition = self.addition
                    del headers["content-length"]
            elif not message.get("more_body"):
                # Streamlit's script is a module, so it runs after this one at the page's end.
                message = {**message, "body": message.get("body", b"") + addition}
            await send(message)

        # The page has to come whole and uncompressed.
        kept = [pair for pair in scope["headers"] if not pair[0].startswith((b"accept-encoding", b"if-"))]
        await self.app({**scope, "headers": kept}, receive, send_changed)


class GzipCache:
    """The files in `folders` never change, so each is compressed once and not for every student."""

    def __init__(self, app: ASGIApp, folders: tuple[str, ...]) -> None:
        self.app, self.folders, self.room = app, folders, _REMEMBERED_BYTES
        self.answers: dict[str, list[Message]] = {}
        # One for each file that is being made, so that a slow one holds up no other.
        self.locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        is_script = is_get and any(folder in scope["path"] for folder in self.folders)
        headers = Headers(scope=scope) if is_script else Headers()
        if "gzip" not in headers.get("accept-encoding", "") or {"range", "if-none-match"} & set(headers):
            await self.app(scope, receive, send)
            return
        for message in self.answers.get(scope["path"]) or await self._first(scope, receive):
            await send(message)

    async def _first(self, scope: Scope, receive: Receive) -> list[Message]:
        answer: list[Message] = []

        async def gather(message: Message) -> None:
            answer.append(message)

        lock = self.locks.setdefault(scope["path"], asyncio.Lock())
        async with lock:
            if scope["path"] in self.answers:
                return self.answers[scope["path"]]
            await self.app(scope, receive, gather)
            size = 1000 + sum(len(message.get("body", b"")) for message in answer)
            is_whole = answer and answer[0]["status"] == 200 and not answer[-1].get("more_body")
            if is_whole and size <= self.room:
                self.answers[scope["path"]], self.room = answer, self.room - size
        return answer
