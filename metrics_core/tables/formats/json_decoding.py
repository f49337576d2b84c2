"""Decodes long JSON a window at a time, so that it takes little memory and other threads get their turn."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from metrics_core.tables.formats.records import Records
from metrics_core.tables.limits import MOST_COLUMNS, refusal, require_shape
from metrics_core.tables.nesting import require_shallow_json

_WINDOW = 2**18
_DEEPEST = 6
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True, slots=True)
class LongValue:
    """A long list, or an object with a key for each row, already gathered into columns."""

    records: Records
    keys: Records | None = None


def decode(text: str) -> Any:
    """The text's one value; or, for JSON Lines, the list of its values."""
    start = _after_space(text, 0)
    value, end = _value(text, start, 0)
    return LongValue(_lines(text, start)) if _after_space(text, end) < len(text) else value


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _lines(text: str, at: int) -> Records:
    """Values one after another, usually a line each."""
    records = Records()
    while at < len(text):
        end = len(text) if at + _WINDOW >= len(text) else max(text.rfind("\n", at, at + _WINDOW), at)
        lines = [line for line in text[at:end].split("\n") if line.strip()]
        batch = _decoded(f"[{','.join(lines)}]") or []
        if len(batch) == len(lines) > 0:
            at = _after_space(text, end)
        else:
            batch, stop = [], at + _WINDOW
            while at < min(stop, len(text)):
                value, at = _value(text, at, _DEEPEST)
                batch.append(value)
                at = _after_space(text, at + text.startswith(",", at))
        records.add(batch)
    return records


def _decoded(text: str) -> Any:
    require_shallow_json(text)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        return None


def _value(text: str, at: int, depth: int) -> tuple[Any, int]:
    if text[at : at + 1] not in ("[", "{"):
        return _DECODER.raw_decode(text, at)
    for size in 2**9, 2**13, _WINDOW:
        require_shallow_json(window := text[at : at + size])
        try:
            value, length = _DECODER.raw_decode(window)
        except json.JSONDecodeError as error:
            # A value cut off by the window fails at its very end, or where its last string starts.
            if at + size >= len(text) or (error.pos < size - 20 and "Unterminated" not in error.msg):
                raise json.JSONDecodeError(error.msg, text, at + error.pos) from None
        else:
            return value, at + length
    if depth >= _DEEPEST:
        raise refusal("json_shape")
    return _Container(text, at, depth).read()


class _Container:
    """A list or an object that is longer than the window."""

    def __init__(self, text: str, at: int, depth: int) -> None:
        self.text, self.at, self.depth = text, _after_space(text, at + 1), depth
        self.brackets = "{}" if text[at] == "{" else "[]"

    def read(self) -> tuple[Any, int]:
        is_object = self.brackets == "{}"
        long = LongValue(Records(), Records() if is_object else None)
        keys: list[str] = []
        values: list[Any] = []
        has_long = False
        for batch in self._batches():
            items = list(batch.values()) if is_object else batch
            keys += batch if is_object else ()
            values += items
            has_long = has_long or not {LongValue, _Outer}.isdisjoint(map(type, items))
            if has_long:
                require_shape(0, len(values))
            elif not is_object or long.records.height or len(values) > MOST_COLUMNS:
                long.records.add(values)
                if long.keys:
                    long.keys.add(keys)
                keys, values = [], []
        if long.records.height and values:
            raise refusal("json_shape")
        if long.records.height:
            return long, self.at
        return (_Outer(zip(keys, values, strict=True)) if is_object else values), self.at

    def _batches(self) -> Iterator[Any]:
        text, opening, closing = self.text, self.brackets[0], self.brackets[1]
        while not text.startswith(closing, self.at):
            start = self.at
            batch = self._item()
            # Text that ends where an item like this one does is whole items if, and only if, it decodes.
            mark = text[self.at - 1] + "," if text[self.at - 1] in "]}" else ","
            cut = text.rfind(mark, start, start + _WINDOW) + len(mark) - 1
            if cut > self.at and (whole := _decoded(opening + text[start:cut] + closing)):
                batch, self.at = whole, cut
            else:
                while self.at < start + _WINDOW and text.startswith(",", end := _after_space(text, self.at)):
                    self.at = _after_space(text, end + 1)
                    (batch.update if isinstance(batch, dict) else batch.extend)(self._item())
            yield batch
            self.at = _after_space(text, self.at)
            if not text.startswith(closing, self.at):
                self._pass(",")
        self.at += 1

    def _pass(self, mark: str) -> None:
        if not self.text.startswith(mark, self.at):
            raise json.JSONDecodeError(mark, self.text, self.at)
        self.at = _after_space(self.text, self.at + 1)

    def _item(self) -> Any:
        key = None
        if self.brackets == "{}":
            key, end = _value(self.text, self.at, _DEEPEST)
            self.at = _after_space(self.text, end)
            self._pass(":")
        value, self.at = _value(self.text, self.at, self.depth + 1)
        return {str(key): value} if self.brackets == "{}" else [value]


class _Outer(dict[str, Any]):
    """A long object with few keys, such as one for each column."""
