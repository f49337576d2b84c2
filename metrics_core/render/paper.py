"""Cuts a table into parts that fit a sheet of paper, which cannot scroll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from metrics_core.locales import is_chinese
from metrics_core.render.document import Grid
from metrics_core.render.text import prose_text, text_width

# In digits, across A4.
_PAGE_WIDTH = 84
_PADDING = 4
# Longer text wraps.
_WIDEST_COLUMN = 30
_WRAPPED_HEADING = 10


def _widths(grid: Grid, lang: str) -> list[int]:
    widths = []
    for heading, *entries in zip(grid.headings, *grid.rows, strict=True):
        texts = [text_width(prose_text(entry.text, lang, is_chinese(entry.text))) for entry in entries]
        title = text_width(prose_text(heading, lang, is_chinese(heading)))
        # A class's name stays on one line, where a phrase breaks between its words.
        title = (
            title if len(heading) == 1 and not isinstance(heading[0], str) else min(title, _WRAPPED_HEADING)
        )
        note = _WRAPPED_HEADING if any(entry.note for entry in entries) else 0
        widths.append(min(max(title, note, *texts), _WIDEST_COLUMN) + _PADDING)
    return widths


def _with_columns(grid: Grid, columns: Sequence[int]) -> Grid:
    group_of = [group for group, (_, span) in enumerate(grid.groups) for _ in range(span)]
    runs = groupby(columns, group_of.__getitem__)
    return replace(
        grid,
        groups=[(grid.groups[group][0], len(list(run))) for group, run in runs],
        headings=[grid.headings[column] for column in columns],
        rows=[[row[column] for column in columns] for row in grid.rows],
    )


def bands(grid: Grid, lang: str) -> list[Grid]:
    """Runs of a wide table's columns, to go one under another. Each repeats the first column."""
    widths = _widths(grid, lang)
    runs = [[0]]
    for column in range(1, len(widths)):
        if len(runs[-1]) > 1 and sum(widths[n] for n in (*runs[-1], column)) > _PAGE_WIDTH:
            runs.append([0])
        runs[-1].append(column)
    return [grid] if len(runs) == 1 else [_with_columns(grid, run) for run in runs]
