"""What the values of a column look like, judged from a sample of its rows wherever that is enough."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import TypingError, are_numbers, looks_numeric, parse_label
from metrics_core.lazy import cached_property
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import MOST_CLASSES

_SAMPLE = 200
_FILE_NAME = re.compile(
    r".+\.(?:png|jpe?g|gif|bmp|tiff?|webp|dcm|wav|mp[34]|flac|txt|pdf|npy|json|csv)", re.I
)
_NUMBER_LIST = re.compile(r"(?:[\w.]+\()?[\[(][-+\d.eE,\s]*\d[-+\d.eE,\s]*[\])](?:,[^\[\]]*)?\)?")
# Any column of answers may hold these, so sharing them says little.
_COMMON_CLASSES = frozenset({"yes", "no", "y", "n", "t", "f", "是", "否"})


def is_numeric(column: Column) -> bool:
    sample = [text for text in column.head(_SAMPLE) if text]
    return sum(map(looks_numeric, sample)) * 2 > len(sample)


def _any_fraction(values: Array) -> bool:
    return bool((np.abs(values - np.rint(values)) > 0).any())


def has_fractions(column: Column) -> bool:
    if not is_numeric(column):
        return False
    head = column.head(_SAMPLE)
    if _any_fraction(Column(head).numbers().values):
        return True
    is_repetitive = len(set(head)) * 4 < len(head)
    return _any_fraction((Column(column.distinct()[0]) if is_repetitive else column).numbers().values)


def classes_of(column: Column) -> list[str] | None:
    """The sorted classes that a column spells, or None if it holds measurements or too many."""
    most = 2 * MOST_CLASSES
    is_varied = (
        len(set(head := column.head(_SAMPLE))) * 2 > len(head) and len(set(column.head(2 * most))) > most
    )
    if is_varied or has_fractions(column) or len(texts := column.distinct()[0]) > most:
        return None
    as_numbers, labels = are_numbers(texts), set()
    for text in texts:
        try:
            labels.add(parse_label(text, as_numbers))
        except TypingError:
            continue
    return [str(label) for label in sorted(labels)]


def is_row_number(column: Column) -> bool:
    head = column.head(_SAMPLE)
    return len(head) > 3 and any(head == [str(n + start) for n in range(len(head))] for start in (0, 1))


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    try:
        return str(parse_label(text, are_numbers([text]))).casefold()
    except TypingError:
        return text


def loose_label(text: str) -> str:
    """One spelling for `1`, `1.0` and `True`, and one for `Cat` and `cat`."""
    return _label(text[:100])


@lru_cache(maxsize=16)
def _sampled_rows(height: int) -> Array:
    """The first rows and some from everywhere, since a file may be sorted by class."""
    if height <= 2 * _SAMPLE:
        return np.arange(height)
    return np.array(sorted({*range(_SAMPLE // 2), *Random(0).choices(range(height), k=_SAMPLE)}))


class Sample:
    """Some cells of a column. Columns of one table are sampled at the same rows."""

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def texts(self) -> list[str]:
        return list(self.column.taken(_sampled_rows(len(self.column))))

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    @cached_property
    def is_numeric(self) -> bool:
        first = self.filled[:40]
        return sum(map(looks_numeric, first)) * 2 > len(first)

    @cached_property
    def values(self) -> Array:
        """NaN wherever a cell is not a number."""
        return Column(self.texts).numbers().values if self.is_numeric else np.full(len(self.texts), np.nan)

    @cached_property
    def has_fractions(self) -> bool:
        return _any_fraction(self.values)

    @cached_property
    def is_probability(self) -> bool:
        return self.is_numeric and not ((self.values < 0) | (self.values > 1)).any()

    @cached_property
    def is_number_list(self) -> bool:
        first = self.filled[:20]
        return bool(first) and all(_NUMBER_LIST.fullmatch(text) for text in first if len(text) < 50_000)

    @cached_property
    def has_fraction_lists(self) -> bool:
        return self.is_number_list and any(re.search(r"\.\d*[1-9]|\d[eE]-", text) for text in self.filled)

    @property
    def is_measured(self) -> bool:
        return self.has_fractions or self.has_fraction_lists

    @cached_property
    def labels(self) -> list[str]:
        return list(map(loose_label, self.texts))

    @cached_property
    def classes(self) -> frozenset[str]:
        return frozenset() if self.has_fractions else frozenset(self.labels) - {""}

    @cached_property
    def has_named_classes(self) -> bool:
        """Whether its classes are particular enough that another column would not share them by chance."""
        return bool(self.classes) and not are_numbers(self.classes) and not self.classes <= _COMMON_CLASSES

    @cached_property
    def repeats(self) -> bool:
        return 0 < len(self.classes) < len(self.filled) * (1 if len(self.filled) < 20 else 0.7)

    @property
    def has_few_classes(self) -> bool:
        return self.repeats and len(self.classes) <= 20

    @cached_property
    def is_identifier(self) -> bool:
        """Whether it holds file names, or numbers that count the rows."""
        if self.is_numeric:
            steps = np.diff(self.values[: _SAMPLE // 2])
            return len(steps) > 2 and not self.has_fractions and bool((steps == 1).all())
        return bool(self.filled) and all(map(_FILE_NAME.fullmatch, self.filled[:20]))

    def is_like(self, other: Sample) -> bool:
        """Whether this column could hold predictions of the other, or its true values."""
        if not self.filled or not other.filled:
            return False
        if self.has_few_classes and other.has_fractions:
            return False
        if self.is_numeric and other.is_numeric and not other.has_few_classes:
            return bool(
                np.nanmin(self.values, initial=np.inf) <= np.nanmax(other.values, initial=-np.inf)
                and np.nanmin(other.values, initial=np.inf) <= np.nanmax(self.values, initial=-np.inf)
            )
        known = other.classes | other._parts
        shared = sum(
            label in known or not (self.is_numeric or known.isdisjoint(_parts_of(label)))
            for label in self.labels
            if label
        )
        return shared >= len(self.filled) * (0.9 if self.is_numeric and len(self.filled) >= 10 else 0.5)

    def shares_class_with(self, other: Sample) -> bool:
        """Whether any class, or any word of one that may be a label set, is in both columns."""
        if not self.classes.isdisjoint(other.classes):
            return True
        own, others = (
            {part for text in s.column.distinct()[0][:5000] for part in _tags_of(loose_label(text))}
            for s in (self, other)
        )
        return not own.isdisjoint(others)

    @cached_property
    def _parts(self) -> frozenset[str]:
        return frozenset(part for label in self.classes for part in _parts_of(label))

    def is_close_to(self, other: Sample) -> bool:
        """Whether the other's numbers predict these better than their mean does."""
        known = ~np.isnan(self.values + other.values)
        own, errors = self.values[known], (self.values - other.values)[known]
        return len(own) > 2 and bool((errors**2).mean() < own.var() / 2)

    def is_threshold_of(self, scores: Sample) -> bool:
        """Whether it has two classes, and one threshold on the scores parts them."""
        if len(self.classes) != 2 or not scores.is_numeric:
            return False
        labels = np.array(self.labels)
        first, second = (scores.values[labels == name] for name in self.classes)
        return bool(first.max() < second.min() or second.max() < first.min())


def _parts_of(label: str) -> list[str]:
    """The labels that a cell would hold as a label set."""
    return [part for piece in re.split(r"[|;,、，；]", label) if (part := piece.strip("[]{}()'\" "))]


def _tags_of(label: str) -> list[str]:
    return [word for part in _parts_of(label) for word in part.split()]


def sum_to_one(samples: Sequence[Sample]) -> bool:
    """Whether the columns are one distribution in each row, give or take rounding."""
    if len(samples) < 2 or not all(sample.is_probability for sample in samples):
        return False
    totals = np.sum([sample.values for sample in samples], axis=0)
    return bool((np.abs(totals - 1) <= min(0.006 * len(samples), 0.05)).mean() >= 0.75)
