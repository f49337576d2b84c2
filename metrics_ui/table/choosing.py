"""Which of the learner's tables a metric's page shows, or why it shows none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.problems import Fix, OpenQuestion, Problem, ProblemError
from metrics_ui.table.spelling import lookalikes
from metrics_ui.table.user_data import UserData
from metrics_ui.table.view import TableView


@dataclass(frozen=True, slots=True)
class Shown:
    view: TableView
    # Why the latest table does not fit, if another or the example is shown in its place.
    unfit: Problem | None = None
    # What must be answered before any table is shown.
    question: Problem | None = None


def fitting_view(dataset: Dataset, metric: Metric) -> TableView:
    """A table that is being edited on a page stays there, whatever state its values pass through."""
    view = view_of(dataset, metric)
    if view.obstacle and dataset.edited_on != metric.name and not lookalikes(dataset.classes):
        raise ProblemError(view.obstacle)
    return view


def loss_question(data: UserData) -> Problem | None:
    go_on = Fix(Phrase("data.lost.go_on"), {"do": "accept_loss"})
    return Problem(data.loss, fixes=[go_on]) if data.loss else None


def choose(
    data: UserData,
    page: str,
    fit: Callable[[Dataset], TableView],
    examples: Sequence[Dataset],
    known: TableView | None,
) -> Shown:
    """The first table that fits, or else of `examples`. `known` is used again if it can be."""
    unfit, question = None, loss_question(data)
    tables = () if data.state.example_page == page else data.tables
    for dataset in (*tables, *examples):
        if question and dataset.origin != "example":
            continue
        try:
            view = known if known and known.dataset is dataset else fit(dataset)
        except OpenQuestion as error:
            question = error.problem if dataset is data.latest else question
        except ProblemError as error:
            unfit = error.problem if dataset is data.latest and not dataset.is_blank else unfit
        else:
            return Shown(view, unfit, question)
    raise AssertionError("A metric's own example always fits it")
