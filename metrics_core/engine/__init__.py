"""Named quantities over named axes. The engine knows no metric.

Five files hold the kernel, in this order of reading:

    axes        rows, classes and the other directions that values run along
    node        the four methods of an operation: compute, work exactly, write, trace
    arithmetic  operators on quantities, each defined by an entry in `rules`
    data        the caller's inputs, which are the leaves
    sums        counts, sums and means

`exact` and `notation` supply its fractions and its display tree, `choices` its indexing and branches, and
`long_sums` and `cores` its speed on long columns. `tracing` and `substitution` walk a finished graph.
Operations that serve only a few metrics are in `ops/`.
"""

from metrics_core.engine.arithmetic import (
    Constant,
    Divide,
    NextPower,
    Quantity,
    Skill,
    equal,
    exp,
    gap,
    ln,
    log,
    log1p_difference,
    maximum,
    minimum,
    nonnegative_difference,
    pairs_among,
    power,
    product,
    sqrt,
    square,
    unequal,
)
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.choices import Clip, Pick, Same, Stack, Where
from metrics_core.engine.data import Data, Labels, Measurements, each_class, one_class
from metrics_core.engine.node import Array, Cell, Node, Symbol
from metrics_core.engine.ops.centres import Centre
from metrics_core.engine.ops.distances import Distance, DistanceTotal
from metrics_core.engine.ops.hypergeometric import ExpectedOverOverlap
from metrics_core.engine.ops.precision import HighPrecision
from metrics_core.engine.ops.row_ranks import Argsort, CountWithinRow
from metrics_core.engine.ops.selections import Largest, Quantile, Smallest
from metrics_core.engine.ops.sorted_scores import CountOfScores, CountVsThreshold, SortedScores, Thresholds
from metrics_core.engine.ops.windows import Line, Run
from metrics_core.engine.sums import Count, Fold, RunningSum, Sum, mean, size_of, tally, total

__all__ = [
    "Argsort",
    "Array",
    "Axis",
    "Cell",
    "Centre",
    "Clip",
    "Constant",
    "Count",
    "CountOfScores",
    "CountVsThreshold",
    "CountWithinRow",
    "Data",
    "Distance",
    "DistanceTotal",
    "Divide",
    "ExpectedOverOverlap",
    "Fold",
    "HighPrecision",
    "Labels",
    "Largest",
    "Line",
    "Measurements",
    "NextPower",
    "Node",
    "Pick",
    "Position",
    "Quantile",
    "Quantity",
    "Run",
    "RunningSum",
    "Same",
    "Skill",
    "Smallest",
    "SortedScores",
    "Stack",
    "Sum",
    "Symbol",
    "Thresholds",
    "Where",
    "each_class",
    "equal",
    "exp",
    "gap",
    "ln",
    "log",
    "log1p_difference",
    "maximum",
    "mean",
    "minimum",
    "nonnegative_difference",
    "one_class",
    "pairs_among",
    "power",
    "product",
    "size_of",
    "sqrt",
    "square",
    "tally",
    "total",
    "unequal",
]
