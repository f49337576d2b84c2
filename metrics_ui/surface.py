"""The one browser component: it shows HTML written in Python and sends back what the learner does.

The browser numbers its events and resends them until they are acknowledged, so none is lost when
Streamlit merges reruns, and none is applied twice.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui import visit
from metrics_ui.sheet.workspace import Workspace

ASSETS = Path(__file__).parent / "assets"
ASSETS_ROUTE = "/assets"

# The scripts are served as files, which browsers cache; inline they would travel with every rerun.
_LOADER = f"""
const loaded = import(new URL(".{ASSETS_ROUTE}/surface.js", location.href));
export default (component) => {{ loaded.then((module) => module.show(component)); }};
"""


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component("surface", js=_LOADER, isolate_styles=False)


def surface(key: str, render: Callable[[], str], workspace: Workspace | None = None, query: str = "") -> None:
    """Show HTML. Events that the visit does not handle go to `workspace`; `query` goes in the address."""
    state = visit.current()

    def receive() -> None:
        outbox = st.session_state[key].get("outbox") or {}
        with state.lock:
            for number, event in outbox.get("events", ()):
                sender, applied = state.received.get(key, ("", 0))
                if sender != outbox["sender"] or number > applied:
                    state.received[key] = outbox["sender"], number
                    state.handle(event, workspace)

    with state.lock:
        data = {
            "html": render(),
            "received": state.received.get(key),
            "lang": LANGUAGE_TAGS[state.lang],
            "query": query,
        }
    _component()(key=key, data=data, on_outbox_change=receive)
