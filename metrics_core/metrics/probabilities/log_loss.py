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
    Lines,
    Marked,
    Notice,
    Step,
    StepColumn,
    StepTable,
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
    """Log loss, or cross-entropy: the mean of −ln p, where p is the probability given to the true class.

    A confident wrong answer costs far more than a hesitant one.

    Args:
        y_true: The true class of each row.
        y_proba: The positive class's probability, or a column for each class in sorted order.
        normalize: False gives the sum over the rows instead of the mean.
        sample_weight: A weight for each row.
        labels: All the classes, if some are missing from `y_true`.
        eps: p is clipped to between `eps` and 1 − `eps`. "auto" is the precision of the floats.
        y_pred: Another name for `y_proba`.
        pos_label: The class that a single column belongs to. By default, the one that sorts last.
        from_logits: True if `y_proba` holds logits, to go through the sigmoid or the softmax.

    Returns: A `Derivation` whose `value` is 0 or more; lower is better.

    Example:
        >>> round(mc.log_loss([1, 0, 1, 0], [0.8, 0.3, 0.6, 0.1]).value, 4)
        0.299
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
    """D² of log loss: the share of it saved, against always predicting how common each class is.

    Args:
        y_true: The true class of each row.
        y_proba: The positive class's probability, or a column for each class in sorted order.
        sample_weight: A weight for each row.
        labels: All the classes, if some are missing from `y_true`.
        y_pred: Another name for `y_proba`.
        pos_label: The class that a single column belongs to. By default, the one that sorts last.
        from_logits: True if `y_proba` holds logits, to go through the sigmoid or the softmax.

    Returns: A `Derivation` whose `value` is at most 1; 0 is no better than the baseline.

    Example:
        >>> round(mc.d2_log_loss_score([1, 0, 1, 0], [0.8, 0.3, 0.6, 0.1]).value, 4)
        0.5686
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
        classes, heading("probabilities"), lambda c: StepColumn(classes.title(c), lambda r: entry(r, c))
    )
    off = probabilities.row_sum_notices()
    if not isinstance(true, Labels):
        several = notice_where("not_one_hot", unequal(Count(classes, true), 1))
        return Step("scores.marked", StepTable(rows, heading("row"), [matrix]), *off, *several)
    columns = column(heading("true"), true), matrix, column(heading("true_probability"), p)
    return Step("scores.pick", StepTable(rows, heading("row"), columns), *off)
