"""Forecasts and fit against their oracles: `python -m benchmarks.course_forecasts`."""

import time
from functools import partial

import numpy as np

import metrics_core as mc
from benchmarks.timing import duration, row, table
from tests.course.forecasts import ORACLES


def cpu_time(call, repeats):
    """The best of five rounds."""
    rounds = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(repeats):
            call()
        rounds.append((time.process_time() - start) / repeats)
    return min(rounds)


def main():
    table("Forecasts, fit and correlation", "Metric", "Rows", "Ours", "Oracle", "Times as fast")
    rng = np.random.default_rng(0)
    for name, oracle in ORACLES.items():
        for rows in 10, 1_000_000:
            true, noise, history = rng.normal(10, 2, (3, rows))
            options = {
                "mean_absolute_scaled_error": {"y_train": history},
                "adjusted_r2_score": {"n_features": 2},
            }
            ours, theirs = [
                cpu_time(
                    partial(f, true, true + noise - 10, **options.get(name, {})), 50 if rows == 10 else 1
                )
                for f in (getattr(mc, name), oracle)
            ]
            row(name, f"{rows:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}")


if __name__ == "__main__":
    main()
