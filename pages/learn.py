"""Guided walkthroughs, and a guide to choosing a metric."""

import streamlit as st

from metrics_ui.app import session
from metrics_ui.hosts.server.blocks import of, show_pictures
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.metric.check_html import learn_heading_html, stop_html
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.results_html import working_html
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.trace_html import trace_html

tab = session.current()
page = tab.learn


def revealed() -> MetricState | None:
    return page.table if page.is_revealed else None


def editor(state: MetricState) -> str:
    return editor_html(state, with_options=False, is_locked=not page.is_revealed)


surface("heading", lambda: learn_heading_html(page, tab.lang), page)
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", of(lambda: page.table, editor), page)
with results:
    surface("stop", lambda: stop_html(page, tab.lang) if page.table else "", page)
    with st.container(key="figures"):
        show_pictures(revealed, page)
    surface("working", of(revealed, working_html), page)
    surface("trace", of(revealed, trace_html), page)
