"""The one or two boxes of a text or a file, as corners."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from unicodedata import normalize

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.errors import InputError
from metrics_core.locales import Phrase
from metrics_core.tables.formats.box_layouts import (
    CORNERS,
    YOLO_ROW,
    Layout,
    answered,
    corners_of,
    is_doubtful,
    layout_note,
    layouts_in,
)
from metrics_core.tables.formats.grids import Grid, grid_error, grids_in
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.formats.typed_boxes import with_plain_corners
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.names import side_of_boxes

_LONGEST_TYPED = 5_000
_TWO_NUMBERS = re.compile(r"(?<![\w.])\d[\d.]*+[^\w\n]{1,9}\d|^\W*\d[\d.]*+\W*$|[=:] *\d.*[=:] *\d")
_COMMENT = re.compile(r"#|//|(?<=[\d\])])\s++[(\[]?(?=[^\W\d])(?=(?:[a-z]\d|\D){1,200}+$)")
_FIELD_LIST = re.compile(r"[(\[] *[^\W\d][^()\[\]]{0,80}[)\]]")
_VOC_BOX = re.compile(r"(?s)<bndbox>(.{0,400}?)</bndbox>")


def _parts(text: str) -> Iterator[tuple[set[Layout], str]]:
    """Runs of lines with what is said of their boxes: on the line, in the heading above, or anywhere."""
    lines = [(layouts_in(line), bool(_TWO_NUMBERS.search(line)), line) for line in text.splitlines()]
    heading = {layout for said, has_box, _ in lines if not has_box for layout in said}
    placed: list[tuple[set[Layout], str]] = []
    waiting = ""
    for said, has_box, line in lines:
        if has_box and len(said) > 1:
            raise grid_error("no_box")
        heading = said if said and not has_box else heading
        line = _COMMENT.split(line)[0] if has_box and line.lstrip()[:1] != "#" else line
        line = _FIELD_LIST.sub("", line) if said else line
        if has_box or not said or "[" in line or side_of_boxes(line):
            waiting += line + "\n"
        if has_box:
            placed.append((said or heading, waiting))
            waiting = ""
    runs = [(said, "".join(line for _, line in run)) for said, run in groupby(placed, lambda each: each[0])]
    *first, (said, last) = runs or [(heading, "")]
    yield from [*first, (said, last + waiting)]


def _grids(content: bytes | str, encoding: str | None = None) -> list[Grid]:
    try:
        return grids_in(content, encoding)
    except InputError as error:
        if error.id in ("grid.none", "grid.not_a_number", "grid.ragged", "grid.gap"):
            raise grid_error("no_box") from None
        raise


def _rows(grid: Grid) -> Iterator[tuple[str, Array]]:
    values = grid.values
    if values.shape in ((4, 1), (4, 2)):
        values = values.T
    elif values.shape == (2, 2):
        values = values.reshape(1, 4)
    if values.shape[1] != 4:
        raise grid_error("box_size", count=values.shape[1])
    # The heading of two rows or two columns may name both, in their order.
    parts = re.split(r"[,;\t]|\s+", grid.title.strip(",;"))
    titles = [grid.title] if len(values) == 1 else parts if len(parts) == len(values) else [""] * 3
    return zip(titles, values[:3].astype(float), strict=False)


def boxes_in(file: TextFile) -> tuple[list[Grid], list[Phrase]]:
    """Each box as a row of corners, and notes that say how its numbers were read."""
    found: list[tuple[set[Layout], Grid]] = []
    notes, is_open = list[Phrase](), False
    if len(file.content) <= _LONGEST_TYPED and (
        isinstance(file.content, str) or file_format(file.content) == "text"
    ):
        text = normalize("NFKC", file.text())
        if in_xml := _VOC_BOX.findall(text):
            text = "\n".join(
                " ".join(re.sub(r"</\w+>|<", " ", box).replace(">", "=").split()) for box in in_xml
            )
        text, yolo_rows = YOLO_ROW.subn(r"\2", text) if "." in text else (text, 0)
        plain, is_sized = with_plain_corners(text)
        notes += [Phrase("data.pair.named_sizes")] * is_sized
        parts = list(_parts(plain))
        is_open = (
            bool(yolo_rows)
            or is_doubtful(plain)
            or (not is_sized and any(said - {CORNERS} for said, _ in parts))
        )
        found = [(said, grid) for said, part in parts for grid in _grids(part)]
    else:
        heading: set[Layout] = set()
        for grid in _grids(file.content, file.encoding):
            found.append((heading := layouts_in(grid.title) or heading, grid))
    boxes, layouts = [], list[Layout | None]()
    for said, grid in found:
        is_asked = len(said) > 1 or (not said and (is_open or file.layout))
        layouts.append(layout := answered(file.layout) if is_asked else next(iter(said), None))
        for title, values in _rows(grid):
            title = title.removesuffix("xyxy").strip(" =:")
            # A table's first box has the header in its title.
            title = title.split()[-1] if " " in title and layouts_in(title) else title
            boxes.append(Grid(title, np.array(corners_of(values, layout or CORNERS))))
    for layout in dict.fromkeys(layouts):
        if layout is None:
            notes.append(Phrase("data.pair.corners"))
        elif layout != CORNERS:
            notes.append(layout_note(layout))
    return boxes, notes
