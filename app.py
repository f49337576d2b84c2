"""Worked Metrics on Streamlit: each address and its script. Run it with `streamlit run app.py`."""

from copy import copy
from functools import cache

import streamlit as st

from metrics_core.locales import lookup
from metrics_core.registry import METRICS
from metrics_ui.hosts.server.mount import apologise, language
from metrics_ui.hosts.server.routes import ROUTES
from metrics_ui.hosts.server.startup import MIDDLEWARE, lifespan
from metrics_ui.pages.frame import SECTIONS


@cache
def _pages(lang: str) -> list[st.Page]:
    pages = [st.Page("pages/home.py", title=lookup("app.name", lang), default=True)]
    for name, words in SECTIONS.items():
        pages.append(st.Page(f"pages/{name}.py", title=lookup(f"{words}.title", lang), url_path=name))
    for name in METRICS:
        pages.append(st.Page("pages/metric.py", title=lookup(f"{name}.title", lang), url_path=name))
    return pages


def main() -> None:
    # Making a page looks its file up on disk. Running one changes it, so each visit has copies.
    page = st.navigation(list(map(copy, _pages(language()))), position="hidden")
    st.session_state.page = page.url_path
    page.run()


app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan, on_script_error=apologise)
