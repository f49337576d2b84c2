"""The fairness metrics against a scikit-learn confusion matrix for each group."""

from functools import partial

import numpy as np
from sklearn.metrics import confusion_matrix

from benchmarks.timing import duration, race, row, table
from metrics_core.registry import FAMILIES


def _by_scikit_learn(true, predicted, groups):
    """The counting alone, which all three metrics share."""
    return [
        confusion_matrix(true[groups == g], predicted[groups == g], labels=[0, 1]) for g in np.unique(groups)
    ]


def main():
    table("Fairness", "Metric", "Rows", "Ours", "scikit-learn", "Speed-up")
    for rows in 10, 1_000_000:
        true, predicted = np.random.default_rng(0).integers(0, 2, (2, rows))
        groups = np.arange(rows) % 2
        for metric in FAMILIES["fairness"]:
            ours, theirs = race(
                partial(metric.function, true, predicted, sensitive_features=groups),
                partial(_by_scikit_learn, true, predicted, groups),
            )
            row(metric.name, f"{rows:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}×")


if __name__ == "__main__":
    main()
