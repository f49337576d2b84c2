"""Problems about predicted numbers."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from metrics_core.metrics.generators import ProblemGenerator, problem, weights
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _numbers(
    rng: SeededRandom, rows: int, halves: bool = False, lowest: int = 1
) -> tuple[list[float], list[float]]:
    true: list[float] = [rng.between(lowest, 20) for _ in range(rows)]
    return true, [y + (rng.between(-8, 8) / 2 if halves else rng.between(-6, 6)) for y in true]


def _side_by_side(
    first: tuple[list[Any], list[Any]], second: tuple[list[Any], list[Any]], **options: Any
) -> Example:
    true, predicted = [
        [list(pair) for pair in zip(*sides, strict=True)] for sides in zip(first, second, strict=True)
    ]
    return problem(true, predicted, **options)


def _errors(rng: SeededRandom, level: int) -> Example:
    if level == 1:
        return problem(*_numbers(rng, 4))
    if level == 2:
        return problem(*_numbers(rng, 4, lowest=-9), sample_weight=rng.shuffled([1, 2, 3, 4]))
    first = rng.between(1, 4)
    return _side_by_side(_numbers(rng, 4), _numbers(rng, 4, lowest=-9), multioutput=[first, 5 - first])


def _max_error(rng: SeededRandom, level: int) -> Example:
    return problem(*_numbers(rng, 3 + level, halves=level == 3, lowest=1 if level == 1 else -20))


def _median(rng: SeededRandom, level: int) -> Example:
    weights = {"sample_weight": rng.several((1, 2, 3), 5)} if level == 3 else {}
    return problem(*_numbers(rng, 6 if level == 2 else 5), **weights)


def _percentages(rng: SeededRandom, rows: int, signs: tuple[int, ...] = (1,)) -> tuple[list[int], list[int]]:
    true = [rng.one_of((10, 20, 40, 50, 100, 200)) * rng.one_of(signs) for _ in range(rows)]
    return true, [y + y * rng.between(-5, 5) // 10 for y in true]


def _mape(rng: SeededRandom, level: int) -> Example:
    if level == 3:
        return _side_by_side(_percentages(rng, 2), _percentages(rng, 2, (1, -1)))
    return problem(
        *_percentages(rng, 4), **({"sample_weight": rng.shuffled([1, 2, 3, 4])} if level == 2 else {})
    )


def _log_errors(rng: SeededRandom, level: int) -> Example:
    def counts(rows: int) -> tuple[list[int], list[int]]:
        # One less than a round number, so that the logarithms are of round numbers.
        choices = (1, 3, 7, 15) if level == 1 else (1, 2, 3, 4, 9, 19)
        return rng.several(choices, rows), rng.several(choices, rows)

    return _side_by_side(counts(2), counts(2)) if level == 3 else problem(*counts(2 + level))


def _near_a_round_mean(rng: SeededRandom, level: int) -> Example:
    """A problem whose true mean is whole. Level 2 often does worse than the mean; level 3 has weights."""
    shares = weights(rng, 4)["sample_weight"] if level == 3 else [1] * 4
    while True:
        true = rng.several(range(1, 13), 4)
        if sum(y * w for y, w in zip(true, shares, strict=True)) % sum(shares) == 0:
            break
    reach = 5 if level == 2 else 2
    predicted = [max(1, y + rng.between(-reach, reach)) for y in true]
    return problem(true, predicted, **({"sample_weight": shares} if level == 3 else {}))


def _with_option(generator: ProblemGenerator, name: str, *choices: tuple[float, ...]) -> ProblemGenerator:
    """A generator that also draws an option, from the `choices` for each level."""

    def make(rng: SeededRandom, level: int) -> Example:
        made = generator(rng, level)
        return replace(made, options={**made.options, name: rng.one_of(choices[level - 1])})

    return make


def _amounts(rng: SeededRandom, level: int, choices: tuple[int, ...], has_zeros: bool = False) -> Example:
    rows = 3 if level == 1 else 4
    true, predicted = rng.several(choices, rows), rng.several(choices, rows)
    if has_zeros and level > 1:
        true[rng.below(rows)] = 0
    return problem(true, predicted, **(weights(rng, rows) if level == 3 else {}))


_ALPHAS = (0.8, 0.9), (0.1, 0.25, 0.75), (0.2, 0.7)

GENERATORS: dict[str, ProblemGenerator] = {
    "mean_absolute_error": _errors,
    "mean_squared_error": _errors,
    "root_mean_squared_error": _errors,
    "max_error": _max_error,
    "median_absolute_error": _median,
    "mean_absolute_percentage_error": _mape,
    "mean_squared_log_error": _log_errors,
    "root_mean_squared_log_error": _log_errors,
    "r2_score": _near_a_round_mean,
    "explained_variance_score": _near_a_round_mean,
    "d2_absolute_error_score": _near_a_round_mean,
    "mean_pinball_loss": _with_option(_errors, "alpha", *_ALPHAS),
    "d2_pinball_score": _with_option(_near_a_round_mean, "alpha", *_ALPHAS),
    "mean_poisson_deviance": partial(_amounts, choices=(1, 2, 3, 4, 6), has_zeros=True),
    "mean_gamma_deviance": partial(_amounts, choices=(10, 20, 40, 50, 100)),
    # Squares, so that the powers of 1.5 are whole.
    "mean_tweedie_deviance": _with_option(
        partial(_amounts, choices=(1, 4, 16, 25)), "power", (1.5,), (1.5, 3), (1.5,)
    ),
    "d2_tweedie_score": _with_option(_near_a_round_mean, "power", (1,), (1, 2), (1, 2)),
}
