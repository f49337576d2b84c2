"""A part's table: taking it from a page, and opening and scoring it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from metrics_core.locales import Code
from metrics_ui.lessons.model import LessonError, Record, shortened
from metrics_ui.table import links
from metrics_ui.table.catalogue import RATES, TABLE_PAGES
from metrics_ui.table.classes import positive_class, with_positive
from metrics_ui.table.damage import DAMAGE
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.options import option_texts
from metrics_ui.table.view import TableView

MOST_CELLS = 20_000
# Keys that `links.record_of` leaves out when they say nothing.
_OPTIONAL_KEYS = {"weights", "weighted", "names", "output_weights", "truth_axis", "layout", "positive"}
_OPTIONAL_KEYS |= {"order", "literal", "options", "example"}


def table_record(view: TableView) -> Record:
    """A page's table, metric and options as a part holds them. Raises `LessonError` if it is too long."""
    if view.size >= MOST_CELLS:
        raise LessonError("long_table", most=f"{MOST_CELLS:,}")
    record: Record = json.loads(json.dumps(links.record_of(view, "")))
    defaults = option_texts(view.metric.starting_options)
    record["options"] = {name: text for name, text in view.options.items() if text != defaults.get(name)}
    return {key: value for key, value in record.items() if value}


def with_stated_positive(view: TableView) -> Dataset:
    """A metric that asks for no positive class works with the last of two, so the whole part takes that."""
    dataset, metric = view.dataset, view.metric
    if metric.inputs.kind != "classes" or metric is RATES or "pos_label" in metric.defaults:
        return dataset
    is_open = view.width <= 1 and len(names := view.class_names) == 2 and not positive_class(dataset, names)
    return with_positive(dataset, names[-1]) if is_open else dataset


def _size(value: object) -> int:
    return sum(map(_size, value)) if isinstance(value, list) else 1


def saved_table(table: Mapping[str, Any]) -> links.Saved:
    """Raises `LessonError` unless a page could show the table."""
    name, options = table.get("metric", ""), table.get("options", {})
    if not isinstance(name, str) or name not in TABLE_PAGES:
        raise LessonError("unknown_metric" if name else "no_metric", name=Code(shortened(str(name))))
    known = TABLE_PAGES[name].starting_options
    if isinstance(options, dict) and (unknown := [key for key in options if key not in known]):
        raise LessonError("unknown_option", name=Code(shortened(unknown[0])), metric=Code(name))
    if _size(list(table.values())) > 2 * MOST_CELLS:
        raise LessonError("long_table", most=f"{MOST_CELLS:,}")
    try:
        record = {**table, "options": options, "format": "worked-metrics", "version": links.VERSION}
        saved = links.from_file(json.dumps(record).encode())
        view = view_of(saved.dataset, saved.metric)
    except DAMAGE:
        raise _damage(table) from None
    used = _OPTIONAL_KEYS.union(table_record(view))
    if unknown := [key for key in table if key not in used]:
        raise LessonError("unused_key", key=Code(shortened(unknown[0])))
    return replace(saved, dataset=with_stated_positive(view))


def _damage(table: Mapping[str, Any]) -> LessonError:
    sides = [table.get(key) for key in ("true", "predicted")]
    if "counts" in table:
        return LessonError("counts")
    if not all(isinstance(side, list) and side and all(isinstance(c, list) for c in side) for side in sides):
        return LessonError("no_columns")
    heights = list(dict.fromkeys(len(column) for side in sides for column in side or ()))
    return LessonError("lengths", one=heights[0], other=heights[1]) if heights[1:] else LessonError("table")
