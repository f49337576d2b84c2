"""True classes beside probabilities or scores: a column for each class, or one for the positive class."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import LISTED_ITEMS, Label, Listing, Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_ui.table import questions
from metrics_ui.table.classes import positive_class, scored_class
from metrics_ui.table.dataset import Dataset, Model
from metrics_ui.table.kinds.base import InputKind, chosen_model, filler, headers, require_values
from metrics_ui.table.options import option_text
from metrics_ui.table.problems import Refusal, Unfit
from metrics_ui.table.shared_options import cost_hints
from metrics_ui.table.spelling import class_name, class_names, unused_name, unused_names
from metrics_ui.table.view import ColumnSource, Derived, TableView

MOST_PAIRED_CLASSES = 20


def are_probabilities(dataset: Dataset, values: Array) -> bool:
    return not dataset.are_logits and not ((values < 0) | (values > 1)).any()


def other_class_scores(dataset: Dataset, column: int, scale: str | None = None) -> Column:
    """Probabilities have a complement; margins and logits have an opposite."""
    values = dataset.table.columns[column].numbers().values
    if scale != "margin" and are_probabilities(dataset, values):
        complement = Column.of_numbers(1 - values)
        # Tiny probabilities share one complement, which would make ties where there were none.
        if scale != "order" or len(np.unique(complement.numbers().values)) == len(np.unique(values)):
            return complement
    return Column.of_numbers(-values, are_exact=True)


def score_classes(dataset: Dataset, model: Model) -> list[str]:
    """The class of each of a model's columns of scores, as it is spelled."""
    if len(model.scores) == 1:
        labels = [scored_class(dataset, model.scores[0])]
    else:
        labels = [dataset.roles[n].label for n in model.scores]
    if None in labels and dataset.origin == "imported":
        raise questions.about_scores(dataset, model.scores[labels.index(None)], len(labels) == 1)
    return [label or "" for label in labels]


def all_classes(dataset: Dataset, scored: Sequence[str]) -> list[str]:
    """The sorted classes of the truth and of the scores. Beside 0 or 1 alone, the other is understood."""
    names = class_names(tuple(scored), tuple(dataset.classes))
    return ["0", "1"] if names in (["0"], ["1"]) else names


def _softmax(dataset: Dataset, columns: Sequence[int]) -> list[ColumnSource]:
    logits = np.array([dataset.table.columns[n].numbers().values for n in columns])
    powers = np.exp(logits - logits.max(axis=0))
    return [Derived(Column.of_numbers(share), None) for share in powers / powers.sum(axis=0)]


class Scores(InputKind):
    name = "classes"
    predicted_role = "score"
    true_are_classes = True

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        require_values(dataset, "classes", "groups", "points")
        if len(dataset.truth) > 1:
            raise Unfit("one_truth")
        name, model = chosen_model(dataset, needs_scores=True)
        if not model.scores:
            raise Unfit("no_scores")
        scored, inputs = score_classes(dataset, model), metric.inputs
        names, view = all_classes(dataset, scored), TableView(dataset, metric, dataset.truth, model=name)
        if len(scored) == 1:
            return self._lone_column(view, model.scores[0], scored[0], names)
        sources: Sequence[ColumnSource] = model.scores
        # Ranking by one class's logit is not ranking by its probability.
        if dataset.are_logits and inputs.scale == "order":
            sources = _softmax(dataset, model.scores)
        is_binary = len(scored) == len(names) == 2
        if inputs.widens_by and not (is_binary and inputs.fewest_named > 2):
            return replace(view, predicted_sources=sources, classes=tuple(scored))
        positive = _asked_class(view, names) or positive_class(dataset, names) or "".join(names[-1:])
        index = next((n for n, text in enumerate(scored) if class_name(text, [positive])), None)
        if index is None:
            raise Unfit("unscored", classes=listed([positive]))
        return replace(view, predicted_sources=[sources[index]], scored_class=positive)

    def _lone_column(self, view: TableView, column: int, owner: str, names: list[str]) -> TableView:
        dataset, inputs = view.dataset, view.metric.inputs
        owner = class_name(owner, names) or owner
        view = replace(view, predicted_sources=[column], scored_class=owner)
        if len(names) > 2 and inputs.widens_by and dataset.origin == "imported":
            missing = listed([name for name in names if name != owner])
            return replace(view, obstacle=Phrase("data.unfit.unscored", classes=missing))
        # A loss is the same whichever class's probability is given, so the learner's own numbers are shown.
        follows_positive = inputs.scale == "order" or dataset.positive is not None
        positive = _asked_class(view, names) or (positive_class(dataset, names) if follows_positive else None)
        if len(names) != 2 or positive in (None, owner):
            return view
        other = Derived(
            other_class_scores(dataset, column, inputs.scale), Role("score", view.model, positive)
        )
        return replace(view, predicted_sources=[other], scored_class=positive)

    def implied_options(self, view: TableView, metric: Metric) -> dict[str, str]:
        implied = {"from_logits": str(view.dataset.are_logits)}
        if view.classes:
            return implied | {"multi_class": "ovr"}
        names = all_classes(view.dataset, [view.scored_class or ""])
        if len(names) == 2 and len(view.class_names) < 2 and view.dataset.origin == "imported":
            implied["labels"] = option_text(names)
        return implied | ({"pos_label": view.scored_class} if view.scored_class else {})

    def hints(self, view: TableView) -> list[Phrase]:
        return cost_hints(view)

    def too_costly(self, view: TableView) -> Phrase | None:
        is_slow = view.options.get("multi_class") == "ovo" and view.width > MOST_PAIRED_CLASSES
        return Phrase("sheet.problem.many_pairs", most=MOST_PAIRED_CLASSES) if is_slow else None

    def roles(self, true: int, predicted: int, names: Sequence[str] = ()) -> list[Role]:
        return [Role("truth"), *([Role("score", label=name) for name in names] or [Role("score")])]

    def add_column(
        self, view: TableView, name: str | None = None, is_blank: bool = False, count: int = 1
    ) -> Dataset:
        dataset, model = view.dataset, view.dataset.models[view.model]
        scored = score_classes(dataset, model)
        if len(scored) == 1:
            (column,), owner = model.scores, scored[0] or "1"
            others = [other for other in all_classes(dataset, [owner]) if other != owner]
            scored = [owner, others[0] if others else unused_name((owner,))]
            cells = other_class_scores(dataset, column, view.metric.inputs.scale)
            roles = [Role("score", view.model, label) for label in scored]
            pair = [(dataset.table.columns[column], roles[0]), (cells, roles[1])]
            if dataset.origin == "imported":
                dataset = dataset.with_roles({column: roles[0]}).adding(pair[1])
            else:
                is_sorted = scored == class_names(tuple(scored))
                dataset = dataset.dropping(column).adding(*(pair if is_sorted else pair[::-1]))
            if view.metric.inputs.fewest_named == 2:
                return dataset
        taken, cells = set(class_names(tuple(scored))), filler(view, is_blank)
        names = [name] if name else [other for other in dataset.classes if other not in taken][:count]
        names += islice(unused_names((*scored, *names)), count - len(names))
        return dataset.adding(*[(cells, Role("score", view.model, label)) for label in names])

    def remove_column(self, view: TableView, index: int) -> Dataset:
        dataset = view.dataset
        if dataset.are_logits and view.width == 2:
            raise Refusal("logit_pair")
        if dataset.positive is not None and class_name(view.classes[index], [dataset.positive]):
            dataset = replace(dataset, positive=None)
        return dataset.dropping(dataset.models[view.model].scores[index])

    def description(self, view: TableView) -> list[Phrase]:
        dataset, model = view.dataset, view.dataset.models[view.model]
        pairs = [
            Phrase("data.match.pair", name=Label(dataset.title(n)), label=Label(label))
            for n, label in zip(model.scores, score_classes(dataset, model), strict=True)
        ]
        said = [
            Phrase("data.match.truth", names=headers(view)[0]),
            Phrase("data.match.scores", pairs=Listing("plain", pairs[:LISTED_ITEMS], len(pairs))),
        ]
        if isinstance(view.predicted_sources[0], Derived):
            said.append(Phrase("data.match.softmax" if len(pairs) > 1 else "data.match.other_class"))
        if view.scored_class:
            said.append(Phrase("data.match.positive", name=Label(view.scored_class)))
        return said


def _asked_class(view: TableView, names: Sequence[str]) -> str | None:
    """The positive class of a pasted call, where that is not the data's own."""
    asked = view.dataset.options.get(view.metric.name, {}).get("pos_label")
    return None if asked is None else class_name(asked, names)
