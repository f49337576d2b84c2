"""Confusion matrices whose rows and columns are headed by their classes."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from metrics_core.locales import Phrase
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import bare_counts, count_in, counts_of, is_matrix_name

_AXES = {
    "truth": r"ground[ _]?truth|y[ _]?(?:true|test|val)|actuals?|truth|true|reference|observed|obs|real|gold|"
    r"expected|target|condition|真实|实际|真值",
    "prediction": r"y[ _]?(?:pred|hat)|predictions?|predicted|predict|preds?|estimated?|\.pred_class|output|"
    r"classified(?: as)?|response|预测",
}
_FILLER = r"(?:[ _]?(?:class(?:es)?|labels?|values?|condition)\b|值|类别|标签|结果|情况)?"
_AXIS = re.compile(
    rf"(?i)(?<![a-z])(?:(?P<truth>{_AXES['truth']})|(?P<prediction>{_AXES['prediction']}))(?![a-z]){_FILLER}"
)
_TOTAL = re.compile(
    r"(?i)(?:(?:grand|row|col(?:umn)?) )?(?:totals?|all|sum)|__all__|Σ|合计|总计|总和|总数|小计"
)
_RATE = re.compile(r"(?i)class\.error|(?:class )?(?:precision|recall)|精确率|召回率")
_NUMBER = re.compile(r"\d[\d,]*+\.?\d*+%?|\.\d++")
_RULE = re.compile(r"[\s|:+=─-╿-]*+")
_WEKA_ROW = re.compile(r"([\d. \t]++)\|\s*+\w+ = (.+)")
_LONGEST_LINE = 2_000


def cells_of(line: str) -> list[str]:
    """The filled cells of a line of a spreadsheet, a CSV file, a Markdown table or a printout."""
    line = re.sub(r"^(?:##|#>) ?|\*\*", "", line.replace("│", "|")).strip()
    for delimiter in "\t|;,，":
        is_grouping = delimiter == "," and " " in line and not re.search(r",(?!\d{3}\b)", line)
        if delimiter in line and not is_grouping:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            return [cell.strip() for cell in cells if cell.strip()]
    return line.split()


def lines_of(text: str) -> list[str]:
    return [line for line in text.splitlines() if not _RULE.fullmatch(line) and len(line) < _LONGEST_LINE]


def _axes(text: str) -> list[str]:
    return [match.lastgroup or "" for match in _AXIS.finditer(text)]


def _class_name(label: str) -> str:
    """A heading without its axis, as `cat` in `Predicted: cat`. A class may itself be called `True`."""
    for _ in range(2):
        for match in _AXIS.finditer(label):
            rest = (label[: match.start()] + label[match.end() :]).strip(" _:：.=()（）为是")
            if rest and (match.start() == 0 or not label[match.end() :].strip(")）")):
                label = re.sub(r"^- +", "", rest)
                break
    return label


def _key(name: str) -> str:
    return re.sub(r"\.0$", "", name.casefold())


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
    lines = lines_of(text)
    found = list(_weka(lines))
    grid, start = [cells_of(line) for line in lines], 0
    while start < len(lines) - 2:
        matrix = _matrix_under(lines, grid, start)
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


def unlabelled_counts(text: str) -> Counts | None:
    """A square of whole numbers alone, or under a title that calls it a confusion matrix."""
    # R numbers the rows and columns of a matrix in brackets.
    lines = lines_of(re.sub(r"\[\d*+,\d*+\]", " ", text) if "[,1]" in text else text)
    is_claimed = bool(lines) and is_matrix_name(lines[0]) and not _axes(lines[0])
    return bare_counts([cells_of(line) for line in lines[is_claimed:]], is_claimed)


def _weka(lines: Sequence[str]) -> Iterator[Counts]:
    for start, line in enumerate(lines):
        if "<-- classified as" in line:
            size = len(line.partition("<--")[0].split())
            rows = [row for other in lines[start + 1 :][:size] if (row := _WEKA_ROW.fullmatch(other.strip()))]
            names, cells = [row[2].strip() for row in rows], [row[1].split() for row in rows]
            if size < 2 or len(set(names)) != size or any(len(row) != size for row in cells):
                raise refusal("bad_matrix")
            yield from filter(None, [_counts(_Matrix(names, names, cells, "truth", "prediction"))])


def _trailing_numbers(cells: Sequence[str]) -> int:
    return next((n for n, cell in enumerate(reversed(cells)) if not _NUMBER.fullmatch(cell)), len(cells))


def _matrix_under(lines: Sequence[str], grid: Sequence[list[str]], top: int) -> _Matrix | None:
    """The matrix whose column headings are on line `top`."""
    # pandas gives the name of the rows' axis a line of its own.
    has_gap = len(grid[top + 1]) <= 3 and _trailing_numbers(grid[top + 1]) == 0
    first, header = top + 1 + has_gap, grid[top]
    rates = 1 if header and _RATE.fullmatch(header[-1]) else 0
    header = header[: len(header) - rates]
    numbers = _trailing_numbers(grid[first]) - rates
    for width in (width for width in (numbers, numbers - 1) if 1 <= width <= len(header)):
        labels, cells = [], []
        for row in grid[first:]:
            is_total = bool(row) and bool(_TOTAL.fullmatch(row[0]))
            row = row[: len(row) - rates]
            if len(row) == width and is_total:
                row = [*row, ""]
            elif len(row) <= width or _trailing_numbers(row) < width or _RATE.fullmatch(row[0]):
                break
            labels.append(" ".join(row[:-width]))
            cells.append(row[-width:])
            if is_total:
                break
        if not 2 <= len(labels) <= width + 3:
            continue
        above = " ".join(grid[top - 1]) if top and _trailing_numbers(grid[top - 1]) == 0 else ""
        for corner, headings in _headings(lines[top], header, width, labels):
            beside = " ".join(grid[top + 1]) if has_gap else ""
            if matrix := _matched(labels, headings, cells, corner, above, beside):
                return matrix
    return None


def _headings(line: str, header: list[str], width: int, labels: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Ways to split a line into a corner and headings, which may have spaces in them."""
    wide = re.split(r" {2,}", line.strip())
    names = sorted({_class_name(label) for label in labels}, key=len, reverse=True)
    known = "|".join(map(re.escape, names))
    matched = re.findall(
        rf"(?i)(?:(?:{_AXES['truth']}|{_AXES['prediction']}):? )?(?:{known})(?!\S)|\S+", " ".join(header)
    )
    for cells in header, wide, matched:
        if len(cells) >= width:
            yield " ".join(cells[:-width]), cells[-width:]


def _matched(
    labels: list[str], headings: list[str], cells: list[list[str]], corner: str, above: str, beside: str
) -> _Matrix | None:
    rows, columns = [[_class_name(label) for label in side] for side in (labels, headings)]
    row_axes = _axes(" ".join(a for a, name in zip(labels, rows, strict=True) if a != name))[:1] + _axes(
        beside
    )
    column_axes = _axes(" ".join(a for a, name in zip(headings, columns, strict=True) if a != name))[:1]
    if len(in_corner := list(dict.fromkeys(_axes(corner)))) == 2:
        row_axes, column_axes = [*row_axes, in_corner[0]], [*column_axes, in_corner[1]]
    elif beside or (row_axes and in_corner != row_axes[:1]):
        column_axes += in_corner
    else:
        row_axes += in_corner
    if len(set(_axes(above))) == 1 and len(above.split()) <= 3 and not is_matrix_name(above):
        column_axes += _axes(above)
    matrix = _Matrix(rows, columns, cells, "".join(row_axes[:1]), "".join(column_axes[:1]))
    keys = [[_key(name) for name in side if not _TOTAL.fullmatch(name)] for side in (rows, columns)]
    if any(len(set(side)) != len(side) or not side for side in keys):
        return None
    # A cross-tabulation leaves out a class that was never predicted.
    is_crossed = bool(beside) or {matrix.row_axis, matrix.column_axis} == set(_AXES)
    is_nested = set(keys[0]) <= set(keys[1]) or set(keys[1]) <= set(keys[0])
    if (set(keys[0]) == set(keys[1]) and len(keys[0]) > 1) or (is_crossed and is_nested):
        return matrix
    is_square = len(keys[0]) == len(keys[1])
    if is_crossed and is_square and matrix.row_axis and matrix.column_axis and (above or beside):
        raise refusal("matrix_classes")
    return None


def _without_totals(matrix: _Matrix) -> _Matrix:
    """The last row, if it holds totals, is checked and dropped; then the matrix is turned over."""
    cells = matrix.cells
    if _TOTAL.fullmatch(matrix.rows[-1]):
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
        (_key(row), _key(column)): count_in(cell) or 0
        for row, line in zip(plain.rows, plain.cells, strict=True)
        for column, cell in zip(plain.columns, line, strict=True)
    }
    sides = [plain.rows, plain.columns]
    if plain.row_axis == "prediction" or plain.column_axis == "truth":
        cells, sides = {(b, a): count for (a, b), count in cells.items()}, sides[::-1]
    classes = {_key(name): name for name in max(sides, key=len)}
    rows = [[cells.get((true, predicted), 0) for predicted in classes] for true in classes]
    return counts_of(list(classes.values()), rows, not (plain.row_axis or plain.column_axis), notes)
