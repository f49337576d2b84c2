"""The table in JSON or JSON Lines: records, an object of lists, or any of pandas' orients."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.field_roles import role_of
from metrics_core.tables.formats.fields import Field
from metrics_core.tables.formats.json_decoding import LongValue, decode
from metrics_core.tables.formats.records import Records, parsed_fields, parsed_records
from metrics_core.tables.formats.wanted import wanted_kind
from metrics_core.tables.limits import refusal, require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.printed.counts import bare_counts, is_matrix_name, with_classes
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS, has_truth_and_output


def parsed_json(text: str, wanted: str = "") -> Parsed:
    try:
        return _parsed(decode(text), wanted)
    except json.JSONDecodeError as error:
        raise refusal("bad_json", line=error.lineno) from None
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, RecursionError):
        raise refusal("json_shape") from None


def _long(value: Any) -> LongValue:
    if isinstance(value, LongValue):
        return value
    if isinstance(value, dict):
        return LongValue(Records.of(list(value.values())), Records.of(list(value)))
    return LongValue(Records.of(value))


def _parsed(value: Any, wanted: str) -> Parsed:
    if isinstance(value, list) and any(isinstance(item, LongValue) for item in value):
        return parsed_fields([field for item in value for field in _long(item).records.fields()], wanted)
    if not isinstance(value, dict):
        return _keyed(_long(value), wanted)
    if "cells" in value and ("nbformat" in value or "metadata" in value):
        raise refusal("is.notebook")
    if value.get("format") == "worked-metrics":
        raise refusal("is.saved_file")
    if "data" in value and isinstance(value.get("columns"), list):
        # pandas' "split" orient.
        columns = [column for field in _long(value["data"]).records.fields() for column in field.columns]
        pairs = zip(value["columns"], columns, strict=True)
        return parsed_fields([Field(str(name), [column]) for name, column in pairs], wanted)
    inner: dict[str, Any] = {
        key: item for key, item in value.items() if isinstance(item, list | dict | LongValue) and item
    }
    for key, item in inner.items():
        if is_matrix_name(key) and isinstance(item, list) and not {*map(role_of, inner)} & {*OUTPUTS}:
            return _matrix(item, [names for other, names in inner.items() if other != key])
    if not inner:
        if (
            len(value) < 2
            or not all(re.search(r"[\d.]", key) for key in value)
            or any(role_of(k) in ("truth", "prediction", "score") for k in value)
        ):
            return _one_record(value, wanted)
        return _keyed(_long(value), wanted)
    tables = [item for item in inner.values() if _holds_records(item)]
    if len(tables) == 1 and not any(role_of(key) in TRUTHS for key in inner):
        return _parsed(tables[0], wanted)
    if all(isinstance(item, dict) for item in inner.values()):
        if len(inner) == 1 and any(
            isinstance(item, list | dict | LongValue) for item in next(iter(inner.values())).values()
        ):
            return _parsed(next(iter(inner.values())), wanted)
        if wanted_kind(wanted) == "relevance" and not any(map(_names_side, [inner, *inner.values()])):
            return _by_query(inner)
        if _has_row_keys(inner):
            return _keyed(_long(inner), wanted)
    return parsed_fields(_columns(inner), wanted)


def _matrix(rows: list[Any], others: list[Any]) -> Parsed:
    counts = bare_counts([list(map(str, row)) for row in rows], is_claimed=True)
    if counts is None:
        raise refusal("bad_matrix")
    lists = [names for names in others if isinstance(names, list) and {*map(type, names)} == {str}]
    return Parsed(with_classes(counts, lists), kind="classes")


def _names_side(keys: Iterable[str]) -> bool:
    return any(role_of(key) in TRUTHS + OUTPUTS for key in islice(keys, 100))


def _by_query(queries: dict[str, dict[str, Any]]) -> Parsed:
    """A run or its judgments as ranking libraries save them: each query's documents, with a number each."""
    rows = [[query, *item] for query, documents in queries.items() for item in documents.items()]
    last = "relevance" if all(isinstance(row[2], int) for row in rows) else "score"
    columns = [Column(map(str, cells)) for cells in zip(*rows, strict=True)]
    return parsed_fields(
        [Field(n, [c]) for n, c in zip(("query_id", "doc_id", last), columns, strict=True)], ""
    )


def _one_record(value: dict[str, Any], wanted: str) -> Parsed:
    if not has_truth_and_output(set(map(role_of, value))):
        raise refusal("json_shape")
    return parsed_records(Records.of([value]), wanted)


def _holds_records(value: Any) -> bool:
    if isinstance(value, LongValue):
        return value.keys is None and any(field.name for field in value.records.fields())
    return isinstance(value, list) and isinstance(value[0], dict)


def _has_row_keys(table: dict[str, dict[str, Any]]) -> bool:
    """Whether the outer keys name rows, as in pandas' "index" orient, and not columns."""

    def claim(keys: Any) -> tuple[bool, bool]:
        return _names_side(keys), not all(key.isdecimal() for key in keys)

    return claim(next(iter(table.values()))) > claim(table)


def _keyed(long: LongValue, wanted: str) -> Parsed:
    if long.keys is None:
        return parsed_records(long.records, wanted)
    fields = [Field(field.name or "value", field.columns) for field in long.records.fields()]
    return parsed_fields([*long.keys.fields("id"), *fields], wanted)


def _columns(table: dict[str, Any]) -> list[Field]:
    """A list, or an object with a key for each row, under each name."""
    require_shape(0, len(table))
    fields: list[Field] = []
    ids: Column | None = None
    for name, value in table.items():
        long = _long(value)
        found = long.records.fields(name)
        if long.keys:
            keys = long.keys.fields()[0].columns[0]
            ids = keys if ids is None else ids
            if keys != ids:
                found = _in_order(found, keys, ids)
        fields += found
        require_shape(long.records.height, sum(field.width for field in fields))
    heights = {field.height for field in fields if role_of(field.name) in ("truth", "prediction", "score")}
    # Beside the data there may be other lists, such as the names of the classes.
    fields = [
        f
        for f in fields
        if f.height in heights or len(heights) != 1 or f.name.lower() in ("y", "label", "target")
    ]
    return fields if ids is None or "id" in table else [Field("id", [ids]), *fields]


def _in_order(fields: list[Field], keys: Column, ids: Column) -> list[Field]:
    places = {key: place for place, key in enumerate(keys)}
    if places.keys() != set(ids):
        raise refusal("json_keys")
    rows = np.array([places[key] for key in ids])
    return [Field(field.name, [column.taken(rows) for column in field.columns]) for field in fields]
