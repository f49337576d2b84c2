"""A page's table as part of an address, or as a saved file. docs/formats.md is the specification."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from metrics_core.locales import Phrase
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import LARGEST_FILE
from metrics_core.tables.limits import MOST_CLASSES as MOST_ORDERED
from metrics_core.tables.nesting import require_shallow_json
from metrics_core.tables.parsed import Counts
from metrics_core.tables.roles.role import Role
from metrics_ui.table import link_tokens
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.classes import positive_index, with_positive
from metrics_ui.table.damage import DAMAGE, require, texts_in
from metrics_ui.table.dataset import LAYOUTS, TRUTH_AXES, Dataset, with_rows
from metrics_ui.table.examples import language_of
from metrics_ui.table.kinds import SpecialInput, kind_of, typed_roles, view_of
from metrics_ui.table.matrix import MOST_CLASSES, matrix_of
from metrics_ui.table.options import option_texts
from metrics_ui.table.problems import ProblemError, require_size
from metrics_ui.table.spelling import class_name, class_names
from metrics_ui.table.view import TableView

VERSION = 2
_LARGEST_UNPACKED_LINK = 2_000_000
_MOST_LINKED_CELLS = 20_000


class Unreadable(ValueError):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.phrase = Phrase(f"share.unreadable.{id}")


@dataclass(frozen=True, slots=True)
class Saved:
    metric: Metric
    example: Example
    dataset: Dataset


def record_of(view: TableView, example: str) -> dict[str, Any]:
    """Only what the page shows, so a file's other columns and rows stay out of it."""
    heading = {"metric": view.metric.name, "example": example, "options": dict(view.options)}
    if isinstance(kind := kind_of(view.metric), SpecialInput):
        return heading | kind.record(view)
    dataset, counts = view.dataset, view.dataset.counts
    weights = view.columns[-1:] if view.is_weighted else []
    if dataset.origin != "imported" and view.rows is None:
        weights = [dataset.table.columns[n] for n in dataset.columns_for("weight")]
    positive = dataset.positive
    is_placed = counts and (positive is not None or dataset.positive_index is not None)
    if counts and is_placed and (index := positive_index(dataset, counts.classes)) is not None:
        positive = counts.classes[index]
    optional = {
        "true": list(map(list, view.true)),
        "predicted": list(map(list, view.predicted)),
        "third": list(view.third[0]) if view.third_sources else (),
        "weights": list(weights[0]) if weights and weights[0].distinct()[0] != ["1"] else (),
        "weighted": view.is_weighted,
        "classes": view.classes,
        "names": view.part_names if any(view.part_names) else (),
        "output_weights": view.output_weights if set(view.output_weights) != {"1"} else (),
        "counts": counts and counts.cells,
        "count_names": counts and counts.classes,
        "clusters": counts and counts.clusters,
        "truth_axis": dataset.truth_axis if dataset.truth_axis != "rows" else "",
        "screening": dataset.screening,
        "layout": dataset.layout if dataset.layout != "rows" else "",
        "positive": positive,
        "order": dataset.order if set(dataset.classes) <= set(dataset.order) and dataset.classes else (),
        "literal": dataset.is_literal,
    }
    return heading | {name: value for name, value in optional.items() if value}


def _json(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def to_token(view: TableView, example: str) -> str | None:
    """None if the table is too long for a link."""
    if view.size >= _MOST_LINKED_CELLS:
        return None
    text = _json(record_of(view, example)).encode(errors="replace")
    # Long cells, such as the rows of a mask, may pack into a link that would be refused when it is opened.
    if len(text) >= _LARGEST_UNPACKED_LINK:
        return None
    return link_tokens.pack(text, VERSION)


def to_file(view: TableView, example: str) -> str:
    return _json({"format": "worked-metrics", "version": VERSION, **record_of(view, example)})


def from_token(token: str) -> Saved:
    text, version = link_tokens.unpack(token, (1, 2), _LARGEST_UNPACKED_LINK, Unreadable)
    try:
        require_shallow_json(text)
        return _restored(json.loads(text), version)
    except DAMAGE as error:
        raise error if isinstance(error, Unreadable) else Unreadable("damaged_link") from None


def from_file(text: bytes) -> Saved:
    if len(text) > LARGEST_FILE:
        raise Unreadable("long_file")
    try:
        require_shallow_json(text)
        record = json.loads(text)
        require(record["format"] == "worked-metrics")
        if record["version"] not in (1, 2):
            raise Unreadable("newer")
        return _restored(record, record["version"])
    except DAMAGE as error:
        raise error if isinstance(error, Unreadable) else Unreadable("damaged_file") from None


def counts_in(classes: Any, clusters: Any, cells: Any) -> Counts:
    down, across = texts_in(classes, len(cells)), texts_in(clusters)
    require(all(2 <= len(side) <= MOST_CLASSES for side in (down, across or down)))
    return Counts(down, tuple(texts_in(line, len(across or down)) for line in cells), clusters=across)


def matrix_choices_in(record: dict[str, Any]) -> dict[str, Any]:
    """The fields of a dataset that say how its counts are laid out, and where they came from."""
    axis, screening = record.get("truth_axis", "rows"), texts_in(record.get("screening", []))
    require(axis in TRUTH_AXES and len(screening) in (0, 4))
    return {"truth_axis": axis, "screening": screening}


def _restored(record: dict[str, Any], version: int) -> Saved:
    if record["metric"] not in TABLE_PAGES:
        raise Unreadable("newer")
    metric = TABLE_PAGES[record["metric"]]
    record = _from_version_1(record, metric) if version == 1 else record
    layout, (positive,) = record.get("layout", "rows"), texts_in([record.get("positive", "")])
    require(layout in LAYOUTS)
    dataset = _counts(record, metric) if "count_names" in record else _rows(record, metric)
    dataset = replace(dataset, layout=layout, is_literal=record.get("literal") is True)
    dataset = replace(dataset, order=texts_in(record.get("order", [])), **matrix_choices_in(record))
    require(len(dataset.order) <= MOST_ORDERED)
    if positive:
        dataset = with_positive(dataset, positive, is_scored_class=True)
    example = next((e for e in metric.examples if e.id == record.get("example")), metric.examples[0])
    if not dataset.counts and example.true and language_of(dataset, metric, example):
        dataset = replace(dataset, origin="example", example=example.id)
    return Saved(metric, example, _with_options(dataset, metric, record["options"]))


def _with_options(dataset: Dataset, metric: Metric, given: dict[str, str]) -> Dataset:
    """Only those that do not follow from the data count as chosen."""
    options = option_texts(metric.starting_options) | given
    require(options.keys() == metric.starting_options.keys())
    texts_in(list(options.values()))
    dataset = replace(dataset, are_logits=options.pop("from_logits", "") == "True")
    view, positive = view_of(dataset, metric), options.pop("pos_label", "None")
    if positive != view.options.get("pos_label", positive) and class_name(positive, view.class_names):
        dataset = with_positive(dataset, positive, is_scored_class=True)
    chosen = {name: text for name, text in options.items() if text != view.options[name]}
    return dataset.with_options(metric.name, chosen)


def _counts(record: dict[str, Any], metric: Metric) -> Dataset:
    require(metric.inputs.is_countable)
    counts = counts_in(record["count_names"], record.get("clusters", []), record["counts"])
    return Dataset(counts=counts, kind="groups" if counts.clusters else "classes")


def _rows(record: dict[str, Any], metric: Metric) -> Dataset:
    inputs, kind = metric.inputs, kind_of(metric)
    if isinstance(kind, SpecialInput):
        columns = kind.restored(record)
        (height,) = {len(column) for column, _ in columns}
        require_size(height, len(columns) // 2)
        require(height > 0)
        return with_rows(Dataset(kind=kind.name), columns)
    height, true, width = len(record["true"][0]), len(record["true"]), len(record["predicted"])
    require_size(height, width)
    require(height > 0 and width >= kind.fewest_columns and (width == 1 or inputs.widens_by is not None))
    require(true == (1 if inputs.has_one_truth else width))
    names = texts_in(record.get("classes", []), width if inputs.kind == "scores" and width > 1 else 0)
    if "names" in record:
        names = texts_in(record["names"], width)
    third = [record["third"]] if inputs.third else []
    cells = [Column(texts_in(column, height)) for column in record["true"] + record["predicted"] + third]
    columns = list(zip(cells, typed_roles(metric, true, width, names), strict=True))
    is_weighted = record.get("weighted") is True and metric.takes_weights
    if is_weighted or "weights" in record:
        columns.append((Column(texts_in(record.get("weights", ["1"] * height), height)), Role("weight")))
    outputs = width if inputs.widens_by == "output" else 0
    weights = texts_in(record.get("output_weights", ["1"] * outputs), outputs)
    return with_rows(Dataset(kind=kind.name, is_weighted=is_weighted, output_weights=weights), columns)


def _from_version_1(record: dict[str, Any], metric: Metric) -> dict[str, Any]:
    """It had no positive class apart from `pos_label`, and kept rows behind a confusion matrix."""
    record, options = dict(record), record["options"]
    names = texts_in(record.get("count_names", []))
    if not names:
        require(not record.pop("count_names", None) and not record.pop("counts", None))
        if metric.inputs.kind == "scores" and len(record["predicted"]) == 1 and "pos_label" not in options:
            classes = class_names(texts_in(record["true"][0]))
            record["positive"] = classes[1] if len(classes) == 2 else ""
        return record
    record["layout"] = "matrix"
    if len(names) == 2 and list(names) == class_names(names)[::-1]:
        # TP, FP, FN and TN were stored with the positive class first.
        counts = [line[::-1] for line in record["counts"][::-1]]
        record |= {"layout": "outcomes", "count_names": list(names[::-1]), "counts": counts}
    # Rows that the matrix merely counted are the data.
    rows = _rows(record, metric)
    with suppress(ProblemError):
        if matrix_of(view_of(rows, metric), "matrix", "en").counts == _counts(record, metric).counts:
            del record["count_names"]
    return record
