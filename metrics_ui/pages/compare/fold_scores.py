"""A table that already holds each model's score on each fold."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from metrics_core import InputError
from metrics_core.locales import Label, Phrase
from metrics_core.registry import METRICS, Example
from metrics_core.tables.roles.names import has_word, role_in
from metrics_core.tables.roles.samples import has_fractions, is_numeric
from metrics_core.tables.roles.shapes import FOLD_WORDS
from metrics_ui.pages.compare.evidence import MOST_OPENED_ROWS, fold_sizes, sides_note, summary_table
from metrics_ui.table import questions
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.importing import is_clear
from metrics_ui.table.problems import OpenQuestion

TESTS = ("corrected_ttest", "paired_ttest")
_MOST_MODELS = 8


@dataclass(frozen=True, slots=True)
class FoldScores:
    dataset: Dataset
    # By column, in the table's order.
    scores: dict[int, list[float]]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(self.scores, 2))

    def name(self, column: int) -> str:
        return self.dataset.table.names[column] or chr(ord("A") + list(self.scores).index(column))

    def _call(self, test: str, first: int, second: int) -> Example:
        sizes = fold_sizes(len(self.scores[first])) if test == "corrected_ttest" else {}
        return Example("", self.scores[first], self.scores[second], sizes)

    def p(self, test: str, first: int, second: int) -> float:
        with suppress(InputError):
            return float(METRICS[test].solve(self._call(test, first, second)))
        return np.nan

    def working(self, test: str, first: int, second: int) -> Dataset:
        sides = sides_note(self.name(first), self.name(second))
        return summary_table(METRICS[test], self._call(test, first, second), self.dataset, sides)


def _model_columns(dataset: Dataset) -> list[int]:
    """Beside a column that gives each row a fold of its own, every column of numbers is a model's."""
    table = dataset.table
    folds = [n for n, name in enumerate(table.names) if has_word(name, FOLD_WORDS)]
    # In `cv_svm`, over scores, the word is part of a model's name.
    folds = [n for n in folds if not has_fractions(table.columns[n])]
    if folds and len(table.columns[folds[0]].distinct()[0]) == len(table) and not is_clear(dataset):
        others = [n for n, name in enumerate(table.names) if n not in folds and role_in(name) != "id"]
        return [n for n in others if is_numeric(table.columns[n])]
    return sorted(dataset.truth + dataset.columns_for("prediction")) if dataset.kind == "folds" else []


def fold_scores(dataset: Dataset) -> FoldScores | None:
    """None if the rows are not folds. Raises `OpenQuestion` about a row of means, or a missing score."""
    if dataset.counts or len(dataset.table) > MOST_OPENED_ROWS or not (columns := _model_columns(dataset)):
        return None
    questions.require_rows(dataset, columns)
    if len(columns) > _MOST_MODELS:
        raise OpenQuestion(Phrase("compare.folds.many", most=_MOST_MODELS))
    table = dataset.table
    is_used = ~np.all([table.columns[n].blanks() for n in columns], axis=0)
    scores = {n: table.columns[n].numbers().values[is_used] for n in columns}
    for n, values in scores.items():
        if len(values) < 2 or not np.isfinite(values).all():
            raise OpenQuestion(Phrase("compare.folds.incomplete", name=Label(dataset.title(n))))
    return FoldScores(dataset, {n: values.tolist() for n, values in scores.items()})
