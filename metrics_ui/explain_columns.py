"""The table, columns and rows that the flags of `worked-metrics explain` name."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from metrics_core.catalog import METRICS, Metric
from metrics_core.locales import Label, Listing, Phrase
from metrics_core.locales import labels as listed
from metrics_core.tables import read_file
from metrics_core.tables.limits import LARGEST_FILE
from metrics_core.tables.roles import ClassNames, Role, has_fractions, propose, settled
from metrics_core.tables.shapes import point_roles
from metrics_ui.data.dataset import Dataset, View, candidates, is_clear
from metrics_ui.sheet.controls import listed as split_list


class Stop(Exception):
    def __init__(self, *sentences: object) -> None:
        super().__init__()
        self.sentences = sentences


def stop(id: str, **facts: object) -> Stop:
    return Stop(Phrase(f"command.{id}", **facts))


def dataset_named(given: Namespace) -> Dataset:
    try:
        with sys.stdin.buffer if given.file == "-" else Path(given.file).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise stop("unreadable", name=Label(given.file), reason=error.strerror) from None
    found = candidates(given.file, read_file(data, given.header), is_private=True)
    if given.sheet is not None:
        chosen = [dataset for dataset in found if dataset.table.title == given.sheet]
    elif given.true and len(found) > 1:
        chosen = [dataset for dataset in found if split_list(given.true)[0] in dataset.table.names]
    else:
        chosen = found if len(found) == 1 else list(filter(is_clear, found))
    if len(chosen) != 1:
        raise stop("sheet", names=listed([dataset.table.title for dataset in found]))
    return replace(chosen[0], is_literal=given.as_is)


def column_names(dataset: Dataset) -> Listing:
    titles = [Label(dataset.title(n)) for n in range(len(dataset.roles))]
    return Listing("plain", titles[:30], len(titles))


def _find(dataset: Dataset, names: str | None) -> list[int]:
    """Columns by name, whatever its case, or else by number from 1."""
    titles, found = list(dataset.table.names), []
    for name in [names] if names in titles else split_list(names or ""):
        exact = [n for n, title in enumerate(titles) if title == name]
        places = exact or [n for n, title in enumerate(titles) if title.casefold() == name.strip().casefold()]
        if not places and name.isdecimal() and 1 <= int(name) <= len(titles):
            places = [int(name) - 1]
        if len(places) != 1:
            raise stop("twice" if places else "column", name=Label(name), names=column_names(dataset))
        found += places
    return found


def with_roles(dataset: Dataset, metric: Metric, given: Namespace, settings: dict[str, Any]) -> Dataset:
    truth, predicted, weight = [_find(dataset, names) for names in (given.true, given.pred, given.weight)]
    if len({*truth, *predicted, *weight}) < len(truth + predicted + weight) or len(weight) > 1:
        raise stop("overlap")
    holds = metric.inputs.kind
    if holds == "points":
        return _with_point_roles(dataset, given, truth, predicted)
    if holds == "curve":
        dataset = dataset.shaped_for(holds)
        truth = truth or ([] if dataset.shape != holds else dataset.truth)
        predicted = predicted or ([] if dataset.shape != holds else dataset.columns_for("prediction"))
        if len({*truth, *predicted}) != 2:
            raise stop("no_curve", names=column_names(dataset))
        dataset = replace(dataset, shape=holds)
    roles = propose(dataset.table, truth, taken=predicted + weight)
    if weight:
        roles = [
            Role("weight") if n in weight else Role() if r.kind == "weight" else r
            for n, r in enumerate(roles)
        ]
    for pair in given.where:
        roles[_find(dataset, pair.partition("=")[0])[0]] = Role("group")
    dataset = replace(dataset, roles=roles, are_classes=holds != "numbers")
    if predicted:
        roles = [Role() if role.kind in ("prediction", "score") else role for role in roles]
        for n, role in zip(predicted, _predicted_roles(dataset, predicted, holds, settings), strict=True):
            roles[n] = role
    elif holds == "numbers":
        roles = [
            Role("prediction", r.model, is_guess=r.is_guess)
            if r.kind == "score" and len(dataset.models) == 1 and not dataset.columns_for("prediction")
            else r
            for r in roles
        ]
    if "pos_label" in settings:
        roles = [
            replace(r, label=settings["pos_label"]) if r.kind == "score" and r.label is None else r
            for r in roles
        ]
    dataset = replace(dataset, roles=roles)
    is_positional = not dataset.table.has_header and len(roles) == 2
    if not is_clear(dataset) and not (is_positional and dataset.models):
        raise stop("unclear", names=column_names(dataset))
    return dataset


def _with_point_roles(
    dataset: Dataset, given: Namespace, coordinates: list[int], clusters: list[int]
) -> Dataset:
    """The flags follow the call, `X` and then `labels`; but whichever has several columns is `X`."""
    columns = dataset.table.columns
    if len(coordinates) <= 1 and (clusters[1:] or any(has_fractions(columns[n]) for n in clusters)):
        coordinates, clusters = clusters, coordinates
    roles = point_roles(dataset.table, dataset.roles, clusters[0] if clusters else None)
    if coordinates:
        roles = [
            Role("coordinate") if n in coordinates else r if r.kind == "prediction" else Role()
            for n, r in enumerate(roles)
        ]
    for pair in given.where:
        roles[_find(dataset, pair.partition("=")[0])[0]] = Role("group")
    is_guess = any(role.is_guess for role in roles) or not (coordinates or dataset.table.has_header)
    dataset = replace(dataset, roles=roles, shape="points")
    if (
        is_guess
        or clusters[1:]
        or not dataset.columns_for("coordinate")
        or not dataset.columns_for("prediction")
    ):
        raise stop("no_points", names=column_names(dataset))
    return dataset


def _predicted_roles(
    dataset: Dataset, columns: list[int], holds: str, settings: dict[str, Any]
) -> list[Role]:
    if holds != "scores":
        return [Role("prediction")] * len(columns)
    named = split_list(settings.get("labels", ""))
    finder = ClassNames(named or dataset.classes or ())
    labels = [(found := finder.split(dataset.table.names[n])) and found[0] for n in columns]
    if not dataset.table.has_header:
        labels = [None] * len(columns)
    if len(columns) > 1 and (None in labels or len(set(labels)) < len(labels)):
        if len(named) != len(columns):
            raise stop(
                "match",
                names=listed([dataset.title(n) for n in columns]),
                classes=listed(dataset.classes or []),
            )
        labels = list(named)
    return [settled(Role("score", label=label), dataset.classes) for label in labels]


def chosen_view(dataset: Dataset, given: Namespace) -> tuple[View, list[Phrase]]:
    holds = METRICS[given.metric].inputs.kind
    wants_scores = holds == "scores" or (holds == "relevance" and bool(dataset.columns_for("score")))
    models = [
        name
        for name, model in dataset.models.items()
        if (model.scores if wants_scores else model.predictions)
    ]
    if len(models := models or list(dataset.models)) > 1:
        columns = dataset.columns_for("score" if wants_scores else "prediction") or dataset.columns_for(
            "score"
        )
        raise stop("models", names=listed([dataset.title(n) for n in columns]))
    view = View(models[0])
    for pair in given.where:
        name, _, value = pair.partition("=")
        (column,) = _find(dataset, name)
        if value not in (values := dataset.table.columns[column].distinct()[0]):
            raise stop("where", name=Label(name), value=Label(value), names=listed(values))
        view = view.within(column, value)
    pooled = [n for n in dataset.groups if n not in dict(view.where)]
    if dataset.model_column in pooled and not (given.true and given.pred):
        column = dataset.model_column
        raise stop("model_column", name=Label(dataset.title(column)), names=listed(dataset.groups[column]))
    return view, [Phrase("command.pooled", name=Label(dataset.title(n))) for n in pooled]
