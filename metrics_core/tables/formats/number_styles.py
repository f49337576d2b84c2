"""Decimal commas and thousands separators, settled for a whole file where its cells leave no doubt."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from metrics_core.engine import Array
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Phrase
from metrics_core.tables.cells.cell_bytes import CellBytes
from metrics_core.tables.cells.stored import StoredCodes, StoredText
from metrics_core.tables.limits import refusal

_pattern = partial(re.compile, flags=re.ASCII)
_SPACES = "' \xa0\u202f’"
_NUMERIC = _pattern(rf"[+\-−]?\d[\d.,{_SPACES}]*([eE][+-]?\d+)?\s?%?")
_SPACED_THOUSANDS = _pattern(rf"[+\-−]?\d{{1,3}}([{_SPACES}]\d{{3}})+([.,]\d+)?")
_DECIMAL_COMMA = _pattern(
    r"[+\-−]?(\d+,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+|\d{1,3}(\.\d{3})+,\d+|\d+,\d+[eE][+-]?\d+)\s?%?"
)
_DECIMAL_POINT = _pattern(r"[+\-−]?(\d+\.(\d{1,2}|\d{4,})|(0|\d{4,})\.\d+|\d{1,3}(,\d{3})+\.\d+)\s?%?")
_COMMA_THOUSANDS = _pattern(r"[+\-−]?\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,})")
_POINT_THOUSANDS = _pattern(r"[+\-−]?\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})")
_GROUPED_BY_POINTS = _pattern(r"[+\-−]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_GROUPED_BY_COMMAS = _pattern(r"[+\-−]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_ONE_COMMA = _pattern(r"[+\-−]?\d+,\d+([eE][+-]?\d+)?\s?%?")
_CURRENCY = _pattern(r"[$£¥￥€₹₩]")
_AMOUNT = _pattern(rf"[+\-−]?[$£¥￥€₹₩]\s?[+\-−]?\d[\d.,{_SPACES}]*|[+\-−]?\d[\d.,{_SPACES}]*[$£¥￥€₹₩]")
# Without a currency sign or a decimal point, (1) may be a class and (1,2) a set of labels.
_BRACKETED = _pattern(
    r"(?=.*[$£¥￥€₹₩.])([$£¥￥€₹₩]?) *\(([$£¥￥€₹₩]?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?)\)"
)
_SAMPLE = 200


def _are_digits(data: Array) -> Array:
    return data - np.uint8(ord("0")) < 10


class _Formats:
    """A column by the formats of its cells, which are few: 12,75 and 30,02 both have the format 11,11."""

    def __init__(self, cells: CellBytes) -> None:
        self.cells = cells

    @cached_property
    def _coded(self) -> StoredCodes:
        parts = []
        for block in self.cells.blocks():
            data = np.frombuffer(block.content, np.uint8)
            is_digit = _are_digits(data)
            # A leading zero tells 0,125 from a thousand and more, so it stays.
            is_masked = is_digit & ((data != ord("0")) | np.roll(is_digit, 1))
            parts.append(CellBytes.of_bytes((data - (data - np.uint8(ord("1"))) * is_masked).tobytes()))
        return StoredText(CellBytes.joined(parts)).coded()

    @cached_property
    def formats(self) -> list[str]:
        return list(self._coded.texts.cells)

    def first_row(self, pattern: re.Pattern[str]) -> int | None:
        matches = np.array([bool(pattern.fullmatch(text)) for text in self.formats])
        return int(matches[self._coded.codes].argmax()) if matches.any() else None

    def rewrite(self, change: Callable[[str], str]) -> None:
        """`change` must keep the digits."""
        self.formats[:] = map(change, self.formats)

    def written(self) -> CellBytes:
        """The column's own digits, in the formats as they are now."""
        if "formats" not in vars(self) or self.formats == list(self._coded.texts.cells):
            return self.cells
        formats, parts, start = CellBytes.of_texts(self.formats), [], 0
        for block in self.cells.blocks():
            codes = self._coded.codes[start : start + len(block)].astype(np.int32)
            old, new = np.frombuffer(block.content, np.uint8), np.array(formats.taken(codes).content)
            new[_are_digits(new)] = old[_are_digits(old)]
            parts.append(CellBytes.of_bytes(new.tobytes()))
            start += len(block)
        return CellBytes.joined(parts)


def _any(columns: Iterable[_Formats], pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(text) for column in columns for text in column.formats)


def _without(separators: str, where: re.Pattern[str], text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, separators))) if where.fullmatch(text) else text


def _with_decimal_point(text: str) -> str:
    text = _without(".", _GROUPED_BY_POINTS, text)
    return text.replace(",", ".") if _ONE_COMMA.fullmatch(text) else text


def _needs_care(cells: CellBytes) -> bool:
    """Whether it is mostly numbers, and some have a separator that a plain number does not."""
    if not any(map(cells.contains, (b",", b" ", b"'", b"\xc2", b"\xe2"))):
        return False
    sample = cells.sliced(0, _SAMPLE).texts()
    return sum(bool(_NUMERIC.fullmatch(text)) for text in sample) * 2 > len(sample)


def _amount(text: str) -> str:
    if not _AMOUNT.fullmatch(text):
        return text
    number = "".join(part.strip() for part in _CURRENCY.split(text))
    # Only euros are commonly written with a decimal comma.
    return number if "€" in text else _without(",", _GROUPED_BY_COMMAS, number)


def _without_currency(cells: list[CellBytes]) -> tuple[list[CellBytes], list[Phrase]]:
    """Amounts in several currencies cannot be compared, so they are left to be refused."""
    priced = {}
    for n, column in enumerate(cells):
        sample = column.sliced(0, _SAMPLE)
        may_have_sign = any(map(sample.contains, (b"$", b"\xc2", b"\xe2", b"\xef")))
        if may_have_sign and sum(bool(_AMOUNT.fullmatch(text)) for text in sample.texts()) * 2 > len(sample):
            priced[n] = _Formats(column)
    texts = [text for column in priced.values() for text in column.formats]
    signs = {sign for text in texts for sign in _CURRENCY.findall(text)}
    # €1.200 may be a thousand and more.
    is_in_doubt = signs == {"€"} and any(_GROUPED_BY_POINTS.fullmatch(_amount(text)) for text in texts)
    if len(signs) != 1 or (is_in_doubt and not any(_DECIMAL_COMMA.fullmatch(_amount(x)) for x in texts)):
        return cells, []
    for formats in priced.values():
        formats.rewrite(_amount)
    plain = [priced[n].written() if n in priced else column for n, column in enumerate(cells)]
    return plain, [Phrase("reading.note.currency", sign=Code(signs.pop()))]


def _signed(text: str) -> str:
    return f"-{found[1]}{found[2]}" if (found := _BRACKETED.fullmatch(text)) else text


def _without_brackets(cells: CellBytes) -> CellBytes:
    """A spreadsheet's accounting formats save −1.50 as (1.50)."""
    sample = map(_signed, cells.sliced(0, _SAMPLE).texts()) if cells.contains(b"(") else ()
    are_numbers = [bool(_NUMERIC.fullmatch(text) or _AMOUNT.fullmatch(text)) for text in sample]
    if sum(are_numbers) * 2 <= len(are_numbers):
        return cells
    formats = _Formats(cells)
    formats.rewrite(_signed)
    return formats.written()


def with_plain_numbers(cells: list[CellBytes]) -> tuple[list[CellBytes], list[Phrase]]:
    """Cells that stay in doubt, such as a lone 1,234, are left for the number reader to refuse."""
    signed = list(map(_without_brackets, cells))
    has_brackets = any(new is not old for new, old in zip(signed, cells, strict=True))
    cells, notes = _without_currency(signed)
    notes += [Phrase("reading.note.brackets")] * has_brackets
    columns = list(map(_Formats, cells))
    styled = [column for column in columns if _needs_care(column.cells)]
    for column in styled:
        column.rewrite(partial(_without, _SPACES, _SPACED_THOUSANDS))
    has_decimal_comma = _any(styled, _DECIMAL_COMMA)
    if has_decimal_comma and not _any(styled, _DECIMAL_POINT):
        if not _any(styled, _POINT_THOUSANDS):
            _refuse_lone_points(columns)
        for column in columns:
            if column in styled or any(map(_GROUPED_BY_POINTS.fullmatch, column.cells.sliced(0, _SAMPLE))):
                column.rewrite(_with_decimal_point)
        notes.append(Phrase("files.note.decimal_comma"))
    elif _any(styled, _COMMA_THOUSANDS) and not has_decimal_comma:
        for column in styled:
            column.rewrite(partial(_without, ",", _GROUPED_BY_COMMAS))
        notes.append(Phrase("files.note.thousands"))
    return [column.written() for column in columns], notes


def _refuse_lone_points(columns: list[_Formats]) -> None:
    """Among decimal commas, 1.234 may be a thousand and more, or a slip for 1,234."""
    for place, column in enumerate(columns, start=1):
        row = column.first_row(_GROUPED_BY_POINTS) if column.cells.contains(b".") else None
        if row is not None and not _any([column], _DECIMAL_POINT):
            raise refusal("point_among_commas", line=row + 1, number=place, text=column.cells[row])
