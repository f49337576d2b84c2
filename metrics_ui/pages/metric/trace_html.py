"""The panel that opens when a number or a row is traced."""

from __future__ import annotations

import math

import numpy as np
from markupsafe import Markup

from metrics_core.render.mathml import equation_html
from metrics_core.render.numerals import score_text
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.rows_html import row_noun
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import traceable

_MOST_TYPED = 6


def trace_html(state: MetricState) -> str:
    trace, working = state.trace, state.working
    if not trace or not working:
        return ""
    view, editor = state.editor.view, state.editor
    titles = view.titles
    typed = []
    if (
        trace.row is None
        and not view.dataset.counts
        and sum(int(mask.sum()) for mask in trace.cells.values()) <= _MOST_TYPED
    ):
        places = sorted(
            (int(row), column) for column, mask in trace.cells.items() for row in np.flatnonzero(mask)
        )
        typed = [
            (" ".join(titles[column]).strip(), row + 1, view.columns[column][row]) for row, column in places
        ]
    lit = np.flatnonzero(trace.lit) if trace.lit is not None and not editor.matrix else np.array([], int)
    shown = editor.visible_rows
    elsewhere = np.append(lit[lit >= shown.stop][:1], lit[lit < shown.start][:1])
    opened = [set(state.path[depth + 1 : depth + 2]) for depth in range(len(trace.lines))]
    return render(
        "trace",
        state.lang,
        trace=trace,
        noun=row_noun(state.metric),
        lines=[
            (text, Markup(traceable(equation_html(line, state.lang), keys)))
            for (text, line), keys in zip(trace.lines, opened, strict=True)
            if trace.row is None or state.is_revealed(line.cell)
        ],
        rows=None if trace.lit is None else working.derivation.rows.listing(np.flatnonzero(trace.lit)),
        typed=typed,
        # The next traced row that is not on screen.
        jump=int(elsewhere[0]) if len(elsewhere) else None,
        without_row=None
        if math.isnan(trace.without_row) or state.hides_score
        else score_text(trace.without_row),
    )
