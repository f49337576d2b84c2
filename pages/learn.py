"""Guided walkthroughs, and a guide to choosing a metric."""

import streamlit as st

from metrics_ui import session
from metrics_ui.blocks import of, show_pictures
from metrics_ui.study.state import MetricPage
from metrics_ui.surface import surface
from metrics_ui.views.editor import editor_html
from metrics_ui.views.learning import learn_heading_html, stop_html
from metrics_ui.views.results import working_html
from metrics_ui.views.trace import trace_html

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
