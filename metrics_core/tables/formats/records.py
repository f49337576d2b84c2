"""Rows given as dictionaries or lists, as JSON gives them, gathered batch by batch into columns."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from metrics_core.inputs.typed import are_numbers
from metrics_core.locales import Code, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.field_roles import role_of, with_roles
from metrics_core.tables.formats.fields import Field, Part, parsed_of, table_of_fields
from metrics_core.tables.limits import refusal, require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.names import names_logits
from metrics_core.tables.roles.role import Role

_DEEPEST = 5
_Path = tuple[str | int, ...]


def is_pipeline_output(value: Any) -> bool:
    """Whether it is a list like those that a Hugging Face classifier returns."""
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(item, dict) and item.keys() == {"label", "score"} for item in value)
    )


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None or value != value else str(value)


def _joined(pieces: list[Column]) -> Column:
    while len(pieces) > 1:
        pieces = [a.followed_by(b) for a, b in zip(pieces[::2], pieces[1::2], strict=False)] + pieces[
            len(pieces) // 2 * 2 :
        ]
    return pieces[0]


class Records:
    """A column for each path into the rows: a key, a key within a key, or a place in a list of numbers."""

    def __init__(self) -> None:
        self.height = 0
        self._pieces: dict[_Path, list[Column]] = {}
        # The length of the lists that are spread over columns, or 0 for those kept as text.
        self._widths: dict[_Path, int] = {}
        self.has_scores_by_class = False

    @classmethod
    def of(cls, rows: list[Any]) -> Records:
        (records := cls()).add(rows)
        return records

    def add(self, rows: list[Any]) -> None:
        found: dict[_Path, Column] = {}
        require_shape(self.height + len(rows), max(len(self._pieces), 1))
        self._spread((), rows, found)
        for path in [*self._pieces, *(path for path in found if path not in self._pieces)]:
            if path not in self._pieces:
                self._pieces[path] = [Column.filled("", self.height)] if self.height else []
            self._pieces[path].append(found[path] if path in found else Column.filled("", len(rows)))
        self.height += len(rows)

    def _spread(self, path: _Path, values: list[Any], found: dict[_Path, Column]) -> None:
        types = set(map(type, values))
        if list in types and all(map(is_pipeline_output, values)):
            self.has_scores_by_class = True
            values = [{str(item["label"]): item["score"] for item in value} for value in values]
            path, types = (*path, "score"), {dict}
        if dict in types and types <= {dict, type(None)} and len(path) < _DEEPEST:
            rows = [value or {} for value in values]
            keys = dict.fromkeys(chain.from_iterable(rows))
            if not path and keys.keys() == {"sequence", "labels", "scores"}:
                self.has_scores_by_class = True
                rows = [{"score": dict(zip(row["labels"], row["scores"], strict=True))} for row in rows]
                keys = {"score": None}
            require_shape(self.height + len(values), len(found) + len(keys))
            for key in keys:
                self._spread((*path, key), [row.get(key) for row in rows], found)
        elif list in types and (width := self._width(path, values)):
            if types != {list} or set(map(len, values)) != {width}:
                raise refusal("bad_list", name=Code(_name(path) or "[…]"))
            require_shape(self.height + len(values), len(found) + width)
            for place, cells in enumerate(zip(*values, strict=True)):
                found[*path, place] = Column(list(map(_text, cells)))
        else:
            require_shape(
                self.height + len(values),
                len({*found, *self._pieces, path}) if path not in self._pieces else 1,
            )
            found[path] = Column(list(map(str if types <= {str, int, bool} else _text, values)))

    def _width(self, path: _Path, values: list[Any]) -> int:
        """Lists of one length are columns, unless they could be sets of labels."""
        if path not in self._widths:
            lengths = {len(value) if isinstance(value, list) else 0 for value in values}
            is_even = len(lengths) == 1 and lengths != {0}
            types = {type(cell) for value in values for cell in value} if is_even else set()
            is_numeric = is_even and types <= {int, float, bool}
            is_vector = is_numeric and (
                float in types or role_of(_name(path)) == "score" or any(len(set(v)) < len(v) for v in values)
            )
            is_row = is_even and (not path or path == ("data",))
            self._widths[path] = max(lengths) if is_vector or is_row else 0
        return self._widths[path]

    def fields(self, name: str = "") -> list[Field]:
        grouped: dict[_Path, list[Column]] = {}
        for path, pieces in self._pieces.items():
            pieces[:] = [_joined(pieces)]
            grouped.setdefault(path[:-1] if path and isinstance(path[-1], int) else path, []).append(
                pieces[0]
            )
        return [Field(_name((name, *path) if name else path), columns) for path, columns in grouped.items()]


def _name(path: _Path) -> str:
    return "_".join(map(str, path))


def parsed_records(records: Records, wanted: str) -> Parsed:
    fields = records.fields()
    if not fields or not records.height:
        raise refusal("empty")
    if records.has_scores_by_class and all(field.name.startswith("score_") for field in fields):
        parts = [Part(field, Role("score"), [field.name.removeprefix("score_")]) for field in fields]
        return parsed_of(parts, "scores")
    if sorted(field.name for field in fields) == ["label", "score"] and all(f.width == 1 for f in fields):
        label, score = sorted(fields, key=lambda field: field.name)
        if _is_top_class(label.columns[0], score.columns[0]):
            parts = [
                Part(Field("prediction", label.columns), Role("prediction")),
                Part(Field("confidence", score.columns), Role("score", is_confidence=True)),
            ]
            return parsed_of(parts, "classes", [Phrase("reading.note.pipeline")])
    return parsed_fields(fields, wanted)


def parsed_fields(fields: Sequence[Field], wanted: str) -> Parsed:
    """Plain columns are left for their names to be read as any table's are."""
    is_plain = all(field.width == 1 and not names_logits(field.name) for field in fields)
    return Parsed(table_of_fields(fields)) if is_plain else with_roles(fields, wanted)


def _is_top_class(labels: Column, scores: Column) -> bool:
    """Whether the classes have names, and each score is high enough to be that of the winning class."""
    names, values = labels.distinct()[0], scores.numbers().values
    if all(re.fullmatch(r"LABEL_\d+|\d stars?", name) for name in names):
        return True
    return not are_numbers(names) and bool(((values >= 1 / max(len(names), 2)) & (values <= 1)).all())
