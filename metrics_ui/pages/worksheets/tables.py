"""A page's table as a problem, with a first part that asks what the page shows."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, get_args

import numpy as np

from metrics_core import Derivation
from metrics_core.homework.calls import CURVES, as_tuples, suits
from metrics_core.homework.checks import (
    MOST_CLASSES,
    MOST_POINTS,
    MOST_ROWS,
    check_situation,
    refusal,
)
from metrics_core.homework.plan import Question, Situation, Table, TableKind
from metrics_core.homework.records import MATRIX, number_of
from metrics_core.registry import Metric
from metrics_ui.pages.worksheets.draft import offered_options
from metrics_ui.table.classes import positive_class
from metrics_ui.table.reading import Reading, read
from metrics_ui.table.view import TableView

_RATES = ("accuracy_score", "precision_score", "recall_score")


def _numbers(values: Any) -> tuple[float, ...]:
    return tuple([number_of(value, "table") for value in values])


def _require_short(derivation: Derivation) -> None:
    if derivation.rows.size > MOST_ROWS:
        raise refusal("rows", most=MOST_ROWS, count=f"{derivation.rows.size:,}")


def _of_classes(view: TableView, reading: Reading, derivation: Derivation) -> Situation:
    """Rows too many to count by hand become their confusion matrix."""
    if derivation.rows.size > MOST_ROWS and not reading.counts:
        if len(view.class_names) > MOST_CLASSES:
            raise refusal("classes", most=MOST_CLASSES)
        reading = read(view, is_scored=False, is_counted=True)
    if reading.counts:
        counts = reading.counts.table
        array = counts.array if counts.truth_in_rows else counts.array.T
        classes = list(dict.fromkeys([*counts.true_labels, *counts.predicted_labels]))
        cells = np.zeros((len(classes), len(classes)), np.int64)
        places = [list(map(classes.index, side)) for side in (counts.true_labels, counts.predicted_labels)]
        cells[np.ix_(*places)] = array
        table = Table("matrix", cells=as_tuples(cells.tolist()))
        return Situation(table, (), tuple(map(str, classes)), truth_in_rows=counts.truth_in_rows)
    true, predicted, options = reading.as_lists()
    names = [str(label) for label in options.get("labels") or ()]
    names += [name for name in map(str, sorted({*true, *predicted})) if name not in names]
    sides = [tuple([names.index(str(label)) for label in side]) for side in (true, predicted)]
    return Situation(Table("rows", sides[0], sides[1]), (), tuple(names))


def _situation(view: TableView, reading: Reading, derivation: Derivation) -> Situation | None:
    inputs = view.metric.inputs
    if inputs.third or view.is_weighted or reading.options.get("from_logits"):
        return None
    if view.metric.is_score and not any(suits(view.metric, kind) for kind in get_args(TableKind)):
        return None
    if inputs.kind == "relevance" and inputs.widens_by == "item":
        _require_short(derivation)
        true, scores, _ = reading.as_lists()
        orders = [sorted(range(len(row)), key=lambda item: -row[item]) for row in scores]
        lists = [_numbers([row[item] for item in order]) for row, order in zip(true, orders, strict=True)]
        is_plain = all(len(set(row)) == len(row) for row in scores)
        is_whole = all(isinstance(grade, int) for row in lists for grade in row)
        return Situation(Table("ranking", cells=as_tuples(lists)), ()) if is_plain and is_whole else None
    if view.width > 1 or len(view.true_sources) > 1 or inputs.kind not in ("classes", "scores", "numbers"):
        return None
    if inputs.kind == "classes":
        made = _of_classes(view, reading, derivation)
        if len(made.classes) != 2 and reading.options.get("average", "binary") != "binary":
            return made
        chosen = reading.options.get("pos_label", positive_class(view.dataset, sorted(made.classes)))
        is_known = str(chosen) in made.classes and len(made.classes) == 2
        return replace(made, positive=made.classes.index(str(chosen))) if is_known else made
    _require_short(derivation)
    true, predicted, _ = reading.as_lists()
    if inputs.kind == "numbers":
        return Situation(Table("numbers", _numbers(true), _numbers(predicted)), ())
    names = tuple(map(str, sorted(set(true))))
    scored = (
        derivation.scored_class.text if derivation.scored_class else str(reading.options.get("pos_label"))
    )
    table = Table("scores", tuple([names.index(str(label)) for label in true]), _numbers(predicted))
    return Situation(table, (), names, names.index(scored) if scored in names else len(names) - 1)


def _metric_question(metric: Metric, reading: Reading) -> Question:
    options = {}
    for option in offered_options(metric):
        value = reading.options.get(option.name)
        value = np.asarray(value).tolist() if isinstance(value, np.ndarray) else value
        if value is not None and value == value and value != metric.defaults[option.name]:
            options[option.name] = as_tuples(value)
    return Question("metric", metric.name, options=tuple(sorted(options.items())))


def _questions(metric: Metric, reading: Reading, situation: Situation) -> tuple[Question, ...]:
    table = situation.table
    assert table
    if metric.name in CURVES:
        scores = sorted(set(table.predicted), reverse=True)
        some = tuple(scores[1 :: len(scores) // 4]) if len(scores) > MOST_POINTS // 2 else ()
        return (Question("curve", metric.name, 3, thresholds=some),)
    averaged = (("average", "macro"),) if situation.positive is None else ()
    if metric.name == MATRIX and table.kind == "rows":
        return (Question("matrix", marks=2),)
    if suits(metric, table.kind):
        question = _metric_question(metric, reading)
        if "average" in metric.defaults and reading.options.get("average", "") is None:
            question = replace(question, options=tuple(sorted({*question.options, ("average", "macro")})))
        return (question,)
    if table.kind in ("rows", "matrix"):
        return tuple(
            [Question("metric", name, options=averaged if n else ()) for n, name in enumerate(_RATES)]
        )
    return (Question("metric", "roc_auc_score"),)


def situation_of(view: TableView, reading: Reading) -> Situation | None:
    """None for a kind of table of which no variants are drawn. Raises `InputError` if it is too large."""
    assert reading.derivation
    if (situation := _situation(view, reading, reading.derivation)) is None:
        return None
    check_situation(situation)
    return replace(situation, questions=_questions(view.metric, reading, situation))
