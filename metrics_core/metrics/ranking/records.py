"""Metrics of the order that scores put each row's items in."""

from __future__ import annotations

from metrics_core.metrics.ranking import gain, label_ranks
from metrics_core.metrics.records import Example, Inputs, Metric, Option

_GRADED = Inputs("y_true", "y_score", "relevance", widens_by="item")
_LABELS = Inputs("y_true", "y_score", "relevance", widens_by="label")
_DEPTH, _TIES = Option("k", "number", words="depth"), Option("ignore_ties", "flag")

_QUERY = Example("starter", [[3, 2, 0, 1]], [[0.6, 0.9, 0.7, 0.2]])
_TAGS = Example(
    "starter", [[1, 0, 1, 0], [0, 1, 0, 0]], [[0.9, 0.6, 0.4, 0.1], [0.3, 0.5, 0.8, 0.2]], names="genres"
)
_TIED_TAGS = Example("ties", [[1, 0, 0]], [[0.5, 0.5, 0.1]], names="genres")

METRICS = (
    Metric(
        gain.ndcg_score,
        _GRADED,
        (_DEPTH, _TIES),
        (
            _QUERY,
            Example("top", [[3, 2, 1, 0]] * 2, [[3, 4, 2, 1], [4, 3, 1, 2]]),
            Example("cut", _QUERY.true, _QUERY.predicted, {"k": 2}),
            Example("ties", [[3, 0, 1]], [[1, 1, 0]]),
        ),
        pictures=("gains", "ideal_gains"),
        kin="gains",
        is_common=True,
        variant="NDCG@{k}",
    ),
    Metric(
        gain.dcg_score,
        _GRADED,
        (_DEPTH, Option("log_base", "number"), _TIES),
        (
            _QUERY,
            Example("uneven", [[1, 0, 0], [3, 2, 2]], [[3, 2, 1], [1, 2, 3]]),
            Example("base", _QUERY.true, _QUERY.predicted, {"log_base": 10}),
        ),
        pictures=("gains", "row_terms"),
        kin="gains",
        is_compared=False,
        variant="DCG@{k}",
    ),
    Metric(
        label_ranks.coverage_error,
        _LABELS,
        (),
        (
            _TAGS,
            Example(
                "perfect",
                [[1, 1, 1, 0], [1, 0, 0, 0]],
                [[0.9, 0.8, 0.7, 0.1], [0.9, 0.3, 0.2, 0.1]],
                names="genres",
            ),
            _TIED_TAGS,
        ),
        pictures=("ranked_labels", "row_terms"),
        higher_is_better=False,
    ),
    Metric(
        label_ranks.label_ranking_average_precision_score,
        _LABELS,
        (),
        (
            _TAGS,
            Example("reciprocal", [[1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0.7, 0.2, 0.1]] * 3, names="genres"),
            Example("empty", [[0, 0, 0], [0, 0, 1]], [[0.7, 0.2, 0.1]] * 2, names="genres"),
        ),
        pictures=("ranked_labels", "row_terms"),
    ),
    Metric(
        label_ranks.label_ranking_loss,
        _LABELS,
        (),
        (_TAGS, Example("reversed", [[1, 1, 0, 0]], [[0.1, 0.2, 0.7, 0.9]], names="genres"), _TIED_TAGS),
        pictures=("ranked_labels", "row_terms"),
        higher_is_better=False,
    ),
)
