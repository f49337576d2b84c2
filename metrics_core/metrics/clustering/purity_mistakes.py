"""Mistakes with purity."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.engine import Labels, Sum, Symbol, mean
from metrics_core.engine.ops.grouped_maximum import LargestOfEach
from metrics_core.metrics.clustering.groupings import Groupings
from metrics_core.metrics.mistakes import (
    EXTRA_PERCENTAGE,
    Change,
    Mistake,
    Parts,
    neighbour,
    operand,
    same_options,
)


def _inverse(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Groupings)
    classes = Labels(found.table.true_of.array, found.table.cells, found.down)
    largest = LargestOfEach(found.table.counts, classes).named(Symbol("class_majority", "m"))
    yield {parts.score: Sum(largest, found.down) / found.n}


def _clusters_averaged(parts: Parts) -> Iterator[Change]:
    found = parts.basis(Groupings)
    yield {parts.score: mean(parts.get("majority") / found.b, found.across)}


def _not_divided(parts: Parts) -> Iterator[Change]:
    yield {parts.score: operand(parts.score)}


MISTAKES = {
    "purity_score": (
        Mistake("inverse_purity", _inverse),
        Mistake("purities_averaged", _clusters_averaged),
        Mistake("majorities_not_divided", _not_divided),
        neighbour("rand_score", same_options),
        neighbour("homogeneity_score", same_options),
        neighbour("normalized_mutual_info_score", same_options),
        EXTRA_PERCENTAGE,
    )
}
