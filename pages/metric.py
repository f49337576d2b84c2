"""The page of any metric in the catalogue."""

import streamlit as st

from metrics_ui.app import session
from metrics_ui.app.urls import link_to
from metrics_ui.hosts.server.blocks import show_importer, show_pictures, show_slider
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.metric.check_html import check_html
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.heading_html import heading_html
from metrics_ui.pages.metric.results_html import lesson_html, score_html, working_html
from metrics_ui.pages.metric.source_html import source_html
from metrics_ui.pages.metric.trace_html import trace_html

tab = session.current()
state = tab.metric_page(tab.page)

surface("heading", lambda: heading_html(state, tab.importer.is_open, link_to(tab)), state)
show_importer()
surface("source", lambda: source_html(state, tab.importer.is_open, tab.saved_state.survives_reload), state)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", lambda: editor_html(state), state)
with results:
    surface("score", lambda: score_html(state), state)
    surface("check", lambda: check_html(state), state)
    with st.container(key="figures"):
        show_pictures(lambda: state, state)
        show_slider(state)
    surface("working", lambda: working_html(state), state)
    surface("trace", lambda: trace_html(state), state)
    surface("lesson", lambda: "" if state.is_projecting else lesson_html(state), state)
