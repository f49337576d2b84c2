"""Diagnoses, new problems and worksheets. They have no peer, so each stands beside its target."""

import random
import time

import metrics_core as mc
from benchmarks.scores import call_for
from benchmarks.timing import duration, percentile, row, table
from metrics_core.catalog import SCORES
from metrics_core.practice.problems import LEVELS, make_problem
from metrics_core.practice.worksheets import make_worksheet
from metrics_ui.learning.worksheet_page import FILES

HEAVY = [
    "f1_score",
    "log_loss",
    "adjusted_mutual_info_score",
    "top_k_accuracy_score",
    "root_mean_squared_error",
]


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def _diagnosis(derivation, answer):
    return [finding.departure() for finding in mc.diagnose(derivation, answer)]


def _worksheet():
    worksheet = make_worksheet(HEAVY, 2, 40, random.randrange(10**6))
    return [printer(worksheet, "en") for _, printer in FILES.values()]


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
        large = [(metric, call_for(metric, rows)) for metric in SCORES.values()]
        derivations = [
            metric.call(true, predicted, **options) for metric, (true, predicted, options) in large
        ]
        times[f"diagnosis, {rows:,} rows", "50 ms"] = [timed(mc.diagnose, d, 0.123) for d in derivations]
    times["40 variants of 5 metrics, all three files", "5 s"] = [timed(_worksheet) for _ in range(3)]
    for (work, target), taken in times.items():
        row(work, target, duration(percentile(taken, 0.5)), duration(max(taken)))
