"""A table with a role for each column, and the part of it that is being looked at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from metrics_core.engine import Array
from metrics_core.lazy import cached_property
from metrics_core.locales import Label, Phrase
from metrics_core.tables import Table
from metrics_core.tables.column import Column
from metrics_core.tables.limits import MOST_CLASSES
from metrics_core.tables.names import words
from metrics_core.tables.roles import Role, classes_of, has_fractions, is_numeric, propose
from metrics_core.tables.shapes import curve_roles, point_roles
from metrics_core.tables.suspect_rows import SuspectRow, suspect_rows
from metrics_ui.sheet.model import Sheet

MOST_GROUPS = 100
# Whole numbers with more distinct values than this are taken for measurements, until the learner says not.
_USUAL_CLASSES = 20
_versions = count(1)


@dataclass(slots=True)
class Model:
    """Its columns of predictions, one for each column of truth, and of scores, by class."""

    predictions: list[int] = field(default_factory=list)
    scores: dict[str | None, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class View:
    """`where` pairs a group column with the value to keep. A `threshold` makes predictions from scores."""

    model: str = ""
    where: tuple[tuple[int, str], ...] = ()
    threshold: float | None = None

    def within(self, column: int, value: str | None) -> View:
        others = tuple(pair for pair in self.where if pair[0] != column)
        return replace(self, where=others if value is None else (*others, (column, value)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable, so that whatever is worked out from it can be kept. `id` survives changes."""

    name: str
    table: Table
    roles: Sequence[Role]
    is_private: bool
    # Whether the truth is classes or measurements; None leaves that to the values.
    are_classes: bool | None = None
    positive: str | None = None
    # "points" or "curve" if the roles were chosen for such a metric.
    shape: str = ""
    is_literal: bool = False
    trusted_lines: frozenset[int] = frozenset()
    id: int = field(default_factory=_versions.__next__)

    def columns_for(self, kind: str) -> list[int]:
        return [n for n, role in enumerate(self.roles) if role.kind == kind]

    def title(self, column: int) -> str:
        return self.table.names[column] or str(column + 1)

    @cached_property
    def truth(self) -> list[int]:
        return self.columns_for("truth")

    @cached_property
    def models(self) -> dict[str, Model]:
        models: dict[str, Model] = {}
        for n, role in enumerate(self.roles):
            if role.kind in ("prediction", "score"):
                model = models.setdefault(role.model, Model())
                is_taken = (
                    role.label in model.scores
                    if role.kind == "score"
                    else len(model.predictions) >= max(len(self.truth), 1)
                )
                if is_taken:
                    model = models[f"{self.title(n)} ({n + 1})"] = Model()
                if role.kind == "score":
                    model.scores[role.label] = n
                else:
                    model.predictions.append(n)
        for model in models.values():
            # Outputs are paired by the part of their names that they share, wherever the columns stand.
            model.predictions.sort(key=self._output_of)
            if len(self.truth) > 1:
                model.scores = dict(sorted(model.scores.items(), key=lambda item: self._output_of(item[1])))
        return models

    def _output_of(self, prediction: int) -> int:
        label = self.roles[prediction].label
        shares = [
            label is not None and set(label.split("_")) <= set(words(self.table.names[n])) for n in self.truth
        ]
        return shares.index(True) if any(shares) else 0

    @cached_property
    def classes(self) -> list[str] | None:
        """The classes of a single column of truth."""
        return classes_of(self.table.columns[self.truth[0]]) if len(self.truth) == 1 else None

    @cached_property
    def holds_classes(self) -> bool:
        if self.are_classes is not None:
            return self.are_classes
        columns = self.table.columns
        if self.columns_for("score") or not all(is_numeric(columns[n]) for n in self.truth):
            return True
        values = [columns[n] for n in self.truth + self.columns_for("prediction")]
        most = _USUAL_CLASSES if len(self.truth) == 1 else 2
        return not any(map(has_fractions, values)) and all(
            len(c.distinct()[0]) <= max(most, len(c) // 50 * (most > 2)) for c in values
        )

    @cached_property
    def positive_class(self) -> str | None:
        """Of two classes, the one that was chosen, or that has the only scores, or 1."""
        classes = self.classes or []
        scored = {label for model in self.models.values() for label in model.scores}
        named = [
            self.positive,
            *(scored if len(scored) == 1 else ()),
            "1" if set(classes) <= {"-1", "0", "1"} else None,
        ]
        return next((name for name in named if name in classes), None) if len(classes) == 2 else None

    @cached_property
    def groups(self) -> dict[int, list[str]]:
        """The values of each group column that splits the rows, in order of appearance."""
        found = {n: self.table.columns[n].distinct()[0] for n in self.columns_for("group")}
        return {n: values for n, values in found.items() if 1 < len(values) <= MOST_GROUPS}

    @property
    def model_column(self) -> int | None:
        """A group column that names models, whose rows make no sense together."""
        return next((n for n in self.groups if {"model", "模型"} & set(words(self.table.names[n]))), None)

    @cached_property
    def doubt(self) -> SuspectRow | None:
        used = (
            self.truth
            + self.columns_for("prediction")
            + self.columns_for("score")
            + self.columns_for("coordinate")
        )
        found = [] if self.is_literal else suspect_rows(self.table, used)
        return next((one for one in found if self.table.lines[one.row] not in self.trusted_lines), None)

    @property
    def clusters(self) -> list[int]:
        """The column that groups the points: the predicted groups, or else the true ones."""
        return self.columns_for("prediction") or self.truth

    def shaped_for(self, holds: str) -> Dataset:
        """With the roles that a metric of points or of a curve needs, unless it has them."""
        if holds == "points" and self.shape != holds and not self.columns_for("coordinate"):
            return replace(self, roles=point_roles(self.table, self.roles), shape=holds)
        if holds == "curve" and self.shape != holds and (roles := curve_roles(self.table)):
            return replace(self, roles=roles, shape=holds, are_classes=False)
        return self

    @property
    def question(self) -> Phrase | None:
        """What must be settled before anything can be scored."""
        if self.columns_for("coordinate"):
            if len(self.clusters) != 1:
                return Phrase("data.ask.clusters")
        elif not self.truth or not self.models:
            return Phrase("data.ask.truth" if not self.truth else "data.ask.prediction")
        if len(self.truth) > MOST_CLASSES or len(self.columns_for("weight")) > 1:
            return Phrase("data.ask.weights") if len(self.truth) <= MOST_CLASSES else Phrase("data.ask.truth")
        for name, model in self.models.items() if self.truth else ():
            if model.predictions and len(model.predictions) != len(self.truth):
                return Phrase(
                    "data.ask.outputs",
                    name=Label(name or "-"),
                    truths=len(self.truth),
                    given=len(model.predictions),
                )
        return self.doubt.phrase if self.doubt else None

    def settled(self, view: View) -> View:
        """The view, less whatever this data does not have."""
        model = view.model if view.model in self.models else next(iter(self.models), "")
        where = tuple((n, value) for n, value in view.where if value in self.groups.get(n, ()))
        return View(model, where, view.threshold)

    def first_view(self) -> View:
        view, column = self.settled(View(next(iter(self.models), ""))), self.model_column
        return view if column is None else view.within(column, self.groups[column][0])

    @cached_property
    def _parts(self) -> dict[object, tuple[Array, dict[int, Column]]]:
        return {}

    def rows(self, view: View) -> Array:
        if view.where not in self._parts:
            kept = np.ones(len(self.table), bool)
            for n, value in view.where:
                texts, codes = self.table.columns[n].distinct()
                kept &= codes == texts.index(value)
            if len(self._parts) > MOST_GROUPS:
                self._parts.clear()
            self._parts[view.where] = np.flatnonzero(kept), {}
        return self._parts[view.where][0]

    def column(self, n: int, view: View) -> Column:
        if not view.where:
            return self.table.columns[n]
        rows = self.rows(view)
        taken = self._parts[view.where][1]
        if n not in taken:
            taken[n] = self.table.columns[n].taken(rows)
        return taken[n]

    def with_edits(self, sheet: Sheet, view: View) -> Dataset:
        """The data with the edits made to one of its sheets, so that they follow the learner too."""
        source, height = sheet.source, sheet.used_height
        edited = (*sheet.true, *sheet.predicted, sheet.weights)
        if not source or sheet.counts or not height or len(source.origins) != len(edited):
            return self
        changed = {n: column for n, column in zip(source.origins, edited, strict=True) if n is not None}
        table, own = self.table, source.rows[:height]
        if np.array_equal(own, self.rows(view)) and all(
            c == self.column(n, view) for n, c in changed.items()
        ):
            return self if sheet.is_literal == self.is_literal else replace(self, is_literal=sheet.is_literal)
        others = np.setdiff1d(np.arange(len(table)), self.rows(view))
        changed |= {n: Column.filled(value, height) for n, value in view.where}
        columns = [
            column.taken(others).followed_by(
                changed[n].taken(np.arange(height)) if n in changed else column.taken(own)
            )
            for n, column in enumerate(table.columns)
        ]
        table = replace(table, columns=columns, lines=np.append(table.lines[others], source.lines[:height]))
        return replace(self, table=table, is_literal=sheet.is_literal)


def candidates(name: str, tables: Sequence[Table], is_private: bool) -> list[Dataset]:
    """A dataset for each table, those whose names make their roles clear first."""
    datasets = [Dataset(name, table, propose(table), is_private) for table in tables]
    return sorted(datasets, key=lambda dataset: not is_clear(dataset))


def is_clear(dataset: Dataset) -> bool:
    return bool(dataset.truth and dataset.models) and not any(role.is_guess for role in dataset.roles)
