"""What a script in pages/ shows: a component that hands the tab over to the app's own scripts."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from metrics_core.locales import lookup
from metrics_ui.app.urls import language_of
from metrics_ui.hosts.assets import ICON
from metrics_ui.hosts.server.routes import ASSETS_FOLDER
from metrics_ui.pages.frame import bar_html

# The scripts are served as files, which browsers cache; inline they would travel with every page.
_LOADER = f"""
const loaded = import(new URL("./{ASSETS_FOLDER}/server.js", location.href));
export default ({{ data }}) => {{ loaded.then((module) => module.mount(data)); }};
"""


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component("worked_metrics", js=_LOADER, isolate_styles=False)


def language() -> str:
    return language_of(st.query_params.get("lang")) or language_of(st.context.locale) or "en"


def show(page: str) -> None:
    """Only the top bar comes this way, so that the tab can say so if its socket will not open."""
    # Streamlit would fetch a named icon from an outside host.
    st.set_page_config(page_icon=ICON)
    _component()(key="app", data={"bar": bar_html(page, language())})


def apologise(error: Exception) -> bool:
    """Streamlit logs the error; the learner gets a sentence in place of a traceback."""
    st.error(lookup("app.broken", language()))
    return True
