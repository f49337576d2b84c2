"""The blocks that pages are assembled from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from metrics_ui.app import session
from metrics_ui.app.session import Receiver
from metrics_ui.charts.drawing import NO_PICTURE, drawing
from metrics_ui.charts.marks import Picture
from metrics_ui.hosts.server.surface import picture_surface, surface
from metrics_ui.pages.metric.figures_html import caption_html, slider_html, threshold_html
from metrics_ui.pages.metric.source_html import importer_html
from metrics_ui.pages.metric.state import MetricState

MOST_PICTURES = 2
_PROJECTED_ZOOM = 1.45

# The table that a page has in view at the moment, if any.
InView = Callable[[], MetricState | None]


def of(in_view: InView, view: Callable[[MetricState], str]) -> Callable[[], str]:
    return lambda: view(state) if (state := in_view()) else ""


def show_importer() -> None:
    tab = session.current()
    surface("importer", lambda: importer_html(tab.importer, tab.question, tab.lang))


def _drawing(picture: Picture, state: MetricState) -> str:
    return drawing(picture, _PROJECTED_ZOOM if state.is_projecting else 1)


def show_pictures(in_view: InView, receiver: Receiver) -> None:
    def shown() -> MetricState | None:
        state = in_view()
        return state if state and not state.hides_score and not state.editor.shown.question else None

    def caption(number: int, state: MetricState) -> str:
        if number < len(pictures := state.pictures):
            return caption_html(pictures[number], state.lang)
        # Their space is kept while the table has a problem, so that the steps do not jump.
        return "" if number else "<div></div>"

    def draw(number: int) -> str:
        state = shown()
        pictures = state.pictures if state else []
        return _drawing(pictures[number], state) if state and number < len(pictures) else NO_PICTURE

    with st.container(key="pictures"):
        for number, column in enumerate(st.columns(MOST_PICTURES)):
            with column:
                surface(f"caption{number}", of(shown, partial(caption, number)), receiver)
                picture_surface(f"picture{number}", partial(draw, number))
        surface("threshold", of(shown, threshold_html), receiver)


def show_slider(state: MetricState) -> None:
    def draw() -> str:
        if (slider := state.slider) is None or state.hides_score:
            return NO_PICTURE
        return _drawing(slider.picture(state.lang, state.metric.inputs.predicted), state)

    with st.container(key="play"):
        controls, curve = st.columns(2, vertical_alignment="center")
        with controls:
            surface("slider", lambda: slider_html(state), state)
        with curve:
            picture_surface("play", draw)
