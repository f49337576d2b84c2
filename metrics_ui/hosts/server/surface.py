"""A page's layout: places for HTML written in Python, and for pictures. `protocol.py` fills them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from metrics_core.locales import lookup
from metrics_ui.app import session
from metrics_ui.app.session import Receiver
from metrics_ui.charts.chart import chart

ASSETS = Path(__file__).parents[2] / "static"
ASSETS_ROUTE = "/assets"


def surface(key: str, render: Callable[[], str], receiver: Receiver | None = None) -> None:
    """A place for HTML. Events that the session does not handle go to `receiver`."""
    state = session.current()
    # Pages share keys, but events must only ever reach the page they were made on.
    name = f"{state.page}/{key}" if receiver else key
    state.receivers[name], state.layout.parts[name] = receiver, render
    st.html(f'<div class="place" data-key="{key}" data-name="{name}"></div>')


def picture_surface(name: str, draw: Callable[[], str]) -> None:
    """A chart that shows whatever `draw` returns from `drawing`."""
    state = session.current()
    state.layout.pictures[name] = draw
    st.vega_lite_chart(spec=chart(name), theme=None, alt=lookup("pictures.words.alt", state.lang))
