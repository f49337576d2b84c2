"""The one fragment that runs at an edit: it takes the browser's events and sends back what changed.

The browser numbers its events and resends them until they are acknowledged, so none is lost when
Streamlit merges reruns, and none is applied twice.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import streamlit as st

from metrics_core.catalog import METRICS
from metrics_core.locales import Phrase
from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui import visit
from metrics_ui.addresses import address_of
from metrics_ui.keepsakes import keepsakes
from metrics_ui.surface import ASSETS_ROUTE, Layout
from metrics_ui.turns import turn
from metrics_ui.views.markup import prose
from metrics_ui.visit import Visit

T = TypeVar("T")
_BROKEN = Phrase("app.broken")
# The scripts are served as files, which browsers cache; inline they would travel with every rerun.
_LOADER = f"""
const loaded = import(new URL(".{ASSETS_ROUTE}/surface.js", location.href));
export default (component) => {{ loaded.then((module) => module.deliver(component)); }};
"""


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component("courier", js=_LOADER, isolate_styles=False)


def _guarded(work: Callable[[], T], instead: T) -> T:
    """A fault in one part must leave the learner able to undo, or to leave."""
    try:
        return work()
    except Exception:
        logging.getLogger(__name__).exception("A part of a page failed")
        return instead


def _receive() -> None:
    state, outbox = visit.current(), st.session_state["courier"].get("outbox") or {}
    # After a restart the browser must first say where it was.
    if outbox.get("visit") != state.id:
        return
    with state.lock:
        state.held = set(outbox["held"])
        for number, name, event in outbox["events"]:
            if number > state.received and name in state.receivers:
                state.received = number
                try:
                    state.handle(event, state.receivers[name])
                except Exception:
                    logging.getLogger(__name__).exception("An event failed")
                    state.complaint = _BROKEN
            state.received = max(state.received, number)


def _tab(state: Visit) -> dict[str, Any]:
    """What the browser is to keep for the tab as a whole, or to do."""
    return {
        "lang": LANGUAGE_TAGS[state.lang],
        "address": state.origin and address_of(state),
        "projecting": state.page in METRICS and state.study(state.page).is_projecting,
        "errand": state.errand,
        "solved": state.practice.solved,
        "keepsakes": keepsakes(state) if state.origin else {},
    }


def _delivery(state: Visit, layout: Layout) -> dict[str, Any]:
    held, state.held = state.held, set()
    apology = f'<p class="problem" role="alert">{prose(_BROKEN, state.lang)}</p>'
    digests, fresh = {}, {}
    for name, render in layout.parts.items():
        # A link's data is in the part of the address that only the browser sees, so the page waits for it.
        if state.origin or name == "bar":
            html = _guarded(render, apology)
            digests[name] = digest = f"{hash(html):x}"
            if digest not in held:
                fresh[digest] = html
    return {
        "visit": state.id,
        "page": state.page,
        "layout": layout.number,
        "received": state.received,
        "parts": digests,
        "html": fresh,
        "tab": _tab(state),
    }


@st.fragment
def deliver() -> None:
    state, layout = visit.current(), st.session_state.layout
    if state.destination is not None or state.lang != layout.lang:
        st.rerun()
    with state.lock, turn():
        state.turn_to(state.page)
        delivery = _delivery(state, layout)
        charts = [(place, state.origin and _guarded(draw, None)) for place, draw in layout.charts]
    _component()(key="courier", data=delivery, on_outbox_change=_receive)
    for place, chart in charts:
        if chart:
            place.vega_lite_chart(**chart)
        else:
            place.empty()
