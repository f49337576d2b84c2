"""What a heading or a comment says about the four numbers of a box."""

from __future__ import annotations

import re
from unicodedata import normalize

from metrics_core.engine import Array
from metrics_core.locales import Code, Phrase
from metrics_core.tables.formats.box_lists import LAYOUTS, field_named
from metrics_core.tables.texts.file import LayoutQuestion

# The fields of the four numbers, in their order.
Layout = tuple[str, ...]

CORNERS, CENTRED, SIZED = LAYOUTS
_ANSWERS: dict[str, Layout] = {"xyxy": CORNERS, "xywh": SIZED, "cxcywh": CENTRED}
_SHORT = _ANSWERS | {
    "ltrb": CORNERS,
    "ltwh": SIZED,
    "tlwh": SIZED,
    "xcycwh": CENTRED,
    "yxyx": ("y1", "x1", "y2", "x2"),
    "xxyy": ("x1", "x2", "y1", "y2"),
}
_FORMATS: dict[str, Layout] = {"coco": SIZED, "yolo": CENTRED, "voc": CORNERS}
_SHORT_NAME = re.compile("|".join(sorted(_SHORT, key=len, reverse=True)))
_CENTRE = re.compile(r"cent(?:er|re)|midpoint|yolo|中心")
_SIZES = re.compile(r"\b(?:w|width)\W+(?:and )?(?:h|height)\b(?! *[=:] *\d)|宽度?\W*和?高")
_DOUBT = re.compile(r"""["']bbox["']|coco|yolo""", re.IGNORECASE)
# A class's number and then a box in fractions of the image, perhaps with a score.
YOLO_ROW = re.compile(r"(?m)^ *(\d{1,4})((?: +(?=[01]\.|[01] |[01]\r?$)[\d.e-]++){4})( +[\d.e-]++)? *\r?$")


def layouts_in(line: str) -> set[Layout]:
    line = normalize("NFKC", line[:300]).casefold()
    if "x0" in line:
        line = re.sub(r"\b([xy])([01])\b", lambda name: f"{name[1]}{int(name[2]) + 1}", line)
    joined = re.sub(r"\b(?:([xy]) (?=min|max|cent)|(cent(?:er|re)) (?=[xy]\b))", r"\1\2", line)
    fields = [field_named(word) or "" for word in re.findall(r"[a-z][a-z\d_]*|[宽高左右上下]度?", joined)]
    runs = [tuple(fields[n : n + 4]) for n in range(len(fields))]
    found = {run for run in runs if set(run) in map(set, LAYOUTS)}
    found |= {_SHORT[name] for name in _SHORT_NAME.findall(line)}
    if not found and _SIZES.search(line) and not re.search("image|img|normali|图|归一", line):
        found = {SIZED}
    if not found and re.search("format|格式", line):
        found = {layout for name, layout in _FORMATS.items() if name in line}
    return {CENTRED if layout == SIZED and _CENTRE.search(line) else layout for layout in found}


def is_doubtful(text: str) -> bool:
    """Whether it names a convention that has no corners, though many keep corners under that name."""
    return bool(_DOUBT.search(text))


def answered(answer: str) -> Layout:
    for each in answer.split(","):
        if each in _ANSWERS:
            return _ANSWERS[each]
    raise LayoutQuestion("boxes", list(_ANSWERS))


def corners_of(values: Array, layout: Layout) -> list[Array]:
    """x1, y1, x2 and y2, from an array whose first axis is in that layout."""
    named = dict(zip(layout, values, strict=True))
    if "w" not in named:
        return [named[name] for name in CORNERS]
    width, height = named["w"], named["h"]
    x, y = (
        (named["cx"] - width / 2, named["cy"] - height / 2) if "cx" in named else (named["x1"], named["y1"])
    )
    return [x, y, x + width, y + height]


def layout_note(layout: Layout) -> Phrase:
    names = ", ".join(name.rstrip("1") if "w" in layout else name for name in layout)
    return Phrase("data.pair.converted", names=Code(names))
