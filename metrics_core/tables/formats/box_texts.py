"""Lists of boxes in a text with no header, whose titles or comments may say what their numbers are."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metrics_core.locales import Label
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.box_layouts import (
    CORNERS,
    YOLO_ROW,
    Layout,
    answered,
    corners_of,
    layout_note,
    layouts_in,
)
from metrics_core.tables.formats.box_lists import BoxFile, BoxRows, from_cells, is_header
from metrics_core.tables.limits import refusal
from metrics_core.tables.texts.names import side_of_boxes
from metrics_core.tables.texts.stated_options import CUTOFF

_NUMBERS = re.compile(r"(?<![\w.])\d[\d.]*+\W+\d")
_CUTOFF = re.compile(CUTOFF, re.IGNORECASE)


def without_cutoffs(text: str) -> str:
    """Without remarks such as `Confidence threshold: 0.7`."""
    return "\n".join(
        rest if (rest := _CUTOFF.sub("", line)) == line or re.search(r"\w|[][]", rest) else ""
        for line in text.split("\n")
    )


def require_above_cutoffs(text: str, predicted: BoxRows) -> None:
    """A stated confidence threshold changes nothing if every detection reaches it."""
    scores = predicted.columns[6].numbers().values
    for said in set(_CUTOFF.findall(text)):
        cutoff = float(re.findall(r"\d*\.?\d+", said)[-1])
        if (scores < cutoff / (100 if "%" in said and scores.max(initial=0) <= 1 else 1)).any():
            raise refusal("boxes.cutoff", text=Label(said[:80]))


def is_yolo(text: str) -> bool:
    """Whether each line is a class and a box in fractions. In `0 0 0.1 0.1 0.3 0.3`, an image comes first."""
    rows = [YOLO_ROW.fullmatch(line) for line in text.splitlines() if line.strip()]
    return all(rows) and any(row and "." in row[2].split()[0] for row in rows)


def _converted(rows: BoxRows | None, layout: Layout) -> BoxRows | None:
    if rows is None or layout == CORNERS:
        return rows
    values = np.array([column.numbers().values for column in rows.columns[2:6]])
    if not np.isfinite(values).all():
        raise refusal("boxes.layout")
    corners = [Column.of_numbers(each.round(9), are_exact=True) for each in corners_of(values, layout)]
    return replace(rows, columns=[*rows.columns[:2], *corners, rows.columns[6]])


def _is_table_header(line: str) -> bool:
    """A header has nothing but the names of columns."""
    cells = re.split(r"[,;\t|，]" if re.search(r"[,;\t|，]", line) else " +", line.strip())
    return is_header(cells) and not re.search(r"[#:：(（\[]", line)


def stated_layouts(text: str) -> dict[str, set[Layout]]:
    """For each side, or for both under "". Empty if a header names the columns."""
    stated: dict[str, set[Layout]] = {}
    side = ""
    for line in text.splitlines():
        if not re.search(r"[^\W\d]", line):
            continue
        if _is_table_header(line):
            return {}
        own = side_of_boxes(re.split(r"[\[(,]", line)[0][:60])
        side = own or side
        if said := layouts_in(line):
            # A line of its own, after the lists, speaks of both.
            stated.setdefault(side if own or _NUMBERS.search(line) else "", set()).update(said)
    return stated


def with_stated_layout(text: str, answer: str, read: Callable[[str], list[BoxFile]]) -> list[BoxFile]:
    """`read` takes the text without its remarks, and takes every box for corners."""
    stated = stated_layouts(text)
    lines = text.splitlines()
    if stated:
        lines = [line if "[" in line and _NUMBERS.search(line) else _without_remark(line) for line in lines]
        text = "\n".join(lines)
    if is_yolo(text):
        rows = [[*line.split(), ""][:6] for line in ["class x1 y1 x2 y2 score", *lines] if line.strip()]
        files, is_open = [from_cells([Column(cells) for cells in zip(*rows, strict=True)])], True
    else:
        files, is_open = read(text), is_yolo("\n".join(filter(_NUMBERS.search, lines)))
    if not (stated or is_open):
        return files

    def layout_of(side: str) -> Layout:
        said = stated.get(side) or stated.get("") or set[Layout]()
        is_plain = not said and not is_open and set[Layout]().union(*stated.values()) == {CORNERS}
        return CORNERS if is_plain else next(iter(said)) if len(said) == 1 else answered(answer)

    converted = []
    for file in files:
        true, predicted = [
            layout_of(side) if getattr(file, side) else CORNERS for side in ("true", "predicted")
        ]
        notes = [layout_note(layout) for layout in dict.fromkeys((true, predicted)) if layout != CORNERS]
        kept = [note for note in file.notes if not (notes and note.key.endswith(("corners", "no_header")))]
        converted.append(
            BoxFile(_converted(file.true, true), _converted(file.predicted, predicted), [*kept, *notes])
        )
    return converted


def _without_remark(line: str) -> str:
    if not layouts_in(line):
        return line
    if _NUMBERS.search(line):
        return line.partition("#")[0].rstrip()
    if re.match(r"\s*\w+ *= *(?:np\.array\()?\[", line):
        return line
    titles = {"true": "Ground truth:", "predicted": "Detections:"}
    return titles.get(side_of_boxes(re.split(r"[\[(,]", line)[0][:60]) or "", "")
