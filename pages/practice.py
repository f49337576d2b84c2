"""Seeded problems, marked step by step, and challenges checked live."""

import streamlit as st

from metrics_ui import visit
from metrics_ui.blocks import show_pictures
from metrics_ui.surface import surface
from metrics_ui.views.editor import editor_html
from metrics_ui.views.learning import challenge_html, practice_heading_html, problem_html

state = visit.current()
page = state.practice

surface("heading", lambda: practice_heading_html(page, state.lang), page)
if (found := page.study) is None:
    surface("problem", lambda: problem_html(page, state.lang), page)
else:
    study, study.lang = found, state.lang
    inputs, results = st.columns([5, 8], gap="medium")
    with inputs:
        surface("editor", lambda: editor_html(study, with_options=False), page)
    with results:
        surface("challenge", lambda: challenge_html(page, state.lang), page)
        with st.container(key="figures"):
            show_pictures(study, page)
