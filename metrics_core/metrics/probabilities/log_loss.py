"""Log loss, and the share of it that a model saves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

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
    mean,
    total,
    unequal,
)
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import read_labels
from metrics_core.inputs.options import read_eps, require_flag
from metrics_core.inputs.scores import LOGIT, PROBABILITY, Scored, match_columns, read_probabilities
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.baselines import BASELINE, against_baseline, unless_one_row
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.metrics.probabilities.shares import class_shares
from metrics_core.metrics.row_means import row_mean_step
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

OF_TRUTH = Symbol("true_probability", "p", tone="true")
EPSILON = Symbol("clip", "ε")
LOSS = Symbol("loss", "ℓ", tone="error")
LOG_LOSS = Symbol("log_loss", "LogLoss")


class _Forecasts:
    """The inputs of log loss: `p` is the probability of each row's true class, and `epsilon` its floor.

    If the truth is a table of 0 and 1, `p` is the whole table of probabilities.
    """

    def __init__(
        self,
        y_true: ArrayLike,
        y_proba: ArrayLike,
        y_pred: ArrayLike,
        labels: ArrayLike,
        eps: str | float,
        pos_label: Any,
        from_logits: bool,
    ) -> None:
        if (y_proba is None) == (y_pred is None):
            raise InputError("one_of_two", "y_proba")
        given = read_probabilities(y_pred if y_proba is None else y_proba, "y_proba", from_logits)
        truth, symbol = read_labels(y_true, "y_true"), LOGIT if from_logits else PROBABILITY
        data = self.data = match_columns(truth, given, "y_proba", symbol, labels, pos_label)
        self.probabilities = Probabilities(data, given, from_logits)
        classes, true, q = data.classes, data.true, self.probabilities.q
        self.eps = eps
        self.epsilon = Constant(read_eps(eps, self.probabilities.dtype)).named(EPSILON)
        self.p: Quantity = q
        if isinstance(true, Labels):
            is_lone = data.is_one_column
            self.p = Where(true, q, self.probabilities.complement()) if is_lone else Pick(q, classes, true)
            self.p.named(OF_TRUTH)

    def steps(self, loss: Quantity) -> Iterator[Step]:
        data, p, epsilon = self.data, self.p, self.epsilon
        yield from self.probabilities.steps()
        yield columns_step(data)
        yield _probability_step(data, p, self.probabilities)
        too_low, too_high = p < epsilon, p > 1 - epsilon
        if not isinstance(data.true, Labels):
            too_low, too_high = too_low * data.true, too_high * data.true
        bound = Cell(epsilon, {})
        clipped = notice_where("clipped_low", too_low, eps=bound)
        if clipped and self.probabilities.are_from_logits:
            clipped.append(Notice("logits_clipped"))
        clipped += notice_where("clipped_high", too_high, eps=bound)
        yield Step(
            "scores.surprise",
            Lines(loss),
            *clipped,
            *([] if clipped else [Phrase("scores.surprise.unclipped", eps=bound)]),
            *([] if isinstance(self.eps, str) else [Notice("eps_removed")]),
        )


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike = None,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    eps: str | float = "auto",
    y_pred: ArrayLike = None,
    pos_label: Any = None,
    from_logits: bool = False,
) -> Derivation:
    """The mean of −ln(the probability given to the true class). `y_pred` is another name for `y_proba`.

    `pos_label` is the class that a lone column belongs to. By default it is the one that sorts last.
    With `from_logits`, `y_proba` holds logits, which the softmax or the sigmoid turns into probabilities.
    """
    require_flag(normalize, "normalize")
    forecasts = _Forecasts(y_true, y_proba, y_pred, labels, eps, pos_label, from_logits)
    data, p, epsilon = forecasts.data, forecasts.p, forecasts.epsilon
    weights = read_weights(sample_weight, data.rows, divides=normalize)

    loss = _per_row(-ln(Clip(p, epsilon, 1 - epsilon)), data).named(LOSS)
    score = (mean if normalize else total)(loss, data.rows, weights).named(LOG_LOSS)

    def explain() -> Iterator[Step]:
        yield from forecasts.steps(loss)
        yield row_mean_step("scores.mean_loss" if normalize else "scores.total_loss", score, weights)

    return Derivation("log_loss", score, data.rows, explain)


def d2_log_loss_score(
    y_true: ArrayLike,
    y_proba: ArrayLike = None,
    *,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    y_pred: ArrayLike = None,
    pos_label: Any = None,
    from_logits: bool = False,
) -> Derivation:
    """The share of log loss saved, against always predicting how common each class is.

    `pos_label` and `from_logits` are as in `log_loss`.
    """
    try:
        forecasts = _Forecasts(y_true, y_proba, y_pred, labels, "auto", pos_label, from_logits)
    except InputError as error:
        return unless_one_row("d2_log_loss_score", error, y_true)
    data, p, epsilon = forecasts.data, forecasts.p, forecasts.epsilon
    weights = read_weights(sample_weight, data.rows)

    shares = class_shares(data, weights)
    model_term, baseline_term = [-ln(Clip(q, epsilon, 1 - epsilon)) for q in (p, shares)]
    row_loss = _per_row(model_term, data).named(LOSS)
    loss = mean(row_loss, data.rows, weights).named(LOG_LOSS)
    baseline = Sum(shares * baseline_term, data.classes, where=unequal(shares, 0)).named(BASELINE)

    def explain() -> Iterator[Step]:
        yield from forecasts.steps(row_loss)
        yield row_mean_step("scores.mean_loss", loss, weights)
        lone = [Notice("baseline_clipped")] if (shares.values() == 1).any() else []
        yield Step("scores.shares", Lines(shares))
        yield Step("scores.baseline_surprise", Lines(baseline), *lone)

    return against_baseline("d2_log_loss_score", data.rows, loss, baseline, explain)


def _per_row(term: Quantity, data: Scored) -> Quantity:
    """Each row's term. If the truth is a table of 0 and 1, the sum of the terms that it marks."""
    return term if isinstance(data.true, Labels) else Sum(term, data.classes, where=data.true)


def _probability_step(data: Scored, p: Quantity, probabilities: Probabilities) -> Step:
    rows, classes, true, q = data.rows, data.classes, data.true, probabilities.q
    if data.is_one_column:
        how = [Phrase("logits.sigmoid.complement")] if probabilities.has_large_logits else []
        return Step("scores.complement", *how, Lines(p), negative=classes.title(0), positive=classes.title(1))

    def entry(row: int, of: int) -> object:
        at = {rows: row, classes: of}
        is_true = true.number(at) == of if isinstance(true, Labels) else true.number(at)
        return Marked(Cell(q, at)) if is_true else Cell(q, at)

    matrix = Across(
        classes, heading("probabilities"), lambda c: Column(classes.title(c), lambda r: entry(r, c))
    )
    off = probabilities.row_sum_notices()
    if not isinstance(true, Labels):
        several = notice_where("not_one_hot", unequal(Count(classes, true), 1))
        return Step("scores.marked", Table(rows, heading("row"), [matrix]), *off, *several)
    columns = column(heading("true"), true), matrix, column(heading("true_probability"), p)
    return Step("scores.pick", Table(rows, heading("row"), columns), *off)
