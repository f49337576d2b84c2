"""pass@k: the chance that at least one of k generated solutions is correct."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Constant, Measurements, Symbol, total
from metrics_core.engine.ops.combinations import MOST_WAYS, RatioOfWays, choose
from metrics_core.inputs.arrays import ArrayLike, as_numbers, error_at, require_finite, require_rows
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_count
from metrics_core.render.steps import Lines, Notice, Step

MOST_SAMPLES = 10_000

GENERATED = Symbol("generated", "n", tone="true")
PASSED = Symbol("passed", "c", tone="predicted")
K = Symbol("attempts", "k")
ALL_WAYS = Symbol("all_ways", "A")
FAILING_WAYS = Symbol("failing_ways", "F")
CHANCE = Symbol("pass_chance", "p", is_ratio=True)
PROBLEMS = Symbol("problems", "m")
PASS_AT_K = Symbol("pass_at_k", "pass@k", is_ratio=True)


def pass_at_k(n_samples: ArrayLike, n_correct: ArrayLike, *, k: int) -> Derivation:
    """pass@k: the chance that k of a problem's n solutions include a correct one, averaged over problems.

    Args:
        n_samples: How many solutions were generated for each problem, or one number for them all.
        n_correct: How many of them passed the tests.
        k: How many are drawn. No problem may have fewer solutions than this.

    Returns: A `Derivation` whose `value` is from 0 to 1: the mean of 1 − C(n − c, k) / C(n, k).

    Example:
        >>> mc.pass_at_k([5], [2], k=2).exact
        Fraction(7, 10)
    """
    require_count(k, "k")
    generated, passed = _read(n_samples, n_correct, k)
    rows = Axis.of_rows(len(passed), width=0)
    n = Measurements(generated, (rows,), "n_samples").named(GENERATED)
    c = Measurements(passed, (rows,), "n_correct").named(PASSED)
    drawn, most = Constant(int(k)).named(K), int(generated.max())
    ways = []
    if min(k, most - k) < 32 and math.comb(most, k) <= MOST_WAYS:
        ways = [choose(n, drawn).named(ALL_WAYS), choose(n - c, drawn).named(FAILING_WAYS)]
    chance = (1 - (ways[1] / ways[0] if ways else RatioOfWays(n - c, n, drawn))).named(CHANCE)
    score = (total(chance, rows) / Constant(rows.size).named(PROBLEMS)).named(PASS_AT_K)

    def explain() -> Iterator[Step]:
        certain = [Notice("certain_pass")] if (generated - passed < k).any() else []
        if ways:
            yield Step("combinations.all", Lines(ways[0]), k=int(k))
            yield Step("combinations.failing", Lines(ways[1]), *certain, k=int(k))
            yield Step("combinations.chance", Lines(chance))
        else:
            yield Step("combinations.ratio", Lines(chance), *certain, k=int(k))
        yield Step("combinations.mean" if rows.size > 1 else "combinations.only", Lines(score))

    return Derivation("pass_at_k", score, rows, explain, options={"k": k})


def _counts(given: ArrayLike, argument: str) -> Array:
    counts = as_numbers([given] if np.isscalar(given) else given, argument).astype(np.float64, copy=False)
    if counts.ndim > 1:
        raise InputError("attempts.one_each", argument)
    if (faulty := (counts < 0) | (counts > MOST_SAMPLES) | (counts != counts.round())).any():
        require_finite(counts, argument)
        raise error_at(faulty, "attempts.not_count", argument, counts, most=f"{MOST_SAMPLES:,}")
    return counts


def _read(n_samples: ArrayLike, n_correct: ArrayLike, k: int) -> tuple[Array, Array]:
    generated, passed = _counts(n_samples, "n_samples"), _counts(n_correct, "n_correct")
    if np.isscalar(n_samples):
        generated = generated.repeat(len(passed))
    require_rows(("n_samples", len(generated)), ("n_correct", len(passed)))
    if (is_over := passed > generated).any():
        row = int(is_over.argmax())
        correct, samples = int(passed[row]), int(generated[row])
        raise InputError("attempts.above_samples", "n_correct", row=row + 1, correct=correct, samples=samples)
    if k > (fewest := int(generated.min())):
        row, fixes = int(generated.argmin()) + 1, [{"k": fewest}] if fewest else []
        raise InputError("attempts.below_k", "n_samples", row=row, fixes=fixes, samples=fewest, k=shown(k))
    return generated, passed
