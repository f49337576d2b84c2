"""Boxes as an exercise writes them: named coordinates, pairs of corners, or lists under titles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from metrics_core.inputs.typed import looks_numeric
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
from metrics_core.tables.limits import refusal
from metrics_core.tables.texts.names import side_of_boxes

_NUMBER = r"-?(?:\d++\.?\d*+|\.\d++)"
_POINT = rf"\( *({_NUMBER}) *, *({_NUMBER}) *\)"
_CORNERS = re.compile(rf"\(?{_POINT}[^\d\n()]{{0,20}}{_POINT}\)?")
_NAMED = re.compile(rf"""["']?\b([^\W\d]\w{{0,12}})["']? *[=:] *({_NUMBER})""")
_SIZE = re.compile(r"(?i)size|\bwh\b|大小|尺寸")
_IMAGE = re.compile(r"(?i)(?:img|image|frame|图像|图片|图)[\W_]*\d+|.*\.(?:jpe?g|png)|\d{4,}")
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
    return side_of_boxes(line) if len(line) < 40 and not re.search(r"\d\W+\d|[,;\t]\w", line) else None


def has_titles(text: str) -> bool:
    """Whether it begins with a title such as `Ground truth:`, above rows with no header."""
    top = [line.strip() for line in text[:2_000].splitlines() if line.strip()][:2]
    if len(top) < 2 or is_header(_cells(top[0])):
        return False
    return bool(_side_titled(top[0])) and sum(map(looks_numeric, _cells(top[1]))) > 3


def _cells(line: str) -> list[str]:
    return re.findall(r"[^\t,;，()\[\]]+" if "\t" in line else r"[^\s,;，()\[\]]+", line)


def from_titled(text: str) -> list[BoxFile]:
    """Each list of boxes under its title. A row may lack the image, the class or both."""
    lists: dict[str, list[Sequence[str]]] = {}
    side = ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if titled := _side_titled(line):
            side = titled
        else:
            lists.setdefault(side, []).append(_cells(line))
    # The number of cells before the box and its score.
    counts = {len(row) - (5 if side == "predicted" else 4) for side, rows in lists.items() for row in rows}
    if len(counts) != 1 or (count := counts.pop()) not in (0, 1, 2):
        raise refusal("boxes.titled")
    are_images = all(_IMAGE.fullmatch(row[0]) for rows in lists.values() for row in rows)
    labels = ["image"] if count == 1 and are_images else ["image", "class"][2 - count :]
    files = []
    for side, rows in lists.items():
        columns = [Column(cells) for cells in zip(*rows, strict=True)]
        names, note = [*labels, *LAYOUTS[0]], "corners"
        if side == "predicted":
            is_first = is_score_first(columns[count:])
            names.insert(count if is_first else len(names), "score")
            note = "score_first" if is_first else "score_last"
        files.append(
            from_cells([Column([n, *cells]) for n, cells in zip(names, columns, strict=True)]).noting(note)
        )
    return files
