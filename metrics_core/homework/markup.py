"""A statement or a working as HTML that keeps its meaning without styles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from metrics_core.render.document import Block, Grid
from metrics_core.render.text import block_lines, entry_text, prose_text

_SUBSCRIPT = re.compile(r"(?<=\S)\[([^][]{1,60})\]")


def subscripted(html: str) -> str:
    """A line of working that was written as plain text, with its n[pos] as a subscript."""
    return _SUBSCRIPT.sub(r"<sub>\1</sub>", html)


def _table(grid: Grid, lang: str) -> str:
    head = "".join(
        [f"<th>{escape(prose_text(text, lang, quote_labels=False))}</th>" for text in grid.flat_headings()]
    )
    rows = ["".join([f"<td>{escape(entry_text(entry, lang))}</td>" for entry in row]) for row in grid.rows]
    return f'<table border="1" cellpadding="4"><tr>{"</tr><tr>".join([head, *rows])}</tr></table>'


def plain_html(story: str, statement: Sequence[Block], lang: str) -> str:
    parts = [f"<p>{escape(line)}</p>" for line in story.splitlines() if line.strip()]
    for block in statement:
        if isinstance(block, Grid):
            parts.append(_table(block, lang))
        else:
            parts += [f"<p>{escape(line)}</p>" for line in block_lines(block, lang)]
    return "".join(parts)
