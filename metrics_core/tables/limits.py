"""How much input is accepted. docs/your-data.md states the same figures."""

from __future__ import annotations

from typing import Any

from metrics_core.inputs.errors import InputError

LARGEST_FILE = 50 * 2**20
LARGEST_UNPACKED = 250 * 2**20
LONGEST_PASTE = 10_000_000
LONGEST_CODE = 500_000
LONGEST_LINE = 1_000_000
MOST_ROWS = 1_000_000
MOST_CLASSES = 1_000
MOST_COLUMNS = 2_100
MOST_CELLS = 20_000_000
# Lines that may hold a title or a header, or be blank, on top of the rows.
SPARE_LINES = 1_000


def refusal(id: str, **facts: Any) -> InputError:
    return InputError(f"table.{id}", "file", **facts)


def require_file_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise refusal("large_file", limit=LARGEST_FILE >> 20)


def require_paste_size(text: str) -> None:
    if len(text) > LONGEST_PASTE:
        raise refusal("long_paste", limit=f"{LONGEST_PASTE:,}")


def require_shape(rows: int, columns: int, spare: int = 0) -> None:
    if rows > MOST_ROWS + spare:
        raise refusal("many_rows", limit=f"{MOST_ROWS:,}")
    if columns > MOST_COLUMNS:
        raise refusal("many_columns", limit=f"{MOST_COLUMNS:,}")
    if rows * columns > MOST_CELLS:
        raise refusal("many_cells", limit=f"{MOST_CELLS:,}")
