"""Log loss."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Cell,
    Clip,
    Constant,
    Count,
    Labels,
    Pick,
    Quantity,
    Sum,
    Symbol,
    Where,
    ln,
    unequal,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import read_labels
from metrics_core.inputs.options import read_eps, require_flag
from metrics_core.inputs.scores import Scored, match_columns, read_probabilities
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.row_means import mean_or_total, row_mean_step
from metrics_core.render.steps import (
    Across,
    Column,
    Lines,
    Marked,
    Notice,
    Step,
    Table,
    column,
    heading,
    notice_where,
)

PROBABILITY = Symbol("probability", "q", tone="predicted")
OF_TRUTH = Symbol("true_probability", "p", tone="true")
EPSILON = Symbol("clip", "ε")
LOSS = Symbol("loss", "ℓ", tone="error")
LOG_LOSS = Symbol("log_loss", "LogLoss")
ROW_SUM = Symbol("row_sum", "S")


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike = None,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    eps: str | float = "auto",
    y_pred: ArrayLike = None,
) -> Derivation:
    """The mean of −ln(the probability given to the true class). `y_pred` is another name for `y_proba`."""
    require_flag(normalize, "normalize")
    if (y_proba is None) == (y_pred is None):
        raise InputError("one_of_two", "y_proba")
    given = read_probabilities(y_pred if y_proba is None else y_proba, "y_proba")
    data = match_columns(read_labels(y_true, "y_true"), given, "y_proba", PROBABILITY, labels)
    rows, classes, true, q = data.rows, data.classes, data.true, data.scores
    weights = read_weights(sample_weight, rows, divides=normalize)
    epsilon = Constant(read_eps(eps, given.dtype)).named(EPSILON)

    p: Quantity = q
    if isinstance(true, Labels):
        p = (Where(true, q, 1 - q) if data.is_one_column else Pick(q, classes, true)).named(OF_TRUTH)
    surprise = -ln(Clip(p, epsilon, 1 - epsilon))
    loss = (surprise if isinstance(true, Labels) else Sum(surprise, classes, where=true)).named(LOSS)
    score = mean_or_total(loss, rows, weights, normalize).named(LOG_LOSS)

    def explain() -> Iterator[Step]:
        yield columns_step(data)
        yield _probability_step(data, p, tolerance=read_eps("auto", given.dtype) ** 0.5)
        too_low, too_high = p < epsilon, p > 1 - epsilon
        if not isinstance(true, Labels):
            too_low, too_high = too_low * true, too_high * true
        bound = Cell(epsilon, {})
        clipped = notice_where("clipped_low", too_low, eps=bound) + notice_where(
            "clipped_high", too_high, eps=bound
        )
        yield Step(
            "scores.surprise",
            Lines(loss),
            *clipped,
            *([] if clipped else [Phrase("scores.surprise.unclipped", eps=bound)]),
            *([] if isinstance(eps, str) else [Notice("eps_removed")]),
        )
        yield row_mean_step("scores.mean_loss" if normalize else "scores.total_loss", score, weights)

    return Derivation("log_loss", score, rows, explain)


def _probability_step(data: Scored, p: Quantity, tolerance: float) -> Step:
    rows, classes, true, q = data.rows, data.classes, data.true, data.scores
    if data.is_one_column:
        return Step("scores.complement", Lines(p), negative=classes.title(0), positive=classes.title(1))

    def entry(row: int, of: int) -> object:
        at = {rows: row, classes: of}
        is_true = true.number(at) == of if isinstance(true, Labels) else true.number(at)
        return Marked(Cell(q, at)) if is_true else Cell(q, at)

    matrix = Across(
        classes, heading("probabilities"), lambda c: Column(classes.title(c), lambda r: entry(r, c))
    )
    off = notice_where("row_sum", abs(Sum(q, classes).named(ROW_SUM) - 1) > Constant(tolerance))
    if not isinstance(true, Labels):
        several = notice_where("not_one_hot", unequal(Count(classes, true), 1))
        return Step("scores.marked", Table(rows, heading("row"), [matrix]), *off, *several)
    columns = column(heading("true"), true), matrix, column(heading("true_probability"), p)
    return Step("scores.pick", Table(rows, heading("row"), columns), *off)
