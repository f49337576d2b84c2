"""Log loss, and its D² score."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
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
    unequal,
)
from metrics_core.engine.ops.cross_entropy import BinaryCrossEntropy
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.labels import read_labels
from metrics_core.inputs.options import read_eps, require_flag
from metrics_core.inputs.scores import LOGIT, PROBABILITY, Scored, match_columns, read_probabilities
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Phrase
from metrics_core.metrics.baselines import BASELINE, against_baseline, unless_one_row
from metrics_core.metrics.probabilities.bias import bias_steps
from metrics_core.metrics.probabilities.binary import BinaryForecast
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.metrics.probabilities.proportions import class_proportions
from metrics_core.metrics.row_means import mean_or_total, row_mean_step
from metrics_core.render.steps import (
    Across,
    Lines,
    Marked,
    Notice,
    Part,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    notice_where,
)

OF_ACTUAL = Symbol("true_probability", "p", tone="true")
EPSILON = Symbol("clip", "ε")
LOSS = Symbol("loss", "ℓ", tone="error")
LOG_LOSS = Symbol("log_loss", "LogLoss")


class _SampleLosses:
    """The inputs of log loss, and each sample's `loss`, with its probabilities clipped at `epsilon`."""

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
        classes, true, p = data.classes, data.true, self.probabilities.p
        self.eps = eps
        self.epsilon = Constant(read_eps(eps, self.probabilities.dtype)).named(EPSILON)
        self.binary: BinaryForecast | None = None
        # If the truth is a table of 0 and 1, this is the whole table of probabilities.
        self.of_actual: Quantity = p
        if not isinstance(true, Labels):
            self.loss: Quantity = Sum(-ln(self.clipped(p)), classes, where=true)
        elif classes.size == 2:
            binary = self.binary = BinaryForecast(data, self.probabilities)
            self.loss = BinaryCrossEntropy(binary.y, self.clipped(binary.p), self.clipped(binary.not_p))
            self.of_actual = Where(binary.y, binary.p, binary.not_p).named(replace(OF_ACTUAL, suffix="true"))
        else:
            self.of_actual = Pick(p, classes, true).named(OF_ACTUAL)
            self.loss = -ln(self.clipped(self.of_actual))
        self.loss.named(LOSS)

    def clipped(self, probability: Quantity) -> Quantity:
        return Clip(probability, self.epsilon, 1 - self.epsilon)

    def steps(self) -> Iterator[Step]:
        data, binary = self.data, self.binary
        yield columns_step(data)
        yield from self.probabilities.steps()
        if binary is None:
            yield _probability_step(data, self.of_actual, self.probabilities)
            yield Step("cross_entropy.multiclass", Lines(self.loss), *self._clipping())
            return
        yield from binary.steps()
        how = [Phrase("logits.sigmoid.complement")] if binary.avoids_subtraction else []
        worst = int(self.of_actual.values().argmin())
        yield Step(
            "cross_entropy.binary",
            *how,
            Lines(self.loss),
            *self._clipping(),
            Phrase("cross_entropy.binary.largest", sample=worst + 1),
            Lines(self.of_actual, {data.rows: worst}),
            positive=binary.positive,
        )

    def _clipping(self) -> list[Part]:
        p, epsilon, true = self.of_actual, self.epsilon, self.data.true
        too_low, too_high = p < epsilon, p > 1 - epsilon
        if not isinstance(true, Labels):
            too_low, too_high = too_low * true, too_high * true
        bound = Cell(epsilon, {})
        parts: list[Part] = [*notice_where("clipped_low", too_low, eps=bound)]
        if parts and self.probabilities.are_from_logits:
            parts.append(Notice("logits_clipped"))
        parts += notice_where("clipped_high", too_high, eps=bound)
        if isinstance(self.eps, str):
            return parts
        return [*(parts or [Phrase("cross_entropy.unclipped", eps=bound)]), Notice("eps_removed")]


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
    """Log loss, or cross-entropy: the mean of −ln p, where p is the probability given to the actual class.

    With two classes that is −(y ln p + (1 − y) ln(1 − p)), where p is the positive class's probability.

    Args:
        y_true: The actual class of each sample.
        y_proba: The positive class's probability, or a column for each class in sorted order.
        normalize: False gives the sum over the samples instead of the mean.
        sample_weight: A weight for each sample.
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
    samples = _SampleLosses(y_true, y_proba, y_pred, labels, eps, pos_label, from_logits)
    data = samples.data
    weights = read_weights(sample_weight, data.rows, divides=normalize)
    score = mean_or_total(samples.loss, data.rows, weights, normalize).named(LOG_LOSS)

    def explain() -> Iterator[Step]:
        yield from samples.steps()
        yield row_mean_step("cross_entropy.mean" if normalize else "cross_entropy.total", score, weights)
        yield from bias_steps(data, samples.probabilities, samples.binary, weights)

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
    """D² of log loss: 1 − its ratio to that of always predicting the class proportions.

    Args:
        y_true: The actual class of each sample.
        y_proba: The positive class's probability, or a column for each class in sorted order.
        sample_weight: A weight for each sample.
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
        samples = _SampleLosses(y_true, y_proba, y_pred, labels, "auto", pos_label, from_logits)
    except InputError as error:
        return unless_one_row("d2_log_loss_score", error, y_true)
    data = samples.data
    weights = read_weights(sample_weight, data.rows)

    proportions = class_proportions(data, weights)
    baseline_term = -ln(samples.clipped(proportions))
    loss = mean(samples.loss, data.rows, weights).named(LOG_LOSS)
    baseline = Sum(proportions * baseline_term, data.classes, where=unequal(proportions, 0)).named(BASELINE)

    def explain() -> Iterator[Step]:
        yield from samples.steps()
        yield row_mean_step("cross_entropy.mean", loss, weights)
        lone = [Notice("baseline_clipped")] if (proportions.values() == 1).any() else []
        yield Step("baselines.proportions", Lines(proportions))
        yield Step("cross_entropy.baseline", Lines(baseline), *lone)

    return against_baseline("d2_log_loss_score", data.rows, loss, baseline, explain)


def _probability_step(data: Scored, of_actual: Quantity, probabilities: Probabilities) -> Step:
    rows, classes, true, p = data.rows, data.classes, data.true, probabilities.p

    def entry(row: int, of: int) -> object:
        at = {rows: row, classes: of}
        is_true = true.number(at) == of if isinstance(true, Labels) else true.number(at)
        return Marked(Cell(p, at)) if is_true else Cell(p, at)

    matrix = Across(
        classes, heading("probabilities"), lambda c: StepColumn(classes.title(c), lambda r: entry(r, c))
    )
    off = probabilities.row_sum_notices()
    if not isinstance(true, Labels):
        several = notice_where("not_one_hot", unequal(Count(classes, true), 1))
        return Step("cross_entropy.pick_marked", StepTable(rows, heading("row"), [matrix]), *off, *several)
    columns = column(heading("true_class"), true), matrix, column(heading("true_probability"), of_actual)
    return Step("cross_entropy.pick", StepTable(rows, heading("row"), columns), *off)
