"""Purity: how many samples are in the most common true class of their cluster."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Labels, Position, Sum, Symbol
from metrics_core.engine.ops.grouped_maximum import LargestOfEach
from metrics_core.inputs.arrays import ArrayLike, require_rows
from metrics_core.locales import Phrase
from metrics_core.metrics.clustering.groupings import read_groupings
from metrics_core.metrics.records import Example, Inputs, Metric, Program
from metrics_core.render.steps import Lines, Step

MAJORITY = Symbol("majority", "m")
PURITY = Symbol("purity", "Purity", is_ratio=True)


def purity_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """Purity: the proportion of samples that are in the most common true class of their cluster.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their order matters.

    Returns: A `Derivation` whose `value` is above 0 and at most 1, best at 1.

    Example:
        >>> table = mc.from_counts([[5, 1, 2], [1, 4, 0], [0, 1, 3]], ["x", "o", "d"], [1, 2, 3])
        >>> mc.purity_score(*table).exact
        Fraction(12, 17)
    """
    found = read_groupings(labels_true, labels_pred)
    if found is None:
        require_rows(("labels_true", 0), ("labels_pred", 0))
    assert found is not None
    table = found.table
    sides = found.true, found.predicted
    clusters = Labels(table.predicted_of.array, table.cells, found.across, sources=sides)
    majority = LargestOfEach(table.counts, clusters)
    score = (Sum(majority.named(MAJORITY), found.across) / found.n).named(PURITY)

    def commonest(at: Position) -> Phrase:
        members = majority.members(at)
        best = members[table.counts.values()[members] == majority.number(at)]
        classes = table.true_of.array[best].tolist()
        facts = {"cluster": found.across.title(at[found.across]), "name": found.down.title(classes[0])}
        return Phrase(f"purity.majority.{'tied' if classes[1:] else 'one'}", **facts)

    def explain() -> Iterator[Step]:
        yield found.table_step()
        yield Step("purity.majority", Lines(majority, caption=commonest))
        yield Step("purity.score", Lines(score))

    return Derivation("purity_score", score, found.rows, explain, basis=found)


def _program(options: Mapping[str, Any]) -> Program:
    lines = (
        "table = contingency_matrix(labels_true, labels_pred)",
        "score = table.max(axis=0).sum() / table.sum()",
    )
    return Program(("from sklearn.metrics.cluster import contingency_matrix",), lines)


METRICS = (
    Metric(
        purity_score,
        Inputs("labels_true", "labels_pred", "groups"),
        (),
        (
            Example("starter", [0, 0, 0, 1, 1, 1, 2, 2], [1, 1, 1, 1, 2, 2, 2, 3], names="animals"),
            Example(
                "textbook",
                [0] * 5 + [1, 0] + [1] * 4 + [2, 0, 0, 2, 2, 2],
                [1] * 6 + [2] * 6 + [3] * 5,
                names="animals",
            ),
            Example("splinters", [0, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6], names="animals"),
            Example("lump", [0] * 8 + [1, 2], [1] * 10, names="animals"),
        ),
        ("purity.majorities", "contingency"),
        program=_program,
    ),
)
