"""Named quantities over named axes. The engine knows no metric."""

from metrics_core.engine.arithmetic import (
    Constant,
    Divide,
    Quantity,
    equal,
    ln,
    log_gap,
    maximum,
    minimum,
    sqrt,
    square,
    unequal,
)
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.chance import ExpectedOverOverlap
from metrics_core.engine.choices import Clip, Pick, Where
from metrics_core.engine.data import Data, Labels, Measurements
from metrics_core.engine.node import Array, Cell, Node, Symbol
from metrics_core.engine.selections import Largest, Median
from metrics_core.engine.sums import Count, Fold, RunningSum, Sum, mean, size_of, tally, total

__all__ = [
    "Array",
    "Axis",
    "Cell",
    "Clip",
    "Constant",
    "Count",
    "Data",
    "Divide",
    "ExpectedOverOverlap",
    "Fold",
    "Labels",
    "Largest",
    "Measurements",
    "Median",
    "Node",
    "Pick",
    "Position",
    "Quantity",
    "RunningSum",
    "Sum",
    "Symbol",
    "Where",
    "equal",
    "ln",
    "log_gap",
    "maximum",
    "mean",
    "minimum",
    "size_of",
    "sqrt",
    "square",
    "tally",
    "total",
    "unequal",
]
