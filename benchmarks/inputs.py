"""The same race on inputs other than plain arrays, as ratios."""

import inspect
import sys
import warnings

import numpy as np
import pandas as pd
import sklearn.metrics

from benchmarks.scores import WITH_PEER, call_for, contestants
from benchmarks.timing import race, row, table
from metrics_core.registry import METRICS

ROWS = 100_000
NAMES = np.array(["ant", "bee", "cat", "dog", "eel"])


def forms(metric):
    true, predicted, options = call_for(metric, ROWS)
    holds = metric.inputs.kind
    weights = {"sample_weight": np.random.default_rng().random(len(true))}
    has_classes, named = holds not in ("numbers", "curve", "relevance"), None
    if has_classes:
        shared = inspect.signature(getattr(sklearn.metrics, metric.name)).parameters
        positive = {"pos_label": NAMES[1]} if true.max() == 1 and "pos_label" in shared else {}
        named = (
            NAMES[true],
            NAMES[predicted] if predicted.dtype.kind == "i" else predicted,
            options | positive,
        )
    many = has_classes and call_for(metric, 10_000, classes=1000)
    return {
        "weights": metric.takes_weights and (true, predicted, options | weights),
        "strings": named,
        "pandas": (pd.DataFrame(true).squeeze(), pd.DataFrame(predicted).squeeze(), options),
        "lists": (true.tolist(), predicted.tolist(), options),
        "1,000 classes": many and many[0].max() > 1 and many,
    }


def _ratio(metric, call):
    if not call:
        return ""
    mine, theirs = race(*contestants(metric, *call), seconds=0.1)
    return f"{theirs / mine:.1f}x{' MISS' * (mine > theirs)}"


def main(names=WITH_PEER):
    warnings.simplefilter("ignore")
    table(f"Other inputs, {ROWS:,} rows", "metric", *forms(METRICS["max_error"]))
    for metric in map(METRICS.get, names):
        row(metric.name, *[_ratio(metric, call) for call in forms(metric).values()])


if __name__ == "__main__":
    main(sys.argv[1:])
