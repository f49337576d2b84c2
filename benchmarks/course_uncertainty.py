"""Intervals and significance tests against SciPy: `python -m benchmarks.course_uncertainty`."""

import time
from functools import partial

import numpy as np
from scipy import stats

import metrics_core as mc
from benchmarks.timing import duration, row, table


def _cpu_time(call):
    """The best of several batches, each long enough for the clock."""
    times, deadline = [], time.process_time() + 0.3
    while not times or time.process_time() < deadline:
        start, count = time.process_time(), 0
        while not count or time.process_time() - start < 0.01:
            call()
            count += 1
        times.append((time.process_time() - start) / count)
    return min(times)


def _wilson(count, nobs):
    return stats.binomtest(count, nobs).proportion_ci(method="wilson")


def _mcnemar(true, first, second):
    counts = stats.contingency.crosstab(true == first, true == second, levels=[[True, False]] * 2).count
    return stats.binomtest(counts[0, 1], counts[0, 1] + counts[1, 0]).pvalue


def _corrected(first, second, n_train, n_test):
    t = stats.ttest_rel(first, second).statistic / np.sqrt(1 + len(first) * n_test / n_train)
    return 2 * stats.t.sf(abs(t), len(first) - 1)


def _bootstrap(term, true, predicted, n_resamples):
    return stats.bootstrap(
        (true, predicted),
        lambda y, p, axis: term(y, p).mean(axis),
        n_resamples=n_resamples,
        batch=max(1, 1_000_000 // len(true)),
        paired=True,
        method="percentile",
        rng=0,
    )


def main():
    table("Intervals and tests (CPU time)", "Function", "Rows", "Ours", "SciPy", "Ratio")
    rng = np.random.default_rng(0)
    for rows, resamples in (10, 9999), (1_000_000, 50):
        labels, numbers = rng.integers(0, 2, (3, rows)), rng.random((2, rows))
        drawn = {"n_resamples": resamples}
        for ours, theirs, arguments, options in (
            (mc.wilson_interval, _wilson, (rows * 4 // 5, rows), {}),
            (mc.bootstrap_interval, partial(_bootstrap, np.equal), labels[:2], drawn),
            (mc.bootstrap_error_interval, partial(_bootstrap, lambda y, p: abs(y - p)), numbers, drawn),
            (mc.mcnemar_test, _mcnemar, labels, {}),
            (mc.paired_ttest, stats.ttest_rel, numbers, {}),
            (mc.corrected_ttest, _corrected, numbers, {"n_train": 9, "n_test": 1}),
        ):
            mine, other = [_cpu_time(partial(function, *arguments, **options)) for function in (ours, theirs)]
            row(ours.__name__, f"{rows:,}", duration(mine), duration(other), f"{other / mine:.1f}x")
    table("2,000 resamples of 100,000 rows", "Metric", "Time")
    true, predicted = rng.integers(0, 2, (2, 100_000))
    for metric in "accuracy_score", "f1_score":
        call = partial(mc.bootstrap_interval, true, predicted, metric=metric, n_resamples=2000)
        row(metric, duration(_cpu_time(call)))


if __name__ == "__main__":
    main()
