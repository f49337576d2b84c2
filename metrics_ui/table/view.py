"""A dataset as one metric's page shows it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from metrics_core.engine import Array
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.roles.role import Role
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.spelling import Texts, class_names


@dataclass(frozen=True, slots=True)
class Derived:
    """A column that is worked out from the dataset's. Editing it adds it to the dataset, in `role`."""

    cells: Column
    # None if it cannot be edited.
    role: Role | None


# A column of the dataset, by position, or one that is worked out.
ColumnSource = int | Derived


@dataclass(frozen=True, eq=False)
class TableView:
    """It holds no data of its own: its columns are the dataset's, or are worked out from them."""

    dataset: Dataset
    metric: Metric
    true_sources: Sequence[int] = ()
    predicted_sources: Sequence[ColumnSource] = ()
    model: str = ""
    # The class of each column of scores, when there are several.
    classes: Texts = ()
    # The class of a lone column of scores.
    scored_class: str | None = None
    # Options that follow from the data, and the text of them all.
    implied: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    # Why the values, as they stand, cannot give this metric its columns.
    obstacle: Phrase | None = None
    # The metric's third column, if it takes one.
    third_sources: Sequence[ColumnSource] = ()

    def with_options(
        self, metric: Metric, implied: Mapping[str, str], options: Mapping[str, str]
    ) -> TableView:
        """For a metric that takes the same columns. What has been worked out from them is kept."""
        view = object.__new__(type(self))
        vars(view).update(vars(self), metric=metric, implied=implied, options=options)
        return view

    @cached_property
    def rows(self) -> Array | None:
        """The dataset's rows that are shown, or None for all."""
        return self.dataset.selected_rows()

    @cached_property
    def sources(self) -> list[ColumnSource]:
        """One for each column on screen, left to right."""
        is_weighted = self.dataset.is_weighted and self.metric.takes_weights
        weights = self.dataset.columns_for("weight")[:1] if is_weighted else []
        return [*self.true_sources, *self.predicted_sources, *self.third_sources, *weights]

    @cached_property
    def columns(self) -> list[Column]:
        stored = self.dataset.table.columns
        whole = [source.cells if isinstance(source, Derived) else stored[source] for source in self.sources]
        return whole if self.rows is None else taken_together(whole, self.rows)

    @property
    def true(self) -> list[Column]:
        return self.columns[: len(self.true_sources)]

    @property
    def predicted(self) -> list[Column]:
        return self.columns[len(self.true_sources) :][: self.width]

    @property
    def third_places(self) -> range:
        first = len(self.true_sources) + self.width
        return range(first, first + len(self.third_sources))

    @property
    def third(self) -> list[Column]:
        return [self.columns[place] for place in self.third_places]

    @property
    def is_weighted(self) -> bool:
        return len(self.sources) > self.third_places.stop

    @property
    def height(self) -> int:
        return len(self.dataset.table if self.rows is None else self.rows)

    @property
    def width(self) -> int:
        return len(self.predicted_sources)

    @property
    def size(self) -> int:
        return self.height * len(self.sources)

    @property
    def output_weights(self) -> Texts:
        count = self.width if self.metric.inputs.widens_by == "output" else 0
        return (*self.dataset.output_weights, *["1"] * count)[:count]

    @cached_property
    def blank_rows(self) -> Array:
        """A mask of the rows with nothing but perhaps a weight."""
        columns = self.columns[: self.third_places.stop]
        blank = columns[0].blanks() if columns else np.ones(self.height, bool)
        for column in columns[1:]:
            if not np.count_nonzero(blank):
                break
            blank &= column.blanks()
        return blank

    @cached_property
    def lacks_truth(self) -> bool:
        """Whether the truth is left empty, for a metric that can do without it."""
        return self.metric.inputs.is_truth_optional and bool(self.true[0].blanks().all())

    @cached_property
    def used_height(self) -> int:
        """Blank rows at the end are waiting to be filled, and are not data."""
        blank = self.blank_rows
        if len(blank) and not blank[-1]:
            return len(blank)
        return 0 if blank.all() else self.height - int(blank[::-1].argmin())

    @property
    def class_columns(self) -> Sequence[Column | Texts]:
        """Where the metric's classes are spelled."""
        if counts := self.dataset.counts:
            return [counts.classes]
        if self.metric.inputs.has_one_truth:
            return [self.true[0], self.classes]
        if self.metric.inputs.second_prediction:
            return self.true + self.predicted + self.third
        return self.true + self.predicted if self.metric.inputs.kind == "classes" else []

    @cached_property
    def class_names(self) -> list[str]:
        return class_names(*self.class_columns)

    @property
    def titles(self) -> list[tuple[str, str]]:
        """Each column's argument, and its class, label or output where the argument has several."""
        inputs = self.metric.inputs
        if inputs.words:
            return [(argument, "") for argument in (inputs.words, inputs.true, inputs.predicted)]
        if inputs.widens_by == "reference":
            count = len(self.true_sources)
            references = [(inputs.true, str(n + 1) if count > 1 else "") for n in range(count)]
            return [*references, (inputs.predicted, "")]
        first = 0 if inputs.widens_by == "label" else 1
        parts = self.classes or [str(first + n) if self.width > 1 else "" for n in range(self.width)]
        true = parts if len(self.true_sources) > 1 else [""] * len(self.true_sources)
        titles = [(inputs.true, part) for part in true] + [(inputs.predicted, part) for part in parts]
        titles += [(inputs.third.name, "")] if inputs.third else []
        return [*titles, ("sample_weight", "")][: len(self.sources)]

    @property
    def part_names(self) -> list[str]:
        """What each label, output or item is called, beside its number."""
        return [self.dataset.roles[n].label or "" for n in self.true_sources]

    def header(self, place: int) -> str:
        """A column's name in the learner's file or paste, if it came from there."""
        source, dataset = self.sources[place], self.dataset
        if not isinstance(source, int) or dataset.origin != "imported":
            return ""
        is_added = dataset.original and source >= len(dataset.original.roles)
        return "" if is_added else dataset.title(source)

    def row_in_dataset(self, row: int) -> int:
        return row if self.rows is None else int(self.rows[row])

    def line(self, row: int) -> int:
        """A row's number in the learner's file, or 0 if it was typed."""
        return int(self.dataset.table.lines[self.row_in_dataset(row)])
