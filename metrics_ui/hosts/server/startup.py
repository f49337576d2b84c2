"""The web application around the pages: how it starts, and where it departs from Streamlit's ways."""

from __future__ import annotations

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from streamlit import net_util

from metrics_ui.app.session import Session
from metrics_ui.hosts.assets import chart_script
from metrics_ui.hosts.server import memory
from metrics_ui.hosts.server.lan_address import EVERYWHERE, lan_hosts, url_of
from metrics_ui.hosts.server.middleware import GzipCache, NoErrorDialogs, OldBrowsers, TcpNoDelay
from metrics_ui.hosts.server.routes import ASSETS_FOLDER, host

_WANTED_FILE_LIMIT = 8192


def _no_address() -> None:
    return None


def _raise_file_limit() -> None:
    """Each visitor holds about five files open, and some systems allow a process only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _WANTED_FILE_LIMIT if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILE_LIMIT)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _announce() -> None:
    address = st.get_option("server.address")
    url = url_of("127.0.0.1" if address is None or address in EVERYWHERE else address)
    lines = [f"Worked Metrics is at {url} (Ctrl+C stops it)"]
    if address in EVERYWHERE:
        likeliest, *others = list(map(url_of, lan_hosts())) or [""]
        lines += [f"Students open {likeliest}" if likeliest else "This computer is on no network yet."]
        lines += [f"  or, on another of this computer's networks, {other}" for other in others]
    if site := host().site_url:
        lines.append(f"Shared links and QR codes lead to {site}")
    print(*lines, sep="\n", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _warm_up() -> None:
    """Load what the first page needs while the browser is still fetching Streamlit's scripts."""
    session = Session()
    session.go("f1_score")
    for write in session.regions().values():
        write()
    memory.manage()
    chart_script()


def _stay_offline() -> None:
    """On meeting a strange Origin, Streamlit would ask outside hosts for this machine's address."""
    net_util.get_external_ip = net_util.get_internal_ip = _no_address  # type: ignore[assignment]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    _stay_offline()
    _raise_file_limit()
    threading.Thread(target=_warm_up, daemon=True).start()
    _announce()
    yield


MIDDLEWARE = [
    Middleware(TcpNoDelay),
    Middleware(GzipCache, ("/static/", f"/{ASSETS_FOLDER}/")),
    Middleware(GZipMiddleware, compresslevel=5),
    Middleware(NoErrorDialogs),
    Middleware(OldBrowsers, f"./{ASSETS_FOLDER}/server.js"),
]
