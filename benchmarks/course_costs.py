"""Costs, base rates, purity and inertia, against their oracles: `python -m benchmarks.course_costs`."""

import runpy
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, race, row, table
from metrics_core.registry import METRICS

ORACLES = runpy.run_path(str(Path(__file__).parents[1] / "tests/course/costs.py"))["ORACLES"]


def calls(rows):
    rng = np.random.default_rng(0)
    true, clusters = np.arange(rows) % 2, np.arange(rows) % min(8, rows // 3)
    predicted = np.where(rng.random(rows) < 0.7, true, 1 - true)
    return {
        "youden_j_score": (true, predicted, {}),
        "ppv_at_prevalence": (true, predicted, {"prevalence": 0.01}),
        "expected_cost": (true, predicted, {"cost_matrix": [[0, 1], [5, 0]]}),
        "minimum_expected_cost": (true, rng.random(rows) + 0.3 * true, {"fn_cost": 5}),
        "purity_score": (rng.integers(0, 5, rows), clusters, {}),
        "inertia_score": (clusters, rng.normal(size=(rows, 2)), {}),
    }


def main():
    table("Costs and base rates", "Metric", "Rows", "Ours", "Oracle", "Speed-up")
    for rows in 10, 1_000_000:
        for name, (true, predicted, options) in calls(rows).items():
            sides = METRICS[name].call, ORACLES[name]
            ours, theirs = race(*[partial(side, true, predicted, **options) for side in sides])
            row(name, f"{rows:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
