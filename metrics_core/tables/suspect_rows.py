"""Rows that may not be samples, such as totals and repeated headers. Only the user can leave them out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import looks_numeric, tidy
from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.samples import is_numeric
from metrics_core.tables.table import Table
from metrics_core.tables.totals import are_summaries, unmarked_totals

MOST_SUSPECT_ROWS = 5_000
# A label such as "Total"; numbers that add up; the header again; the columns' numbers.
Kind = Literal["totals", "sum", "header", "numbered"]

_SUBTOTAL = r"sub[ -]?totals?|grand totals?|小计|小計|合计|合計|总计|總計|汇总"
_TOTAL = rf"{_SUBTOTAL}|totals?|总和|总数|共计"
_SUMMARY = rf"{_TOTAL}|sum|means?|averages?|avg|overall|平均[值数]?|均值|总体"
_QUALIFIER = r"grand|overall|all|of|the|rows|samples|weighted|macro|micro|总|全部|整体|加权"
# Every label that the patterns match has one of these in it.
_STEMS = ("total", "sum", "mean", "av", "all", "计", "計", "总", "均", "全部")
_ONLY_SUMMARY = re.compile(
    rf"\W*(?:(?:{_QUALIFIER})[\W_]*)*(?:{_SUMMARY})(?:[\W_]*(?:{_QUALIFIER}|{_SUMMARY}))*\W*(?:[(（:：].*)?"
)
_MENTION = re.compile(rf"(?<![a-z])(?:{_SUMMARY}|all|全部)(?![a-z])")
_LONGEST_LABEL = 60
_EDGE_ROWS = 3
_SAMPLE = 200
_MOST_CHECKED_COLUMNS = 3


@dataclass(frozen=True, slots=True)
class SuspectRow:
    row: int
    kind: Kind
    phrase: Phrase


def suspect_rows(table: Table, used: Sequence[int]) -> list[SuspectRow]:
    """The suspect rows in order, up to `MOST_SUSPECT_ROWS`. `used` are the columns that will be scored."""
    if (key := (suspect_rows, *used)) not in table.findings:
        table.findings[key] = _search(table, used)
    return list(table.findings[key])


def _search(table: Table, used: Sequence[int]) -> list[SuspectRow]:
    found: dict[int, tuple[Kind, int]] = {}
    for rows, kind, n in _Search(table, used).suspects() if len(table) else ():
        for row in rows[:MOST_SUSPECT_ROWS].tolist():
            found.setdefault(row, (kind, n))
    return [_described(table, row, *found[row]) for row in sorted(found)[:MOST_SUSPECT_ROWS]]


def _described(table: Table, row: int, kind: Kind, n: int) -> SuspectRow:
    name, text = Label(table.names[n] or str(n + 1)), Label(table.columns[n][row][:40])
    return SuspectRow(
        row, kind, Phrase(f"files.suspect.{kind}", line=int(table.lines[row]), name=name, text=text)
    )


def _folded(text: str) -> str:
    if text.isascii():
        return text.strip().lower()
    # Chinese labels are often spaced out, as in 合  计.
    return re.sub(r"(?<=[一-鿿])\s+(?=[一-鿿])", "", tidy(text).lower())


def _is_named(name: str, text: str) -> bool:
    return tidy(text).lower() == name


def _mentions_summary(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(_MENTION.search(_folded(text)))


def _is_only_summary(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(_ONLY_SUMMARY.fullmatch(_folded(text)))


def _labelled(column: Column) -> Array:
    """Where nearly every name has a word such as "total" in it, only that word alone marks a row."""
    head = column.head(_SAMPLE)
    text = "".join(head).lower()
    names = set(filter(_mentions_summary, head)) if any(stem in text for stem in _STEMS) else ()
    return column.matching(_STEMS, _is_only_summary if len(names) > 0.9 * _SAMPLE else _mentions_summary)


class _Labels:
    """The cells of one column that mention a total or a mean."""

    def __init__(self, column: Column, rows: Array) -> None:
        texts, self.codes = Column(column.taken(rows).cell_bytes()).distinct()
        self.rows, self.texts = rows, list(map(_folded, texts))
        self.repeats = np.bincount(self.codes)[self.codes]
        # Nothing but words such as "Overall average", unlike "North total" or "Total Recall".
        self.is_plain = np.array([_is_only_summary(text) for text in self.texts])[self.codes]

    def says(self, words: str) -> Array:
        pattern = re.compile(rf"^(?:{words})(?![a-z])|(?<![a-z])(?:{words})\W*$")
        said: Array = np.array([bool(pattern.search(text)) for text in self.texts])[self.codes]
        return said

    def mostly(self, marks: Array) -> Array:
        """Whether most rows with the same label are marked. Labels with other words in them count as one."""
        groups = np.where(self.is_plain, self.codes + 1, 0)
        is_mostly: Array = (np.bincount(groups[marks], minlength=groups.max() + 1) * 2 > np.bincount(groups))[
            groups
        ]
        return is_mostly


class _Search:
    def __init__(self, table: Table, used: Sequence[int]) -> None:
        self.table, self.used, self.columns = table, list(used), table.columns
        self.numeric = [n for n in used[: 4 * _MOST_CHECKED_COLUMNS] if is_numeric(self.columns[n])]
        self.values = [self.columns[n].numbers().values for n in self.numeric[:_MOST_CHECKED_COLUMNS]]
        self.is_sample = np.ones(len(table), bool)

    def suspects(self) -> Iterator[tuple[Array, Kind, int]]:
        """Rows, their kind, and the column that shows it."""
        if self.used:
            headers = self._repeated_headers()
            self.is_sample[headers] = False
            yield headers, "header", self.used[0]
            if not self.table.has_header and self._has_column_numbers():
                yield np.array([0]), "numbered", self.used[0]
        labelled = {
            n: _Labels(column, rows)
            for n, column in enumerate(self.columns)
            if len(rows := np.flatnonzero(_labelled(column) & self.is_sample))
        }
        gaps = self._gaps()
        is_marked = gaps.copy()
        for labels in labelled.values():
            is_marked[labels.rows] = True
        adds_up, marked = np.zeros_like(gaps), np.flatnonzero(is_marked)
        adds_up[marked] = are_summaries(self.values, marked, self.is_sample & ~is_marked)
        for n, labels in labelled.items():
            rows = labels.rows[self._are_totals(n, labels, adds_up[labels.rows], gaps[labels.rows])]
            self.is_sample[rows] = False
            yield rows, "totals", n
        if self.values:
            rows = np.flatnonzero(gaps & self.is_sample)
            # Among many rows that lack a name, a few may add up by chance.
            rows = rows[adds_up[rows] & (self._is_at_edge(rows, 1) | (adds_up[rows].sum() * 2 > len(rows)))]
            self.is_sample[rows] = False
            yield rows, "sum", self.numeric[0]
            yield (
                np.array(unmarked_totals(self.values, self.is_sample, MOST_SUSPECT_ROWS)),
                "sum",
                self.numeric[0],
            )

    def _is_at_edge(self, rows: Array, depth: int) -> Array:
        is_at_edge: Array = (rows == 0) | (rows >= len(self.table) - depth)
        return is_at_edge

    def _gaps(self) -> Array:
        """The rows that are blank in one of the first columns, where most rows have a name."""
        gaps = np.zeros(len(self.table), bool)
        for n, column in enumerate(self.columns[:_MOST_CHECKED_COLUMNS]):
            if n not in self.numeric and np.count_nonzero(blanks := column.blanks()) * 2 < len(blanks):
                gaps |= blanks
        return gaps

    def _are_totals(self, n: int, labels: _Labels, adds_up: Array, has_gap: Array) -> Array:
        """Which labelled rows are not just samples of a class or group with such a name."""
        rows, is_lone = labels.rows, labels.repeats == 1
        if n in self.numeric:
            return np.ones(len(rows), bool)
        is_shown: Array = labels.mostly(adds_up) | (adds_up & is_lone & self._is_at_edge(rows, _EDGE_ROWS))
        is_shown |= labels.mostly(has_gap) & has_gap & (labels.is_plain | labels.says(_TOTAL))
        if n in self.used:
            lone = np.flatnonzero(labels.is_plain & is_lone)[:_SAMPLE]
            is_shown[lone] |= np.array([not self._has_classes(int(row), n) for row in rows[lone]], bool)
            return is_shown
        names = [text for text in self.columns[n].head(_SAMPLE) if text and not _mentions_summary(text)]
        are_ids = len(set(names)) > 0.9 * len(names)
        is_apart = ~labels.mostly(
            np.append(np.diff(rows) == 1, False) & np.append(np.diff(labels.codes) == 0, False)
        )
        stands_out = np.where(
            is_lone,
            are_ids | labels.says(_TOTAL) | self._is_at_edge(rows, _EDGE_ROWS),
            are_ids & is_apart & (labels.repeats * 3 <= len(self.table)),
        )
        is_subtotal = labels.says(_SUBTOTAL) & is_apart & (labels.repeats * 3 <= len(self.table))
        are_totals: Array = is_shown | is_subtotal | (labels.is_plain & stands_out)
        return are_totals

    def _has_classes(self, row: int, n: int) -> bool:
        """Whether a row's label is a class in another column, or stands beside an ordinary class."""
        label, classes = self.columns[n][row], self.columns[n].head(_SAMPLE)
        for other in self.used[:_MOST_CHECKED_COLUMNS]:
            text, head = self.columns[other][row], self.columns[other].head(_SAMPLE)
            if other != n and (label in head[:row] + head[row + 1 :] or (text != label and text in classes)):
                return True
        return False

    def _repeated_headers(self) -> Array:
        names = [tidy(name).lower() for name in self.table.names]
        compared: Sequence[int] = self.used
        if len(compared) < 2 or all(looks_numeric(names[n]) for n in compared):
            compared = range(len(names))
        if not self.table.has_header or all(looks_numeric(names[n]) for n in compared):
            return np.array([], int)
        is_header = np.ones(len(self.table), bool)
        for n in compared:
            is_header &= self.columns[n].matching([names[n]], partial(_is_named, names[n]))
            if not is_header.any():
                break
        return np.flatnonzero(is_header)

    def _has_column_numbers(self) -> bool:
        """A first row of 0, 1 above measurements may be the names that pandas gives to columns."""
        heads = [column.head(30) for column in self.columns]
        is_counting = [head[0] for head in heads] == [str(n) for n in range(len(heads))]
        return is_counting and len(self.table) > 3 and all("." in text for head in heads for text in head[1:])
