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

from metrics_ui import visit
from metrics_ui.visit import Receiver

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


def surface(key: str, render: Callable[[], str], receiver: Receiver | None = None, **extra: object) -> None:
    """Show some HTML. Events that the visit does not handle go to `receiver`."""
    state = visit.current()
    # Pages share keys, but events must only ever reach the page they were made on.
    name = f"{state.page}/{key}" if receiver else key

    def receive() -> None:
        outbox = st.session_state[key].get("outbox") or {}
        with state.lock:
            for number, event in outbox.get("events", ()) if outbox.get("name") == name else ():
                sender, applied = state.received.get(name, ("", 0))
                if sender != outbox["sender"] or number > applied:
                    state.received[name] = outbox["sender"], number
                    state.handle(event, receiver)

    with state.lock:
        data = {"name": name, "html": render(), "received": state.received.get(name), **extra}
    _component()(key=key, data=data, on_outbox_change=receive)
