"""Reference texts, and the model's texts to compare with them."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

import numpy as np

from metrics_core.engine import Axis, Symbol
from metrics_core.engine.ops.tokens import TextPairs, Texts
from metrics_core.inputs.arrays import ArrayLike, as_list, is_list
from metrics_core.inputs.errors import InputError, shown

MOST_TEXTS = 100_000
MOST_REFERENCES = 16
LONGEST_TEXT = 10_000
MOST_CHARACTERS = 10_000_000

REFERENCE = Symbol("reference_text", "y", tone="true")
PREDICTION = Symbol("predicted_text", "ŷ", tone="predicted")


def _samples(given: ArrayLike, argument: str) -> list[Any]:
    if (items := as_list(given)) is None:
        raise InputError("texts.not_a_list", argument, value=shown(given))
    if not items:
        raise InputError("empty", argument)
    if len(items) > MOST_TEXTS:
        raise InputError("texts.too_many", argument, count=f"{len(items):,}", most=f"{MOST_TEXTS:,}")
    return items


def _check(text: object, argument: str, row: int, column: int | None = None) -> None:
    if not isinstance(text, str):
        raise InputError("texts.not_text", argument, row=row, column=column, value=shown(text))
    if len(text) > LONGEST_TEXT:
        raise InputError("texts.too_long", argument, row=row, column=column, most=f"{LONGEST_TEXT:,}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError("texts.broken", argument, row=row, column=column) from None


def _references(given: Any, row: int, most: int) -> list[str | None]:
    """One sample's references. Among several, None stands for one that it lacks."""
    if not is_list(given):
        _check(given, "y_true", row)
        return [given]
    references = list(given)
    if len(references) > most:
        id = "too_many_references" if most > 1 else "one_reference"
        raise InputError(f"texts.{id}", "y_true", row=row, count=len(references), most=most)
    if all(text is None for text in references):
        raise InputError("texts.no_reference", "y_true", row=row)
    for column, text in enumerate(references, start=1):
        if text is not None:
            _check(text, "y_true", row, column if len(references) > 1 else None)
    return references


def _are_plain(texts: list[Any]) -> bool:
    """A quick test that spares most inputs the `_check` of each text."""
    try:
        return max(map(len, map(str.encode, texts))) <= LONGEST_TEXT
    except (TypeError, UnicodeEncodeError):
        return False


def read_texts(y_true: ArrayLike, y_pred: ArrayLike, most_references: int = 1) -> TextPairs:
    true, predicted = _samples(y_true, "y_true"), _samples(y_pred, "y_pred")
    if len(true) != len(predicted):
        raise InputError("texts.lengths", "y_true", rows=len(true), other_rows=len(predicted))
    if not _are_plain(predicted):
        # One column of a table counts as a list.
        predicted = [
            each[0] if isinstance(each, list | tuple) and len(each) == 1 else each for each in predicted
        ]
        for row, text in enumerate(predicted, start=1):
            _check(text, "y_pred", row)
    columns, present = [true], None
    if not _are_plain(true):
        each = [_references(given, row, most_references) for row, given in enumerate(true, start=1)]
        padded = list(zip_longest(*each))
        columns = [[text or "" for text in column] for column in padded]
        if any(None in column for column in padded):
            present = np.array([[text is not None for text in column] for column in padded]).T
    if sum([sum(map(len, column)) for column in (predicted, *columns)]) > MOST_CHARACTERS:
        raise InputError("texts.too_much", "y_true", most=f"{MOST_CHARACTERS:,}")
    # The operations on texts read all the rows at once, so the axis has no blocks.
    rows = Axis.of_rows(len(true), width=0)
    references = Texts(columns, rows, "y_true").named(REFERENCE)
    return TextPairs(references, Texts([predicted], rows, "y_pred").named(PREDICTION), present)
