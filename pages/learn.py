"""Guided walkthroughs, and a guide to choosing a metric."""

import streamlit as st

from metrics_ui import visit
from metrics_ui.blocks import show_pictures
from metrics_ui.surface import surface
from metrics_ui.views.editor import editor_html
from metrics_ui.views.learning import learn_heading_html, stop_html
from metrics_ui.views.results import working_html
from metrics_ui.views.trace import trace_html

state = visit.current()
page = state.learn

surface("heading", lambda: learn_heading_html(page, state.lang), page)
if (found := page.study) is not None:
    study, study.lang = found, state.lang
    inputs, results = st.columns([5, 8], gap="medium")
    with inputs:
        surface(
            "editor", lambda: editor_html(study, with_options=False, is_locked=not page.is_revealed), page
        )
    with results:
        surface("stop", lambda: stop_html(page, state.lang), page)
        if page.is_revealed:
            with st.container(key="figures"):
                show_pictures(study, page)
            surface("working", lambda: working_html(study), page)
            surface("trace", lambda: trace_html(study), page)
