"""Score plus derivation beside scikit-learn's bare score."""

import statistics
import sys
import tracemalloc
import warnings
from collections import defaultdict

import numpy as np
import sklearn.metrics

from benchmarks.timing import duration, race, row, table
from metrics_core.registry import FAMILIES, METRICS
from tests.cases import assert_same

TARGET = 2
SIZES = 10, 10_000, 1_000_000
OPTIONS = {"multi_class": "ovr", "beta": 2, "alpha": 0.9, "power": 1.5}


def largest(metric):
    """The silhouette is quadratic, and scikit-learn scores a ranking's rows in a Python loop."""
    return (
        5_000 if "silhouette" in metric.name else 20_000 if metric.inputs.kind == "relevance" else SIZES[-1]
    )


WITH_PEER = [name for name in METRICS if hasattr(sklearn.metrics, name)]


def call_for(metric, rows, classes=5):
    """Fresh random data at every run: five classes, about two thirds of them predicted right."""
    rng, inputs, rows = np.random.default_rng(), metric.inputs, min(rows, largest(metric))
    options = {name: value for name, value in OPTIONS.items() if name in metric.defaults}
    options |= {"average": "macro"} if metric.defaults.get("average") == "binary" else {}
    if inputs.kind == "numbers":
        true = rng.lognormal(2, 1, rows)
        return true, true * rng.lognormal(0, 0.3, rows), options
    if inputs.kind == "curve":
        return np.sort(rng.random(rows)), rng.random(rows), options
    if inputs.kind == "relevance":
        return (
            rng.integers(0, 4 if inputs.widens_by == "item" else 2, (rows, classes)),
            rng.random((rows, classes)),
            options,
        )
    is_binary = (inputs.scale == "order" and classes == 5) or not (
        inputs.widens_by or inputs.kind != "scores"
    )
    classes = 2 if is_binary or "likelihood" in metric.name else classes
    true = rng.permutation(np.arange(rows) % classes)
    if inputs.kind == "points":
        return true, rng.normal(size=(rows, 4)) + rng.normal(size=(classes, 4))[true], options
    if inputs.kind == "scores":
        return (
            true,
            rng.beta(2 + true, 3 - true) if is_binary else rng.dirichlet(np.ones(classes), rows),
            options,
        )
    return true, np.where(rng.random(rows) < 0.6, true, rng.integers(0, classes, rows)), options


def contestants(metric, true, predicted, options):
    sides = (predicted, true) if metric.inputs.kind == "points" else (true, predicted)
    peer = getattr(sklearn.metrics, metric.name)
    return lambda: metric.function(*sides, **options), lambda: peer(*sides, **options)


def peak(contestant):
    """The most memory that a call holds at once, in MB."""
    tracemalloc.start()
    contestant()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 2**20


def main(names=WITH_PEER):
    warnings.simplefilter("ignore")
    headings = [f"{rows:,} rows" for rows in SIZES]
    table("Score plus derivation", "metric", *headings, "Peak MB, ours / theirs", "With text, 10 rows / most")
    ratios, families = [], defaultdict(list)
    for name in names:
        cells, written = [], []
        for rows in SIZES:
            ours, peer = contestants(METRICS[name], *call_for(METRICS[name], rows))
            assert_same(ours().value, peer(), rtol=1e-7)
            mine, theirs = race(ours, peer, seconds=0.25)
            written += race(lambda ours=ours: ours().to_text(), seconds=0.05)
            ratios.append(theirs / mine)
            cells.append(f"{duration(mine)}, {ratios[-1]:.1f}x{' MISS' * (ratios[-1] < TARGET)}")
        family = next(family for family, metrics in FAMILIES.items() if METRICS[name] in metrics)
        families[family].append(ratios[-len(SIZES) :])
        mine, theirs = peak(ours), peak(peer)
        memory = f"{mine:.1f} / {theirs:.1f}{' MISS' * (mine > theirs)}"
        row(name, *cells, memory, f"{duration(written[0])} / {duration(written[-1])}")
    table("By family: the geometric mean, and the lowest", "family", "functions", *headings)
    for family, rows in families.items():
        columns = zip(*rows, strict=True)
        row(family, len(rows), *[f"{statistics.geometric_mean(c):.1f}x ({min(c):.1f}x)" for c in columns])
    print(f"\nLowest ratio {min(ratios):.1f}x, geometric mean {statistics.geometric_mean(ratios):.1f}x.")


if __name__ == "__main__":
    main(sys.argv[1:] or WITH_PEER)
