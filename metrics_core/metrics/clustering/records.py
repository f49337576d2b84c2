"""Metrics of how well two groupings agree."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.metrics.clustering import mutual_info, pairs
from metrics_core.metrics.clustering.adjusted_mutual_info import adjusted_mutual_info_score
from metrics_core.metrics.clustering.information import NORMALISERS
from metrics_core.metrics.records import Example, Inputs, Metric, Option

_GROUPS = Inputs("labels_true", "labels_pred", "groups")
_CEILING = (Option("average_method", "choice", tuple(NORMALISERS)),)
_BALANCE = (Option("beta", "number", words="purity_beta"),)
_BY_PAIRS, _BY_INFORMATION = ("pair_grid", "contingency"), ("contingency", "entropies")

_STARTER = Example("starter", [0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2], names="animals")
_RENAMED = Example("renamed", [0, 0, 1, 1, 2, 2], ["C", "C", "A", "A", "B", "B"], names="animals")
_UNRELATED = Example("unrelated", [0, 0, 1, 1], [0, 1, 0, 1], names="animals")
_SPLINTERS = Example("splinters", [0, 0, 0, 1, 1, 1], [0, 1, 2, 3, 4, 5], names="animals")
_SPLIT = Example("split", [0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 2, 2], names="animals")
_MERGED = Example("merged", [0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 1], names="animals")
_LUMP = Example("lump", [0, 0, 1, 1, 2, 2], [0] * 6, names="animals")
_NO_PAIR_RIGHT = Example("scattered", [0, 0, 1, 1, 2, 2, 3, 3], [0, 1, 1, 2, 2, 3, 3, 0], names="animals")

METRICS = (
    Metric(
        pairs.adjusted_rand_score,
        _GROUPS,
        (),
        (_STARTER, _RENAMED, _NO_PAIR_RIGHT, _LUMP),
        _BY_PAIRS,
        is_common=True,
    ),
    Metric(pairs.rand_score, _GROUPS, (), (_STARTER, _RENAMED, _NO_PAIR_RIGHT), _BY_PAIRS),
    Metric(
        mutual_info.normalized_mutual_info_score,
        _GROUPS,
        _CEILING,
        (_STARTER, _UNRELATED, _SPLINTERS),
        _BY_INFORMATION,
    ),
    Metric(
        adjusted_mutual_info_score,
        _GROUPS,
        _CEILING,
        (_STARTER, _RENAMED, _UNRELATED, _SPLINTERS),
        ("contingency", "shuffled"),
    ),
    Metric(
        mutual_info.mutual_info_score,
        _GROUPS,
        (),
        (_STARTER, _RENAMED, _UNRELATED),
        _BY_INFORMATION,
        is_compared=False,
    ),
    Metric(
        mutual_info.homogeneity_score,
        _GROUPS,
        (),
        (replace(_MERGED, id="starter"), _SPLIT, _SPLINTERS),
        _BY_INFORMATION,
        kin="v_measure",
    ),
    Metric(
        mutual_info.completeness_score,
        _GROUPS,
        (),
        (replace(_SPLIT, id="starter"), _MERGED, _LUMP),
        _BY_INFORMATION,
        kin="v_measure",
    ),
    Metric(
        mutual_info.v_measure_score,
        _GROUPS,
        _BALANCE,
        (_STARTER, _SPLIT, replace(_SPLIT, id="tilted", options={"beta": 3})),
        _BY_INFORMATION,
        kin="v_measure",
        is_compared=False,
    ),
    Metric(
        mutual_info.homogeneity_completeness_v_measure,
        _GROUPS,
        _BALANCE,
        (_STARTER, _SPLIT, _MERGED),
        _BY_INFORMATION,
        practised_as="v_measure_score",
    ),
    Metric(pairs.fowlkes_mallows_score, _GROUPS, (), (_STARTER, _NO_PAIR_RIGHT, _LUMP), _BY_PAIRS),
    Metric(
        pairs.pair_confusion_matrix,
        _GROUPS,
        (),
        (_STARTER, _SPLIT, _MERGED),
        _BY_PAIRS,
        higher_is_better=None,
        practised_as="rand_score",
    ),
)
