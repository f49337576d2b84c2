"""A prediction that is dragged in a picture, as an edit of the table."""

from __future__ import annotations

import math

import numpy as np

from metrics_ui.pages.metric.slider import is_in_domain, rebalanced
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.options import cell_text
from metrics_ui.table.problems import Event


def dragged(editor: TableEditor, event: Event) -> Event | None:
    """The edit for a pointer's position, or None if it changes nothing. See `charts/handles.py`."""
    reading, row, part = editor.reading, int(event["row"]), int(event["part"])
    if reading.derivation is None or editor.matrix or not 0 <= row < reading.derivation.rows.size:
        return None
    places = reading.places[editor.metric.inputs.predicted]
    position = float(event[event["axis"]])
    if not math.isfinite(position) or not 0 <= part < len(places):
        return None
    digits = int(event["digits"])
    low, high = event.get("within") or (-math.inf, math.inf)
    value = round(event.get("origin", 0) + event.get("sign", 1) * position, digits)
    # Adding zero turns −0 into 0.
    value = min(max(value, low), high) + 0.0
    before = np.ravel(reading.predicted[row]).tolist()
    if value == before[part]:
        return None
    if editor.metric.inputs.kind == "numbers" and not is_in_domain(editor.metric, reading, row, value):
        return None
    cells = {places[part]: value}
    if event.get("sums_to_one") and len(places) > 1:
        cells = dict(zip(places, rebalanced(before, part, value), strict=True))
    texts = [cell_text(cells[place]).removesuffix(".0") for place in sorted(cells)]
    return {"do": "slide", "row": row, "column": min(cells), "cells": texts, "typed": event.get("typed")}
