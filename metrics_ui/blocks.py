"""The blocks that pages are assembled from."""

from __future__ import annotations

from functools import partial

import streamlit as st

from metrics_core.locales import Phrase, plain
from metrics_ui import visit
from metrics_ui.pictures.chart import chart
from metrics_ui.pictures.marks import Picture
from metrics_ui.study.state import Study
from metrics_ui.surface import surface
from metrics_ui.views.data import importer_html
from metrics_ui.views.figures import caption_html, slider_html, threshold_html
from metrics_ui.visit import Receiver

_HEIGHT = 168
_PROJECTED_HEIGHT = 260
_TALLER = 56


def show_importer() -> None:
    state = visit.current()
    surface("importer", lambda: importer_html(state.holder, state.lang, state.upload_address))


def _show_chart(picture: Picture, study: Study) -> None:
    parts = [
        plain(Phrase(f"pictures.{picture.id}.{part}", **picture.facts), study.lang)
        for part in ("title", "text")
    ]
    height = _PROJECTED_HEIGHT if study.is_projecting else _HEIGHT
    height += _TALLER * picture.is_tall
    st.vega_lite_chart(spec=chart(picture), width="stretch", height=height, theme=None, alt=": ".join(parts))


def show_pictures(study: Study, receiver: Receiver) -> None:
    """Their space is kept while the sheet has a problem, so that the steps do not jump."""
    if study.hides_score:
        return
    pictures = study.pictures
    with st.container(key="pictures"):
        for number, column in enumerate(st.columns(len(pictures)) if pictures else ()):
            with column:
                surface(f"caption{number}", partial(caption_html, pictures[number], study.lang), receiver)
                _show_chart(pictures[number], study)
        if cut := study.cut:
            surface("threshold", lambda: threshold_html(study, cut), receiver)


def show_slider(study: Study) -> None:
    slider = study.slider
    if slider is None:
        return
    with st.container(key="play"):
        controls, curve = st.columns(2, vertical_alignment="center")
        with controls:
            surface("slider", lambda: slider_html(study, slider), study)
        if not study.hides_score:
            with curve:
                _show_chart(slider.picture(study.lang, study.metric.inputs.predicted), study)
