"""Ranked lists that are typed or pasted on a page of queries."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import cycle

import numpy as np

from metrics_core import Derivation
from metrics_core.locales import Phrase, plain
from metrics_core.metrics.retrieval.lists import RankedLists
from metrics_core.tables.printed.ranked_lists import parsed_lists
from metrics_core.tables.reshaping.derived import table_in
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.view import TableView

_MOST_WRITTEN_ITEMS = 400


def _totals(lists: RankedLists, view: TableView) -> list[int]:
    """A metric that has no use for the totals must still keep them for those that do."""
    own: list[int] = lists.total.values().tolist()
    stated = re.findall(r"[0-9]{1,9}", view.implied.get("n_relevant", ""))
    if lists.n_relevant is not None or len(stated) not in (1, len(own)):
        return own
    return [max(count, int(text)) for count, text in zip(own, cycle(stated))]


def lists_text(view: TableView, derivation: Derivation | None, lang: str) -> str:
    """The table's rows in rank order, as they would be typed, for a metric of a few ranked lists."""
    if derivation is None or not isinstance(lists := derivation.basis, RankedLists):
        return ""
    true, scores = lists.data.true.array, lists.data.scores.array
    if true.size > _MOST_WRITTEN_ITEMS or (true < 0).any():
        return ""
    ranked = np.take_along_axis(true, np.argsort(-scores, axis=1, kind="stable"), axis=1)
    is_graded, lines = not np.isin(ranked, (0, 1)).all(), []
    for grades, total in zip(ranked.tolist(), _totals(lists, view), strict=True):
        marks = [np.format_float_positional(g, trim="-") if is_graded else "NR"[int(g)] for g in grades]
        line = " ".join(marks)
        is_whole = total == np.count_nonzero(grades)
        lines.append(
            line if is_whole else plain(Phrase("sheet.lists.with_total", marks=line, total=total), lang)
        )
    return "\n".join(lines)


def with_lists(view: TableView, text: str) -> Dataset:
    """The lists in place of the table. The page keeps its other options, such as the cut-off."""
    parsed = parsed_lists(text)
    # A typed table numbers its own columns.
    roles = [replace(role, label=None) if str(role.label).isdecimal() else role for role in parsed.roles]
    dataset = view.dataset.continued_as(list(zip(table_in(parsed).columns, roles, strict=True)))
    return replace(
        dataset.without_options("n_relevant"), kind="relevance", is_private=False, is_padded=parsed.is_padded
    )
