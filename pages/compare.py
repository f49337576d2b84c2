"""Every metric that fits the data, for several models or groups side by side."""

from metrics_ui.app import session
from metrics_ui.hosts.server.blocks import show_importer
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.compare.page import compare_heading_html, compare_html

state = session.current()

surface(
    "heading", lambda: compare_heading_html(state.compare, state.importer.is_open, state.lang), state.compare
)
show_importer()
surface("compare", lambda: compare_html(state.compare, state.importer.is_open, state.lang), state.compare)
