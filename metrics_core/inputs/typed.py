"""Numbers and class names as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from metrics_core.locales import Code, Label, Phrase

LARGEST = 1e100
SMALLEST = 1e-300
_LONGEST_NUMBER = 60

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Only these are folded: full Unicode folding would read 2² as 22.
_TO_ASCII = FULL_WIDTH | str.maketrans("−–。⁄", "--./")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u200e\u200f"))
_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,4})?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:/\s*({_DECIMAL})|(%))?", re.ASCII)
_TRUTH_VALUES = {"false": 0, "true": 1}
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)")
_COMMA_NUMBER = re.compile(r"[+-]?\d+(?:,\d+)+(?:\.\d*)?(?:[eE][+-]?\d{1,4})?\s*%?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(\.\d*)?", re.ASCII)


class TypingError(ValueError):
    """Text that is not a usable number. `readings` are corrections that the typist may have meant."""

    def __init__(self, id: str, text: str, readings: tuple[str, ...] = ()) -> None:
        super().__init__(id)
        self.id, self.text, self.readings = id, text, readings

    def phrase(self, place: object) -> Phrase:
        readings = {f"reading{n}": Code(reading) for n, reading in enumerate(self.readings, start=1)}
        return Phrase(f"errors.typed.{self.id}", place=place, text=Label(self.text[:40]), **readings)


def tidy(text: str) -> str:
    """Text without stray spaces, and with its accents composed one way."""
    return (
        text.strip() if text.isascii() else unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()
    )


def looks_numeric(text: str) -> bool:
    if text.isalpha() and text.isascii():
        return False
    if text.isdecimal() and text.isascii():
        return len(text) <= _LONGEST_NUMBER
    plain = tidy(text).translate(_TO_ASCII)
    return len(plain) <= _LONGEST_NUMBER and bool(_NUMBER.fullmatch(plain) or _COMMA_NUMBER.fullmatch(plain))


def parse_number(text: str) -> Fraction:
    """Read `0.5`, `1/3`, `1e-3`, `50%`, `0,5` or their full-width forms."""
    return _number(text) if len(text) > _LONGEST_NUMBER else _remembered_number(text)


def _number(text: str) -> Fraction:
    text = tidy(text)
    if _is_unusable(text):
        raise TypingError("spreadsheet_error" if text else "blank", text)
    if not looks_numeric(text):
        raise TypingError("not_a_number", text)
    plain = text.translate(_TO_ASCII)
    match = _NUMBER.fullmatch(_without_commas(plain, text) if "," in plain else plain)
    if match is None:
        raise TypingError("not_a_number", text)
    top, bottom, percent = match.groups()
    divisor = Fraction(Decimal(bottom)) if bottom else 100 if percent else 1
    if not divisor:
        raise TypingError("zero_divisor", text)
    value = Fraction(*Decimal(top).as_integer_ratio())
    if divisor != 1:
        value /= divisor
    # Comparing a fraction with a float is slow, and a short plain decimal is always in range.
    if (bottom or "e" in top.lower()) and value and not SMALLEST <= abs(value) <= LARGEST:
        raise TypingError("out_of_range", text)
    return value


# An edit reads the whole of a short table again.
_remembered_number = lru_cache(maxsize=4096)(_number)


def last_digit(text: str) -> float:
    """One unit in the last digit of a number that `parse_number` accepts; 0 for a fraction."""
    plain = tidy(text).translate(_TO_ASCII)
    match = _NUMBER.fullmatch(_without_commas(plain, text) if "," in plain else plain)
    if match is None or match[2]:
        return 0
    exponent = min(int(Decimal(match[1]).as_tuple().exponent), 100)
    is_percentage = bool(match[3])
    return float(Decimal(1).scaleb(exponent - 2 if is_percentage else exponent))


def _without_commas(plain: str, text: str) -> str:
    thousands = _THOUSANDS.fullmatch(plain)
    is_one_comma = plain.count(",") == 1 and "." not in plain
    if thousands and is_one_comma:
        raise TypingError("comma", text, (plain.replace(",", ""), plain.replace(",", ".")))
    return plain.replace(",", "" if thousands else ".")


def is_truth_value(text: str) -> bool:
    return tidy(text).lower() in _TRUTH_VALUES


def are_numbers(texts: Iterable[str]) -> bool:
    """Whether to read class names as numbers, so that 1 and 1.0 are one class and 2 sorts before 10."""
    return all(looks_numeric(t) or is_truth_value(t) or _is_unusable(tidy(t)) for t in set(texts))


def _is_unusable(text: str) -> bool:
    return not text or bool(_SPREADSHEET_ERROR.fullmatch(text))


def parse_label(text: str, as_number: bool) -> int | str:
    text = tidy(text)
    if _is_unusable(text):
        raise TypingError("spreadsheet_error" if text else "blank", text)
    if not as_number:
        return re.sub(r"^(-?\d+)\.0+$", r"\1", text.translate(_TO_ASCII)) if looks_numeric(text) else text
    if is_truth_value(text):
        return _TRUTH_VALUES[text.lower()]
    value = parse_number(text)
    if value.denominator != 1:
        raise TypingError("not_a_class", text)
    if abs(value) > 2**53:
        raise TypingError("out_of_range", text)
    return int(value)
