"""Boxes as an exercise writes them: named coordinates, pairs of corners, or lists under titles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from metrics_core.inputs.typed import looks_numeric
from metrics_core.locales import Label
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.box_layouts import layouts_in
from metrics_core.tables.formats.box_lists import (
    LAYOUTS,
    BoxFile,
    field_named,
    from_cells,
    is_header,
    is_score_first,
)
from metrics_core.tables.formats.box_names import label_fields, without_marks
from metrics_core.tables.limits import refusal
from metrics_core.tables.texts.names import side_of_boxes

_NUMBER = r"-?(?:\d++\.?\d*+|\.\d++)"
_POINT = rf"\( *({_NUMBER}) *, *({_NUMBER}) *\)"
_CORNERS = re.compile(rf"\(?{_POINT}[^\d\n()]{{0,20}}{_POINT}\)?")
_NAMED = re.compile(rf"""["']?\b([^\W\d]\w{{0,12}})["']? *[=:] *({_NUMBER})""")
_SIZE = re.compile(r"(?i)size|\bwh\b|大小|尺寸")
_SPACED_IMAGE = re.compile(r"(?i)\b(img|image|frame|图像|图片) (?=\d+[:：]? +[^\W\d]|\d+[:：])")
_HEADING = re.compile(r"(?i)^\W*(?:exercise|problem|question|example|练习|例|第)? ?\d{1,3}\b(?!\.\d)")
_LONGEST_LINE = 300


def with_plain_corners(text: str) -> tuple[str, bool]:
    """The text with `title xyxy: x1 y1 x2 y2` for each such box, and whether any had a width."""
    lines, is_sized = unicodedata.normalize("NFKC", text).splitlines(), False
    mark = "[{}]" if "[" in text else "{}"
    has_sizes = any("w" in layout for line in lines for layout in layouts_in(line))
    for n, line in enumerate(lines):
        if len(line) > _LONGEST_LINE:
            continue
        pairs = [pair for pair in _NAMED.finditer(line) if field_named(pair[1])]
        named = {field_named(pair[1]): float(pair[2]) for pair in pairs}
        layout = next((layout for layout in LAYOUTS if named.keys() >= set(layout)), None)
        if layout and len(named) == len(pairs):
            x, y, right, bottom = [named[name] for name in layout]
            if "w" in layout:
                x, y = (x - right / 2, y - bottom / 2) if "cx" in layout else (x, y)
                right, bottom, is_sized = x + right, y + bottom, True
            title, corners = line[: pairs[0].start()], [str(round(v, 9)) for v in (x, y, right, bottom)]
        elif len(found := list(_CORNERS.finditer(line))) == 1 and not (has_sizes or _SIZE.search(line)):
            title, corners = line[: found[0].start()], list(found[0].groups())
        else:
            continue
        # Named numbers and points are corners by now, whatever a heading says of other boxes.
        title = " ".join(re.findall(r"\w+", "" if layouts_in(title) else title))[-30:]
        lines[n] = f"{title} xyxy: {mark.format(' '.join(corners))}".lstrip()
    return "\n".join(lines), is_sized


def _side_titled(line: str) -> str | None:
    is_row = re.search(r"\d\W+\d|[,;\t]\w", line)
    return (
        side_of_boxes(line.partition("(")[0]) or side_of_boxes(line)
        if len(line) < 80 and not is_row
        else None
    )


def has_titles(text: str) -> bool:
    """Whether its first box stands under a title such as `Ground truth:`, with no header."""
    above = ""
    for line in filter(None, map(str.strip, text[:2_000].splitlines())):
        if is_header(_cells(line)):
            return False
        if sum(map(looks_numeric, _cells(line))) > 3:
            return bool(above)
        above = _side_titled(line) or above
    return False


def _cells(line: str) -> list[str]:
    line = _SPACED_IMAGE.sub(r"\1_", line)
    return re.findall(r"[^\t,;，()\[\]]+" if "\t" in line else r"[^\s,;，()\[\]]+", line)


def _lines_by_side(text: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    side = ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if titled := _side_titled(line):
            side = titled
        elif side:
            lists.setdefault(side, []).append(line)
        elif re.search(r"\d", _HEADING.sub("", line)):
            raise refusal("boxes.line", text=Label(line[:80]))
    return lists


def _rows(lines: Sequence[str], width: int) -> list[tuple[list[str], list[str]]]:
    """Each line's words, and its last `width` numbers."""
    rows = []
    for line, bare in zip(lines, without_marks(lines), strict=True):
        # In `10. 10. 50. 50.`, the first number is no list mark.
        cells = _cells(bare if len(_cells(bare)) >= width else line)
        words, numbers = [word for cell in cells[:-width] if (word := cell.strip(" :："))], cells[-width:]
        # A further number, such as a flag, would shift the box.
        is_shifted = words[1:] and looks_numeric(words[-1]) and not re.search(r"\d|\.\w", words[-2])
        if is_shifted or any(map(looks_numeric, words[2:])) or sum(map(looks_numeric, numbers)) < width:
            raise refusal("boxes.line", text=Label(line[:80]))
        rows.append((words, numbers))
    return rows


def from_titled(text: str, answers: str = "") -> list[BoxFile]:
    """Each list of boxes under its title. The rows may lack the image, the class or both."""
    lists = {side: _rows(lines, 4 + (side == "predicted")) for side, lines in _lines_by_side(text).items()}
    labels = [words for rows in lists.values() for words, _ in rows]
    shapes = {
        min(len(words), 2) if any(re.search(r"\d", w) for w in words) else -bool(words) for words in labels
    }
    if (0 in shapes and len(shapes) > 1) or (2 in shapes and 1 in map(len, labels)):
        raise refusal("boxes.titled")
    fields, files = label_fields(labels, answers), []
    count = len(fields)
    for side, rows in lists.items():
        table = [
            [*words[: count - 1], " ".join(words[count - 1 :])][:count] + numbers for words, numbers in rows
        ]
        columns = [Column(cells) for cells in zip(*table, strict=True)]
        names, note = [*fields, *LAYOUTS[0]], "corners"
        if side == "predicted":
            is_first = is_score_first(columns[count:])
            names.insert(count if is_first else len(names), "score")
            note = "score_first" if is_first else "score_last"
        files.append(
            from_cells([Column([n, *cells]) for n, cells in zip(names, columns, strict=True)]).noting(note)
        )
    return files
