"""The text of an option that is a matrix, as links keep it and `--set` gives it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

# More classes than this are given as one line of text.
MOST_GRID_CLASSES = 8
LONGEST_GRID_CELL = 20
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\];；]|[^\s,，\[\];；"]+')
_PLAIN = re.compile(r"[\w.+\-/]+")

Cells = list[list[str]]


def _unquoted(token: str) -> str:
    try:
        return str(json.loads(token)) if token[0] == '"' else token
    except ValueError:
        return token


def grid_cells(text: str) -> Cells:
    """The rows of `[[0, 1], [5, 0]]` or of `0, 1; 5, 0`."""
    rows: Cells = [[]]
    for token in _TOKEN.findall(text):
        if token in ("]", ";", "；"):
            rows.append([])
        else:
            rows[-1].append(_unquoted(token))
    return [row for row in rows if row]


def grid_text(cells: Sequence[Sequence[str]]) -> str:
    """A cell is quoted if it could be taken for punctuation, so that it stays as it was typed."""

    def written(cell: str) -> str:
        return cell if _PLAIN.fullmatch(cell) else json.dumps(cell, ensure_ascii=False)

    return f"[{', '.join('[' + ', '.join(map(written, row)) + ']' for row in cells)}]"
