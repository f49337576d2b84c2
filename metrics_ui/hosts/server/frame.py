"""What surrounds every page: the top bar, and the last resort when something breaks."""

from __future__ import annotations

from functools import lru_cache

import streamlit as st

from metrics_core.locales import Phrase, lookup
from metrics_core.registry import FAMILIES
from metrics_ui.app import session
from metrics_ui.app.urls import SECTIONS
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.markup import render

# Streamlit would fetch a named icon from an outside host.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" '
    'fill="#4338ca"/><path d="M4 6h8M4 10h8" stroke="#fff" stroke-width="2"/></svg>'
)


@lru_cache(maxsize=256)
def _bar(page: str, lang: str, complaint: Phrase | None, room: str | None) -> str:
    return render(
        "bar", lang, families=FAMILIES, sections=SECTIONS, page=page, complaint=complaint, room=room
    )


def show_frame(title: str) -> None:
    state = session.current()
    st.set_page_config(page_title=title, page_icon=_ICON, layout="wide")
    surface("bar", lambda: _bar(state.page, state.lang, state.complaint, state.room))


def apologise(error: Exception) -> bool:
    """Streamlit logs the error; the learner gets a sentence in place of a traceback."""
    st.error(lookup("app.broken", session.current().lang))
    return True
