"""A contender's curves, and its counts and rates at a threshold, written out so that its samples can go."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from metrics_core import InputError
from metrics_core.charts.models import Curves, rates_at
from metrics_core.charts.operating_point import OperatingPoint, break_even
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.scores import SCORE, read_scores, read_sole_column
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import LANGUAGES, Phrase
from metrics_core.metrics.thresholds.binary_problem import BinaryProblem, single_binary_problem
from metrics_core.registry import METRICS
from metrics_core.render.composer import Composer
from metrics_core.render.writer import RenderContext
from metrics_ui.pages.compare.contender import Contender
from metrics_ui.pages.metric.threshold_html import (
    F1_RATES,
    break_even_html,
    break_even_summary,
    counts_html,
    lines_html,
)
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.reading import read

ROC = METRICS["roc_curve"]


@dataclass(frozen=True, slots=True)
class Drawn:
    """What no threshold changes. The HTML is by language."""

    curves: Curves
    break_even: Phrase | None
    break_even_html: dict[str, Markup]


@dataclass(frozen=True, slots=True)
class AtThreshold:
    level: str
    rates: dict[str, float]
    # Whether a score equals the threshold, which some books predict negative.
    has_tie: bool
    # By language: the four counts, and the `lines` that work the rates.
    html: dict[str, dict[str, Markup]]


def problem_of(contender: Contender) -> BinaryProblem | None:
    """The problem that `roc_curve` would be given, or None if it has no scores that can be read."""
    try:
        reading = read(contender.view(ROC), is_scored=False)
        if reading.problems:
            return None
        true, scores = read_single_labels(reading.true, "y_true"), read_scores(reading.predicted, "y_score")
        data = read_sole_column(true, scores, "y_score", SCORE, reading.options.get("pos_label"))
        weights = read_weights(reading.options.get("sample_weight"), data.rows, divides=False)
    except (ProblemError, InputError):
        return None
    return single_binary_problem(data, weights)


def drawn(problem: BinaryProblem | None) -> Drawn | None:
    if problem is None:
        return None
    with np.errstate(all="ignore"):
        even = break_even(problem)
        html = {lang: Markup(break_even_html(even, lang)) for lang in LANGUAGES} if even else {}
        return Drawn(Curves.of(problem.by_threshold, even), break_even_summary(even) if even else None, html)


def at_threshold(problem: BinaryProblem | None, level: float) -> AtThreshold | None:
    if problem is None:
        return None
    point, html = OperatingPoint(problem, level), {}
    for lang in LANGUAGES:
        composer = Composer(lang, RenderContext())
        parts = counts_html(point, composer) | {"lines": lines_html([*map(point.cell, F1_RATES)], composer)}
        html[lang] = {name: Markup(untraceable(text)) for name, text in parts.items()}
    runs = problem.positives.scores.rising, problem.negatives.scores.rising
    has_tie = any(run.searchsorted(level) < run.searchsorted(level, "right") for run in runs)
    return AtThreshold(point.text, rates_at(point), has_tie, html)
