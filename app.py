"""Worked Metrics on Streamlit: each address and its script. Run it with `streamlit run app.py`."""

import streamlit as st

from metrics_core.locales import lookup
from metrics_core.registry import METRICS
from metrics_ui.hosts.server.mount import apologise, language
from metrics_ui.hosts.server.routes import ROUTES
from metrics_ui.hosts.server.startup import MIDDLEWARE, lifespan
from metrics_ui.pages.frame import SECTIONS


def main() -> None:
    lang = language()
    pages = [st.Page("pages/home.py", title=lookup("app.name", lang), default=True)]
    for name, words in SECTIONS.items():
        pages.append(st.Page(f"pages/{name}.py", title=lookup(f"{words}.title", lang), url_path=name))
    for name in METRICS:
        pages.append(st.Page("pages/metric.py", title=lookup(f"{name}.title", lang), url_path=name))
    page = st.navigation(pages, position="hidden")
    st.session_state.page = page.url_path
    page.run()


app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan, on_script_error=apologise)
