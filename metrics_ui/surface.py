"""A page's layout: places for HTML written in Python, and for charts. `courier.py` fills them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from metrics_ui import visit
from metrics_ui.visit import Receiver

ASSETS = Path(__file__).parent / "assets"
ASSETS_ROUTE = "/assets"

# The arguments of `st.vega_lite_chart`, or None while there is nothing to draw.
Chart = dict[str, Any] | None


@dataclass(slots=True)
class Layout:
    """It holds until the page or the language changes. A part with nothing to show takes no room."""

    lang: str
    number: int = field(default_factory=count().__next__)
    parts: dict[str, Callable[[], str]] = field(default_factory=dict)
    charts: list[tuple[DeltaGenerator, Callable[[], Chart]]] = field(default_factory=list)


def new_layout() -> Layout:
    layout = st.session_state.layout = Layout(visit.current().lang)
    return layout


def surface(key: str, render: Callable[[], str], receiver: Receiver | None = None) -> None:
    """A place for HTML. Events that the visit does not handle go to `receiver`."""
    state = visit.current()
    # Pages share keys, but events must only ever reach the page they were made on.
    name = f"{state.page}/{key}" if receiver else key
    state.receivers[name], st.session_state.layout.parts[name] = receiver, render
    # Plain HTML, because Streamlit would go through every component's state at every edit.
    st.html(f'<div class="place" data-key="{key}" data-name="{name}"></div>')


def chart_surface(draw: Callable[[], Chart]) -> None:
    st.session_state.layout.charts.append((st.empty(), draw))
