"""The blocks that pages are assembled from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from metrics_ui.app import session
from metrics_ui.app.session import Receiver
from metrics_ui.charts.chart import NO_PICTURE, drawing
from metrics_ui.charts.marks import Picture
from metrics_ui.hosts.server.surface import picture_surface, surface
from metrics_ui.pages.metric.figures_html import caption_html, slider_html, threshold_html
from metrics_ui.pages.metric.source_html import importer_html
from metrics_ui.pages.metric.state import MetricPage

MOST_PICTURES = 2
_PROJECTED_ZOOM = 1.45

# The table that a page has in view at the moment, if any.
InView = Callable[[], MetricPage | None]


def of(in_view: InView, view: Callable[[MetricPage], str]) -> Callable[[], str]:
    return lambda: view(study) if (study := in_view()) else ""


def show_importer() -> None:
    state = session.current()
    surface("importer", lambda: importer_html(state.importer, state.question, state.lang))


def _drawing(picture: Picture, study: MetricPage) -> str:
    return drawing(picture, _PROJECTED_ZOOM if study.is_projecting else 1)


def show_pictures(in_view: InView, receiver: Receiver) -> None:
    def shown() -> MetricPage | None:
        study = in_view()
        return study if study and not study.hides_score and not study.editor.shown.question else None

    def caption(number: int, study: MetricPage) -> str:
        if number < len(pictures := study.pictures):
            return caption_html(pictures[number], study.lang)
        # Their space is kept while the table has a problem, so that the steps do not jump.
        return "" if number else "<div></div>"

    def draw(number: int) -> str:
        study = shown()
        pictures = study.pictures if study else []
        return _drawing(pictures[number], study) if study and number < len(pictures) else NO_PICTURE

    with st.container(key="pictures"):
        for number, column in enumerate(st.columns(MOST_PICTURES)):
            with column:
                surface(f"caption{number}", of(shown, partial(caption, number)), receiver)
                picture_surface(f"picture{number}", partial(draw, number))
        surface("threshold", of(shown, threshold_html), receiver)


def show_slider(study: MetricPage) -> None:
    def draw() -> str:
        if (slider := study.slider) is None or study.hides_score:
            return NO_PICTURE
        return _drawing(slider.picture(study.lang, study.metric.inputs.predicted), study)

    with st.container(key="play"):
        controls, curve = st.columns(2, vertical_alignment="center")
        with controls:
            surface("slider", lambda: slider_html(study), study)
        with curve:
            picture_surface("play", draw)
