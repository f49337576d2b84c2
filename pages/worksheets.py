"""Printable problems for a class, their key, and Moodle questions."""

from metrics_ui.app import session
from metrics_ui.hosts.server.surface import surface
from metrics_ui.pages.metric.check_html import worksheets_html

state = session.current()

surface("worksheets", lambda: worksheets_html(state.worksheets, state.lang), state.worksheets)
