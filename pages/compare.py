"""Every metric that fits the data, for several models or groups side by side."""

from metrics_ui import session
from metrics_ui.blocks import show_importer
from metrics_ui.surface import surface
from metrics_ui.views.compare import compare_heading_html, compare_html

state = session.current()

surface(
    "heading", lambda: compare_heading_html(state.compare, state.importer.is_open, state.lang), state.compare
)
show_importer()
surface("compare", lambda: compare_html(state.compare, state.importer.is_open, state.lang), state.compare)
