"""Plain decimal numbers read from bytes, many at a time, to the same floats as `float` gives."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import LARGEST, SMALLEST

# The powers of ten that a float holds exactly.
_POWERS = np.array([float(10**n) for n in range(23)])
_IN_SCIENTIFIC = np.isin(np.arange(256), list(b"\x000123456789+-.eE"))
_LONGEST_SCIENTIFIC = 32


def read_decimals(cells: Array, lengths: Array) -> Array:
    """The value of each cell like `-1.5`, `2e-3` or `50%`, and NaN for any that needs a closer look.

    `cells` has a row of bytes for each cell, padded with zeros to a multiple of eight.
    """
    values = _fixed_point(cells, lengths)
    rest = np.flatnonzero(np.isnan(values) & (lengths > 0) & (lengths <= _LONGEST_SCIENTIFIC))
    if len(rest):
        values[rest] = _scientific(cells[rest])
    return values


def _count(marks: Array) -> Array:
    counts: Array = marks.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _fixed_point(cells: Array, lengths: Array) -> Array:
    places = np.ascontiguousarray(cells.T)
    digits, is_point = places - np.uint8(ord("0")), places == ord(".")
    is_digit, is_negative = digits < 10, places[0] == ord("-")
    is_percent = _count((places[:-1] == ord("%")) & (places[1:] == 0))
    count, points = _count(is_digit), _count(is_point)
    is_plain = count + points + is_percent + (is_negative | (places[0] == ord("+"))) == lengths
    point_at = _count(is_point * np.arange(len(places), dtype=np.uint8)[:, None])
    decimals = points * (lengths - is_percent - 1 - point_at) + 2 * is_percent
    whole, fits = _whole_numbers(digits, is_digit)
    values = _quotients(whole * fits, _POWERS.take(decimals, mode="clip"))
    values[~(is_plain & fits & (count > 0) & (points <= 1) & (decimals < len(_POWERS)))] = np.nan
    if is_negative.any():
        # Adding zero turns −0 into 0.
        values = values * (1 - 2.0 * is_negative) + 0.0
    return values


def _whole_numbers(digits: Array, is_digit: Array) -> tuple[Array, Array]:
    """The digits of each cell as one integer, and whether it fits in 64 bits."""
    values, scales = digits * is_digit, is_digit * np.uint8(9) + np.uint8(1)
    # Neighbours join into groups of two, four and eight, each in the narrowest type that holds it.
    for kind in np.uint8, np.uint16, np.uint32:
        right: Array = scales[1::2].astype(kind, copy=False)
        values, scales = values[::2] * right + values[1::2], scales[::2] * right
    whole, rough = values[0].astype(np.int64), values[0].astype(np.float64)
    for value, scale in zip(values[1:], scales[1:], strict=True):
        whole, rough = whole * scale + value, rough * scale + value
    return whole, rough < 9e18


def _halves(values: Array) -> tuple[Array, Array]:
    """Veltkamp's split into two floats of 26 bits, whose products are exact."""
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def _quotients(whole: Array, powers: Array) -> Array:
    """`whole / powers` rounded once, or NaN where it is too near halfway between two floats to tell."""
    rounded = whole.astype(np.float64)
    quotients: Array = rounded / powers
    if whole.max() <= 2**53:
        return quotients
    # Dekker's exact product gives the remainder of the division.
    (a, b), (c, d), product = _halves(quotients), _halves(powers), quotients * powers
    remainder = (rounded - product) - (a * c - product + a * d + b * c + b * d)
    correction = (remainder + (whole - rounded.astype(np.int64))) / powers
    other = quotients + correction * (1 + 1e-12)
    quotients += correction * (1 - 1e-12)
    quotients[quotients != other] = np.nan
    return quotients


def _scientific(cells: Array) -> Array:
    values, texts = np.full(len(cells), np.nan), cells.view(f"S{cells.shape[1]}").ravel()
    exponent_at = np.maximum(np.strings.find(texts, b"e"), np.strings.find(texts, b"E"))
    has_long_exponent = (exponent_at >= 0) & (np.strings.str_len(texts) - exponent_at > 5)
    likely = _IN_SCIENTIFIC.take(cells).all(axis=1) & ~has_long_exponent
    with suppress(ValueError), np.errstate(all="ignore"):
        values[likely] = texts[likely].astype(np.float64)
    values[~((np.abs(values) > SMALLEST) & (np.abs(values) < LARGEST))] = np.nan
    return values
