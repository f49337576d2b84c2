"""The grid and the option controls."""

from __future__ import annotations

from importlib import import_module

import numpy as np
from markupsafe import Markup

from metrics_core.engine import Array
from metrics_core.engine.counts import table_of
from metrics_core.tables.limits import LONGEST_PASTE
from metrics_ui.pages.markup import render, render_cached
from metrics_ui.pages.metric.options_html import options_html
from metrics_ui.pages.metric.rows_html import Light, rows_html
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.editor import PAGE_PARTS, PAGE_ROWS, TableEditor
from metrics_ui.table.kinds import SpecialInput, kind_of
from metrics_ui.table.matrix import Matrix, positive_choice
from metrics_ui.table.ranked_lists import lists_text

_PROBLEMS_SHOWN = 3


def _lit_counts(editor: TableEditor, matrix: Matrix, lit: Array) -> set[tuple[int, int]]:
    """The places, as they are shown, of the true and the predicted class of each traced count."""
    assert editor.reading.derivation
    table = table_of(editor.reading.derivation.rows)
    assert table
    cells = {table.classes_of(cell) for cell in np.flatnonzero(lit).tolist()}
    if matrix.against_rest is None:
        return cells
    positive = positive_choice(editor.view, matrix)[0].index(matrix.against_rest)
    return {(int(true != positive), int(predicted != positive)) for true, predicted in cells}


def _light(state: MetricState) -> Light:
    """A function for each cell's class: lit if the traced number depends on it, dim if not on its row."""
    trace, editor = state.trace, state.editor
    if trace is None or (lit := trace.lit) is None:
        return lambda row, column: ""
    if matrix := editor.matrix:
        cells = _lit_counts(editor, matrix, lit)
        return lambda true, predicted: "lit" if (true, predicted) in cells else "dim"
    if trace.pixels:
        # The predicted mask's columns follow the true one's.
        unread = np.zeros_like(next(iter(trace.pixels.values())))
        pixels = np.hstack([trace.pixels.get(name, unread) for name in editor.metric.inputs.arguments])
        return lambda row, column: "lit" if pixels[row, column] else "dim"

    def light(row: int, column: int) -> str:
        if row >= len(lit) or not lit[row]:
            return "dim"
        return "lit" if column in trace.cells and trace.cells[column][row] else ""

    return light


def _notes_html(editor: TableEditor, matrix: Matrix, has_links: bool) -> str:
    counts, typed = matrix.counts, editor.dataset.counts
    offered, positive = positive_choice(editor.view, matrix)
    return render_cached(
        "counts_notes",
        editor.lang,
        {},
        layout=editor.layout,
        truth_axis=matrix.truth_axis,
        offered=offered,
        has_links=has_links,
        positive=positive,
        is_merged=matrix.against_rest is not None,
        is_typed=bool(typed),
        is_assumed=counts.is_orientation_assumed,
        is_contingency=bool(counts.clusters),
    )


def _problems_html(editor: TableEditor) -> str:
    reading = editor.reading
    problems = [editor.refusal, *reading.problems] if editor.refusal else reading.problems
    if not problems and not reading.hints:
        return ""
    return render(
        "problems",
        editor.lang,
        problems=problems[:_PROBLEMS_SHOWN],
        more_problems=max(0, len(problems) - _PROBLEMS_SHOWN),
        hints=reading.hints,
    )


def editor_html(state: MetricState, with_options: bool = True, is_locked: bool = False) -> str:
    editor = state.editor
    if editor.shown.question:
        return ""
    lang, view, matrix, layout = state.lang, editor.view, editor.matrix, editor.layout
    kind = kind_of(editor.metric)
    light, faulty = _light(state), {problem.at for problem in editor.reading.problems}
    if matrix:
        grid = render("counts", lang, matrix=matrix, layout=layout, light=light, faulty=faulty)
        notes = _notes_html(editor, matrix, with_options and not state.is_projecting)
    elif isinstance(kind, SpecialInput) and kind.grid:
        module = import_module(f"metrics_ui.pages.metric.grids.{kind.grid}")
        grid, notes = module.grid_html(editor, light, faulty, is_locked), ""
    else:
        grid, notes = rows_html(editor, light, faulty, is_locked), ""
    return render_cached(
        "editor",
        lang,
        {
            "grid": Markup(grid),
            "notes": Markup(notes),
            "lists": lists_text(view, editor.reading.derivation, lang),
            "problems": Markup(_problems_html(editor)),
            "options": Markup(options_html(editor, faulty, bool(matrix)) if with_options else ""),
        },
        inputs=editor.metric.inputs,
        adds_rows=kind.adds_rows and (kind.fixed_height is None or view.height < kind.fixed_height),
        is_paged=kind.is_paged,
        layout=layout,
        height=view.height,
        width=view.width,
        rows=editor.visible_rows,
        parts=editor.visible_parts,
        page_rows=PAGE_ROWS,
        page_parts=PAGE_PARTS,
        longest_paste=LONGEST_PASTE,
        can_undo=bool(editor.data.past),
        can_redo=bool(editor.data.future),
        is_imported=view.dataset.origin == "imported",
        is_matrix=bool(matrix),
        is_merged=bool(matrix and matrix.against_rest is not None),
        with_options=with_options,
        is_locked=is_locked,
    )
