"""Printable problems for a class, their key, and Moodle questions."""

from metrics_ui import session
from metrics_ui.surface import surface
from metrics_ui.views.learning import worksheets_html

state = session.current()

surface("worksheets", lambda: worksheets_html(state.worksheets, state.lang), state.worksheets)
