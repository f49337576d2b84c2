"""A sheet as part of an address, or as a saved file. docs/formats.md is the specification."""

from __future__ import annotations

import base64
import json
import zlib
from dataclasses import dataclass
from typing import Any

from metrics_core.catalog import METRICS, Example, Metric
from metrics_core.locales import Phrase
from metrics_core.tables.column import Column
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.sheet.counts import MOST_CLASSES
from metrics_ui.sheet.model import (
    Refusal,
    Sheet,
    Texts,
    option_texts,
    require_size,
)

VERSION = 1
LONGEST_TOKEN = 16_000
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
    sheet: Sheet


def _record(saved: Saved) -> dict[str, Any]:
    sheet = saved.sheet
    optional = {
        "weights": list(sheet.weights) if sheet.weights.distinct()[0] != ["1"] else (),
        "weighted": sheet.is_weighted,
        "classes": sheet.classes,
        "output_weights": sheet.output_weights if set(sheet.output_weights) != {"1"} else (),
        "counts": sheet.counts,
        "count_names": sheet.count_names,
        "literal": sheet.is_literal,
    }
    return {
        "metric": saved.metric.name,
        "example": saved.example.id,
        "true": list(map(list, sheet.true)),
        "predicted": list(map(list, sheet.predicted)),
        "options": dict(sheet.options),
        **{name: value for name, value in optional.items() if value},
    }


def _json(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def to_token(saved: Saved) -> str | None:
    """None if the sheet is too long for a link."""
    if saved.sheet.height * len(saved.sheet.columns) >= _MOST_LINKED_CELLS:
        return None
    packed = zlib.compress(_json(_record(saved)).encode(errors="replace"))
    token = f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"
    return token if len(token) <= LONGEST_TOKEN else None


def to_file(saved: Saved) -> str:
    return _json({"format": "worked-metrics", "version": VERSION, **_record(saved)})


def from_token(token: str) -> Saved:
    if len(token) > LONGEST_TOKEN:
        raise Unreadable("long_link")
    version, _, packed = token.partition(".")
    if version != str(VERSION):
        raise Unreadable("newer" if version.isdecimal() and packed else "damaged_link")
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _LARGEST_UNPACKED_LINK)
        if unpacker.unconsumed_tail:
            raise Unreadable("long_link")
        _require(unpacker.eof)
        return _restored(json.loads(text))
    except _DAMAGE as error:
        raise error if isinstance(error, Unreadable) else Unreadable("damaged_link") from None


def from_file(text: bytes) -> Saved:
    if len(text) > LARGEST_FILE:
        raise Unreadable("long_file")
    try:
        record = json.loads(text)
        _require(record["format"] == "worked-metrics")
        if record["version"] != VERSION:
            raise Unreadable("newer")
        return _restored(record)
    except _DAMAGE as error:
        raise error if isinstance(error, Unreadable) else Unreadable("damaged_file") from None


_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error, Refusal)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


def _texts(given: Any, length: int | None = None) -> Texts:
    _require(isinstance(given, list) and length in (None, len(given)))
    # Fails for anything but text that can be sent to a browser.
    "".join(given).encode()
    return tuple(given)


def _restored(record: dict[str, Any]) -> Saved:
    if record["metric"] not in METRICS:
        raise Unreadable("newer")
    metric = METRICS[record["metric"]]
    inputs, height, width = metric.inputs, len(record["true"][0]), len(record["predicted"])
    require_size(height, width)
    _require(height > 0 and (width == 1 or (width > 1 and inputs.widens_by is not None)))
    _require(len(record["true"]) == (1 if inputs.has_one_truth else width))
    defaults = option_texts(metric.starting_options)
    options = defaults | record["options"]
    _require(options.keys() == defaults.keys())
    _texts(list(options.values()))
    names = _texts(record.get("count_names", []))
    _require(not names or (inputs.kind == "classes" and width == 1 and 2 <= len(names) <= MOST_CLASSES))
    outputs = width if inputs.widens_by == "output" else 0
    sheet = Sheet(
        true=tuple(Column(_texts(column, height)) for column in record["true"]),
        predicted=tuple(Column(_texts(column, height)) for column in record["predicted"]),
        weights=Column(_texts(record.get("weights", ["1"] * height), height)),
        is_weighted=record.get("weighted") is True and metric.takes_weights,
        classes=_texts(record.get("classes", []), width if inputs.kind == "scores" and width > 1 else 0),
        output_weights=_texts(record.get("output_weights", ["1"] * outputs), outputs),
        options=options,
        counts=tuple(_texts(line, len(names)) for line in record.get("counts", [])),
        count_names=names,
        is_literal=record.get("literal") is True,
    )
    _require(len(sheet.counts) == len(names))
    example = next((e for e in metric.examples if e.id == record.get("example")), metric.examples[0])
    return Saved(metric, example, sheet)
