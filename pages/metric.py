"""The page of any metric in the catalogue."""

import streamlit as st

from metrics_ui import visit
from metrics_ui.editor import editor_html
from metrics_ui.results import heading_html, lesson_html, score_html, working_html
from metrics_ui.surface import surface

state = visit.current()
workspace, lang = state.workspace(state.page), state.lang

surface("heading", lambda: heading_html(workspace, lang), workspace)
inputs, results = st.columns([5, 8], gap="medium")
with results:
    surface("score", lambda: score_html(workspace, lang), workspace)
with inputs:
    surface("editor", lambda: editor_html(workspace, lang), workspace)
with results:
    surface("working", lambda: working_html(workspace, lang), workspace)
    surface("lesson", lambda: lesson_html(workspace, lang), workspace)
