"""McNemar's test of two classifiers on the same samples."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Axis,
    Cell,
    Constant,
    Count,
    Divide,
    Labels,
    Measurements,
    Pick,
    Quantity,
    Symbol,
    equal,
    maximum,
    minimum,
    square,
)
from metrics_core.engine.ops.tails import CoinTail, chi_squared_tail, normal_quantile
from metrics_core.inputs.arrays import ArrayLike, require_rows
from metrics_core.inputs.classification import TRUE
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import require_flag
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.uncertainty.significance import (
    P_VALUE,
    critical_values,
    read_whole_numbers,
    verdict_step,
)
from metrics_core.render.steps import (
    Lines,
    Marked,
    Notice,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    verdict_column,
)

PREDICTED_A = Symbol("predicted_a", "ŷ", suffix="A", tone="predicted")
PREDICTED_B = Symbol("predicted_b", "ŷ", suffix="B", tone="predicted")
CORRECT_A = Symbol("correct_a", "A")
CORRECT_B = Symbol("correct_b", "B")
B_CORRECT = Symbol("b_correct", "u", tone="true")
B_WRONG = Symbol("b_wrong", "v", tone="predicted")
BOTH = Symbol("both_correct", "a")
ONLY_A = Symbol("only_a", "b", tone="true")
ONLY_B = Symbol("only_b", "c", tone="predicted")
NEITHER = Symbol("both_wrong", "d")
DISAGREEMENTS = Symbol("disagreements", "m")
FEWER = Symbol("fewer_wins", "k")
TAIL = Symbol("coin_tail", "q", is_ratio=True)
CHI_SQUARED = Symbol("chi_squared", "χ²")

# With fewer disagreements than this, the chi-squared distribution is a poor approximation.
_FEWEST_APPROXIMATED = 25


def _table_step(counts: Sequence[Sequence[Quantity]]) -> Step:
    """`counts` has a row for A correct and a row for A wrong."""

    def counted(place: int, key: str) -> StepColumn:
        def entry(row: int) -> object:
            cell = Cell(counts[row][place], {})
            return cell if row == place else Marked(cell)

        return StepColumn(Phrase(f"mcnemar.table.{key}"), entry)

    names = StepColumn("", lambda row: Phrase(f"mcnemar.table.{('a_correct', 'a_wrong')[row]}"))
    table = StepTable(Axis("side", "", 2), None, [names, counted(0, "b_correct"), counted(1, "b_wrong")])
    return Step("mcnemar.table", table, Lines(counts[0][1]), Lines(counts[1][0]))


def _test(
    name: str,
    rows: Axis,
    only: tuple[Quantity, Quantity],
    counting: Callable[[], Iterator[Step]],
    exact: bool,
    correction: bool,
) -> Derivation:
    require_flag(exact, "exact")
    require_flag(correction, "correction")
    b, c = only
    if exact:
        tosses, fewer = (b + c).named(DISAGREEMENTS), minimum(b, c).named(FEWER)
        tail = CoinTail(fewer, tosses).named(TAIL)
        p = minimum(Constant(1), 2 * tail).named(P_VALUE)
    else:
        distance = maximum(0, abs(b - c) - 1) if correction else b - c
        statistic = Divide(square(distance), b + c, on_zero=math.nan).named(CHI_SQUARED)
        p = chi_squared_tail(statistic).named(P_VALUE)

    def explain() -> Iterator[Step]:
        yield from counting()
        total = b.number({}) + c.number({})
        notices = [] if total else [Notice("never_disagree" if exact else "never_disagree_undefined")]
        if exact:
            yield Step("mcnemar.coin", Lines(tosses), Lines(fewer), *notices)
            yield Step("mcnemar.tail", Lines(tail))
        else:
            notices += [Notice("few_disagreements")] if 0 < total < _FEWEST_APPROXIMATED else []
            yield Step("mcnemar.corrected" if correction else "mcnemar.plain", Lines(statistic), *notices)
            title = Phrase("mcnemar.look_up.heading")
            table = critical_values(lambda alpha: square(normal_quantile(1 - alpha / 2)), title)
            yield Step("mcnemar.look_up", table)
        yield verdict_step(p, b.number({}) - c.number({}), "mcnemar")

    derivation = Derivation(name, p, rows, explain, options={"exact": exact, "correction": correction})
    derivation.statistic = None if exact else statistic
    return derivation


def _read_labels(*given: ArrayLike) -> list[Labels]:
    arguments = "y_true", "y_pred_a", "y_pred_b"
    sides = [read_single_labels(side, name) for side, name in zip(given, arguments, strict=True)]
    true = sides[0]
    for side, name in zip(sides[1:], arguments[1:], strict=True):
        require_rows(("y_true", len(true)), (name, len(side)))
        if side.is_text != true.is_text:
            value, other = shown(side.classes[0]), shown(true.classes[0])
            raise InputError("text_and_numbers", name, first=Code("y_true"), value=value, other=other)
    names = sorted({label for side in sides for label in side.classes})
    rows, classes = Axis.of_rows(len(true)), Axis.of_labels("class", "c", names)
    return [
        Labels(side.among(names), rows, classes, name).named(symbol)
        for side, name, symbol in zip(sides, arguments, (TRUE, PREDICTED_A, PREDICTED_B), strict=True)
    ]


def mcnemar_test(
    y_true: ArrayLike,
    y_pred_a: ArrayLike,
    y_pred_b: ArrayLike,
    *,
    exact: bool = True,
    correction: bool = True,
) -> Derivation:
    """McNemar's test: whether two classifiers differ in accuracy by more than chance on one test set.

    Args:
        y_true: The actual class of each sample.
        y_pred_a, y_pred_b: The classes that the two models predict.
        exact: True uses the binomial distribution, and False the chi-squared approximation.
        correction: Whether the chi-squared statistic has the continuity correction.

    Returns: A `Derivation` whose `value` is the two-sided p-value.

    Example:
        >>> mc.mcnemar_test([1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [0, 0, 0, 0, 1]).exact
        Fraction(3, 8)
    """
    true, first, second = _read_labels(y_true, y_pred_a, y_pred_b)
    rows = true.axes[0]
    a, b = equal(true, first).named(CORRECT_A), equal(true, second).named(CORRECT_B)
    only = Count(rows, a > b).named(ONLY_A), Count(rows, b > a).named(ONLY_B)

    def counting() -> Iterator[Step]:
        columns = [column(heading("true"), true)]
        for model, predicted, correct in ("a", first, a), ("b", second, b):
            columns.append(column(Phrase(f"mcnemar.marks.predicted_{model}"), predicted))
            columns.append(verdict_column(Phrase(f"mcnemar.table.{model}_correct"), correct))
        yield Step("mcnemar.marks", StepTable(rows, heading("row"), columns))
        both, neither = Count(rows, minimum(a, b)).named(BOTH), Count(rows, equal(maximum(a, b), 0))
        yield _table_step([[both, only[0]], [only[1], neither.named(NEITHER)]])

    return _test("mcnemar_test", rows, only, counting, exact, correction)


def mcnemar_table_test(
    b_correct: ArrayLike, b_wrong: ArrayLike, *, exact: bool = True, correction: bool = True
) -> Derivation:
    """McNemar's test, from the two columns of the 2 × 2 table that books give.

    Args:
        b_correct: Of the samples that model B gets right, how many model A gets right, and how many wrong.
        b_wrong: The same for the samples that model B gets wrong.
        exact: True uses the binomial distribution, and False the chi-squared approximation.
        correction: Whether the chi-squared statistic has the continuity correction.

    Returns: A `Derivation` whose `value` is the two-sided p-value.

    Example:
        >>> mc.mcnemar_table_test([70, 1], [4, 25]).exact
        Fraction(3, 8)
    """
    rows = Axis.of_rows(2)
    left, right = [
        Measurements(read_whole_numbers(given, symbol.id, 2), (rows,), symbol.id).named(symbol)
        for given, symbol in ((b_correct, B_CORRECT), (b_wrong, B_WRONG))
    ]

    def cell(side: Quantity, row: int, symbol: Symbol) -> Quantity:
        return Pick(side, rows, Constant(row)).named(symbol)

    only = cell(right, 0, ONLY_A), cell(left, 1, ONLY_B)

    def counting() -> Iterator[Step]:
        step = _table_step([[cell(left, 0, BOTH), only[0]], [only[1], cell(right, 1, NEITHER)]])
        yield Step(step.id, step.parts[0])

    return _test("mcnemar_table_test", rows, only, counting, exact, correction)
