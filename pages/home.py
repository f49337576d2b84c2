"""The home page: a live example, and a way to find any metric."""

import streamlit as st

from metrics_ui.app import session
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.heading_html import finder_html
from metrics_ui.pages.metric.results_html import score_html, working_html
from metrics_ui.pages.metric.source_html import source_html
from metrics_ui.pages.metric.trace_html import trace_html

tab = session.current()
state = tab.metric_page("")

surface("welcome", lambda: render("welcome", tab.lang))
surface("source", lambda: source_html(state, is_home=True), state)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", lambda: editor_html(state, with_options=False), state)
with results:
    surface("score", lambda: score_html(state, can_check=False), state)
    surface("working", lambda: working_html(state), state)
    surface("trace", lambda: trace_html(state), state)
surface("finder", lambda: finder_html(tab.search, tab.lang))
