"""Sentences of entity tags, such as B-PER, I-PER and O."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from metrics_core.engine import Array, Axis, Symbol
from metrics_core.engine.ops.entities import BEGIN, END, INSIDE, OUTSIDE, SINGLE, Tags
from metrics_core.engine.ops.tokens import lengths_of
from metrics_core.inputs.arrays import ArrayLike, as_list, require_rows
from metrics_core.inputs.errors import InputError, shown

MOST_TAGS = 2_000_000
MOST_TYPES = 1_000

TRUE_TAGS = Symbol("true_tags", "y", tone="true")
PREDICTED_TAGS = Symbol("predicted_tags", "ŷ", tone="predicted")

# The IOB, IOBES, BMES and BILOU schemes.
_PREFIXES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
TAG = re.compile(r"O|[BIMELSU](?:[-_]\S+)?")


@dataclass(frozen=True, slots=True)
class TaggedSentences:
    """`types` are the names behind the codes of both sides, in sorted order."""

    true: Tags
    predicted: Tags
    types: Sequence[str]
    words: Sequence[Sequence[str]] | None

    @property
    def rows(self) -> Axis:
        return self.true.axes[0]


def _sentences(given: ArrayLike, argument: str) -> list[Sequence[Any]]:
    rows = as_list(given)
    if rows is None:
        raise InputError("not_a_list", argument, value=shown(given))
    sentences = [list(row) if type(row) is list else as_list(row) for row in rows]
    if None in sentences:
        row = sentences.index(None)
        raise InputError("tags.not_sentence", argument, row=row + 1, value=shown(rows[row]))
    return sentences  # type: ignore[return-value]


def _require_lengths(lengths: Array, others: Sequence[Sequence[Any]], argument: str) -> None:
    require_rows(("y_true", len(lengths)), (argument, len(others)))
    if (differs := lengths != lengths_of(others)).any():
        row = int(differs.argmax())
        raise InputError(
            "tags.lengths", argument, row=row + 1, found=len(others[row]), tags=int(lengths[row])
        )


def _distinct(sentences: Sequence[Sequence[Any]], argument: str, is_strict: bool) -> set[str]:
    try:
        found = set(chain.from_iterable(sentences))
        if all(TAG.fullmatch(tag) and (not is_strict or tag[0] in "BIO") for tag in found):
            return found
    except TypeError:
        pass
    for row, sentence in enumerate(sentences, start=1):
        for place, tag in enumerate(sentence, start=1):
            facts: dict[str, Any] = {"row": row, "token": place, "value": shown(tag)}
            if not isinstance(tag, str) or not TAG.fullmatch(tag):
                raise InputError("tags.not_tag", argument, **facts)
            if is_strict and tag[0] not in "BIO":
                raise InputError("tags.not_iob2", argument, fixes=[{"mode": None}], **facts)
    raise AssertionError("One of the tags failed above")


def read_tags(y_true: ArrayLike, y_pred: ArrayLike, tokens: ArrayLike, is_strict: bool) -> TaggedSentences:
    sides = {"y_true": _sentences(y_true, "y_true"), "y_pred": _sentences(y_pred, "y_pred")}
    lengths = lengths_of(sides["y_true"])
    _require_lengths(lengths, sides["y_pred"], "y_pred")
    words = None if tokens is None else _sentences(tokens, "tokens")
    if words is not None:
        _require_lengths(lengths, words, "tokens")
    starts = np.append(0, lengths.cumsum())
    if starts[-1] > MOST_TAGS:
        raise InputError("tags.too_many", "y_true", most=f"{MOST_TAGS:,}")
    tags = sorted(set().union(*[_distinct(side, argument, is_strict) for argument, side in sides.items()]))
    # As in seqeval, the type of a bare B or I is "_".
    type_of = {tag: tag[2:] or "_" for tag in tags if tag != "O"}
    types = {name: code for code, name in enumerate(sorted(set(type_of.values())))}
    if len(types) > MOST_TYPES:
        raise InputError("tags.many_types", "y_true", most=f"{MOST_TYPES:,}")
    prefixes = np.array([_PREFIXES.get(tag[0], OUTSIDE) for tag in tags], np.int8)
    kinds = np.array([types.get(type_of.get(tag, ""), -1) for tag in tags], np.int16)
    places, rows = {tag: place for place, tag in enumerate(tags)}, Axis.of_rows(len(lengths), width=0)

    def leaf(argument: str, symbol: Symbol) -> Tags:
        codes = np.fromiter(
            map(places.__getitem__, chain.from_iterable(sides[argument])), np.intp, starts[-1]
        )
        return Tags(sides[argument], prefixes[codes], kinds[codes], starts, rows, argument).named(symbol)

    return TaggedSentences(leaf("y_true", TRUE_TAGS), leaf("y_pred", PREDICTED_TAGS), list(types), words)
