"""Problems about forecasts, fit and correlation."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom


def _near(rng: SeededRandom, true: list[int], reach: int) -> list[int]:
    return [max(1, y + rng.between(-reach, reach)) for y in true]


def _with_whole_mean(rng: SeededRandom, rows: int) -> list[int]:
    while sum(values := rng.several(range(1, 13), rows)) % rows or len(set(values)) < 3:
        pass
    return values


def _smape(rng: SeededRandom, level: int) -> Example:
    """Each pair has a round mean. Level 2 has an actual value of 0, and level 3 a 0/0 as well."""
    pairs = []
    for middle in rng.several((10, 20, 40, 50, 100), 3):
        half = middle * rng.between(-4, 4) // 10
        pairs.append((middle + half, middle - half))
    pairs = rng.shuffled([*pairs, *[(0, rng.between(1, 5)), (0, 0)][: level - 1]])
    return problem([y for y, _ in pairs], [guess for _, guess in pairs])


def _wape(rng: SeededRandom, level: int) -> Example:
    """Level 2 has an actual value of 0, and level 3 a negative one."""
    true = rng.several(range(5, 45, 5), 4)
    true = rng.shuffled([*true, *[[], [0], [-rng.one_of((5, 10, 20))]][level - 1]])
    return problem(true, [y + rng.between(-5 if y else 1, 6) for y in true])


def _mase(rng: SeededRandom, level: int) -> Example:
    """Level 2 has a longer history, and level 3 a season."""
    season = rng.shuffled([10, 20, 30, 40][: rng.between(2, 4)]) if level == 3 else [rng.between(15, 30)]
    known = len(season) + (5 if level == 2 else 4)
    series = _near(rng, [season[t % len(season)] + t // 2 for t in range(known + 3 + (level == 2))], 4)
    options = {"y_train": series[:known], **({"sp": len(season)} if level == 3 else {})}
    return problem(series[known:], _near(rng, series[known:], 5), **options)


def _adjusted(rng: SeededRandom, level: int) -> Example:
    true = _with_whole_mean(rng, 3 + level)
    return problem(true, _near(rng, true, 3 if level == 3 else 2), n_features=level)


def _huber(rng: SeededRandom, level: int) -> Example:
    """There are errors on both sides of δ."""
    delta = rng.one_of(((2,), (3, 4), (1.5, 2.5))[level - 1])
    sizes = [1, rng.between(5, 9), *rng.several(range(7), 2 + (level > 1))]
    true = rng.several(range(10, 21), len(sizes))
    predicted = [y + size * rng.one_of((1, -1)) for y, size in zip(true, rng.shuffled(sizes), strict=True)]
    return problem(true, predicted, delta=delta)


def _pearson(rng: SeededRandom, level: int) -> Example:
    """Both means are whole. At level 3 the correlation is usually negative."""
    x = _with_whole_mean(rng, 3 + level)
    while sum(y := _near(rng, [13 - value for value in x] if level == 3 else x, 3)) % len(x):
        pass
    return problem(x, y)


def _spearman(rng: SeededRandom, level: int) -> Example:
    """Level 2 has a tie in one column, and level 3 ties in both."""
    rows = 6 if level == 3 else 5
    x, y = [sorted(rng.shuffled(list(range(1, 31)))[:rows]) for _ in range(2)]
    for values in (y, x)[: level - 1]:
        start = rng.below(rows - 2)
        for row in range(start, start + (3 if level == 3 and values is y else 2)):
            values[row] = values[start]
    for _ in range(level + 1):
        row = rng.below(rows - 2)
        other = row + rng.between(1, 2)
        y[row], y[other] = y[other], y[row]
    order = rng.shuffled(list(range(rows)))
    return problem([x[row] for row in order], [y[row] for row in order])


GENERATORS: dict[str, ProblemGenerator] = {
    "symmetric_mean_absolute_percentage_error": _smape,
    "weighted_absolute_percentage_error": _wape,
    "mean_absolute_scaled_error": _mase,
    "adjusted_r2_score": _adjusted,
    "huber_loss": _huber,
    "pearsonr": _pearson,
    "spearmanr": _spearman,
}
