"""Seeded problems, marked step by step, and challenges checked live."""

import streamlit as st

from metrics_ui.app import session
from metrics_ui.hosts.server.blocks import of, show_pictures
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.metric.check_html import challenge_html, practice_heading_html, problem_html
from metrics_ui.pages.metric.editor_html import editor_html

tab = session.current()
page = tab.practice

surface("heading", lambda: practice_heading_html(page, tab.lang), page)
surface("problem", lambda: "" if page.table else problem_html(page, tab.lang), page)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", of(lambda: page.table, lambda state: editor_html(state, with_options=False)), page)
with results:
    surface("challenge", lambda: challenge_html(page, tab.lang) if page.table else "", page)
    with st.container(key="figures"):
        show_pictures(lambda: page.table, page)
