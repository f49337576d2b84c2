"""Wilson's interval for a proportion."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Constant, Measurements, Pick, Quantity, Symbol, sqrt, square
from metrics_core.engine.ops.intervals import PlusMinus
from metrics_core.engine.ops.tails import normal_quantile
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.errors import InputError
from metrics_core.locales import Phrase
from metrics_core.metrics.uncertainty.interval import Interval
from metrics_core.metrics.uncertainty.significance import percent, read_interval_options, read_whole_numbers
from metrics_core.render.steps import Lines, Notice, Step

SUCCESSES = Symbol("successes", "k", tone="true")
TRIALS = Symbol("trials", "n", tone="predicted")
PROPORTION = Symbol("observed_proportion", "p")
Z = Symbol("z_critical", "z")
CENTRE = Symbol("wilson_centre", "c")
MARGIN = Symbol("wilson_margin", "h")
WILSON = Symbol("wilson_end", "CI")


def centre_and_margin(p: Quantity, n: Quantity, z: Quantity) -> tuple[Quantity, Quantity]:
    scale = 1 + square(z) / n
    spread = sqrt(p * (1 - p) / n + square(z) / (4 * square(n)))
    return (p + square(z) / (2 * n)) / scale, z * spread / scale


def wilson_interval(
    count: ArrayLike, nobs: ArrayLike, *, confidence_level: float = 0.95, bound: str = "both"
) -> Derivation:
    """Wilson's confidence interval for a proportion, such as the accuracy on a test set.

    Args:
        count: The number of successes, such as correct predictions.
        nobs: The number of trials, such as test samples.
        confidence_level: How often such an interval should hold the true proportion.
        bound: "low" or "high" gives that end alone.

    Returns: A `Derivation` whose `value` is `(low, high)`, within 0 and 1.

    Example:
        >>> [round(end, 4) for end in mc.wilson_interval(8, 10).value]
        [0.4902, 0.9433]
    """
    level, ends = read_interval_options(confidence_level, bound)
    successes, trials = read_whole_numbers(count, "count", 1), read_whole_numbers(nobs, "nobs", 1)
    if not trials[0]:
        raise InputError("no_trials", "nobs", row=1)
    if successes[0] > trials[0]:
        raise InputError("above_trials", "count", row=1, count=int(successes[0]), trials=int(trials[0]))
    # One row, which gives its symbols no subscript.
    rows, first = Axis("row", "", 1), Constant(0)
    k, n = [
        Pick(Measurements(values, (rows,), argument).named(symbol), rows, first)
        for values, argument, symbol in ((successes, "count", SUCCESSES), (trials, "nobs", TRIALS))
    ]
    p = (k / n).named(PROPORTION)
    z = normal_quantile((1 + level) / 2).named(Z)
    centre, margin = centre_and_margin(p, n, z)
    interval = PlusMinus(centre.named(CENTRE), margin.named(MARGIN), ends).named(WILSON)

    def explain() -> Iterator[Step]:
        yield Step("wilson.proportion", Lines(p))
        yield Step("wilson.z", Lines(z), Phrase("wilson.z.table"), level=percent(level))
        yield Step("wilson.centre", Lines(centre))
        yield Step("wilson.margin", Lines(margin))
        notices = [Notice("all_or_none")] if successes[0] in (0, trials[0]) else []
        yield Step("wilson.ends", Lines(interval), *notices, level=percent(level))

    options = {"confidence_level": level.value, "bound": bound}
    return Interval("wilson_interval", interval, rows, explain, options)
