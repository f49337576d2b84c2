"""Calibration: whether predicted probabilities match how often things happen, bin by bin."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import (
    Axis,
    Cell,
    Count,
    Data,
    Largest,
    Measurements,
    Pick,
    Quantity,
    SortedScores,
    Sum,
    Symbol,
    Where,
    equal,
    one_class,
    size_of,
)
from metrics_core.engine.ops.bins import Bins, TopClass, bin_numbers
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.labels import read_single_labels
from metrics_core.inputs.options import require_choice, require_count
from metrics_core.inputs.scores import (
    LOGIT,
    PROBABILITY,
    match_columns,
    read_probabilities,
    read_sole_column,
)
from metrics_core.locales import Code, Phrase, Variable
from metrics_core.metrics.probabilities.columns import columns_step
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.render.steps import (
    Across,
    Lines,
    Notice,
    Step,
    StepColumn,
    StepTable,
    ToPlaces,
    column,
    count_column,
    heading,
    notice_where,
    verdict_column,
)

STRATEGIES = ("uniform", "quantile")
MOST_BINS = 10_000

EDGE = Symbol("bin_edge", "q")
BIN = Symbol("bin", "B")
SIZE = Symbol("bin_size", "n")
ERROR = Symbol("bin_error", "e", tone="error")
ECE = Symbol("ece", "ECE")
TOP_CLASS = Symbol("top_class", "ŷ", tone="predicted")
CONFIDENCE = Symbol("top_confidence", "p", suffix="max", tone="predicted")
# A bin's count of what happened, that as a proportion, and the mean of what was predicted.
_OF_POSITIVE = (
    Symbol("bin_positives", "k", tone="true"),
    Symbol("bin_frequency", "freq", tone="true", is_ratio=True),
    Symbol("bin_probability", "prob", tone="predicted"),
)
_OF_TOP_CLASS = (
    Symbol("bin_correct", "k", tone="true"),
    Symbol("bin_accuracy", "acc", tone="true", is_ratio=True),
    Symbol("bin_confidence", "conf", tone="predicted"),
)


class Forecasts:
    """Each sample's probability `p` of an event, and whether it `happened`.

    With one column the event is the positive class. With several, it is that the likeliest class is right.
    """

    def __init__(
        self,
        y_true: ArrayLike,
        y_prob: ArrayLike,
        pos_label: Any,
        from_logits: bool,
        labels: ArrayLike = None,
        takes_columns: bool = False,
    ) -> None:
        true, given = read_single_labels(y_true, "y_true"), read_probabilities(y_prob, "y_prob", from_logits)
        symbol = LOGIT if from_logits else PROBABILITY
        if given.ndim == 1 or not takes_columns:
            data = read_sole_column(true, given, "y_prob", symbol, pos_label)
        else:
            numbered = list(range(given.shape[1]))
            if labels is None and set(true.classes) < set(numbered):
                labels = numbered
            data = match_columns(true, given, "y_prob", symbol, labels)
        # The bins outlive the call, so the numbers that decided them must too.
        data.scores.own()
        self.data, self.probabilities = data, Probabilities(data, given, from_logits)
        self.p: Quantity = self.probabilities.p
        with np.errstate(all="ignore"):
            self.top_class = None if data.is_one_column else TopClass(self.p).named(TOP_CLASS)
        if self.top_class:
            self.p = Largest(self.p, data.classes).named(CONFIDENCE)
        self.happened = equal(data.true, self.top_class or one_class(data.classes, data.positive))

    def steps(self) -> Iterator[Step]:
        data = self.data
        if self.top_class is None:
            yield Step("scores.positive", argument=Code("y_prob"), positive=data.classes.title(data.positive))
            yield from self.probabilities.steps()
            return
        yield columns_step(data)
        yield from self.probabilities.steps()
        columns = [
            column(heading("true_class"), data.true),
            column(heading("predicted_class"), self.top_class),
            column(Phrase("calibration.heading.confidence"), self.p),
            verdict_column(Phrase("calibration.heading.is_correct"), self.happened),
        ]
        is_tied = Count(data.classes, equal(self.probabilities.p, self.p)) > 1
        yield Step(
            "calibration.top_class",
            StepTable(data.rows, heading("row"), columns),
            *notice_where("top_class_tied", is_tied),
            *self.probabilities.row_sum_notices(),
            *([Notice("top_class_of_two")] if data.classes.size == 2 else []),
        )


def _edges(p: Quantity, n_bins: int, strategy: str) -> Quantity:
    """Edge j is j / `n_bins`, or that quantile of `p`, between the two nearest values."""
    axis, steps = Axis("edge", "j", n_bins + 1, int), np.arange(n_bins + 1, dtype=np.int64)
    if strategy == "uniform":
        return Measurements(steps / n_bins, (axis,)).named(EDGE)
    falling, last = SortedScores(p), p.shape[0] - 1
    # In whole numbers, so that an edge which falls on a sample is exactly that sample's value.
    whole, rest = np.divmod(steps * last, n_bins)
    low, high = [
        Pick(falling, falling.axes[0], Data(last - place, (axis,))) for place in (whole, whole + (rest > 0))
    ]
    between = low + Measurements(rest / n_bins, (axis,)) * (high - low)
    return Where(Data(rest > 0, (axis,)), between, low).named(EDGE)


class Reliability:
    """The bins that hold samples: the `size` of each, and its `observed` and `predicted` proportions."""

    def __init__(
        self, forecasts: Forecasts, n_bins: int, strategy: str = "uniform", edge_goes_up: bool = False
    ) -> None:
        require_count(n_bins, "n_bins")
        if n_bins > MOST_BINS:
            raise InputError(
                "many_bins", "n_bins", value=shown(n_bins), most=MOST_BINS, fixes=[{"n_bins": 10}]
            )
        self.forecasts, self.n_bins, self.strategy = forecasts, int(n_bins), strategy
        rows, p = forecasts.data.rows, forecasts.p
        count, observed, predicted = _OF_TOP_CLASS if forecasts.top_class else _OF_POSITIVE
        with np.errstate(all="ignore"):
            self.edges = _edges(p, self.n_bins, strategy)
            bins = self.bins = Bins(p, self.edges, edge_goes_up).named(BIN)
        self.axis = bins.classes
        self.size = Count(rows, by=bins).named(SIZE)
        self.count = Count(rows, forecasts.happened, bins).named(count)
        self.observed = (self.count / self.size).named(observed)
        self.predicted = (Sum(p, rows, by=bins) / self.size).named(predicted)

    def calibration_error(self) -> tuple[Quantity, Quantity]:
        """Each bin's error, and their mean weighted by size."""
        error = abs(self.observed - self.predicted).named(ERROR)
        return error, Sum(self.size / size_of(self.forecasts.data.rows) * error, self.axis).named(ECE)

    def _interval(self, position: int) -> Phrase:
        number, (edges,) = self.bins.occupied[position], self.edges.axes
        low, high = Cell(self.edges, {edges: number}), Cell(self.edges, {edges: number + 1})
        return Phrase(f"calibration.interval.{'later' if number else 'first'}", low=low, high=high)

    def _notices(self) -> Iterator[Notice]:
        if empty := self.n_bins - self.axis.size:
            yield Notice("empty_bins", {"empty": empty, "bins": self.n_bins})
        # A bin's lower edge is never in it, so only its upper edge needs looking at.
        p, inner = self.forecasts.p, np.append(self.edges.values()[1:-1], np.nan)
        is_on_edge = p.values() == inner[self.bins.occupied][self.bins.array]
        yield from notice_where("on_bin_edge", Data(is_on_edge, p.axes))

    def rounding_notices(self) -> list[Notice]:
        """Where scikit-learn's edges, which are a little off, put a sample in another bin."""
        p, edges = self.forecasts.p, np.linspace(0, 1, self.n_bins + 1)
        values = p.values()
        if self.strategy == "quantile":
            edges = np.percentile(values, edges * 100)
        is_moved = bin_numbers(values, edges[1:-1]) != np.array(self.bins.occupied)[self.bins.array]
        return notice_where("bin_edge_rounded", Data(is_moved, p.axes))

    def steps(self, *notices: Notice) -> Iterator[Step]:
        forecasts, data = self.forecasts, self.forecasts.data
        yield from forecasts.steps()
        if self.strategy == "quantile":
            yield Step("calibration.quantiles", Lines(self.edges), bins=self.n_bins)
        columns = [
            StepColumn(Phrase("calibration.heading.interval"), self._interval, is_given=True),
            count_column(Phrase("calibration.heading.size"), self.size),
            count_column(
                Phrase(f"calibration.heading.{'correct' if forecasts.top_class else 'positives'}"), self.count
            ),
        ]
        yield Step(
            "calibration.bins",
            StepTable(self.axis, heading("bin"), columns),
            *self._notices(),
            *notices,
            edges=Phrase(f"calibration.bins.{self.strategy}", bins=self.n_bins),
            by=Phrase(f"calibration.bins.{'confidence' if forecasts.top_class else 'probability'}"),
        )
        if forecasts.top_class:
            yield Step("calibration.confidence", Lines(self.predicted))
            yield Step("calibration.accuracy", Lines(self.observed))
        else:
            positive = data.classes.title(data.positive)
            yield Step("calibration.predicted", Lines(self.predicted), positive=positive)
            yield Step("calibration.observed", Lines(self.observed), positive=positive)


def _points_table(arrays: Mapping[str, Quantity]) -> StepTable:
    """The two arrays under the working's symbols, in decimals so that they can be compared."""
    names, nodes = list(arrays), list(arrays.values())
    (bins,) = nodes[0].axes

    def label(line: int) -> object:
        symbol = nodes[line].symbol
        assert symbol
        return Variable(symbol.text), " (", Code(names[line]), ")"

    def point(at: int) -> StepColumn:
        return StepColumn(bins.title(at), lambda line: ToPlaces(Cell(nodes[line], {bins: at}), 3))

    return StepTable(Axis("array", "", 2), None, [StepColumn(heading("bin"), label), Across(bins, "", point)])


def calibration_curve(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    pos_label: Any = None,
    n_bins: int = 5,
    strategy: str = "uniform",
    from_logits: bool = False,
) -> Derivation:
    """The points of a reliability diagram: each bin's proportion of positives, and its mean probability.

    A probability on an edge is in the lower bin. Empty bins are left out.

    Args:
        y_true, y_prob: Each sample's actual class, and its predicted probability of the positive class.
        pos_label: The positive class. It may be left out for 0 and 1, or −1 and 1.
        n_bins: How many bins to make.
        strategy: "uniform" for bins of equal width, or "quantile" for bins of about equal size.
        from_logits: True if `y_prob` holds logits, to go through the sigmoid.

    Returns: A `Derivation` whose `value` is two arrays: the proportions of positives, and the mean
        probabilities.

    Example:
        >>> d = mc.calibration_curve([0, 0, 1, 1], [0.25, 0.75, 0.75, 0.75], n_bins=2)
        >>> [a.round(2).tolist() for a in d.value]
        [[0.0, 0.67], [0.25, 0.75]]
    """
    require_choice(strategy, "strategy", STRATEGIES)
    forecasts = Forecasts(y_true, y_prob, pos_label, from_logits)
    bins = Reliability(forecasts, n_bins, strategy)
    arrays = {"prob_true": bins.observed, "prob_pred": bins.predicted}

    def explain() -> Iterator[Step]:
        yield from bins.steps(*bins.rounding_notices())
        yield Step("calibration.plot")

    result = Bundle(list(arrays.values()), table=lambda: _points_table(arrays))
    return Derivation("calibration_curve", result, forecasts.data.rows, explain, basis=bins)


def expected_calibration_error(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    n_bins: int = 15,
    pos_label: Any = None,
    labels: ArrayLike = None,
    from_logits: bool = False,
) -> Derivation:
    """Expected calibration error (ECE): how far each bin's mean probability is from what happened.

    The bins have equal widths, and each counts as much as its number of samples. One column is compared with
    the proportion of positives. With a column for each class, each sample's largest probability is compared
    with the accuracy.

    Args:
        y_true: The actual class of each sample.
        y_prob: The positive class's probability, or a column for each class in sorted order.
        n_bins: How many bins to make. A probability on an edge is in the lower bin.
        pos_label: The class that a single column belongs to. It may be left out for 0 and 1, or −1 and 1.
        labels: All the classes of the columns, if some are missing from `y_true` and they are not 0, 1, 2…
        from_logits: True if `y_prob` holds logits, to go through the sigmoid or the softmax.

    Returns: A `Derivation` whose `value` is from 0 to 1; lower is better.

    Example:
        >>> mc.expected_calibration_error([1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2], n_bins=2).exact
        Fraction(7, 50)
    """
    forecasts = Forecasts(y_true, y_prob, pos_label, from_logits, labels, takes_columns=True)
    bins, data = Reliability(forecasts, n_bins), forecasts.data
    error, ece = bins.calibration_error()

    def explain() -> Iterator[Step]:
        yield from bins.steps()
        yield Step("calibration.errors", Lines(error))
        is_sparse = 2 * bins.axis.size > data.rows.size
        yield Step("calibration.weighted", Lines(ece), *([Notice("sparse_bins")] if is_sparse else []))

    options = {"n_bins": bins.n_bins, "labels": data.asked_order, "from_logits": from_logits}
    if data.is_one_column:
        options["pos_label"] = data.names[data.positive]
    return Derivation("expected_calibration_error", ece, data.rows, explain, options=options, basis=bins)
