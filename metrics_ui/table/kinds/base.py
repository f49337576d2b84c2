"""What every kind of input does: pick a metric's columns from a dataset, and add or remove them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Label, Listing, Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Kind, Role
from metrics_ui.table import questions
from metrics_ui.table.dataset import Dataset, Model
from metrics_ui.table.options import option_texts
from metrics_ui.table.problems import LONGEST_CELL, Unfit, require_size
from metrics_ui.table.shared_options import shared_options
from metrics_ui.table.view import TableView


class InputKind:
    """How a metric's input lies in a table: by default, a true and a predicted column for each output."""

    # The `Dataset.kind` of what is typed on its pages, and the role of the predicted columns.
    name = ""
    predicted_role: Kind = "prediction"
    # Which cells name classes; the others are numbers.
    true_are_classes = False
    predicted_are_classes = False
    # Whether a class of the truth and a predicted class of the same name are one.
    shares_classes = True
    fewest_columns = 1
    # In characters.
    longest_cell = LONGEST_CELL
    # The number of rows, if the table has no use for more or fewer.
    fixed_height: int | None = None
    # Whether the editor has a button that adds a row, and buttons that turn the pages of a long table.
    adds_rows = is_paged = True

    def view(self, dataset: Dataset, metric: Metric) -> TableView:
        self.require_answers(dataset, metric)
        view = self.columns(dataset, metric)
        if not view.height and not dataset.counts:
            raise Unfit("no_rows")
        return self.with_options(view, metric)

    def with_options(self, view: TableView, metric: Metric) -> TableView:
        """The same columns, for a metric of the same kind."""
        implied = self.implied_options(view, metric) | shared_options(view, metric)
        options = option_texts(metric.starting_options)
        # A list of numbers is data, so no sample of one may stand in for the learner's own.
        options |= {option.name: "" for option in metric.options if option.kind == "numbers"}
        # An implied list of classes is only a placeholder, so that its control can be emptied.
        given = {**implied, "labels": "", **view.dataset.options.get(metric.name, {})}
        options |= {name: text for name, text in given.items() if name in options}
        return view.with_options(metric, implied, options)

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        questions.require_roles(dataset, metric)
        questions.require_rows(dataset)

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        raise NotImplementedError

    def implied_options(self, view: TableView, metric: Metric) -> dict[str, str]:
        return {}

    def hints(self, view: TableView) -> list[Phrase]:
        """What the learner should know about choices that were made for them."""
        return []

    def too_costly(self, view: TableView) -> Phrase | None:
        """Why scoring would keep a whole class waiting, if it would."""
        return None

    def without_rows(self, true: Any, predicted: Any, rows: Array | int) -> list[Any]:
        """A call's two arguments, less some rows of the table."""
        return [None if side is None else without(side, rows) for side in (true, predicted)]

    def roles(self, true: int, predicted: int, names: Sequence[str] = ()) -> list[Role]:
        """The roles of typed columns. `names` are those of the classes, labels or outputs."""
        labels: Sequence[str | None] = names or [None] * predicted
        truth = [Role("truth", label=labels[n] if true > 1 else None) for n in range(true)]
        return truth + [Role(self.predicted_role, label=label) for label in labels]

    def add_column(
        self, view: TableView, name: str | None = None, is_blank: bool = False, count: int = 1
    ) -> Dataset:
        """More labels, outputs, items, coordinates or classes. A lone column takes one at a time."""
        cells = filler(view, is_blank)
        role = view.dataset.roles[stored(view, len(view.true_sources))]
        return view.dataset.adding(*[(cells, Role("truth")), (cells, Role(role.kind, view.model))] * count)

    def remove_column(self, view: TableView, index: int) -> Dataset:
        weights = view.output_weights
        dataset = replace(view.dataset, output_weights=weights[:index] + weights[index + 1 :])
        return dataset.dropping(view.true_sources[index], stored(view, view.width + index))

    def description(self, view: TableView) -> list[Phrase]:
        """Sentences that say which of the learner's columns were read as what."""
        true, predicted = headers(view)
        return [Phrase("data.match.truth", names=true), Phrase("data.match.prediction", names=predicted)]


def without(values: Any, rows: Array | int) -> Any:
    """A list stays one, since its rows may differ in length."""
    if not isinstance(values, list):
        return np.delete(np.asarray(values), rows, axis=0)
    return [values[row] for row in np.delete(np.arange(len(values)), rows).tolist()]


def stored(view: TableView, place: int) -> int:
    source = view.sources[place]
    assert isinstance(source, int)
    return source


def sides_of(roles: Sequence[Role]) -> list[list[int]]:
    """The columns of truth, and those of predictions."""
    return [[n for n, role in enumerate(roles) if role.kind == kind] for kind in ("truth", "prediction")]


def headers(view: TableView) -> tuple[Listing, Listing]:
    split = len(view.true_sources)
    names = [view.header(place) or view.titles[place][0] for place in range(split + view.width)]
    return listed(names[:split]), listed(names[split:])


def filler(view: TableView, is_blank: bool) -> Column:
    """The cells of a new column: zeros, except in rows that are still empty."""
    height = len(view.dataset.table)
    require_size(height, view.width + 1)
    if is_blank or view.rows is not None:
        return Column.filled("" if is_blank else "0", height)
    return Column.of_codes(["0", ""], view.blank_rows.astype(np.int8))


def require_values(dataset: Dataset, *kinds: str) -> None:
    """Refuse data whose true values are of another kind, offering to read them as the first of `kinds`."""
    if dataset.kind not in kinds or not dataset.truth or not dataset.models:
        raise Unfit(
            f"values.{dataset.kind if dataset.truth else 'points'}",
            questions.kind_fixes(dataset, kinds[0]),
            wanted=Phrase(f"data.unfit.wants.{kinds[0]}"),
        )


def chosen_model(dataset: Dataset, needs_scores: bool = False) -> tuple[str, Model]:
    """The model that was chosen, or the only one that there is for the metric."""
    models, name = dataset.models, dataset.selection.model
    if name is None or name not in models:
        suited = [n for n, model in models.items() if (model.scores if needs_scores else model.predictions)]
        if needs_scores and not suited:
            raise Unfit("no_scores")
        name = questions.only_model(dataset, suited or list(models), needs_scores)
    questions.require_one_model_a_row(dataset)
    return name, models[name]


def paired(dataset: Dataset, metric: Metric, name: str, columns: Sequence[int]) -> TableView:
    """The view of a model's columns, one for each column of truth."""
    truth = dataset.truth
    if len(truth) > 1 and not metric.inputs.widens_by:
        raise Unfit("one_truth")
    if len(columns) != len(truth):
        raise Unfit("outputs", name=Label(name or "-"), truths=len(truth), given=len(columns))
    return TableView(dataset, metric, truth, columns, name)
