"""The percentile bootstrap."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Constant, Count, Quantity, Symbol, equal, size_of, total
from metrics_core.engine.ops.intervals import AtRank, PlusMinus, Sorted
from metrics_core.engine.ops.resampling import MOST_LISTED_DRAWS, ResampleTotal, Resampling
from metrics_core.engine.sums import SAMPLES
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_choice
from metrics_core.inputs.positive import ONE
from metrics_core.locales import Phrase
from metrics_core.metrics.uncertainty.interval import Interval
from metrics_core.metrics.uncertainty.resampled import OF_LABELS, OF_NUMBERS, Terms, read_terms
from metrics_core.metrics.uncertainty.significance import percent, read_interval_options
from metrics_core.render.steps import Lines, Notice, Part, Step, StepColumn, StepTable, column, heading

OBSERVED = Symbol("observed_score", "S")
RESAMPLED = Symbol("resample_score", "s")
RESAMPLES = Symbol("resamples", "B")
SORTED = Symbol("sorted_score", "o")
LEVEL = Symbol("percentile_level", "q")
RANK = Symbol("percentile_rank", "r")
END = Symbol("bootstrap_end", "CI")

MOST_RESAMPLES = 100_000
# The binomial sampler counts in 32 bits in the browser.
_MOST_SAMPLES = 2**31 - 1
_ALL_SHOWN, _FIRST_SHOWN = 6, 3
_FEWEST_ADVISED = 1000


@dataclass(frozen=True, slots=True)
class Bootstrap:
    """What a picture, a mistake or a problem needs of a bootstrap."""

    terms: Terms
    resampling: Resampling
    size: Quantity
    totals: list[ResampleTotal]
    scores: Quantity

    def observed(self) -> list[Quantity]:
        """The totals of the data as it is, and then its score."""
        terms = self.terms
        totals = [
            total(term, terms.rows, terms.counts).named(replace(symbol, id=f"{symbol.id}_observed"))
            for symbol, term in terms.terms.items()
        ]
        return [*totals, terms.formula(self.size, *totals).named(OBSERVED)]

    @property
    def shown(self) -> int:
        """How many resamples are worked in full."""
        count = self.resampling.resamples.size
        return count if count <= _ALL_SHOWN else _FIRST_SHOWN

    def draws(self) -> StepTable:
        """The numbers of the samples in the first resamples."""

        def drawn(resample: int) -> str:
            rows = self.resampling.drawn(resample)
            numbers = [str(row + 1) for row in rows[:MOST_LISTED_DRAWS].tolist()]
            return ", ".join([*numbers, "…"] if len(rows) > len(numbers) else numbers)

        samples = StepColumn(Phrase("bootstrap.draw.samples"), drawn)
        return StepTable(Axis("resample", "b", self.shown), Phrase("bootstrap.draw.resample"), [samples])


def draws_of(derivation: Derivation) -> list[Part]:
    """What a problem must give, since nobody can redo the seeded draws on paper."""
    assert isinstance(derivation.basis, Bootstrap)
    positive, title = derivation.basis.terms.positive, Phrase(f"{derivation.options['metric']}.title")
    rules = [] if positive is None else [Phrase("blanks.rule.positive", name=positive)]
    return [derivation.basis.draws(), Phrase("bootstrap.draw.scored_by", metric=title), *rules]


def _read_whole(value: object, argument: str, least: int, most: int, usual: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        fixes = [{argument: usual}]
        raise InputError("whole_between", argument, value=shown(value), least=least, most=most, fixes=fixes)
    return int(value)


def _resampling_steps(basis: Bootstrap, metric: str) -> Iterator[Step]:
    terms, resampling, title = basis.terms, basis.resampling, Phrase(f"{metric}.title")
    key = "bootstrap.terms." + (metric if terms.positive is None else "outcomes")
    columns = [column(heading(id), side) for id, side in zip(("true", "predicted"), terms.sides, strict=True)]
    for term in terms.terms.values():
        assert term.symbol
        columns.append(column(Phrase(f"bootstrap.heading.{term.symbol.id}"), term))
    if terms.counts is not None:
        columns.append(column(Phrase("bootstrap.heading.count"), terms.counts))
    table = StepTable(terms.rows, heading("row") if terms.counts is None else None, columns)
    rule = Phrase(key, positive=terms.positive)
    yield Step("bootstrap.observed", table, *map(Lines, basis.observed()), metric=title, rule=rule)

    count = resampling.resamples.size
    facts = {"rows": f"{resampling.size:,}", "count": f"{count:,}", "seed": str(resampling.seed)}
    if resampling.is_by_kind:
        yield Step("bootstrap.by_kind", **facts)
    else:
        yield Step("bootstrap.draw", basis.draws(), **facts)
    lines = [
        Lines(quantity, {resampling.resamples: resample})
        for resample in range(basis.shown)
        for quantity in (*basis.totals, basis.scores)
    ]
    rest = [Phrase("bootstrap.score.rest", count=f"{count - basis.shown:,}")] if count > basis.shown else []
    yield Step("bootstrap.score", *lines, *rest, metric=title)


def _notices(basis: Bootstrap, ordered: Quantity, defined: int) -> Iterator[Notice]:
    count = basis.resampling.resamples.size
    if not defined:
        yield Notice("no_resample_defined")
        return
    if defined < count:
        yield Notice("resamples_left_out", {"count": f"{count - defined:,}"})
    if ordered.values()[0] == ordered.values()[defined - 1]:
        yield Notice("no_width")
    elif count < _FEWEST_ADVISED:
        yield Notice("few_resamples")


def _bootstrap(name: str, y_true: ArrayLike, y_pred: ArrayLike, options: dict[str, Any]) -> Derivation:
    metric = options["metric"]
    level, ends = read_interval_options(options["confidence_level"], options["bound"])
    count = _read_whole(options["n_resamples"], "n_resamples", 2, MOST_RESAMPLES, 1000)
    seed = _read_whole(options["random_state"], "random_state", 0, 2**32 - 1, 0)
    terms = read_terms(y_true, y_pred, metric, options.get("pos_label"))
    resamples, ranks = Axis("resample", "b", count), Axis("sorted_rank", "j", count)
    counts = None if terms.counts is None else terms.counts.values()
    resampling = Resampling(terms.rows, resamples, seed, terms.kinds, counts)
    if resampling.size > _MOST_SAMPLES:
        raise InputError("too_many_to_resample", "y_true", most=f"{_MOST_SAMPLES:,}")

    size = size_of(terms.rows) if counts is None else Constant(resampling.size).named(SAMPLES)
    totals = [ResampleTotal(term, resampling).named(symbol) for symbol, term in terms.terms.items()]
    scores = terms.formula(size, *totals).named(replace(RESAMPLED, is_ratio=metric in OF_LABELS))
    basis = Bootstrap(terms, resampling, size, totals, scores)
    ordered = Sorted(scores, ranks).named(SORTED)
    with np.errstate(all="ignore"):
        is_all_defined = not np.isnan(ordered.values()[-1])
    kept = (Constant(count) if is_all_defined else Count(resamples, equal(scores, scores))).named(RESAMPLES)
    below = PlusMinus(Constant(0.5), level / 2, ends).named(LEVEL)
    rank = (1 + below * (kept - 1)).named(RANK)
    interval = AtRank(ordered, rank).named(END)

    def explain() -> Iterator[Step]:
        yield from _resampling_steps(basis, metric)
        defined = int(kept.number({}))
        ranks.landmarks = [place for end in range(ends.size) for place in interval.neighbours({ends: end})]
        table = StepTable(
            ranks, Phrase("bootstrap.sort.rank"), [column(Phrase("bootstrap.sort.score"), ordered)]
        )
        yield Step("bootstrap.sort", table, Lines(below), Lines(rank), level=percent(level))
        yield Step("bootstrap.ends", Lines(interval), *_notices(basis, ordered, defined))

    return Interval(name, interval, terms.rows, explain, options, basis)


def bootstrap_interval(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    metric: str = "accuracy_score",
    n_resamples: int = 9999,
    confidence_level: float = 0.95,
    random_state: int = 0,
    pos_label: Any = ONE,
    bound: str = "both",
) -> Derivation:
    """The percentile bootstrap: the middle of a metric's scores on resamples of the test set.

    Resample b is row b of `numpy.random.default_rng(random_state).integers(0, n, (n_resamples, n))`. For a
    metric of classes, past ten million draws or from a table of counts, the count of each outcome is drawn
    instead, which has the same distribution.

    Args:
        y_true, y_pred: The actual and predicted classes or values.
        metric: "accuracy_score", "precision_score", "recall_score", "f1_score", "mean_absolute_error",
            "mean_squared_error" or "root_mean_squared_error".
        n_resamples: From 2 to 100,000.
        confidence_level: The proportion of the resamples' scores that the interval spans.
        random_state: The seed of the draws.
        pos_label: The positive class of precision, recall and F1.
        bound: "low" or "high" gives that end alone.

    Returns: A `Derivation` whose `value` is `(low, high)`.

    Example:
        >>> mc.bootstrap_interval([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]).value
        (0.4, 1.0)
    """
    require_choice(metric, "metric", OF_LABELS + OF_NUMBERS)
    options = {"metric": metric, "n_resamples": n_resamples, "confidence_level": confidence_level}
    options |= {"random_state": random_state, "pos_label": pos_label, "bound": bound}
    return _bootstrap("bootstrap_interval", y_true, y_pred, options)


def bootstrap_error_interval(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    metric: str = "mean_absolute_error",
    n_resamples: int = 9999,
    confidence_level: float = 0.95,
    random_state: int = 0,
    bound: str = "both",
) -> Derivation:
    """`bootstrap_interval` for the error of a regression model, whose page takes values and not classes.

    Args:
        y_true, y_pred: The actual and predicted values.
        metric: "mean_absolute_error", "mean_squared_error" or "root_mean_squared_error".
        n_resamples: From 2 to 100,000.
        confidence_level: The proportion of the resamples' scores that the interval spans.
        random_state: The seed of the draws.
        bound: "low" or "high" gives that end alone.

    Returns: A `Derivation` whose `value` is `(low, high)`.

    Example:
        >>> mc.bootstrap_error_interval([2, 4, 6, 8], [3, 3, 6, 10]).value
        (0.25, 1.75)
    """
    require_choice(metric, "metric", OF_NUMBERS)
    options = {"metric": metric, "n_resamples": n_resamples, "confidence_level": confidence_level}
    options |= {"random_state": random_state, "bound": bound}
    return _bootstrap("bootstrap_error_interval", y_true, y_pred, options)
