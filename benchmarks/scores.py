"""Score plus derivation beside scikit-learn's bare score."""

import statistics
import warnings

import numpy as np
import sklearn.metrics

from benchmarks.timing import duration, race, row, table
from metrics_core.catalog import METRICS

TARGET = 2


def call_for(metric, rows, classes=5):
    """Fresh random data at every run: five classes, about two thirds of them predicted right."""
    rng = np.random.default_rng()
    options = {"average": "macro"} if "average" in metric.defaults else {}
    if metric.inputs.holds == "numbers":
        true = rng.lognormal(2, 1, rows)
        return true, true * rng.lognormal(0, 0.3, rows), options
    true = rng.permutation(np.arange(rows) % classes)
    if metric.inputs.holds == "scores":
        return true, rng.dirichlet(np.ones(classes), rows), options
    return true, np.where(rng.random(rows) < 0.6, true, rng.integers(0, classes, rows)), options


def contestants(metric, true, predicted, options):
    peer = getattr(sklearn.metrics, metric.name)
    return lambda: metric.function(true, predicted, **options), lambda: peer(true, predicted, **options)


def main():
    warnings.simplefilter("ignore")
    headings = [
        f"{rows}: {what}" for rows in ("10", "1M") for what in ("ours", "sklearn", "ratio", "with text")
    ]
    table("Score plus derivation", "metric", *headings)
    ratios = []
    for metric in METRICS.values():
        cells = []
        for rows in 10, 1_000_000:
            ours, peer = contestants(metric, *call_for(metric, rows))
            np.testing.assert_allclose(ours().value, peer(), rtol=1e-7, atol=1e-9)
            mine, theirs = race(ours, peer)
            (written,) = race(lambda ours=ours: ours().to_text(), seconds=0.1)
            ratios.append(theirs / mine)
            missed = " MISS" if ratios[-1] < TARGET else ""
            cells += [duration(mine), duration(theirs), f"{ratios[-1]:.1f}x{missed}", duration(written)]
        row(metric.name, *cells)
    print(f"\nLowest ratio {min(ratios):.1f}x, geometric mean {statistics.geometric_mean(ratios):.1f}x.")
