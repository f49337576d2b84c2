"""Tells the browser that a page has been laid out, and where to send its events. See protocol.py."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from metrics_ui.app.session import EVENTS_ROUTE, UPLOAD_ROUTE, Session
from metrics_ui.hosts.server.surface import ASSETS_ROUTE

# The scripts are served as files, which browsers cache; inline they would travel with every page.
_LOADER = f"""
const loaded = import(new URL(".{ASSETS_ROUTE}/surface.js", location.href));
export default (component) => {{ loaded.then((module) => module.connect(component)); }};
"""


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component("courier", js=_LOADER, isolate_styles=False)


def announce(state: Session) -> None:
    data = {
        "socket": state.address(EVENTS_ROUTE),
        "upload": state.address(UPLOAD_ROUTE),
        "page": state.page,
        "layout": state.layout.number,
    }
    # The browser changes `asked` when it wants the page's script to run again.
    _component()(key="courier", data=data, on_asked_change=lambda: None)
