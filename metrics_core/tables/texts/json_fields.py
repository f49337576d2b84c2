"""JSON and JSON Lines as columns of texts, including SQuAD's answers and predictions."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

from metrics_core.inputs.texts import MOST_TEXTS
from metrics_core.tables.limits import refusal
from metrics_core.tables.nesting import require_shallow_json
from metrics_core.tables.texts.fields import MOST_FIELDS, Entry, Fields, fault, lines_of
from metrics_core.tables.texts.names import side_named

# Numbers stay as they were written: the answer 1.50 is not 1.5.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_TEXT_KEYS = ("text", "answer", "caption", "content")

# Whether an object's keys are the ids of its rows, rather than the names of its columns.
IdTest = Callable[[dict[str, Any]], bool]


def has_numbered_keys(record: dict[str, Any]) -> bool:
    is_alike = len({isinstance(entry, list) for entry in record.values()}) < 2
    return is_alike and all(
        any(map(str.isdecimal, key)) and side_named(key) not in ("true", "predicted", "either")
        for key in record
    )


def json_fields(text: str, has_ids: IdTest = has_numbered_keys) -> Fields | None:
    """The columns of a JSON text. None for other text, such as a transcript that begins with [noise]."""
    start = text.lstrip()[:200]
    if start[:1] not in ("{", "[") or start[1:].lstrip()[:1] not in ('"', "{", "[", *"0123456789-"):
        return None
    try:
        require_shallow_json(text)
        return _of_document(_DECODER.decode(text), has_ids)
    except RecursionError:
        raise fault("json", line=1) from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and not text[error.pos :].startswith(("{", "[", '"')):
            return None
        if error.msg == "Extra data":
            return _of_records(*_json_lines(text))
        if start.startswith("[") and start[1:].lstrip()[:1] not in ('"', "{", "["):
            return None
        raise fault("json", line=error.lineno) from None


def _json_lines(text: str) -> tuple[list[Any], list[int]]:
    records, numbers = [], []
    for number, line in enumerate(lines_of(text), start=1):
        if line.strip():
            try:
                records.append(_DECODER.decode(line))
            except json.JSONDecodeError:
                raise fault("json", line=number) from None
            numbers.append(number)
    return records, numbers


def _of_document(value: Any, has_ids: IdTest) -> Fields:
    if isinstance(value, list):
        return _of_records(value)
    lists = {key: items for key, items in value.items() if isinstance(items, list)}
    tables = [items for items in lists.values() if items and isinstance(items[0], dict)]
    if len(tables) == 1 and "predicted" not in map(side_named, value):
        return _of_records(_questions(tables[0]))
    if has_ids(value):
        return _of_records([{"id": key, "answer": entry} for key, entry in value.items()])
    # One record, unless the predictions too are a list.
    is_one = any(side_named(key) == "predicted" and key not in lists for key in value)
    if is_one or not lists:
        return _of_records([value])
    if len({len(items) for items in lists.values()}) > 1:
        (first, one), *others = lists.items()
        second, other = next((key, items) for key, items in others if len(items) != len(one))
        raise fault("json_lengths", first=first[:40], one=len(one), second=second[:40], other=len(other))
    return _of_records([dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)])


def _questions(records: list[Any]) -> list[Any]:
    """SQuAD keeps its questions under paragraphs, and those under articles."""
    for key in "paragraphs", "qas":
        if all(isinstance(record, dict) and isinstance(record.get(key), list) for record in records):
            records = [inner for record in records for inner in record[key]]
    return records


def _of_records(records: Sequence[Any], lines: Sequence[int] = ()) -> Fields:
    if len(records) > MOST_TEXTS:
        raise refusal("many_rows", limit=f"{MOST_TEXTS:,}")
    if not records:
        raise refusal("empty")
    lines = lines or range(1, len(records) + 1)
    if not any(isinstance(record, dict) for record in records):
        return Fields(["1"], [list(map(entry_of, records))], lines, has_header=False)
    flat = [_flattened(record) if isinstance(record, dict) else {} for record in records]
    names = list(dict.fromkeys(key for record in flat for key in record))
    if len(names) > MOST_FIELDS:
        raise refusal("many_columns", limit=MOST_FIELDS)
    if not names:
        raise refusal("empty")
    return Fields(names, [[entry_of(record.get(name)) for record in flat] for name in names], lines)


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and value.keys().isdisjoint(_TEXT_KEYS):
            flat |= {f"{key}.{inner}": item for inner, item in value.items()}
        elif key != "plausible_answers":
            flat[key] = value
    return flat


def entry_of(value: Any) -> Entry:
    """A text or a list of them. SQuAD's answers are under `text`, in one object or in one for each."""
    if isinstance(value, dict):
        value = next((value[key] for key in _TEXT_KEYS if key in value), None)
    if isinstance(value, list):
        items = [item if isinstance(item, str) else entry_of(item) for item in value]
        return [text for item in items for text in (item if isinstance(item, list) else [item or ""])]
    return None if value is None or isinstance(value, dict) else str(value)
