"""COCO's annotation files and result files. Only their boxes are read."""

from __future__ import annotations

import json
import re
from array import array
from collections import Counter
from math import nan
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Code, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.box_lists import BoxFile, BoxRows, corner_columns
from metrics_core.tables.limits import MOST_ROWS, refusal, require_shape
from metrics_core.tables.nesting import require_shallow_json

# Outlines are most of an annotation file, and are cheaper to skip than to decode.
_OUTLINES = re.compile(r'"(?:segmentation|counts|keypoints)"\s*:\s*\[[-+\d\s.,eE\[\]]*\]')


def looks_like_coco(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*\]\s*$|\[\s*\{|\{\s*"(?!y_true"|y_pred"))', text))


def _id(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise TypeError
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


class _Boxes:
    """Takes each box out of the JSON as it is decoded, so that no object is kept for it."""

    def __init__(self) -> None:
        self.images: dict[object, int] = {}
        self.categories: dict[object, int] = {}
        # For each box: its image, its category, x, y, width, height, its score and whether it is a crowd.
        self.numbers = array("d")
        self.has_zero_id = False

    def take(self, item: dict[str, Any]) -> dict[str, Any] | None:
        if "image_id" not in item and "bbox" not in item:
            return item
        count = len(self.numbers) // 8
        if count > MOST_ROWS:
            require_shape(count, 8)
        try:
            x, y, width, height = item["bbox"]
            image = self.images.setdefault(item["image_id"], len(self.images))
            category = self.categories.setdefault(item["category_id"], len(self.categories))
            is_crowd = bool(item.get("iscrowd"))
            self.numbers.extend((image, category, x, y, width, height, item.get("score", nan), is_crowd))
        except KeyError as error:
            raise refusal("boxes.missing", number=count + 1, name=Code(error.args[0])) from None
        except (TypeError, ValueError, OverflowError):
            raise refusal("boxes.entry", number=count + 1) from None
        self.has_zero_id |= item.get("id") == 0
        return None


def from_coco(text: str) -> BoxFile:
    boxes, text = _Boxes(), _OUTLINES.sub('"":0', text)
    try:
        require_shallow_json(text)
        rest = json.loads(text, object_hook=boxes.take, strict=False)
    except json.JSONDecodeError as error:
        raise refusal(
            "boxes.json", near=Code(text[max(0, error.pos - 30) : error.pos + 10].strip())
        ) from None
    except RecursionError:
        raise refusal("boxes.not_coco") from None
    listed = rest.get("annotations") if isinstance(rest, dict) else rest
    numbers = np.array(boxes.numbers).reshape(-1, 8)
    if not isinstance(listed, list) or not listed.count(None) == len(listed) == len(numbers):
        raise refusal("boxes.not_coco")
    try:
        return _file(boxes, numbers, rest)
    except (TypeError, KeyError):
        raise refusal("boxes.not_coco") from None


def _file(boxes: _Boxes, numbers: Array, rest: Any) -> BoxFile:
    images, categories = list(map(_id, boxes.images)), list(map(_id, boxes.categories))
    is_sound = np.isfinite(numbers[:, 2:6]).all(axis=1) & (numbers[:, 4:6] >= 0).all(axis=1)
    if not is_sound.all():
        raise refusal("boxes.entry", number=int(is_sound.argmin()) + 1)
    has_score = ~np.isnan(numbers[:, 6])
    # Labelling tools may leave a score on a true box, so the list of categories marks an annotation file.
    is_annotation = isinstance(rest, dict) and "categories" in rest and not (len(numbers) and has_score.all())
    if not is_annotation and (has_score.any() or not len(numbers)):
        if not has_score.all():
            raise refusal("boxes.missing", number=int(has_score.argmin()) + 1, name=Code("score"))
        return BoxFile(
            predicted=_rows(numbers, images, categories, Column.of_numbers(numbers[:, 6], are_exact=True))
        )
    lists = rest if isinstance(rest, dict) else {}
    names = _category_names(lists.get("categories", ()))
    known = frozenset(_id(image["id"]) for image in lists["images"]) if "images" in lists else None
    is_listed = np.array([known is None or id in known for id in images], bool)[numbers[:, 0].astype(int)]
    is_listed &= np.array([not names or id in names for id in categories], bool)[numbers[:, 1].astype(int)]
    notes = [Phrase("detection.read.zero_id")] if boxes.has_zero_id else []
    if not is_listed.all():
        notes.append(Phrase("detection.read.unlisted", count=f"{np.count_nonzero(~is_listed):,}"))
    numbers = numbers[is_listed]
    flags = Column.of_codes(["", "1"], numbers[:, 7].astype(np.int8))
    true = _rows(numbers, images, [names.get(id, id) for id in categories], flags)
    return BoxFile(true, None, notes, known, names)


def _category_names(categories: Any) -> dict[str, str]:
    """Two categories of one name are told apart by their ids."""
    names = {_id(each["id"]): _id(each.get("name") or each["id"]).strip() for each in categories}
    uses = Counter(names.values())
    return {id: name if name and uses[name] == 1 else f"{name} #{id}".strip() for id, name in names.items()}


def _rows(numbers: Array, images: list[str], categories: list[str], last: Column) -> BoxRows:
    labels = [
        Column.of_codes(
            [text.encode(errors="replace").decode() for text in texts] or [""], codes.astype(np.int32)
        )
        for texts, codes in zip((images, categories), numbers.T, strict=False)
    ]
    return BoxRows([*labels, *corner_columns(*numbers.T[2:6]), last], np.zeros(len(numbers), np.int32))
