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

state = session.current()
study = state.metric_page(state.page)

surface("heading", lambda: heading_html(study, state.importer.is_open, link_to(state)), study)
show_importer()
surface(
    "source", lambda: source_html(study, state.importer.is_open, state.saved_state.survives_reload), study
)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", lambda: editor_html(study), study)
with results:
    surface("score", lambda: score_html(study), study)
    surface("check", lambda: check_html(study), study)
    with st.container(key="figures"):
        show_pictures(lambda: study, study)
        show_slider(study)
    surface("working", lambda: working_html(study), study)
    surface("trace", lambda: trace_html(study), study)
    surface("lesson", lambda: "" if study.is_projecting else lesson_html(study), study)
