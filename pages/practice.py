"""Seeded problems, marked step by step, and challenges checked live."""

import streamlit as st

from metrics_ui.app import session
from metrics_ui.hosts.server.blocks import of, show_pictures
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.metric.check_html import challenge_html, practice_heading_html, problem_html
from metrics_ui.pages.metric.editor_html import editor_html

state = session.current()
page = state.practice

surface("heading", lambda: practice_heading_html(page, state.lang), page)
surface("problem", lambda: "" if page.study else problem_html(page, state.lang), page)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", of(lambda: page.study, lambda study: editor_html(study, with_options=False)), page)
with results:
    surface("challenge", lambda: challenge_html(page, state.lang) if page.study else "", page)
    with st.container(key="figures"):
        show_pictures(lambda: page.study, page)
