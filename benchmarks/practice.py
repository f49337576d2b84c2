"""Diagnoses, new problems and worksheets. They have no peer, so each stands beside its target."""

import random
import time

import metrics_core as mc
from benchmarks.scores import WITH_PEER, call_for
from benchmarks.timing import collecting_as_the_app_does, duration, percentile, row, table
from metrics_core.homework.batch import write_files
from metrics_core.homework.plan import MetricProblem
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet
from metrics_core.practice.problems import LEVELS, make_problem
from metrics_core.registry import SCORES
from metrics_ui.pages.metric.attempt import Check
from tests.cases import solved_calls

HEAVY = [
    "f1_score",
    "log_loss",
    "adjusted_mutual_info_score",
    "top_k_accuracy_score",
    "root_mean_squared_error",
]
SITUATIONS = ["counting", "screening", "averages", "thresholds", "errors"]


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def _diagnosis(derivation, answer):
    return [finding.departure() for finding in mc.diagnose(derivation, answer)]


def _homework(plans, variants):
    return write_files(Worksheet(plans, variants), "en")


def _check(derivation):
    """Check my answer, from the Enter to the step where each fitting mistake departs."""
    check = Check()
    check.handle({"do": "blank", "cell": derivation.cells[0].key, "text": "0.123"})
    return [finding.departure() for finding in check.review(derivation).verdict.findings]


def _large(metric, rows):
    """The functions that scikit-learn lacks take the tests' random calls, of 10,000 rows at most."""
    if metric.name not in WITH_PEER:
        return next(solved_calls(metric, 1, min(rows, 10_000)))[-1]
    true, predicted, options = call_for(metric, rows)
    return metric.call(true, predicted, **options)


def _at_the_limits():
    """Each score on as many rows, and on as many classes, as the app takes. Its working is already shown."""
    for metric in [SCORES[name] for name in WITH_PEER if name in SCORES]:
        shapes = [(1_000_000, 5)]
        if metric.inputs.kind in ("scores", "relevance"):
            shapes += [(250_000, 20), (75_000, 20), (3_000, 300), (10_000, 1_000)]
        elif metric.inputs.kind not in ("numbers", "curve"):
            shapes.append((1_000_000, 100 if metric.inputs.kind == "points" else 1_000))
        for shape in shapes:
            true, predicted, options = call_for(metric, *shape)
            derivation = metric.call(true, predicted, **options)
            derivation.require_intact_inputs()
            yield derivation


@collecting_as_the_app_does()
def main():
    table("Practice", "work", "target", "p50", "slowest")
    calls = [(name, level, random.randrange(10**6)) for name in SCORES for level in LEVELS for _ in range(20)]
    # One at a time, as a learner meets them: a heap of problems would add the collector's pauses.
    problems = (make_problem(*call) for call in calls)
    times = {
        ("new problem", "100 ms"): [timed(make_problem, *call) for call in calls],
        ("diagnosis, pencil-sized", "50 ms"): [
            timed(_diagnosis, p.derivation, f"{p.findings[0].value:.3f}".replace("nan", "0"))
            for p in problems
        ],
    }
    for rows in 10_000, 1_000_000:
        derivations = (_large(metric, rows) for metric in SCORES.values())
        times[f"diagnosis, {rows:,} rows", "50 ms"] = [timed(mc.diagnose, d, 0.123) for d in derivations]
    times["Check my answer, at the limits of rows and classes", "2 s"] = [
        timed(_check, d) for d in _at_the_limits()
    ]
    for name, plans in {
        "one-metric problems": tuple(MetricProblem(metric, 2) for metric in HEAVY),
        "ready-made problems with 17 parts": tuple(ready_made()[name] for name in SITUATIONS),
    }.items():
        times[f"200 variants of five {name}, all files", "5 s"] = [
            timed(_homework, plans, 200) for _ in range(3)
        ]
    for (work, target), taken in times.items():
        row(work, target, duration(percentile(taken, 0.5)), duration(max(taken)))
