"""Printable problems for a class, their key, and Moodle questions."""

from metrics_ui import visit
from metrics_ui.surface import surface
from metrics_ui.views.learning import worksheets_html

state = visit.current()

surface("worksheets", lambda: worksheets_html(state.worksheets, state.lang), state.worksheets)
