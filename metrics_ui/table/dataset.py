"""A table with a role for each column, or a confusion matrix, and the learner's choices about it."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from metrics_core.engine import Array
from metrics_core.lazy import cached_property
from metrics_core.tables.cells.column import Column
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.roles.names import words
from metrics_core.tables.roles.role import Role
from metrics_core.tables.table import Table
from metrics_ui.table.spelling import Texts, class_names

MOST_GROUPS = 100
LAYOUTS = ("rows", "matrix", "outcomes")
TRUTH_AXES = ("rows", "columns")
NO_TABLE = Table([], [], np.zeros(0, np.int32))


def new_id() -> str:
    return secrets.token_urlsafe(6)


@dataclass(slots=True)
class Model:
    """A model's columns: a prediction for each column of truth, and its scores."""

    predictions: list[int] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Selection:
    """The part of a dataset that is scored."""

    # None until one has been chosen.
    model: str | None = None
    # Group columns, each with the value to keep, or None for all of them.
    where: tuple[tuple[int, str | None], ...] = ()
    # Predictions are made from the positive class's scores at this level.
    threshold: float | None = None

    def within(self, column: int, value: str | None) -> Selection:
        return replace(self, where=tuple({**dict(self.where), column: value}.items()))


@dataclass(frozen=True)
class Dataset:
    """Immutable: an edit makes another, with the same `id`, that shares what did not change."""

    table: Table = NO_TABLE
    roles: Sequence[Role] = ()
    # A confusion matrix or a contingency table, in place of the table.
    counts: Counts | None = None
    # What the true values are: the `name` of a class in kinds/, such as "classes" or "numbers".
    kind: str = "classes"
    origin: Literal["example", "typed", "imported"] = "typed"
    # A file's name, and whether it stays out of links until the learner asks.
    name: str = ""
    is_private: bool = False
    # The id of the example that it is, and the metric on whose page it was last edited.
    example: str = ""
    edited_on: str = ""

    selection: Selection = Selection()
    # The positive class as chosen and, in a confusion matrix, its place. See classes.py.
    positive: str | None = None
    positive_index: int | None = None
    # The order of the classes, if the input gave one.
    order: Texts = ()
    # For each metric, the text of the options that were chosen. The others follow from the data.
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    output_weights: Texts = ()
    # A column of weights is kept while it is switched off.
    is_weighted: bool = False
    layout: str = "rows"
    # Where the true classes stand in a table of counts on screen. It changes no score.
    truth_axis: str = "rows"
    # The sensitivity, specificity, prevalence and population as typed, if the counts come from those.
    screening: Texts = ()
    are_logits: bool = False
    is_padded: bool = False

    # The learner has said that spellings such as Cat beside cat are meant.
    is_literal: bool = False
    # No row is to be asked about as a total or a repeated header.
    are_rows_confirmed: bool = False
    # It came in a link and has not been changed, so it holds no work of the learner's.
    is_from_link: bool = field(default=False, compare=False)
    # An imported dataset as it was before its first edit.
    original: Dataset | None = field(default=None, compare=False)
    id: str = field(default_factory=new_id)

    @property
    def parsed(self) -> Parsed:
        """The dataset as the functions that propose roles and join files take it."""
        return Parsed(
            self.counts or self.table,
            self.roles,
            self.kind,
            are_logits=self.are_logits,
            is_padded=self.is_padded,
        )

    def columns_for(self, role: str) -> list[int]:
        return [n for n, given in enumerate(self.roles) if given.kind == role]

    def title(self, column: int) -> str:
        return self.table.names[column] or str(column + 1)

    @cached_property
    def truth(self) -> list[int]:
        return self.columns_for("truth")

    @cached_property
    def models(self) -> dict[str, Model]:
        models: dict[str, Model] = {}
        for n, role in enumerate(self.roles):
            if role.kind == "prediction":
                models.setdefault(role.model, Model()).predictions.append(n)
            elif role.kind == "score":
                models.setdefault(role.model, Model()).scores.append(n)
        if len(self.truth) > 1 and self.origin == "imported":
            for model in models.values():
                model.predictions.sort(key=self._output_of)
                model.scores.sort(key=self._output_of)
        return models

    @cached_property
    def _outputs(self) -> dict[str | None, int]:
        return {self.roles[n].label: place for place, n in enumerate(self.truth)}

    def _output_of(self, column: int) -> int:
        """Outputs are paired by the part of their names that they share, wherever the columns stand."""
        label = self.roles[column].label
        if label is None:
            return len(self.truth)
        if label in self._outputs:
            return self._outputs[label]
        parts = set(label.split("_"))
        shared = (place for place, n in enumerate(self.truth) if parts <= set(words(self.table.names[n])))
        return next(shared, 0)

    @cached_property
    def classes(self) -> list[str]:
        """The sorted classes of the matrix, or of a single column of truth."""
        if self.counts:
            return class_names(self.counts.classes)
        has_classes = len(self.truth) == 1 and self.kind in ("classes", "groups", "points")
        return class_names(self.table.columns[self.truth[0]]) if has_classes else []

    @property
    def is_binary(self) -> bool:
        """Whether the truth has two classes, and no model scores a third."""
        has_third = any(len(model.scores) > 2 for model in self.models.values())
        return self.kind == "classes" and len(self.classes) == 2 and not has_third

    @cached_property
    def groups(self) -> dict[int, list[str]]:
        """The values of each group column that splits the rows, in order of appearance."""
        found = {n: self.table.columns[n].distinct()[0] for n in self.columns_for("group")}
        return {n: values for n, values in found.items() if 1 < len(values) <= MOST_GROUPS}

    @property
    def model_column(self) -> int | None:
        """A group column that names models, whose rows make no sense together."""
        return next((n for n in self.groups if {"model", "模型"} & set(words(self.table.names[n]))), None)

    @property
    def filters(self) -> dict[int, str]:
        """The value that each group column must have."""
        return {n: v for n, v in self.selection.where if v is not None and self.roles[n].kind == "group"}

    def selected_rows(self) -> Array | None:
        """None stands for all of them."""
        kept = None
        for n, value in self.filters.items():
            texts, codes = self.table.columns[n].distinct()
            matches = codes == texts.index(value) if value in texts else np.zeros(len(codes), bool)
            kept = matches if kept is None else kept & matches
        return None if kept is None else np.flatnonzero(kept)

    @property
    def is_blank(self) -> bool:
        if self.counts:
            return not any(text.strip() for line in (*self.counts.cells, self.screening) for text in line)
        cells = zip(self.table.columns, self.roles, strict=True)
        return self.origin == "typed" and all(c.blanks().all() for c, role in cells if role.kind != "weight")

    def is_same_example(self, example: Dataset) -> bool:
        """Whether it is that example with the same options, perhaps as a tab has handed it back."""
        return replace(self, table=example.table, id=example.id) == example

    def selecting(self, **changes: object) -> Dataset:
        return replace(self, selection=replace(self.selection, **changes))  # type: ignore[arg-type]

    def with_options(self, metric: str, options: Mapping[str, str]) -> Dataset:
        return replace(self, options={**self.options, metric: {**self.options.get(metric, {}), **options}})

    def without_options(self, *names: str) -> Dataset:
        """With those options of every metric following from the data again."""
        return replace(
            self,
            options={
                metric: {name: text for name, text in chosen.items() if name not in names}
                for metric, chosen in self.options.items()
            },
        )

    def with_columns(self, columns: Mapping[int, Column]) -> Dataset:
        changed = [columns.get(n, column) for n, column in enumerate(self.table.columns)]
        return self.changed(table=replace(self.table, columns=changed))

    def changed(self, **changes: Any) -> Dataset:
        """As `replace`, at a fifth of the cost, since each keystroke makes several."""
        dataset, own = object.__new__(Dataset), vars(self)
        vars(dataset).update({name: own[name] for name in self.__dataclass_fields__}, **changes)
        return dataset

    def with_roles(self, roles: Mapping[int, Role]) -> Dataset:
        return replace(self, roles=[roles.get(n, role) for n, role in enumerate(self.roles)])

    def adding(self, *added: tuple[Column, Role]) -> Dataset:
        """With further columns, which have no names."""
        table = replace(
            self.table,
            names=[*self.table.names, *[""] * len(added)],
            columns=[*self.table.columns, *[column for column, _ in added]],
        )
        return replace(self, table=table, roles=[*self.roles, *[role for _, role in added]])

    def dropping(self, *columns: int) -> Dataset:
        """A file's columns are only put out of use, since its preview can give them a role again."""
        if self.origin == "imported":
            return self.with_roles(dict.fromkeys(columns, Role()))
        kept = [n for n in range(len(self.roles)) if n not in columns]
        table = replace(
            self.table,
            names=[self.table.names[n] for n in kept],
            columns=[self.table.columns[n] for n in kept],
        )
        return replace(self, table=table, roles=[self.roles[n] for n in kept])

    def continued_as(self, content: Counts | Sequence[tuple[Column, Role]]) -> Dataset:
        """A new typed dataset with the same choices, for an edit that this one cannot hold."""
        fresh = Dataset(
            kind=self.kind,
            is_private=self.is_private,
            positive=self.positive,
            order=self.order,
            options=self.options,
            output_weights=self.output_weights,
            layout=self.layout,
            truth_axis=self.truth_axis,
            is_literal=self.is_literal,
        )
        return replace(fresh, counts=content) if isinstance(content, Counts) else with_rows(fresh, content)


def with_rows(dataset: Dataset, columns: Sequence[tuple[Column, Role]]) -> Dataset:
    """The dataset with typed columns for its table."""
    table = Table([], [], np.zeros(len(columns[0][0]), np.int32))
    return replace(dataset, table=table, roles=[], counts=None).adding(*columns)
