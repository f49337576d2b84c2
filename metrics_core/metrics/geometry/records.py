"""Metrics of how tight and how far apart clusters are."""

from __future__ import annotations

from metrics_core.metrics.geometry.centres import calinski_harabasz_score, davies_bouldin_score
from metrics_core.metrics.geometry.silhouette import DISTANCES, silhouette_samples, silhouette_score
from metrics_core.metrics.records import Example, Inputs, Metric, Option

_POINTS = Inputs("labels", "X", "points", widens_by="coordinate")
_DISTANCE = (Option("metric", "choice", DISTANCES),)

_TWO_GROUPS = [[0, 0], [0, 3], [4, 0], [8, 6], [12, 3]]
_APART = Example("starter", ["A", "A", "A", "B", "B"], _TWO_GROUPS)
_MISPLACED = Example("misplaced", ["A", "A", "B", "B", "B"], _TWO_GROUPS)
_LONER = Example("alone", ["A", "A", "B"], [[0], [1], [5]])
_PAIRS = Example("starter", ["A", "A", "B", "B"], [[1, 1], [1, 3], [5, 4], [5, 6]])
_THREE_PAIRS = [[0, 0], [0, 2], [5, 0], [5, 2], [13, 0], [13, 2]]

METRICS = (
    Metric(
        silhouette_score,
        _POINTS,
        _DISTANCE,
        (
            _APART,
            _MISPLACED,
            Example("stripes", ["A"] * 3 + ["B"] * 3, [[0, 0], [4, 0], [8, 0], [0, 3], [4, 3], [8, 3]]),
            _LONER,
        ),
        pictures=("neighbours", "widths"),
        is_common=True,
    ),
    Metric(
        silhouette_samples,
        _POINTS,
        _DISTANCE,
        (
            Example("starter", _MISPLACED.true, _TWO_GROUPS),
            Example("border", ["A", "A", "A", "B", "B"], [[0], [2], [5], [8], [10]]),
            Example(
                "given",
                ["A", "A", "B", "B"],
                [[0, 1, 4, 6], [1, 0, 3, 5], [4, 3, 0, 2], [6, 5, 2, 0]],
                {"metric": "precomputed"},
            ),
        ),
        pictures=("neighbours", "widths"),
        practised_as="silhouette_score",
    ),
    Metric(
        calinski_harabasz_score,
        _POINTS,
        (),
        (
            _PAIRS,
            Example("too_few", ["A", "A", "A", "A", "B", "B"], _THREE_PAIRS),
            Example("right_number", ["A", "A", "B", "B", "C", "C"], _THREE_PAIRS),
            Example("stacked", ["A", "A", "B", "B"], [[0, 0], [0, 0], [5, 2], [5, 2]]),
        ),
        pictures=("spokes", "spreads"),
    ),
    Metric(
        davies_bouldin_score,
        _POINTS,
        (),
        (
            _PAIRS,
            Example("neighbours", ["A", "A", "B", "B", "C", "C"], _THREE_PAIRS),
            Example("same_centre", ["A", "A", "B", "B"], [[-1, 0], [1, 0], [0, -2], [0, 2]]),
        ),
        pictures=("spokes", "worst_ratios"),
        higher_is_better=False,
    ),
)
