"""The same race on inputs other than plain arrays, as ratios."""

import warnings

import numpy as np
import pandas as pd

from benchmarks.scores import call_for, contestants
from benchmarks.timing import race, row, table
from metrics_core.catalog import METRICS

ROWS = 100_000
NAMES = np.array(["ant", "bee", "cat", "dog", "eel"])


def forms(metric):
    true, predicted, options = call_for(metric, ROWS)
    holds = metric.inputs.holds
    weights = {"sample_weight": np.random.default_rng().random(ROWS)}
    named = holds != "numbers" and (
        NAMES[true],
        predicted if holds == "scores" else NAMES[predicted],
        options,
    )
    return {
        "weights": metric.takes_weights and (true, predicted, options | weights),
        "strings": named,
        "pandas": (pd.Series(true), pd.DataFrame(predicted).squeeze(), options),
        "lists": (true.tolist(), predicted.tolist(), options),
        "1,000 classes": holds != "numbers" and call_for(metric, 10_000, classes=1000),
    }


def main():
    warnings.simplefilter("ignore")
    table(f"Other inputs, {ROWS:,} rows", "metric", *forms(METRICS["max_error"]))
    for metric in METRICS.values():
        races = [call and race(*contestants(metric, *call), seconds=0.1) for call in forms(metric).values()]
        row(metric.name, *[f"{times[1] / times[0]:.1f}x" if times else "" for times in races])
