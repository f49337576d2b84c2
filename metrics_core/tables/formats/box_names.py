"""What stands before a box: its number in a list, its image and its class."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.locales import Label
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.box_lists import BoxRows
from metrics_core.tables.texts.file import LayoutQuestion

_MARK = re.compile(
    r"(?:[(（]?(?:\d{1,4}|[a-z])[)）、]|(?:\d{1,4}|[a-z])[.．](?![\w.])|\d{1,4}\.(?=[^\W\de])|[①-⒛]|#\d{1,4}\b"
    r"|(?:gt?|d|det|p|pred|box|框) ?\d{1,4}[:：.)]|(?P<bullet>[•·]|[-*](?= )))\s*",
    re.IGNORECASE,
)
_IMAGE = re.compile(r"(?i)(?:img|image|frame|图像|图片|图)[\W_]*\d+|.*\.(?:jpe?g|png)|\d{4,}")


def without_marks(lines: Sequence[str]) -> list[str]:
    """A number that is repeated may be an image's, and stays."""
    marks = [_MARK.match(line) for line in lines]
    numbers = [mark[0] for mark in marks if mark and not mark["bullet"]]
    if len(set(numbers)) < len(numbers):
        return list(lines)
    return [line[mark.end() :] if mark else line for line, mark in zip(lines, marks, strict=True)]


def _chosen(id: str, choices: Sequence[str], example: str, answers: str) -> str:
    for choice in choices:
        if choice in answers.split(","):
            return choice
    raise LayoutQuestion(id, choices, Label(example[:40]))


def label_fields(labels: Sequence[Sequence[str]], answers: str) -> list[str]:
    """What the words before each box are. The last field takes all that remain, as in `traffic light`."""
    counts = set(map(len, labels))
    if counts <= {0, 1}:
        are_images = all(words and _IMAGE.fullmatch(words[0]) for words in labels)
        return ["image" if are_images else "class"] if 1 in counts else []
    if 1 in counts:
        return ["class"]
    if all(re.search(r"\d", words[0]) or _IMAGE.fullmatch(words[0]) for words in labels):
        return ["image", "class"]
    is_phrase = _chosen("box_words", ["phrase", "image_first"], " ".join(labels[0]), answers) == "phrase"
    return ["class"] if is_phrase else ["image", "class"]


def _may_number_boxes(sides: Sequence[Column], is_typed: bool) -> bool:
    true, predicted = [side.distinct()[0] for side in sides]
    if set(true).isdisjoint(predicted) or all(map(_MARK.fullmatch, true)):
        return True
    are_runs = is_typed and all(name == str(n) for side in sides for n, name in enumerate(side, start=1))
    return are_runs and len(true) + len(predicted) > 2


def with_meant_names(sides: Sequence[BoxRows], is_typed: bool, answers: str) -> Sequence[BoxRows]:
    """Asks about images or classes that count the rows, or that no detection shares with a true box."""
    for place, field in enumerate(("image", "class")):
        columns = [side.columns[place] for side in sides]
        if not all(map(len, columns)) or not _may_number_boxes(columns, is_typed):
            continue
        example = ", ".join(dict.fromkeys([*columns[0].head(2), *columns[1].head(2)]))
        if _chosen(f"box_{field}", [field, f"one_{field}"], example, answers) != field:
            sides = [_filled(side, place) for side in sides]
    return sides


def _filled(side: BoxRows, place: int) -> BoxRows:
    columns = list(side.columns)
    columns[place] = Column.filled("1", len(side.lines))
    return replace(side, columns=columns)
