"""True boxes and detections, from COCO's JSON, from a table, or from lists in brackets."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import tidy
from metrics_core.locales import Code, Label, Listing, Phrase
from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.formats.number_styles import with_plain_numbers
from metrics_core.tables.limits import LONGEST_CODE, refusal, require_shape
from metrics_core.tables.texts.names import side_of_boxes

# What a column may be called, in lower case and without spaces or punctuation.
_NAMES = {
    "image": "image imageid imagename img imgid file filename frame 图像 图片 图像编号 文件名",
    "class": "class classname classid category categoryname categoryid label labelname name 类别 标签",
    "x1": "x1 xmin minx left x 左",
    "y1": "y1 ymin miny top y 上",
    "x2": "x2 xmax maxx right 右",
    "y2": "y2 ymax maxy bottom 下",
    "cx": "cx xc xcenter xcentre centerx centrex",
    "cy": "cy yc ycenter ycentre centery centrey",
    "w": "w width 宽 宽度",
    "h": "h height 高 高度",
    "score": "score scores confidence conf prob probability 得分 分数 置信度",
    "ignore": "iscrowd crowd difficult ignore 忽略",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
LAYOUTS = ("x1", "y1", "x2", "y2"), ("cx", "cy", "w", "h"), ("x1", "y1", "w", "h")
_NAMED_LIST = re.compile(r"\b([^\W\d]\w{0,40})[\"']?\s*[=:]\s*(?:np\.array\(\s*)?(?=[\[(])")
_SCALAR = re.compile(r"\b(?:np\.(?:float|u?int|str_)\d*|tensor)\(([^][()]*)\)")
_TOKEN = re.compile(r"""\"[^"\n]*"|'[^'\n]*'|#.*|[][()]|[^][(),"'\s]+""")
_TOP_LINES = 20
# Adding a width to a coordinate leaves a residue of floating point beyond these decimals.
_DECIMALS = 9
_RESIDUE = 1e-15


@dataclass(frozen=True, slots=True)
class BoxRows:
    """The columns image, class, x1, y1, x2, y2, and a score or a 1 for a true box that is ignored."""

    columns: Sequence[Column]
    # Each row's line in its file, or 0.
    lines: Array


@dataclass(frozen=True, slots=True)
class BoxFile:
    """What one input holds. A side is None if the input lacks it, which differs from a side with no boxes."""

    true: BoxRows | None = None
    predicted: BoxRows | None = None
    notes: Sequence[Phrase] = ()
    # From a COCO annotation file: the ids of its images, and each category's name by its id.
    images: frozenset[str] | None = None
    categories: dict[str, str] = field(default_factory=dict)

    def noting(self, id: str) -> BoxFile:
        return replace(self, notes=[*self.notes, Phrase(f"detection.read.{id}")])


def is_score_first(columns: Sequence[Column]) -> bool:
    """Whether five columns are a score and then a box in pixels, as in VOC's files of results."""
    values = np.array([column.numbers().values for column in columns])[:, ~columns[-1].blanks()]
    if not values.size or not np.isfinite(values).all():
        return False
    first, is_fraction = values[0], values[0] % 1 > 0
    is_score = first.min() >= 0 and first.max() <= 1 and is_fraction.any()
    if is_score:
        return bool(values[1:-1].max() > 1 and values[-1].max() > 1)
    # No percentage passes 100, so a last column that does is a coordinate.
    is_box = (values[3:] >= values[1:3]).all()
    return bool(is_box and first.min() >= 0 and first.max() <= 100 < values[-1].max())


def _with_score_last(columns: Sequence[Column]) -> list[Column]:
    """Five columns, with the first cell of each full row moved to its end. A true box has only four."""
    is_short = columns[-1].blanks().tolist()
    return [
        Column([own if stays else moved for own, moved, stays in zip(column, after, is_short, strict=True)])
        for column, after in zip(columns, [*columns[1:], columns[0]], strict=True)
    ]


def corner_columns(x: Array, y: Array, width: Array, height: Array) -> list[Column]:
    """A detector's 17 digits are all kept. Cut short, they would pass for typed, and be printed in full."""

    def column(values: Array, size: Array) -> Column:
        short = values.round(_DECIMALS)
        is_residue = np.abs(short - values) <= _RESIDUE * (np.abs(values) + np.abs(size))
        return Column.of_numbers(np.where(is_residue, short, values), are_exact=True)

    with np.errstate(all="ignore"):
        return list(map(column, (x, y, x + width, y + height), (width, height) * 2))


def _rows_from(text: str, start: int) -> list[list[str]]:
    """The rows of the list that opens at `start`, each of seven cells."""
    rows: list[list[str]] = []
    depth = 0
    for found in _TOKEN.finditer(text, start):
        token = found[0]
        if token in ("[", "(") and depth < 2:
            depth += 1
            if depth == 2:
                rows.append([])
        elif token in ("]", ")") and depth:
            depth -= 1
            if not depth:
                return [[*row, ""][:7] for row in rows]
            if len(rows[-1]) not in (6, 7):
                raise refusal("boxes.width", count=len(rows[-1]))
        elif token[0] == "#":
            continue
        elif depth == 2 and token not in ("[", "("):
            rows[-1].append(token[1:-1] if token[0] in "\"'" else token)
        else:
            break
    raise refusal("boxes.lists")


def from_brackets(text: str) -> BoxFile:
    """Rows such as [0, "cat", 0, 0, 2, 2]. Names such as y_true and y_pred say whose they are."""
    if len(text) > LONGEST_CODE:
        raise refusal("boxes.long_lists", limit=f"{LONGEST_CODE:,}")
    text, sides = _SCALAR.sub(r"\1", text), {}
    for found in _NAMED_LIST.finditer(text):
        if side := side_of_boxes(found[1]):
            if side in sides:
                raise refusal("boxes.lists")
            sides[side] = _rows_from(text, found.end())
    if not sides:
        return from_cells(
            [Column(cells) for cells in zip(*_rows_from(text, 0), strict=True)], has_header=False
        )
    true, predicted = [
        BoxRows([Column([row[n] for row in rows]) for n in range(7)], np.zeros(len(rows), np.int32))
        if (rows := sides.get(name)) is not None
        else None
        for name in ("true", "predicted")
    ]
    if predicted and is_score_first(predicted.columns[2:]):
        columns = [*predicted.columns[:2], *_with_score_last(predicted.columns[2:])]
        return BoxFile(true, replace(predicted, columns=columns)).noting("score_first")
    return BoxFile(true, predicted)


def _key(name: str) -> str:
    return re.sub(r"^b?box|[\W_]", "", tidy(name).lower())


def field_named(name: str) -> str | None:
    return _FIELDS.get(_key(name))


def is_header(row: Sequence[str]) -> bool:
    return len(set(map(field_named, row)) - {None}) > 3


def from_cells(cells: Sequence[Column], has_header: bool | None = None) -> BoxFile:
    """A table with a row for each box. A row is a detection if it has a score."""
    top = list(zip(*[column.head(_TOP_LINES) for column in cells], strict=True))
    header = next((n for n, row in enumerate(top) if is_header(row)), None)
    if has_header is False:
        header = None
    is_used = ~np.logical_and.reduce([column.blanks() for column in cells], initial=True)
    (lines,) = np.atleast_1d(is_used).nonzero()
    lines = lines[lines > (-1 if header is None else header)].astype(np.int32)
    require_shape(len(lines), len(cells))
    if header is None and not len(lines):
        raise refusal("boxes.none")
    columns = taken_together(cells, lines)
    named, notes = _by_place(columns) if header is None else (_by_name(columns, top[header]), [])
    if "x2" not in named and re.search("(?i)yolo|cent(er|re)|中心", str(top[: header or 0])):
        # A title says that x and y are the centre.
        named = {{"x1": "cx", "y1": "cy"}.get(name, name): column for name, column in named.items()}
    layout = next((layout for layout in LAYOUTS if named.keys() >= set(layout)), None)
    if layout is None:
        names = [Label(name) for name in top[header or 0][:12]]
        raise refusal("boxes.columns", names=Listing("plain", names, len(cells)))
    for name in "image", "class":
        if name not in named:
            named[name] = Column.filled("1", len(lines))
            notes.append(Phrase(f"detection.read.one_{name}"))
    plain, styles = with_plain_numbers([named[name].cell_bytes() for name in layout])
    corners = list(map(Column, plain))
    if "w" in layout:
        corners = _from_sizes(corners, layout, lines)
        notes.append(Phrase(f"detection.read.{'centres' if 'cx' in layout else 'sizes'}"))
    blank = Column.filled("", len(lines))
    scores, flags = named.get("score", blank), named.get("ignore", blank)
    has_score, sides = ~scores.blanks(), []
    for last, rows in (flags, ~has_score), (scores, has_score):
        (rows,) = rows.nonzero()
        is_there = len(rows) or (not len(lines) and (last is scores) == ("score" in named))
        side = taken_together([named["image"], named["class"], *corners, last], rows)
        sides.append(BoxRows(side, lines[rows] + 1) if is_there else None)
    if all(sides):
        notes.append(Phrase("detection.read.by_score"))
    return BoxFile(sides[0], sides[1], [*notes, *styles])


def _by_place(columns: Sequence[Column]) -> tuple[dict[str, Column], list[Phrase]]:
    used = [column for column in columns if not column.blanks().all()]
    if len(used) not in (6, 7):
        raise refusal("boxes.width", count=len(used))
    note = "no_header"
    if len(used) == 7 and is_score_first(used[2:]):
        used[2:], note = _with_score_last(used[2:]), "no_header_score_first"
    named = dict(zip(("image", "class", *LAYOUTS[0], "score"), used, strict=False))
    # A last column of 0s and 1s flags boxes to ignore. One with only 1s is taken for scores.
    if "score" in named and {"0"} <= set(named["score"].first_distinct(4)) <= {"0", "1", ""}:
        named["ignore"] = named.pop("score")
    return named, [Phrase(f"detection.read.{note}")]


def _by_name(columns: Sequence[Column], names: Sequence[str]) -> dict[str, Column]:
    """Of two columns for one field, such as `class_id` and `class`, the better name is taken."""
    named: dict[str, Column] = {}
    keys = list(map(_key, names))
    for name, field_ in _FIELDS.items():
        if keys.count(name) > 1:
            raise refusal("boxes.twice", name=Label(names[keys.index(name)]))
        if name in keys:
            named.setdefault(field_, columns[keys.index(name)])
    return named


def _from_sizes(columns: Sequence[Column], layout: Sequence[str], lines: Array) -> list[Column]:
    numbers = [column.numbers() for column in columns]
    for name, found in zip(layout, numbers, strict=True):
        for row, error in found.faults.items():
            place = Phrase("sheet.place.box_column", line=int(lines[row]) + 1, name=Code(name.rstrip("1")))
            raise refusal("boxes.cell", reason=error.phrase(place))
    x, y, width, height = [found.values for found in numbers]
    if "cx" in layout:
        x, y = x - width / 2, y - height / 2
    return corner_columns(x, y, width, height)


def joined(files: Sequence[BoxFile]) -> tuple[BoxRows, BoxRows, list[Phrase]]:
    """The true boxes, the detections and notes on them, from one input or two in either order."""
    truths = [file for file in files if file.true]
    results = [file.predicted for file in files if file.predicted]
    for side, found in ("true", truths), ("predicted", results):
        if len(found) != 1:
            raise refusal(f"boxes.{'both' if found else 'no'}_{side}")
    (truth,), (predicted,) = truths, results
    assert truth.true
    require_shape(len(truth.true.lines) + len(predicted.lines), 8)
    notes = list({(note.key, repr(note.facts)): note for file in files for note in file.notes}.values())
    images, classes, *numbers = predicted.columns
    if truth.images is not None and (unknown := [i for i in images.distinct()[0] if i not in truth.images]):
        raise refusal("boxes.unknown_images", ids=_listed(unknown))
    if truth.categories:
        known = {*truth.categories, *[name for name in truth.categories.values() if not name.isdecimal()]}
        if unknown := [id for id in classes.distinct()[0] if id not in known]:
            notes.append(Phrase("detection.read.unknown_categories", ids=_listed(unknown)))
        # An unknown id must not be taken for a category that has a number for its name.
        names = {id: f"#{id}" for id in unknown if id.isdecimal()} | truth.categories
        predicted = replace(predicted, columns=[images, classes.mapped(names), *numbers])
    return truth.true, predicted, notes


def _listed(ids: Sequence[str]) -> Listing:
    return Listing("plain", [Code(id[:40]) for id in ids[:5]], len(ids))
