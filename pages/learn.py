"""Guided walkthroughs, and a guide to choosing a metric."""

import streamlit as st

from metrics_ui.app import session
from metrics_ui.hosts.server.blocks import of, show_pictures
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.metric.check_html import learn_heading_html, stop_html
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.results_html import working_html
from metrics_ui.pages.metric.state import MetricPage
from metrics_ui.pages.metric.trace_html import trace_html

state = session.current()
page = state.learn


def revealed() -> MetricPage | None:
    return page.study if page.is_revealed else None


def editor(study: MetricPage) -> str:
    return editor_html(study, with_options=False, is_locked=not page.is_revealed)


surface("heading", lambda: learn_heading_html(page, state.lang), page)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", of(lambda: page.study, editor), page)
with results:
    surface("stop", lambda: stop_html(page, state.lang) if page.study else "", page)
    with st.container(key="figures"):
        show_pictures(revealed, page)
    surface("working", of(revealed, working_html), page)
    surface("trace", of(revealed, trace_html), page)
