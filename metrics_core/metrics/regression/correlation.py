"""Pearson's correlation of two columns, and Spearman's of their ranks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Centre,
    Measurements,
    Quantity,
    Skill,
    Symbol,
    product,
    size_of,
    sqrt,
    square,
    total,
)
from metrics_core.engine.ops.correlation import MeanRank, UnitRatio
from metrics_core.inputs.arrays import ArrayLike, as_numbers, require_finite, require_rows
from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code, Phrase
from metrics_core.render.steps import Lines, Notice, Part, Step, StepColumn, StepTable, column, heading

X = Symbol("paired_x", "x", tone="true")
Y = Symbol("paired_y", "y", tone="predicted")
X_MEAN = Symbol("x_mean", "x̄", tone="true")
Y_MEAN = Symbol("y_mean", "ȳ", tone="predicted")
PEARSON = Symbol("pearson", "r")
X_RANK = Symbol("x_rank", "u", tone="true")
Y_RANK = Symbol("y_rank", "v", tone="predicted")
MEAN_RANK = Symbol("mean_rank", "m")
RANK_DIFFERENCE = Symbol("rank_difference", "d", tone="error")
RANK_SQUARES = Symbol("rank_squares", "D", tone="error")
SPEARMAN = Symbol("spearman", "ρ")
SHORTCUT = Symbol("spearman_shortcut", "ρ")
# Sums of squares between these can be multiplied together.
_SAFE_SUMS = 1e-150, 1e150
# Below this, squares have lost digits to underflow.
_SMALLEST_SUM = 1e-290


def _read_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Measurements, Measurements]:
    """Two columns, which are not yet known to be finite."""
    first, second = as_numbers(x, "x"), as_numbers(y, "y")
    require_rows(("x", len(first)), ("y", len(second)))
    for values, argument in (first, "x"), (second, "y"):
        if values.ndim > 1:
            raise InputError("one_output_only", argument, columns=values.shape[1])
    axes = (Axis.of_rows(len(first)),)
    return Measurements(first, axes, "x").named(X), Measurements(second, axes, "y").named(Y)


@dataclass(slots=True)
class _Sums:
    """The sums of the products and of the squares of two columns' deviations."""

    products: Quantity
    first: Quantity
    second: Quantity

    @classmethod
    def of(cls, first: Quantity, second: Quantity, kind: str, letters: str) -> _Sums:
        def summed(term: Quantity, id: str, letter: str, suffix: str, tone: str = "") -> Quantity:
            term = term.named(Symbol(f"{kind}_{id}", letter, tone=tone))
            return total(term, term.axes[0]).named(Symbol(f"{kind}_{id}_sum", "S", suffix, tone))

        return cls(
            summed(first * second, "product", "c", letters),
            summed(square(first), "x_square", "a", letters[0] * 2, "true"),
            summed(square(second), "y_square", "b", letters[1] * 2, "predicted"),
        )

    def correlation(self) -> UnitRatio:
        with np.errstate(all="ignore"):
            sizes = [part.values().item() for part in (self.first, self.second)]
        if all(not size or _SAFE_SUMS[0] < size < _SAFE_SUMS[1] for size in sizes):
            return UnitRatio(self.products, sqrt(self.first * self.second))
        return UnitRatio(self.products, sqrt(self.first) * sqrt(self.second))

    def steps(self, prefix: str) -> Iterator[Step]:
        def lines(sum: Quantity) -> list[Lines]:
            return [Lines(sum.operands[0]), Lines(sum)]

        yield Step(f"forecasts.{prefix}products", *lines(self.products))
        yield Step(f"forecasts.{prefix}squares", *lines(self.first), *lines(self.second))

    def notices(self) -> list[Notice]:
        if self.products.operands[0].shape[0] == 1:
            return [Notice("one_pair")]
        flat = [name for name, part in (("x", self.first), ("y", self.second)) if not part.values()]
        return [Notice("constant_column", {"argument": Code(flat[0])})] if flat else []


def pearsonr(x: ArrayLike, y: ArrayLike) -> Derivation:
    """Pearson's correlation coefficient r: how closely the points (x, y) follow a straight line.

    Args:
        x, y: The two values of each sample, such as the actual and the predicted one.

    Returns: A `Derivation` whose `value` is from −1 to 1, or NaN if a column is constant. It has no p-value.

    Example:
        >>> mc.pearsonr([1, 2, 3, 4, 5], [2, 1, 4, 3, 5]).value
        0.8
    """
    columns = first, second = _read_pairs(x, y)
    centres = Centre(first).named(X_MEAN), Centre(second).named(Y_MEAN)
    sums = _Sums.of(first - centres[0], second - centres[1], "deviation", "xy")
    score = sums.correlation().named(PEARSON)
    for values, centre, squares in zip(columns, centres, (sums.first, sums.second), strict=True):
        if not math.isfinite(size := squares.values().item()):
            require_finite(values.array, values.argument)
            raise InputError("too_large", values.argument)
        if size < _SMALLEST_SUM and not centre.is_constant():
            raise InputError("too_close", values.argument)

    def explain() -> Iterator[Step]:
        yield Step("forecasts.means", *map(Lines, centres))
        yield from sums.steps("")
        yield Step("forecasts.pearson", Lines(score), *sums.notices())

    return Derivation("pearsonr", score, first.axes[0], explain)


def rank_shortcut(first: Quantity, second: Quantity) -> Skill:
    """1 − 6Σd² / (n(n² − 1)), which is the correlation of two rankings if neither has ties."""
    (rows,) = first.axes
    squares = total(square((first - second).named(RANK_DIFFERENCE)), rows).named(RANK_SQUARES)
    count = size_of(rows)
    return Skill(6 * squares, product(count, square(count) - 1))


def _rank_step(ranks: tuple[MeanRank, MeanRank]) -> Step:
    columns: list[StepColumn] = []
    ties: list[Part] = []
    for name, rank in zip("xy", ranks, strict=True):
        columns += column(heading(f"paired_{name}"), rank.operands[0]), column(heading(f"{name}_rank"), rank)
        columns[-2].is_given = True
        if rank.has_ties:
            ties.append(Lines(rank, only=rank.is_tied()))
    table = StepTable(ranks[0].axes[0], heading("row"), columns)
    return Step("forecasts.ranks", table, *([Phrase("forecasts.ranks.ties"), *ties] if ties else []))


def spearmanr(x: ArrayLike, y: ArrayLike) -> Derivation:
    """Spearman's rank correlation ρ: Pearson's correlation of the ranks, where ties share their mean rank.

    Args:
        x, y: The two values of each sample, such as the actual and the predicted one.

    Returns: A `Derivation` whose `value` is from −1 to 1, or NaN if a column is constant. It has no p-value.

    Example:
        >>> mc.spearmanr([1, 2, 3, 4], [1, 10, 100, 1000]).value
        1.0
    """
    columns = _read_pairs(x, y)
    for values in columns:
        require_finite(values.array, values.argument)
    ranks = first, second = MeanRank(columns[0]).named(X_RANK), MeanRank(columns[1]).named(Y_RANK)
    (rows,) = first.axes
    if rows.size > 1 and not (first.has_ties or second.has_ties):
        return _without_ties(ranks)
    centre = ((size_of(rows) + 1) / 2).named(MEAN_RANK)
    sums = _Sums.of(first - centre, second - centre, "rank", "uv")
    score = sums.correlation().named(SPEARMAN)

    def explain() -> Iterator[Step]:
        yield _rank_step(ranks)
        yield Step("forecasts.mean_rank", Lines(centre))
        yield from sums.steps("rank_")
        yield Step("forecasts.spearman", Lines(score), *sums.notices())

    return Derivation("spearmanr", score, rows, explain)


def _without_ties(ranks: tuple[MeanRank, MeanRank]) -> Derivation:
    score = rank_shortcut(*ranks).named(SHORTCUT)

    def explain() -> Iterator[Step]:
        squares = score.operands[0].operands[1]
        yield _rank_step(ranks)
        yield Step("forecasts.rank_differences", Lines(squares.operands[0].operands[0]), Lines(squares))
        yield Step("forecasts.shortcut", Lines(score))

    return Derivation("spearmanr", score, ranks[0].axes[0], explain)
