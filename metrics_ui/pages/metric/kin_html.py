"""A row of the scores of a metric's close kin, each of which opens its working on the same table."""

from __future__ import annotations

from typing import NamedTuple

from metrics_core.registry import Metric
from metrics_core.render.numerals import score_text
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.kin import kin_of, kin_view
from metrics_ui.table.options import option_texts
from metrics_ui.table.reading import read

# On a longer table the other scores would slow every edit, so only their names are shown.
_MOST_CELLS = 2_000
_LONGEST_OPTION = 12


class _Tile(NamedTuple):
    name: str
    score: str
    # Those that differ from the function's defaults.
    options: str


def _tile(state: MetricState, metric: Metric) -> _Tile | None:
    editor, is_own = state.editor, metric is state.metric
    view = editor.view if is_own else kin_view(editor.view, metric)
    if view is None:
        return None
    is_scored = state.is_solved and view.size <= _MOST_CELLS
    derivation = (editor.reading if is_own else read(view)).derivation if is_scored else None
    defaults = option_texts(metric.defaults)
    options = [
        f"{name} = {text if len(text) <= _LONGEST_OPTION else '…'}"
        for name, text in view.options.items()
        if text not in ("", defaults[name], view.implied.get(name))
    ]
    is_number = derivation is not None and isinstance(derivation.value, float)
    score = score_text(derivation.worked_values[0]) if derivation and is_number else ""
    return _Tile(metric.name, score, ", ".join(options))


def kin_html(state: MetricState) -> str:
    if not state.metric.kin or state.is_projecting or state.editor.shown.question:
        return ""
    tiles = [tile for metric in kin_of(state.metric.name) if (tile := _tile(state, metric))]
    return render("kin", state.lang, tiles=tiles, current=state.metric.name) if len(tiles) > 1 else ""
