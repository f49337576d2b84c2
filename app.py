"""Worked Metrics: navigation and language. Run it with `streamlit run app.py`."""

import streamlit as st

from metrics_core.locales import lookup
from metrics_core.registry import METRICS
from metrics_ui.app import session
from metrics_ui.app.urls import SECTIONS
from metrics_ui.hosts.server.courier import announce
from metrics_ui.hosts.server.frame import apologise, show_frame
from metrics_ui.hosts.server.routes import ROUTES
from metrics_ui.hosts.server.startup import MIDDLEWARE, lifespan


def main() -> None:
    state = session.current()
    pages = {"": st.Page("pages/home.py", title=lookup("app.name", state.lang), default=True)}
    for name, words in SECTIONS.items():
        pages[name] = st.Page(f"pages/{name}.py", title=lookup(f"{words}.title", state.lang), url_path=name)
    for name in METRICS:
        pages[name] = st.Page("pages/metric.py", title=lookup(f"{name}.title", state.lang), url_path=name)
    page = st.navigation(list(pages.values()), position="hidden")
    with state.lock:
        destination, state.destination = state.destination, None
        if destination in pages and destination != page.url_path:
            st.switch_page(pages[destination], query_params={"lang": state.lang})
        state.turn_to(page.url_path)
        state.layout = session.Layout(state.lang)
        show_frame(page.title)
        courier = st.container(key="post")
        page.run()
        with courier:
            announce(state)


app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan, on_script_error=apologise)
