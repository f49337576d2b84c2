"""The home page: a live example, and a way to find any metric."""

import streamlit as st

from metrics_ui import visit
from metrics_ui.editor import editor_html
from metrics_ui.markup import render
from metrics_ui.results import score_html, working_html
from metrics_ui.search import find
from metrics_ui.surface import surface

state = visit.current()
workspace, lang = state.workspace("mean_absolute_error", key="home"), state.lang

surface("welcome", lambda: render("welcome", lang))
inputs, results = st.columns([5, 8], gap="medium")
with inputs:
    surface("editor", lambda: editor_html(workspace, lang, with_options=False), workspace)
with results:
    surface("score", lambda: score_html(workspace, lang), workspace)
    surface("working", lambda: working_html(workspace, lang), workspace)
surface("finder", lambda: render("finder", lang, query=state.search, found=find(state.search)))
