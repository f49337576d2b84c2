"""Where a number came from, and what a row gives rise to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from metrics_core.engine import Array, Cell, Data
from metrics_core.engine.exact import Real
from metrics_core.engine.tracing import takes_part, typed_cells
from metrics_core.locales import Phrase
from metrics_core.render.equations import Equation, equation
from metrics_core.render.steps import meaning_of
from metrics_ui.pages.metric.working import Working
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.reading import score_without

_MOST_LINES = 12


@dataclass(slots=True)
class Trace:
    """`lit` is a mask over the rows, and `cells` holds one for each column of the table."""

    lines: list[tuple[Phrase, Equation]] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    lit: Array | None = None
    cells: dict[int, Array] = field(default_factory=dict)
    # For a chosen row: its number, and the score without it.
    row: int | None = None
    without_row: Real = math.nan
    # The class, label or output that the traced number belongs to.
    subject: str = ""
    # The traced number, and for each of two masks the pixels behind it.
    cell: Cell | None = None
    pixels: dict[str, Array] = field(default_factory=dict)


def trace_number(working: Working, editor: TableEditor, path: Sequence[str]) -> Trace | None:
    """Follow a path of keys, each a number in the line of the one before, for as long as they exist."""
    context, trace, last = replace(working.context, cells=dict(working.context.cells)), Trace(), None
    for key in path:
        if key not in context.cells:
            break
        last, trace.keys = context.cells[key], {key}
        trace.lines.append((meaning_of(last.quantity, is_beside_formula=True), equation(last, context)))
        named = [axis for axis in last.quantity.axes if axis.kind in ("class", "label", "output")]
        trace.subject = named[0].name(last.at[named[0]]) if named else trace.subject
    if last is None:
        return None
    masks = {
        data: mask for data, mask in typed_cells(last).items() if data.axes[0] is working.derivation.rows
    }
    trace.cell = last
    if editor.metric.inputs.kind == "mask":
        trace.pixels = {data.argument: mask for data, mask in masks.items()}
    if masks:
        trace.lit = np.logical_or.reduce([mask.reshape(len(mask), -1).any(axis=1) for mask in masks.values()])
    for data, mask in masks.items():
        columns = mask.reshape(len(mask), -1).T
        trace.cells |= zip(editor.reading.places.get(data.argument, ()), columns, strict=False)
    return trace


def trace_row(working: Working, editor: TableEditor, row: int) -> Trace | None:
    derivation = working.derivation
    if row >= derivation.rows.size or editor.reading.counts or editor.metric.inputs.kind in ("box", "mask"):
        return None
    own = {key: cell for key, cell in working.context.cells.items() if takes_part(cell, derivation.rows, row)}
    context = replace(working.context, cells={})
    worked = [cell for cell in own.values() if not isinstance(cell.quantity, Data) and cell.quantity.symbol]
    trace = Trace(
        [
            (meaning_of(cell.quantity, is_beside_formula=True), equation(cell, context))
            for cell in worked[:_MOST_LINES]
        ],
        set(own),
        row=row + 1,
    )
    trace.lit = np.arange(derivation.rows.size) == row
    trace.cells = dict.fromkeys(range(len(editor.view.sources)), trace.lit)
    if derivation.is_score:
        trace.without_row = score_without(editor.metric, editor.reading, row)
    return trace
