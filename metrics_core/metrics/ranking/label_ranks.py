"""Where each sample's relevant labels come when all its labels are ranked by score."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Cell,
    Count,
    CountWithinRow,
    Divide,
    Largest,
    Quantity,
    Sum,
    Symbol,
    equal,
    mean,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.relevance import Ranked, read_ranked
from metrics_core.metrics.row_means import ending_in_mean
from metrics_core.render.steps import (
    Across,
    Lines,
    Marked,
    Notice,
    Step,
    StepColumn,
    StepTable,
    heading,
    notice_where,
)

RANK = Symbol("rank", "r")
TRUE_AHEAD = Symbol("true_ahead", "L", tone="tp")
FALSE_AHEAD = Symbol("false_ahead", "F", tone="fp")
TRUE_LABELS = Symbol("true_labels", "n", suffix="true")
FALSE_LABELS = Symbol("false_labels", "n", suffix="false")
DEPTH = Symbol("depth", "c", tone="error")
ROW_PRECISION = Symbol("row_precision", "AP", is_ratio=True)
DISORDER = Symbol("disorder", "ℓ", tone="error", is_ratio=True)
COVERAGE = Symbol("coverage", "Coverage")
LRAP = Symbol("lrap", "LRAP", is_ratio=True)
RANKING_LOSS = Symbol("ranking_loss", "Loss", is_ratio=True)


def _table(data: Ranked, title: str, cells: Quantity, only_true: bool = True) -> StepTable:
    rows, labels = data.rows, data.items

    def of_label(label: int) -> StepColumn:
        def entry(row: int) -> object:
            at = {rows: row, labels: label}
            return Marked(Cell(cells, at)) if data.true.number(at) else "" if only_true else Cell(cells, at)

        return StepColumn(labels.title(label), entry)

    return StepTable(rows, heading("row"), [Across(labels, heading(title), of_label)])


def _ties(data: Ranked) -> list[Notice]:
    return notice_where("worst_rank", (CountWithinRow(data.scores, "=") > 1) * data.true)


def _rank_step(data: Ranked, rank: Quantity) -> Step:
    return Step("label_ranks.rank", _table(data, "ranks", rank, only_true=False), *_ties(data))


def _over_rows(
    metric: str, data: Ranked, each: Quantity, symbol: Symbol, steps: Callable[[], Iterator[Step]]
) -> Derivation:
    score = mean(each, data.rows, data.weights).named(symbol)

    def explain() -> list[Step]:
        return ending_in_mean(steps(), "label_ranks.mean", score, data.rows, data.weights)

    return Derivation(metric, score, data.rows, explain, basis=data)


def coverage_error(y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike = None) -> Derivation:
    """Coverage error: how far down a sample's ranking one must go, on average, to cover its labels.

    Args:
        y_true: A table of 0 and 1, with a column for each label.
        y_score: The scores that rank each sample's labels, in the same shape.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is a number of labels; lower is better.

    Example:
        >>> mc.coverage_error([[1, 0, 1]], [[0.9, 0.6, 0.4]]).value
        3.0
    """
    data = read_ranked(y_true, y_score, sample_weight, is_graded=False)
    rank = CountWithinRow(data.scores, "≥").named(RANK)
    depth = Largest(rank, data.items, where=data.true).named(DEPTH)

    def steps() -> Iterator[Step]:
        yield _rank_step(data, rank)
        yield Step("label_ranks.depth", Lines(depth), *notice_where("nothing_to_cover", equal(depth, 0)))

    return _over_rows("coverage_error", data, depth, COVERAGE, steps)


def label_ranking_average_precision_score(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike = None
) -> Derivation:
    """Label ranking average precision (LRAP).

    For each relevant label, it takes the proportion of relevant labels among those ranked at least as high.
    It averages these within each sample, and then over the samples.

    Args:
        y_true: A table of 0 and 1, with a column for each label.
        y_score: The scores that rank each sample's labels, in the same shape.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> mc.label_ranking_average_precision_score([[1, 0, 1]], [[0.9, 0.6, 0.4]]).exact
        Fraction(5, 6)
    """
    data = read_ranked(y_true, y_score, sample_weight, is_graded=False, allow_one_column=True)
    rank = CountWithinRow(data.scores, "≥").named(RANK)
    ahead = CountWithinRow(data.scores, "≥", among=data.true).named(TRUE_AHEAD)
    count = Count(data.items, data.true).named(TRUE_LABELS)
    each = Divide(Sum(ahead / rank, data.items, where=data.true), count, on_zero=1).named(ROW_PRECISION)

    def steps() -> Iterator[Step]:
        yield _rank_step(data, rank)
        yield Step("label_ranks.true_ahead", _table(data, "true_ahead", ahead))
        yield Step("label_ranks.precision", Lines(each), *notice_where("no_true_label", equal(count, 0)))

    return _over_rows("label_ranking_average_precision_score", data, each, LRAP, steps)


def label_ranking_loss(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike = None
) -> Derivation:
    """Ranking loss: the mean proportion of a sample's (relevant, irrelevant) label pairs in the wrong order.

    Args:
        y_true: A table of 0 and 1, with a column for each label.
        y_score: The scores that rank each sample's labels, in the same shape.
        sample_weight: A weight for each sample.

    Returns: A `Derivation` whose `value` is from 0 to 1; lower is better.

    Example:
        >>> mc.label_ranking_loss([[1, 0, 1]], [[0.9, 0.6, 0.4]]).value
        0.5
    """
    data = read_ranked(y_true, y_score, sample_weight, is_graded=False)
    labels, is_false = data.items, equal(data.true, 0)
    ahead = CountWithinRow(data.scores, "≥", among=is_false).named(FALSE_AHEAD)
    pairs = Count(labels, data.true).named(TRUE_LABELS) * Count(labels, is_false).named(FALSE_LABELS)
    each = Divide(Sum(ahead, labels, where=data.true), pairs, on_zero=0).named(DISORDER)

    def steps() -> Iterator[Step]:
        ties = notice_where(
            "tie_is_wrong", (CountWithinRow(data.scores, "=", among=is_false) > 0) * data.true
        )
        yield Step("label_ranks.false_ahead", _table(data, "false_ahead", ahead), *ties)
        yield Step("label_ranks.disorder", Lines(each), *notice_where("no_pairs", equal(pairs, 0)))

    return _over_rows("label_ranking_loss", data, each, RANKING_LOSS, steps)
