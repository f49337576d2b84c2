"""The sheet that a metric's page, or the command line, makes of the learner's table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from metrics_core.catalog import Inputs, Metric
from metrics_core.locales import LISTED_ITEMS, Label, Listing, Phrase
from metrics_core.locales import labels as listed
from metrics_core.tables.column import Column
from metrics_ui.data.dataset import Dataset, Model, View
from metrics_ui.sheet.columns import other_class_scores
from metrics_ui.sheet.model import Refusal, Sheet, Source, with_given_options
from metrics_ui.sheet.spelling import class_names

# A column of the sheet, and the table's column that it is, unless it was worked out.
Drawn = tuple[Column, int | None]


class Unfit(Exception):
    """The data lacks what the metric needs. `asks_class` is the column whose class would settle it."""

    def __init__(self, phrase: Phrase, asks_class: int | None = None) -> None:
        super().__init__(phrase.key)
        self.phrase, self.asks_class = phrase, asks_class


def usual_options(dataset: Dataset, metric: Metric) -> dict[str, Any]:
    """scikit-learn's defaults, except that data with no one positive class is macro-averaged."""
    if "multi_class" in metric.defaults:
        return {"multi_class": "ovr"}
    if metric.defaults.get("average") != "binary":
        return {}
    is_binary = len(dataset.truth) == 1 and len(dataset.classes or ()) <= 2
    return {"pos_label": dataset.positive_class or 1} if is_binary else {"average": "macro"}


def _require_fit(dataset: Dataset, inputs: Inputs) -> None:
    if inputs.kind == "points" and not dataset.columns_for("coordinate"):
        raise Unfit(Phrase("data.unfit.no_coordinates"))
    if question := dataset.question:
        raise Unfit(question)
    if inputs.kind == "points":
        return
    if not dataset.truth or not dataset.models:
        raise Unfit(Phrase("data.ask.truth" if not dataset.truth else "data.ask.prediction"))
    if inputs.kind == "curve" and dataset.shape != "curve":
        raise Unfit(Phrase("data.unfit.no_curve"))
    if inputs.kind == "relevance" and len(dataset.truth) < 2:
        raise Unfit(Phrase("data.unfit.no_items"))
    if inputs.kind not in ("relevance", "curve") and dataset.holds_classes == (inputs.kind == "numbers"):
        raise Unfit(Phrase("data.unfit.classes" if dataset.holds_classes else "data.unfit.numbers"))
    if len(dataset.truth) > 1 and inputs.widens_by not in ("label", "output", "item"):
        raise Unfit(Phrase("data.unfit.one_truth"))


def _sole_class(
    dataset: Dataset, model: Model, metric: Metric, classes: list[str], asked: object
) -> str | None:
    """The class whose scores alone are passed, unless the metric is given a column for each."""
    inputs = metric.inputs
    if inputs.widens_by and len(classes) != 2:
        return None
    if "pos_label" in metric.defaults and not ("log_loss" in metric.name and len(model.scores) > 1):
        named = (str(asked), dataset.positive_class, *(model.scores if len(model.scores) == 1 else ()))
        return next((name for name in named if name in classes), classes[-1])
    return classes[1] if inputs.fewest_named > 2 or list(model.scores) == classes[1:] else None


def sheet_for(dataset: Dataset, view: View, metric: Metric, options: Mapping[str, Any]) -> Sheet:
    inputs = metric.inputs
    dataset = dataset.shaped_for(inputs.kind)
    _require_fit(dataset, inputs)
    model, rows = dataset.models.get(dataset.settled(view).model, Model()), dataset.rows(view)
    if not len(rows):
        raise Unfit(Phrase("data.unfit.no_rows"))
    truth, classes = dataset.truth, []
    predicted: list[Drawn]
    if inputs.kind == "scores":
        scores = _scores(dataset, view, model, inputs)
        classes = list(scores)
        if sole := _sole_class(dataset, model, metric, classes, options.get("pos_label")):
            scores = {sole: scores[sole]}
            options, classes = {"labels": classes if view.where else None, **options, "pos_label": sole}, []
        predicted = list(scores.values())
    elif inputs.kind == "points":
        truth, predicted = (
            dataset.clusters,
            [(dataset.column(n, view), n) for n in dataset.columns_for("coordinate")],
        )
    elif inputs.kind == "relevance":
        predicted = [(dataset.column(n, view), n) for n in list(model.scores.values()) or model.predictions]
        if len(predicted) != len(truth):
            raise Unfit(Phrase("data.unfit.no_items"))
    else:
        predicted = _predictions(dataset, view, model)
    true: list[Drawn] = [(dataset.column(n, view), n) for n in truth]
    weights: list[Drawn] = [
        (dataset.column(n, view), n) for n in dataset.columns_for("weight") if metric.takes_weights
    ]
    drawn = [*true, *predicted, *(weights or [(Column.filled("1", len(rows)), None)])]
    origins = tuple(n for _, n in drawn)
    headers = tuple("" if n is None else dataset.title(n) for n in origins)
    sheet = Sheet(
        true=tuple(column for column, _ in true),
        predicted=tuple(column for column, _ in predicted),
        weights=drawn[-1][0],
        is_weighted=bool(weights),
        classes=tuple(classes),
        is_literal=dataset.is_literal,
        source=Source(dataset.is_private, origins, headers, rows, dataset.table.lines[rows]),
    )
    try:
        return with_given_options(sheet, metric, options)
    except Refusal as refusal:
        raise Unfit(refusal.phrase) from None


def _scores(dataset: Dataset, view: View, model: Model, inputs: Inputs | None = None) -> dict[str, Drawn]:
    """A column of scores for each class, in sorted order."""
    if not model.scores or dataset.classes is None:
        raise Unfit(Phrase("data.unfit.no_scores"))
    if None in model.scores:
        column = model.scores[None]
        facts = {"name": Label(dataset.title(column)), "classes": listed(dataset.classes)}
        raise Unfit(Phrase("data.ask.class", **facts), column)
    scores: dict[str, Drawn] = {str(label): (dataset.column(n, view), n) for label, n in model.scores.items()}
    classes = class_names(tuple(scores), tuple(dataset.classes))
    if len(classes) == 1:
        classes = ["0", "1"] if classes[0] in ("0", "1") else classes
    missing = [name for name in classes if name not in scores]
    if len(classes) == 2 and missing:
        ((column_of_other, _),) = scores.values()
        scores[missing[0]] = other_class_scores(column_of_other, inputs.scale if inputs else None), None
    elif missing and len(scores) == 1 and (inputs is None or inputs.widens_by):
        raise Unfit(Phrase("data.unfit.unscored", classes=listed(missing)))
    # Reading the sheet names the row of any class that is still without a column.
    return {name: scores[name] for name in classes if name in scores}


def has_threshold(dataset: Dataset, model: Model) -> bool:
    return bool(model.scores) and None not in model.scores and dataset.positive_class is not None


def positive_scores(dataset: Dataset, view: View) -> Column:
    return _scores(dataset, view, dataset.models[view.model])[dataset.positive_class or ""][0]


def _predictions(dataset: Dataset, view: View, model: Model) -> list[Drawn]:
    is_thresholded = view.threshold is not None and has_threshold(dataset, model)
    if model.predictions and not is_thresholded:
        return [(dataset.column(n, view), n) for n in model.predictions]
    scores = _scores(dataset, view, model)
    names, values = list(scores), np.array([column.numbers().values for column, _ in scores.values()])
    chosen = values.argmax(axis=0)
    if has_threshold(dataset, model) and len(names) == 2:
        positive = names.index(dataset.positive_class or "")
        is_positive = values[positive] >= (values[1 - positive] if view.threshold is None else view.threshold)
        chosen = np.where(is_positive, positive, 1 - positive)
    # A score that is not a number leaves its prediction empty, to be reported like any empty cell.
    return [(Column.of_codes([*names, ""], np.where(np.isnan(values).any(axis=0), len(names), chosen)), None)]


def matching(dataset: Dataset, view: View, sheet: Sheet, metric: Metric) -> list[Phrase]:
    """Sentences that say which of the learner's columns were read as what."""
    split, holds = len(sheet.true), metric.inputs.kind
    sides = [
        listed([sheet.header(n) for n in part]) for part in (range(split), range(split, split + sheet.width))
    ]
    if holds in ("points", "curve"):
        return [Phrase(f"data.match.{holds}", first=sides[0], second=sides[1])]
    model = dataset.models[view.model]
    said = [Phrase("data.match.truth", names=sides[0])]
    if metric.inputs.kind == "scores":
        pairs = [
            Phrase("data.match.pair", name=Label(dataset.title(n)), label=Label(str(c)))
            for c, n in model.scores.items()
        ]
        said.append(Phrase("data.match.scores", pairs=Listing("plain", pairs[:LISTED_ITEMS], len(pairs))))
        if "pos_label" in sheet.options and not sheet.classes:
            said.append(Phrase("data.match.positive", name=Label(sheet.options["pos_label"])))
        elif len(model.scores) == 1:
            said.append(Phrase("data.match.rest"))
    elif sheet.header(split):
        said.append(Phrase("data.match.prediction", names=sides[1]))
    elif view.threshold is None or not has_threshold(dataset, model):
        said.append(Phrase("data.match.highest"))
    else:
        said.append(
            Phrase(
                "data.match.threshold",
                name=Label(dataset.positive_class or ""),
                threshold=f"{view.threshold:g}",
            )
        )
    if sheet.is_weighted and (weights := sheet.header(len(sheet.columns) - 1)):
        said.append(Phrase("data.match.weights", name=Label(weights)))
    if sheet.options.get("average") == "binary" and sheet.options["pos_label"] in (dataset.classes or ()):
        said.append(Phrase("data.match.positive", name=Label(sheet.options["pos_label"])))
    return said
