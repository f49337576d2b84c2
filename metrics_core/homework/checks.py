"""Whether a planned problem can be set. Each refusal names the problem or the part."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from inspect import Parameter

from metrics_core.homework.calls import CURVES, Solver, positive_of, suits, takes_positive
from metrics_core.homework.drawing import MOST_PLACES, places_of
from metrics_core.homework.plan import MetricProblem, Plan, Question, Situation, Table
from metrics_core.homework.setting import part_labels
from metrics_core.homework.terms import Terms
from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Code, Phrase, labels, lookup
from metrics_core.practice.concepts import concepts
from metrics_core.practice.problems import LEVELS
from metrics_core.registry import METRICS, SCORES, Metric

MOST_SITUATIONS = 30
MOST_ROWS = 40
MOST_CLASSES = 6
MOST_LISTS = 6
MOST_RANKS = 20
MOST_PARTS = 12
MOST_POINTS = 12
MOST_CHOICES = 8
MOST_MARKS = 100
MOST_TERMS = 20
LONGEST_NAME = 40
LONGEST_TITLE = 80
LONGEST_STORY = 2_000
_LARGEST = 10**9
_HIGHEST_RELEVANCE = 10
# The table and the question's own fields decide the first few. The rest are a library's details.
UNOFFERED_OPTIONS = (
    *("pos_label", "labels", "multioutput", "multi_class", "from_logits"),
    *("ignore_ties", "scale_by_half", "max_fpr"),
)


def refusal(id: str, **facts: object) -> InputError:
    return InputError(f"homework.{id}", "homework", **facts)  # type: ignore[arg-type]


@contextmanager
def naming(place: str, label: object) -> Iterator[None]:
    """Says in which problem or part a refusal arose."""
    try:
        yield
    except InputError as error:
        if error.id.startswith("homework.in_"):
            raise
        raise refusal(f"in_{place}", label=str(label), reason=error.phrase) from None


def check_plans(plans: Sequence[Plan]) -> None:
    if sum(isinstance(plan, Situation) for plan in plans) > MOST_SITUATIONS:
        raise refusal("situations", most=MOST_SITUATIONS)
    for number, plan in enumerate(plans, start=1):
        check_plan(plan, number)


def check_plan(plan: Plan, number: int) -> None:
    with naming("problem", number):
        if isinstance(plan, MetricProblem):
            score_named(plan.metric)
            _check_marks(plan.marks)
            if plan.level not in LEVELS:
                raise refusal("level")
            return
        check_situation(plan)
        if not 1 <= len(plan.questions) <= MOST_PARTS:
            raise refusal("parts", most=MOST_PARTS)
    solver = Solver(plan, "en")
    for label, question in zip(part_labels(number, plan.questions), plan.questions, strict=True):
        with naming("part", label):
            _check_question(solver, question)


def score_named(name: str) -> Metric:
    if name not in METRICS:
        raise InputError("no_such_metric", "metrics", value=shown(name), names=labels(list(SCORES)))
    if name not in SCORES:
        raise InputError("not_a_score", name, score=Code(METRICS[name].practised_as))
    return SCORES[name]


def _check_marks(marks: float) -> None:
    if not 0 < marks <= MOST_MARKS:
        raise refusal("marks", most=MOST_MARKS)


def check_length(longest: int, *texts: str) -> None:
    for text in texts:
        if len(text) > longest:
            raise refusal("too_long", text=shown(text), most=f"{longest:,}")


def check_terms(terms: Terms) -> None:
    words = [word for pair in terms for word in pair]
    if len(terms) > MOST_TERMS or not all(words) or any(set(word) & set("=＝;；") for word in words):
        raise refusal("terms", most=MOST_TERMS)
    check_length(LONGEST_NAME, *words)


def check_situation(situation: Situation) -> None:
    """Everything but its questions."""
    check_length(LONGEST_STORY, situation.story)
    check_length(LONGEST_NAME, situation.sample, *situation.classes)
    check_length(LONGEST_TITLE, situation.title)
    if situation.setting and "text" not in lookup("stories", "en").get(situation.setting, ()):
        raise refusal("setting", value=shown(situation.setting))
    table = situation.table
    if situation.classes and (table is None or table.kind == "ranking"):
        raise refusal("idle_classes")
    if table is None:
        return
    if table.kind in ("rows", "matrix", "scores"):
        names = situation.classes
        if table.kind == "scores" and (len(names) != 2 or situation.positive is None):
            raise refusal("two_classes")
        if not 2 <= len(names) <= MOST_CLASSES or len(set(names)) < len(names) or not all(names):
            raise refusal("classes", most=MOST_CLASSES)
    if table.kind in ("matrix", "ranking"):
        _check_cells(table, len(situation.classes))
    else:
        _check_samples(table)


def _check_cells(table: Table, classes: int) -> None:
    rows, widths = table.cells, {len(row) for row in table.cells}
    if table.kind == "matrix":
        if len(rows) != classes or widths != {classes}:
            raise refusal("matrix_shape", size=classes)
        if min(map(min, rows)) < 0 or not 2 <= sum(map(sum, rows)) <= _LARGEST:
            raise refusal("counts", most=f"{_LARGEST:,}")
    elif not 1 <= len(rows) <= MOST_LISTS or len(widths) > 1 or not 2 <= len(rows[0]) <= MOST_RANKS:
        raise refusal("lists", lists=MOST_LISTS, ranks=MOST_RANKS)
    elif not all(min(row) >= 0 and 0 < max(row) <= _HIGHEST_RELEVANCE for row in rows):
        raise refusal("relevances", most=_HIGHEST_RELEVANCE)


def _check_samples(table: Table) -> None:
    if len(table.true) != len(table.predicted):
        raise refusal("lengths", true=len(table.true), predicted=len(table.predicted))
    if not 2 <= len(table.true) <= MOST_ROWS:
        raise refusal("rows", most=MOST_ROWS, count=f"{len(table.true):,}")
    _check_numbers([*table.true, *table.predicted])
    if table.kind == "scores" and len(set(table.true)) < 2:
        raise refusal("two_classes")


def _check_numbers(values: Sequence[float]) -> None:
    for value in values:
        if not abs(value) < _LARGEST or places_of([value]) > MOST_PLACES:
            raise refusal("number", value=shown(value), places=MOST_PLACES)


def _check_question(solver: Solver, question: Question) -> None:
    table = solver.situation.table
    _check_marks(question.marks)
    check_length(LONGEST_STORY // 2, question.text, question.wording, question.why, *question.choices)
    _check_numbers(question.thresholds)
    if question.kind == "concept":
        if question.name not in concepts():
            raise refusal("concept", value=shown(question.name), names=labels(list(concepts())))
    elif question.kind == "choice":
        choices = question.choices
        is_listed = 2 <= len(choices) <= MOST_CHOICES and len(set(choices)) == len(choices) and all(choices)
        if not question.text or not is_listed:
            raise refusal("choices", most=MOST_CHOICES - 1)
    elif table is None:
        raise refusal("no_table")
    elif question.kind == "curve":
        if question.name not in CURVES or table.kind != "scores":
            raise refusal("curve")
        if len(set(question.thresholds)) < len(question.thresholds):
            raise refusal("repeated_threshold")
        if len(question.thresholds or set(table.predicted)) > MOST_POINTS:
            raise refusal("points", most=MOST_POINTS)
    elif question.kind == "matrix":
        if table.kind not in ("rows", "scores"):
            raise refusal("matrix")
        _check_threshold(question, table.kind == "scores")
    else:
        _check_metric(solver, question, table)


def _check_threshold(question: Question, is_needed: bool) -> None:
    if len(question.thresholds) != is_needed:
        raise refusal("threshold" if is_needed else "no_threshold")


def _check_metric(solver: Solver, question: Question, table: Table) -> None:
    metric, given = score_named(question.name), dict(question.options)
    title = Phrase(f"{metric.name}.title")
    if not suits(metric, table.kind):
        raise refusal("unsuitable", metric=title, kind=Phrase(f"homework.kind.{table.kind}"))
    _check_threshold(question, table.kind == "scores" and metric.inputs.kind == "classes")
    offered = [option.name for option in metric.options if option.name not in UNOFFERED_OPTIONS]
    for name in given.keys() - offered:
        raise refusal("option", metric=title, name=Code(name))
    for name, default in metric.defaults.items():
        if default is Parameter.empty and name not in given:
            raise refusal("needs_option", metric=title, name=Code(name))
    if question.positive is not None and metric.inputs.kind != "classes":
        raise refusal("option", metric=title, name=Code("positive"))
    is_wanted = metric.inputs.kind == "classes" and takes_positive(metric, question.options)
    if is_wanted and positive_of(solver.situation, question) is None:
        raise refusal("needs_positive", metric=title)
    try:
        value = solver.solve(question, table).value
    except InputError:
        raise
    except (TypeError, ValueError):
        raise refusal("not_one_number", metric=title) from None
    if not math.isfinite(value):
        raise refusal("undefined", metric=title)
