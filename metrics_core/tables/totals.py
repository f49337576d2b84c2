"""Arithmetic that shows a row to be the total or the mean of other rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metrics_core.engine import Array

_TOLERANCE = 1e-4
# With nothing else to mark a row, a sum of fewer rows, or a smaller whole number, may well be chance.
_FEWEST_SUMMED = 4
_SMALLEST_WHOLE_TOTAL = 10


def _is_close(shown: Array, exact: Array) -> Array:
    """Whether each number could be the exact one, rounded to the decimal places that it shows."""
    rounding = np.zeros(len(shown))
    for places in 4, 3, 2, 1:
        rounding[shown.round(places) == shown] = 0.51 * 10.0**-places
    is_close: Array = np.abs(shown - exact) <= np.maximum(rounding, _TOLERANCE * np.abs(exact))
    return is_close


def _running(values: Array) -> Array:
    return np.append(0, values.cumsum())


def are_summaries(columns: Sequence[Array], rows: Array, is_sample: Array) -> Array:
    """Whether each row has the sums, or the means, of the samples just above it, just below it, or of all.

    `rows` are in order, and each one ends a group of samples.
    """
    found, height = np.zeros(len(rows), bool), len(is_sample)
    if not columns or not len(rows):
        return found
    # A total and a mean may stand together under one group, so the edges are those of runs of such rows.
    is_apart = np.diff(rows) > 1
    run = np.append(0, is_apart.cumsum())
    above = np.append(0, rows[:-1][is_apart])[run], rows
    below = rows, np.append(rows[1:][is_apart], height)[run]
    spans = above, below, (np.zeros_like(rows), np.full_like(rows, height))
    fits = np.ones((len(spans), 2, len(rows)), bool)
    is_varied = np.zeros((len(spans), len(rows)), bool)
    for values in columns:
        shown, counts = values[rows], is_sample & ~np.isnan(values)
        counted = np.where(counts, values, 0)
        running = _running(counted), _running(counts), _running(counted != 0)
        for n, (start, stop) in enumerate(spans):
            total, count, nonzero = (part[stop] - part[start] for part in running)
            # A row may leave some of its totals out.
            fits[n] &= [_is_close(shown, exact) | np.isnan(shown) for exact in (total, total / count.clip(1))]
            is_varied[n] |= (nonzero > 1) & ~np.isnan(shown)
    found |= (fits.any(axis=1) & is_varied).any(axis=0)
    return found


def unmarked_totals(columns: Sequence[Array], is_sample: Array, most: int) -> list[int]:
    """Rows that only their numbers show to be totals: subtotals in turn, and a total at either end."""
    if not columns or is_sample.sum() <= _FEWEST_SUMMED:
        return []
    rows = None if is_sample.all() else np.flatnonzero(is_sample)
    columns = columns if rows is None else [values[rows] for values in columns]
    found = _subtotals(columns, most) if len(columns) > 1 else []
    last = len(columns[0]) - 1
    for row in {0, last}.difference(found):
        others = slice(1, None) if row == 0 else slice(last)
        parts = [
            (values[row], np.delete(values, [row, *found]) if found else values[others]) for values in columns
        ]
        if all(_is_total(*part) for part in parts) or all(_is_exact_mean(*part) for part in parts):
            found.append(row)
    return found if rows is None else rows[found].tolist()


def _is_distinctive(total: float) -> bool:
    return abs(total) >= _SMALLEST_WHOLE_TOTAL or total % 1 > 0


def _sum(values: Array) -> float:
    total = float(values.sum())
    return total if total == total else float(np.nansum(values))


def _is_total(shown: float, values: Array) -> bool:
    is_equal = abs(shown - _sum(values)) <= _TOLERANCE * abs(shown)
    return (
        is_equal
        and len(values) >= _FEWEST_SUMMED
        and _is_distinctive(shown)
        and int(np.count_nonzero(values)) > 1
    )


def _is_exact_mean(shown: float, values: Array) -> bool:
    """Only a mean written to many places is beyond chance."""
    if len(values) < _FEWEST_SUMMED or round(shown, 4) == shown or (values[:_FEWEST_SUMMED] == shown).any():
        return False
    return abs(shown - _sum(values) / len(values)) <= 1e-9 * abs(shown)


def _subtotals(columns: Sequence[Array], most: int) -> list[int]:
    """Rows that each add up the rows since the last. Among negative numbers that could be chance."""
    found: list[int] = []
    start, size, largest = 0, 64, float(np.fmax.reduce(columns[0]))
    while len(found) < most and start < len(columns[0]):
        parts = np.array([values[start : start + size] for values in columns])
        before = parts.cumsum(axis=1) - parts
        is_plain = np.logical_and.accumulate((parts >= 0).all(axis=0))
        is_total = (np.abs(parts - before) <= _TOLERANCE * parts).all(axis=0) & is_plain
        is_total &= ((parts > 0).cumsum(axis=1) > 2).all(axis=0)
        hits = (n for n in np.flatnonzero(is_total).tolist() if all(map(_is_distinctive, parts[:, n])))
        if (hit := next(hits, None)) is not None:
            found.append(start + hit)
            start, size = start + hit + 1, 64
        elif is_plain[-1] and before[0, -1] <= largest and start + size < len(columns[0]):
            size *= 4
        else:
            break
    return found if len(found) > 1 or (found and found[0] >= _FEWEST_SUMMED) else []
