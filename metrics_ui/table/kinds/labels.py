"""True and predicted classes: as rows, as clusters, or counted in a confusion matrix."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from metrics_core.inputs.typed import are_numbers
from metrics_core.locales import Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_ui.table.classes import class_order, positive_class
from metrics_ui.table.dataset import Dataset, Model
from metrics_ui.table.kinds.base import InputKind, chosen_model, headers, paired, require_values
from metrics_ui.table.kinds.decisions import with_empty_truth
from metrics_ui.table.kinds.scores import all_classes, are_probabilities, score_classes
from metrics_ui.table.kinds.third import group_column, two_models
from metrics_ui.table.options import option_text
from metrics_ui.table.problems import Refusal, Unfit, require_size
from metrics_ui.table.spelling import class_name, class_names, labels_by_text
from metrics_ui.table.view import Derived, TableView

_MANY_CLASSES = 20


def _threshold(dataset: Dataset, model: Model) -> float | None:
    """The chosen threshold, if the model has scores that it can be applied to."""
    is_usable = model.scores and len(dataset.classes) <= 2 and len(dataset.truth) == 1
    return dataset.selection.threshold if is_usable else None


def usual_threshold(dataset: Dataset, column: int) -> float | None:
    """Halfway for probabilities, and 0 for margins or logits. Other scores have none."""
    values = dataset.table.columns[column].numbers().values
    if are_probabilities(dataset, values):
        return 0.5
    return 0 if dataset.are_logits or ((values < 0).any() and (values > 0).any()) else None


def _predictions(dataset: Dataset, model: Model) -> Column | Phrase:
    """The classes that a model's scores predict, or why they predict none."""
    scored = score_classes(dataset, model)
    names, threshold = all_classes(dataset, scored), _threshold(dataset, model)
    scored = [class_name(text, names) or "" for text in scored]
    values = [dataset.table.columns[n].numbers().values for n in model.scores]
    positive = positive_class(dataset, names)
    if len(names) == 2 and positive in names and (len(scored) == 1 or threshold is not None):
        negative = names[1 - names.index(positive)]
        if threshold is None and (threshold := usual_threshold(dataset, model.scores[0])) is None:
            return Phrase("data.unfit.no_threshold")
        if positive in scored:
            scores = values[scored.index(positive)]
        else:
            scores = (1 - values[0]).round(12) if are_probabilities(dataset, values[0]) else -values[0]
        scored, chosen = [negative, positive], (scores >= threshold).astype(np.int8)
    elif len(scored) == 1:
        return Phrase("data.unfit.unscored", classes=listed([n for n in names if n not in scored] or ["?"]))
    else:
        order = sorted(range(len(scored)), key=lambda n: names.index(scored[n]) if scored[n] else -1)
        scored, chosen = [scored[n] for n in order], np.array([values[n] for n in order]).argmax(axis=0)
    # A score that is not a number leaves its prediction empty, to be reported like any empty cell.
    for column in values:
        chosen[np.isnan(column)] = len(scored)
    return Column.of_codes([*scored, ""], chosen)


def _slip(view: TableView) -> list[Phrase]:
    """A third class that is in one cell alone may be a typing error."""
    if len(view.class_names) != 3 or view.dataset.counts:
        return []
    cells: Counter[str] = Counter()
    for column in view.columns[:2]:
        texts, codes = column.distinct()
        cells.update(dict(zip(texts, np.bincount(codes).tolist(), strict=True)))
    rare = [text for text, count in cells.items() if count == 1 and text.strip()]
    return [Phrase("sheet.hint.slip", name=Label(rare[0]))] if len(rare) == 1 else []


class Labels(InputKind):
    name = "classes"
    true_are_classes = predicted_are_classes = True

    def view(self, dataset: Dataset, metric: Metric) -> TableView:
        return super().view(with_empty_truth(dataset) if metric.inputs.is_truth_optional else dataset, metric)

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        require_values(dataset, "classes", "groups", "points")
        if metric.inputs.third is None:
            return self._of_model(dataset, metric, *chosen_model(dataset))
        if len(dataset.truth) > 1:
            raise Unfit("one_truth")
        if metric.inputs.third.role == "group":
            view = self._of_model(dataset, metric, *chosen_model(dataset))
            return replace(view, third_sources=[group_column(dataset)])
        first, second = [self._of_model(dataset, metric, n, dataset.models[n]) for n in two_models(dataset)]
        third = [Derived(s.cells, None) if isinstance(s, Derived) else s for s in second.predicted_sources]
        return replace(first, third_sources=third, obstacle=first.obstacle or second.obstacle)

    def _of_model(self, dataset: Dataset, metric: Metric, name: str, model: Model) -> TableView:
        if model.predictions and _threshold(dataset, model) is None:
            return self._checked(paired(dataset, metric, name, model.predictions))
        if len(dataset.truth) > 1:
            raise Unfit("no_predictions")
        found = _predictions(dataset, model)
        cells = found if isinstance(found, Column) else Column.filled("", len(dataset.table))
        view = TableView(dataset, metric, dataset.truth, [Derived(cells, Role("prediction", name))], name)
        return view if isinstance(found, Column) else replace(view, obstacle=found)

    def _checked(self, view: TableView) -> TableView:
        """Clusters are named arbitrarily, so they are classes only if they use the truth's names."""
        if view.dataset.kind != "classes" and view.width == 1:
            true, predicted = [class_names(column) for column in view.columns[:2]]
            if set(true).isdisjoint(predicted):
                return replace(view, obstacle=Phrase("data.unfit.clusters"))
        return view

    def implied_options(self, view: TableView, metric: Metric) -> dict[str, str]:
        if not {"labels", "pos_label"} & metric.defaults.keys():
            return {}
        names, implied = view.class_names, {}
        positive = positive_class(view.dataset, names)
        if positive is not None:
            implied["pos_label"] = positive
        if metric.defaults.get("average") == "binary" and (len(names) > 2 or view.width > 1):
            implied["average"] = "macro"
        order = class_order(view.dataset, names)
        if metric.name == "class_likelihood_ratios":
            # It takes the second of two classes as positive.
            order = sorted(names, key=lambda name: name == positive)
        is_ordered = any(option.words == "ordered_labels" for option in metric.options)
        if is_ordered and (order != names or self._has_empty_class(view)):
            implied["labels"] = option_text(order)
        return implied

    def _has_empty_class(self, view: TableView) -> bool:
        return False

    def hints(self, view: TableView) -> list[Phrase]:
        if view.lacks_truth:
            return [Phrase("data.decisions.hint")]
        chosen = view.dataset.options.get(view.metric.name, {})
        if len(view.class_names) > _MANY_CLASSES and view.width == 1 and are_numbers(view.class_names):
            return [Phrase("sheet.hint.many_numbers", count=len(view.class_names))]
        if "average" in view.implied and "average" not in chosen and view.width <= 1:
            return [Phrase("sheet.hint.macro", count=len(view.class_names)), *_slip(view)]
        is_by_distance = view.options.get("weights", "None") != "None" and not view.options["labels"]
        if is_by_distance and not are_numbers(view.class_names):
            order = class_order(view.dataset, view.class_names)
            return [Phrase("sheet.hint.order", names=listed(order))]
        return []

    def add_column(
        self, view: TableView, name: str | None = None, is_blank: bool = False, count: int = 1
    ) -> Dataset:
        if isinstance(view.predicted_sources[0], Derived):
            raise Refusal("scored_labels")
        if view.width > 1 or is_blank or len(view.class_names) < 2 or view.class_names == ["0", "1"]:
            return super().add_column(view, name, is_blank, count)
        # A class becomes a label of its own. The table of classes stays among the learner's tables.
        labels, names = labels_by_text(*view.class_columns), view.class_names
        require_size(view.height, len(names))
        columns = [
            column.mapped({text: str(int(str(label) == name)) for text, label in labels.items()})
            for column in view.columns[:2]
            for name in names
        ]
        roles = [*self.roles(len(names), len(names), names), Role("weight")]
        cells = zip(columns + view.columns[2:], roles, strict=False)
        return replace(view.dataset.continued_as(list(cells)), is_weighted=view.is_weighted)

    def description(self, view: TableView) -> list[Phrase]:
        said, dataset = super().description(view), view.dataset
        if isinstance(view.predicted_sources[0], Derived):
            said = [Phrase("data.match.truth", names=headers(view)[0]), self.prediction_rule(view)]
        elif view.lacks_truth:
            said = [Phrase("data.decisions.match", names=headers(view)[1])]
        elif view.metric.inputs.second_prediction:
            said[1] = Phrase("data.match.first_model", names=headers(view)[1])
        if third := view.metric.inputs.third:
            name = view.header(view.third_places[0]) or two_models(dataset)[1]
            said.append(Phrase(f"data.third.{third.role}.match", name=Label(name)))
        if view.options.get("average") == "binary" and view.options["pos_label"] in dataset.classes:
            said.append(Phrase("data.match.positive", name=Label(view.options["pos_label"])))
        return said

    def prediction_rule(self, view: TableView) -> Phrase:
        """How predictions were made from scores."""
        dataset, model = view.dataset, view.dataset.models[view.model]
        threshold = _threshold(dataset, model)
        if threshold is None and len(model.scores) == 1:
            threshold = usual_threshold(dataset, model.scores[0])
        positive = positive_class(dataset, all_classes(dataset, score_classes(dataset, model)))
        if threshold is None or positive is None:
            return Phrase("data.match.highest")
        return Phrase("data.match.threshold", name=Label(positive), threshold=f"{threshold:.15g}")


class Clusters(Labels):
    name = "groups"
    shares_classes = False

    def _checked(self, view: TableView) -> TableView:
        return view


class ConfusionCounts(Labels):
    """A confusion matrix, for any metric of classes or clusters, or a contingency table."""

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        """A matrix has no roles or rows to ask about."""

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        if metric.inputs.kind not in ("classes", "groups"):
            raise Unfit("counts")
        if metric.inputs.third:
            raise Unfit("no_third.counts")
        assert dataset.counts
        if dataset.counts.clusters and metric.inputs.kind != "groups":
            raise Unfit("contingency")
        return TableView(dataset, metric)

    def _has_empty_class(self, view: TableView) -> bool:
        assert view.dataset.counts
        cells = np.array([[text.strip() in ("", "0") for text in line] for line in view.dataset.counts.cells])
        return bool((cells.all(axis=0) & cells.all(axis=1)).any())

    def description(self, view: TableView) -> list[Phrase]:
        assert view.dataset.counts
        return list(view.dataset.counts.notes)
