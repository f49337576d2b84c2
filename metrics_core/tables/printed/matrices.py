"""Confusion matrices whose rows and columns are headed by their classes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from metrics_core.locales import Phrase
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import are_shares, bare_counts, count_in, counts_of, is_matrix_name
from metrics_core.tables.printed.headings import (
    AXES,
    NUMBER,
    RATE,
    TOTAL,
    all_cells,
    axes_in,
    cells_of,
    class_key,
    class_name,
    lines_of,
    trailing_numbers,
)
from metrics_core.tables.printed.signs import as_signs, has_sign, study_axes
from metrics_core.tables.roles.names import TRUTHS, role_in

_WEKA_ROW = re.compile(r"([\d. \t]++)\|\s*+\w+ = (.+)")
_CALL = re.compile(r"(?:>+ )?(?:print|table|confusion_matrix|pd\.crosstab)\(")
_MOST_ROWS = 100


@dataclass(frozen=True, slots=True)
class _Matrix:
    """As printed. The axes are "truth", "prediction" or, where nothing says, empty."""

    rows: list[str]
    columns: list[str]
    cells: list[list[str]]
    row_axis: str
    column_axis: str


def labelled_counts(text: str, is_expected: bool = True) -> Counts | None:
    """`is_expected` is false where numbered rows and columns are more likely a table of data."""
    lines = [line for line in lines_of(text) if not _CALL.match(line)]
    found = list(_weka(lines))
    grid, start = [all_cells(line) for line in lines], 0
    while start < len(lines) - 2:
        matrix = _matrix_under(lines, grid, start, is_expected)
        is_named = matrix and (matrix.row_axis or matrix.column_axis)
        if (
            matrix
            and (is_named or is_expected or not matrix.rows[0].isdecimal())
            and (counts := _counts(matrix))
        ):
            found.append(counts)
            start += len(matrix.rows)
        start += 1
    if len(set(found)) > 1:
        raise refusal("several_matrices")
    return found[0] if found else None


def stated_positive(text: str, counts: Counts) -> str | None:
    """The class that caret's printout calls positive."""
    stated = re.search(r"'Positive' Class *: *(.+)", text)
    return stated[1].strip() if stated and stated[1].strip() in counts.classes else None


def unlabelled_counts(text: str, wanted: str = "") -> Counts | None:
    """A square of whole numbers alone, or under a title that calls it a confusion matrix."""
    if rows := re.fullmatch(r"\s*+(?:\w++ *+= *+)?\[([\d\s,]++;[\d\s,;]++)\];?\s*+", text):
        # MATLAB parts its rows with semicolons.
        text = rows[1].replace(",", " ").replace(";", "\n")
    text = re.sub(r"(?m)^[^\W\d][\w ]{0,30}+[:=] *+[\d.]++%?$", "", text)
    # R numbers the rows and columns of a matrix in brackets.
    lines = lines_of(re.sub(r"\[\d*+,\d*+\]", " ", text) if "[,1]" in text else text)
    is_claimed = bool(lines) and is_matrix_name(lines[0]) and not axes_in(lines[0])
    grid = [cells_of(line) for line in lines[is_claimed:]]
    if len(grid) == len(grid[0] if grid else "") + 1 and (counts := _headed_columns(grid[0], grid[1:])):
        return counts
    return bare_counts(grid, is_claimed or are_shares(grid, wanted))


def _headed_columns(headings: list[str], cells: list[list[str]]) -> Counts | None:
    """A square under headings such as `Predicted no` and `Predicted yes`, with its rows in the same order."""
    names, axes = list(map(class_name, headings)), {axis for heading in headings for axis in axes_in(heading)}
    if len(axes) != 1 or len({*names} - {*headings}) != len(headings) or not bare_counts(cells):
        return None
    return _counts(_Matrix(names, names, cells, "", *axes))


def _weka(lines: Sequence[str]) -> Iterator[Counts]:
    for start, line in enumerate(lines):
        if "<-- classified as" in line:
            size = len(line.partition("<--")[0].split())
            rows = [row for other in lines[start + 1 :][:size] if (row := _WEKA_ROW.fullmatch(other.strip()))]
            names, cells = [row[2].strip() for row in rows], [row[1].split() for row in rows]
            if size < 2 or len(set(names)) != size or any(len(row) != size for row in cells):
                raise refusal("bad_matrix")
            yield from filter(None, [_counts(_Matrix(names, names, cells, "truth", "prediction"))])


def _filled(row: list[str], header: list[str]) -> list[str]:
    """A blank under a heading, to the right of its row's label, is a count of 0."""
    start = max((n for n, cell in enumerate(row) if cell and not NUMBER.fullmatch(cell)), default=len(row))
    if len(row) != len(header) or any(map(TOTAL.fullmatch, row)):
        start = len(row)
    return [cell or "0" for n, cell in enumerate(row) if cell or (n > start and header[n])]


def _body(rows: Sequence[list[str]], width: int, extra: int) -> tuple[list[str], list[list[str]]]:
    """The labels and cells of the first rows that end in `width` numbers and `extra` other cells."""
    labels, cells = [], []
    for row in rows:
        is_total = bool(row) and bool(TOTAL.fullmatch(row[0]))
        row = row[: len(row) - extra]
        if len(row) == width and is_total:
            row = [*row, ""]
        elif len(row) <= width or trailing_numbers(row) < width or RATE.fullmatch(row[0]):
            break
        labels.append(" ".join(row[:-width]))
        cells.append(row[-width:])
        if is_total:
            break
    return labels, cells


def _ends_in_sum(row: Sequence[str], width: int) -> bool:
    counts = [count_in(cell) or 0 for cell in row[-width - 1 :]]
    return len(row) > width + 1 and sum(counts) == 2 * counts[-1] > 0


def _matrix_under(
    lines: Sequence[str], grid: Sequence[list[str]], top: int, is_expected: bool
) -> _Matrix | None:
    """The matrix whose column headings are on line `top`."""
    above, header, beside = [list(filter(None, grid[n])) if n >= 0 else [] for n in (top - 1, top, top + 1)]
    # pandas gives the name of the rows' axis a line of its own.
    beside = beside if len(beside) <= 3 and not trailing_numbers(beside) else []
    rows = [_filled(row, grid[top]) for row in grid[top + 1 + bool(beside) :][:_MOST_ROWS]]
    rates = 1 if header and RATE.fullmatch(header[-1]) else 0
    header = header[: len(header) - rates]
    numbers = trailing_numbers(rows[0]) - rates
    layouts = [(numbers, rates), (numbers - 1, rates)]
    if all(_ends_in_sum(row, numbers - 1) for row in rows[:2]) and not any(map(TOTAL.fullmatch, header)):
        # Totals may have no heading.
        layouts.append((numbers - 1, 1))
    context = " ".join([] if trailing_numbers(above) else above), " ".join(beside)
    for width, extra in layouts:
        labels, cells = _body(rows, width, extra) if 1 <= width <= len(header) else ([], [])
        following = {class_key(cell) for row in rows[len(labels) :][:1] for cell in row[:2]}
        for corner, headings in (
            _headings(lines[top], header, width, labels) if 2 <= len(labels) <= width + 3 else ()
        ):
            if matrix := _matched(labels, headings, cells, corner, *context):
                if following & ({*map(class_key, matrix.columns)} - {*map(class_key, matrix.rows)}):
                    raise refusal("bad_matrix")
                return matrix
    if is_expected and not top and _is_unmatched(grid, header, rows):
        raise refusal("matrix_classes")
    return None


def _is_unmatched(grid: Sequence[list[str]], header: list[str], rows: Sequence[list[str]]) -> bool:
    """Whether it is a square of counts under a blank corner, with other names down its side than on top."""
    if grid[0][0] or len(rows) != len(header):
        return False
    names = [*header, *(row[0] for row in rows if row)]
    is_sided = any(role_in(name) in TRUTHS for name in header) and len({*map(role_in, header)}) > 1
    return (
        not is_sided
        and not any(map(NUMBER.fullmatch, names))
        and bool(bare_counts([row[1:] for row in rows]))
    )


def _headings(line: str, header: list[str], width: int, labels: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Ways to split a line into a corner and headings, which may have spaces in them."""
    wide = re.split(r" {2,}", line.strip())
    names = sorted({class_name(label) for label in labels}, key=len, reverse=True)
    known = "|".join(map(re.escape, names))
    matched = re.findall(
        rf"(?i)(?:(?:{AXES['truth']}|{AXES['prediction']}):? )?(?:{known})(?!\S)|\S+", " ".join(header)
    )
    for cells in header, wide, matched:
        if len(cells) >= width:
            yield " ".join(cells[:-width]), cells[-width:]


def _matched(
    labels: list[str], headings: list[str], cells: list[list[str]], corner: str, above: str, beside: str
) -> _Matrix | None:
    if any(map(NUMBER.fullmatch, corner.split())) and not re.match(r"(?i)n *=", corner):
        # A row of data that happens to hold the first cells of the rows below it.
        return None
    rows, columns = [[class_name(label) for label in side] for side in (labels, headings)]
    row_axes = axes_in(" ".join(a for a, name in zip(labels, rows, strict=True) if a != name))[:1] + axes_in(
        beside
    )
    column_axes = axes_in(" ".join(a for a, name in zip(headings, columns, strict=True) if a != name))[:1]
    if len(in_corner := list(dict.fromkeys(axes_in(corner)))) == 2:
        row_axes, column_axes = [*row_axes, in_corner[0]], [*column_axes, in_corner[1]]
    elif beside or (row_axes and in_corner != row_axes[:1]):
        column_axes += in_corner
    else:
        row_axes += in_corner
    if len(set(axes_in(above))) == 1 and len(above.split()) <= 3 and not is_matrix_name(above):
        column_axes += axes_in(above)
    if not (row_axes or column_axes):
        row_axes, column_axes = _axes_of_study(labels, headings, f"{beside} {corner} {above}")
    matrix = _Matrix(rows, columns, cells, "".join(row_axes[:1]), "".join(column_axes[:1]))
    keys = [[class_key(name) for name in side if not TOTAL.fullmatch(name)] for side in (rows, columns)]
    if any(len(set(side)) != len(side) or not side for side in keys):
        return None
    # A cross-tabulation leaves out a class that was never predicted.
    is_crossed = len(beside.split()) == 1 or {matrix.row_axis, matrix.column_axis} == set(AXES)
    is_nested = set(keys[0]) <= set(keys[1]) or set(keys[1]) <= set(keys[0])
    # If some headings name their axis, one that does not is no class.
    is_even = (
        len({a == name for a, name in zip(headings, columns, strict=True) if not TOTAL.fullmatch(a)}) == 1
    )
    if (set(keys[0]) == set(keys[1]) and len(keys[0]) > 1) or (is_crossed and is_nested and is_even):
        return matrix
    # A corner such as `Disease` may be a heading, cut off from `No disease` at a space.
    if (signs := as_signs(rows, columns)) and (not has_sign(corner) or re.search(r"[\\/]", corner)):
        return replace(matrix, rows=signs[0], columns=signs[1])
    is_square = len(keys[0]) == len(keys[1])
    if is_crossed and is_square and matrix.row_axis and matrix.column_axis and (above or beside):
        raise refusal("matrix_classes")
    return None


def _axes_of_study(labels: list[str], headings: list[str], around: str) -> tuple[list[str], list[str]]:
    """`around` is the text beside and above the matrix, which counts only if it names both axes."""
    down, across = study_axes(" ".join(labels)), study_axes(" ".join(headings))
    if down == across and len(both := study_axes(around)) == 2:
        return both[:1], both[1:]
    return down if len(down) == 1 else [], across if len(across) == 1 else []


def _without_totals(matrix: _Matrix) -> _Matrix:
    """The last row, if it holds totals, is checked and dropped; then the matrix is turned over."""
    cells = matrix.cells
    if TOTAL.fullmatch(matrix.rows[-1]):
        *cells, totals = cells
        for total, *column in zip(totals, *cells, strict=True):
            if total and count_in(total) != sum(count_in(cell) or 0 for cell in column):
                raise refusal("matrix_totals")
    turned = [list(column) for column in zip(*cells, strict=True)]
    return _Matrix(matrix.columns, matrix.rows[: len(cells)], turned, matrix.column_axis, matrix.row_axis)


def _counts(matrix: _Matrix) -> Counts | None:
    if any(cell and count_in(cell) is None for row in matrix.cells for cell in row):
        # With only its rows named, it may be true classes beside their probabilities.
        if matrix.column_axis or (
            not matrix.row_axis and not matrix.rows[0].isdecimal() and len(matrix.rows) > 2
        ):
            raise refusal("not_counts")
        return None
    plain = _without_totals(_without_totals(matrix))
    notes = [] if plain == matrix else [Phrase("reading.note.totals")]
    if plain.row_axis and plain.row_axis == plain.column_axis:
        plain = replace(plain, row_axis="", column_axis="")
    cells = {
        (class_key(row), class_key(column)): count_in(cell) or 0
        for row, line in zip(plain.rows, plain.cells, strict=True)
        for column, cell in zip(plain.columns, line, strict=True)
    }
    sides = [plain.rows, plain.columns]
    is_turned = plain.row_axis == "prediction" or plain.column_axis == "truth"
    if is_turned:
        cells, sides = {(b, a): count for (a, b), count in cells.items()}, sides[::-1]
    classes = {class_key(name): name for name in max(sides, key=len)}
    rows = [[cells.get((true, predicted), 0) for predicted in classes] for true in classes]
    counts = counts_of(list(classes.values()), rows, not (plain.row_axis or plain.column_axis), notes)
    return replace(counts, printed_axis="columns") if is_turned else counts
