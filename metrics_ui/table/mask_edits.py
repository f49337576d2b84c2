"""A mask as text, with a cell of the table for each row of pixels, and the edits that paint and resize it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from metrics_core.engine import Array
from metrics_ui.table.problems import Event

# A mask with a longer side is scored, but not shown pixel by pixel.
MOST_PAINTED = 16


def mask_cells(grid: Array) -> list[str]:
    """`grid` holds whole numbers."""
    values, codes = np.unique(grid, return_inverse=True) if grid.dtype != np.uint8 else (np.arange(256), grid)
    texts = np.array([str(value) for value in values.tolist()], object)
    return [" ".join(texts[row].tolist()) for row in codes.reshape(grid.shape)]


def rows_of(cells: Iterable[str]) -> list[str]:
    """Without the blank cells that fill a mask up to the height of the other."""
    return [cell for cell in cells if cell]


def shape_of(rows: Sequence[str]) -> tuple[int, int]:
    return len(rows), rows[0].count(" ") + 1


def is_paintable(*masks: Sequence[str]) -> bool:
    return all(max(shape_of(rows)) <= MOST_PAINTED for rows in masks)


def painted(rows: Sequence[str], event: Event) -> list[str]:
    """A stroke that begins `over` the brush's own class rubs out, so a second click takes back the first."""
    pixels, brush = [row.split() for row in rows], str(int(event["brush"]))
    for row, column in event["cells"]:
        if 0 <= row < len(pixels) and 0 <= column < len(pixels[row]):
            pixels[row][column] = "0" if event.get("over") == brush else brush
    return list(map(" ".join, pixels))


def resized(rows: Sequence[str], height: int, width: int) -> list[str]:
    """Cut short, or filled up with background, at the bottom and on the right."""
    return [
        " ".join([*row.split()[:width], *["0"] * width][:width]) for row in [*rows, *[""] * height][:height]
    ]
