"""A random table like the teacher's: the same size, classes and style of numbers, and about the same balance.

Teachers keep seeds, so what is drawn must never change. `tests/test_homework_file.py` pins it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from metrics_core.homework.plan import Rows, Table
from metrics_core.seeded_random import SeededRandom

T = TypeVar("T")
MOST_PLACES = 6
# A class with this many samples keeps its total, which is often a round number.
_FEWEST_KEPT = 20


def places_of(values: Sequence[float]) -> int:
    """The decimal places that write all these numbers."""
    return max(0, *[-int(Decimal(repr(value)).normalize().as_tuple().exponent) for value in values])


def _in_steps(values: Sequence[float]) -> tuple[list[int], int, int]:
    """The numbers as whole steps, and that step in units of their last place, and their places."""
    places = min(places_of(values), MOST_PLACES)
    units = [round(value * 10**places) for value in values]
    step = next(
        (step for step in (10_000, 1_000, 100, 50, 10, 5) if any(units) and not any(u % step for u in units)),
        1,
    )
    return [unit // step for unit in units], step, places


def _from_steps(steps: Sequence[int], step: int, places: int) -> tuple[float, ...]:
    return tuple([count * step / 10**places if places else count * step for count in steps])


def _locally_shuffled(items: Sequence[T], rng: SeededRandom, reach: int) -> list[T]:
    """The items, each within about `reach` places of where it was."""
    keys = [10 * place + rng.below(10 * reach + 10) for place in range(len(items))]
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]


def _counts_like(counts: Rows, rng: SeededRandom, spread: int) -> Rows:
    drawn, size = [list(row) for row in counts], len(counts)
    for actual, row in enumerate(drawn):
        for other in range(size):
            reach = spread + min(row[actual], row[other]) * (1 + spread) // 5
            if other != actual:
                moved = rng.between(-min(reach, max(row[other] - 1, 0)), min(reach, max(row[actual] - 1, 0)))
                row[actual], row[other] = row[actual] - moved, row[other] + moved
    if max(map(sum, counts)) < _FEWEST_KEPT:
        source, target, column = drawn[rng.below(size)], drawn[rng.below(size)], rng.below(size)
        if source[column] > 1 and sum(source) > 2:
            source[column] -= 1
            target[rng.below(size)] += 1
    return tuple(map(tuple, drawn))


def _rows_like(table: Table, classes: int, rng: SeededRandom, spread: int) -> Table:
    counts = _counts_like(table.counts(classes), rng, spread)
    pairs = [(u, v) for u, row in enumerate(counts) for v, count in enumerate(row) for _ in range(count)]
    return Table("rows", *zip(*rng.shuffled(pairs), strict=True))


def _in_same_order(rows: list[tuple[T, T]], model: Sequence[float], rng: SeededRandom) -> list[tuple[T, T]]:
    """Ascending rows, in the order that the teacher's column has: rising, falling or none."""
    if list(model) == sorted(model):
        return rows
    return rows[::-1] if list(model) == sorted(model, reverse=True) else rng.shuffled(rows)


def _scores_like(table: Table, rng: SeededRandom, spread: int) -> Table:
    """As many ties as the teacher's scores have, so that every variant's curve has as many points."""
    steps, step, places = _in_steps(table.predicted)
    margin = 1 + (max(steps) - min(steps)) // 8
    low, high = min(steps) - margin, max(steps) + margin
    if min(steps) >= 0:
        low = max(low, min(1, *steps))
    for ceiling in 1, 100:
        if max(table.predicted) <= ceiling:
            high = min(high, max(ceiling * 10**places // step - 1, *steps))
    ties, chosen = list(Counter(sorted(steps)).values()), set[int]()
    # Floyd's sampling without replacement.
    for top in range(high - len(ties) + 1, high + 1):
        pick = rng.between(low, top)
        chosen.add(top if pick in chosen else pick)
    scores = [s for s, count in zip(sorted(chosen), rng.shuffled(ties), strict=True) for _ in range(count)]
    ranked = [label for _, label in sorted(zip(steps, table.true, strict=True))]
    labels = _locally_shuffled(ranked, rng, spread + len(ranked) // 4)
    if rng.below(3) and labels.count(labels[place := rng.below(len(labels))]) > 2:
        labels[place] = 1 - labels[place]
    rows = list(zip(labels, _from_steps(scores, step, places), strict=True))
    return Table("scores", *zip(*_in_same_order(rows, table.predicted, rng), strict=True))


def _ranking_like(table: Table, rng: SeededRandom, spread: int) -> Table:
    """Each list keeps its relevances, so that a stated number of relevant items stays true."""
    lists = [tuple(_locally_shuffled(row, rng, spread * len(row) // 2 + 2)) for row in table.cells]
    return replace(table, cells=tuple(lists))


def _numbers_like(table: Table, rng: SeededRandom, spread: int) -> Table:
    steps, step, places = _in_steps([*table.true, *table.predicted])
    size = len(table.true)
    # The actual values are often rounder than the predictions.
    coarse = max(1, round(_from_steps([1], *_in_steps(table.true)[1:])[0] * 10**places / step))
    actuals = [count // coarse for count in steps[:size]]
    reach = spread + (max(actuals) - min(actuals)) // 6
    floor = 1 if min(steps) > 0 else 0 if min(steps) == 0 else None
    shift = rng.between(-reach, reach)
    moved = [actual + shift + rng.between(-reach, reach) for actual in actuals]
    true = sorted(coarse * (actual if floor is None else max(actual, floor)) for actual in moved)
    errors = rng.shuffled([abs(p - t) for t, p in zip(steps[:size], steps[size:], strict=True)])
    predicted = []
    for actual, typical in zip(true, errors, strict=True):
        error = abs(typical + rng.between(-1, 1) * rng.below(spread + 1 + typical // 3))
        is_under = rng.below(2) and (floor is None or actual - error >= floor)
        predicted.append(actual - error if is_under else actual + error)
    rows = list(zip(_from_steps(true, step, places), _from_steps(predicted, step, places), strict=True))
    return Table("numbers", *zip(*_in_same_order(rows, table.true, rng), strict=True))


def table_like(table: Table, classes: int, rng: SeededRandom, spread: int) -> Table:
    """A `spread` above 1 strays further from the table, for when those near it are used up."""
    match table.kind:
        case "rows":
            return _rows_like(table, classes, rng, spread)
        case "matrix":
            return replace(table, cells=_counts_like(table.cells, rng, spread))
        case "scores":
            return _scores_like(table, rng, spread)
        case "ranking":
            return _ranking_like(table, rng, spread)
        case "numbers":
            return _numbers_like(table, rng, spread)
