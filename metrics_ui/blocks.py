"""The blocks that pages are assembled from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from metrics_core.locales import Phrase, plain
from metrics_ui import visit
from metrics_ui.pictures.chart import chart
from metrics_ui.pictures.marks import Picture
from metrics_ui.study.state import Study
from metrics_ui.surface import Chart, chart_surface, surface
from metrics_ui.views.data import importer_html
from metrics_ui.views.figures import caption_html, slider_html, threshold_html
from metrics_ui.visit import Receiver

MOST_PICTURES = 2
_HEIGHT = 168
_TALLER = 56
_PROJECTED_SCALE = 1.45

# The table that a page has in view at the moment, if any.
InView = Callable[[], Study | None]


def of(in_view: InView, view: Callable[[Study], str]) -> Callable[[], str]:
    return lambda: view(study) if (study := in_view()) else ""


def show_importer() -> None:
    state = visit.current()
    surface("importer", lambda: importer_html(state.holder, state.lang, state.upload_address))


def _chart(picture: Picture, study: Study) -> Chart:
    words = [Phrase(f"pictures.{picture.id}.{part}", **picture.facts) for part in ("title", "text")]
    scale = _PROJECTED_SCALE if study.is_projecting else 1
    return {
        "spec": chart(picture, scale),
        "width": "stretch",
        "height": round(scale * (_HEIGHT + _TALLER * picture.is_tall)),
        "theme": None,
        "alt": ": ".join(plain(phrase, study.lang) for phrase in words),
    }


def show_pictures(in_view: InView, receiver: Receiver) -> None:
    def shown() -> Study | None:
        study = in_view()
        return study if study and not study.hides_score else None

    def caption(number: int, study: Study) -> str:
        if number < len(pictures := study.pictures):
            return caption_html(pictures[number], study.lang)
        # Their space is kept while the sheet has a problem, so that the steps do not jump.
        return "" if number else "<div></div>"

    def draw(number: int) -> Chart:
        study = shown()
        return _chart(study.pictures[number], study) if study and number < len(study.pictures) else None

    with st.container(key="pictures"):
        for number, column in enumerate(st.columns(MOST_PICTURES)):
            with column:
                surface(f"caption{number}", of(shown, partial(caption, number)), receiver)
                chart_surface(partial(draw, number))
        surface("threshold", of(shown, threshold_html), receiver)


def show_slider(study: Study) -> None:
    def draw() -> Chart:
        if (slider := study.slider) is None or study.hides_score:
            return None
        return _chart(slider.picture(study.lang, study.metric.inputs.predicted), study)

    with st.container(key="play"):
        controls, curve = st.columns(2, vertical_alignment="center")
        with controls:
            surface("slider", lambda: slider_html(study), study)
        with curve:
            chart_surface(draw)
