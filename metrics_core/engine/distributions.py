"""Upper tails of the normal, chi-squared, t and binomial distributions, and their inverses."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, partial

_TINY = 1e-300
# From here up, Stirling's series is as precise as a float.
_STIRLING_FROM = 20


def normal_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def chi_squared_tail(value: float) -> float:
    """With one degree of freedom."""
    return math.erfc(math.sqrt(value / 2)) if value >= 0 else 1.0 if value < 0 else math.nan


def t_tail(t: float, df: float) -> float:
    if not df > 0 or math.isnan(t):
        return math.nan
    if t < 0:
        return 1 - t_tail(-t, df)
    ratio = t * t / df
    return 0.0 if math.isinf(ratio) else _beta(df / 2, 0.5, 1 / (1 + ratio), ratio / (1 + ratio)) / 2


def t_density(t: float, df: float) -> float:
    scale = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2
    return math.exp(scale - (df + 1) / 2 * math.log1p(t * t / df))


def fair_coin_tail(heads: float, tosses: float) -> float:
    """The probability of at most so many heads."""
    if not 0 <= heads < tosses:
        return 1.0 if heads >= tosses else 0.0 if heads < 0 else math.nan
    return _beta(tosses - heads, heads + 1, 0.5, 0.5)


@lru_cache(maxsize=256)
def normal_critical(tail: float) -> float:
    """The value that has this probability above it."""
    return _inverse(normal_tail, tail)


@lru_cache(maxsize=256)
def t_critical(tail: float, df: float) -> float:
    return _inverse(partial(t_tail, df=df), tail)


def _inverse(tail_of: Callable[[float], float], tail: float) -> float:
    """Bisection, for a distribution that is symmetric about 0."""
    if not 0 < tail < 1:
        return math.inf if tail == 0 else -math.inf if tail == 1 else math.nan
    if tail >= 0.5:
        return -_inverse(tail_of, 1 - tail) if tail > 0.5 else 0.0
    low, high = 0.0, 1.0
    while tail_of(high) > tail:
        low, high = high, 2 * high
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if tail_of(middle) > tail else (low, middle)
    return high


def _stirling_error(x: float) -> float:
    if x < _STIRLING_FROM:
        return math.lgamma(x) - (x - 0.5) * math.log(x) + x - math.log(2 * math.pi) / 2
    square = x * x
    return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * square)) / square) / square) / x


def _log_ratio(ratio: float, excess: float) -> float:
    """ln(ratio), where `excess` is ratio − 1 without the rounding."""
    return math.log1p(excess) if abs(excess) < 0.5 else math.log(ratio)


def _beta(a: float, b: float, x: float, y: float) -> float:
    """The regularised incomplete beta function at x. `y` is 1 − x, which the caller knows more precisely."""
    if x <= 0 or y <= 0:
        return float(y <= 0)
    # Differences of lgamma would lose a digit for each digit of a and b.
    both, shift = a + b, x * b - y * a
    front = math.sqrt(a * b / (2 * math.pi * both)) * math.exp(
        a * _log_ratio(x * both / a, shift / a)
        + b * _log_ratio(y * both / b, -shift / b)
        + _stirling_error(both)
        - _stirling_error(a)
        - _stirling_error(b)
    )
    if x < (a + 1) / (both + 2):
        return front * _continued_fraction(a, b, x) / a
    return 1 - front * _continued_fraction(b, a, y) / b


def _continued_fraction(a: float, b: float, x: float) -> float:
    """By Lentz's method. It takes about √max(a, b) terms at worst."""
    upper, lower = 1.0, 1 / ((1 - (a + b) * x / (a + 1)) or _TINY)
    value, m = lower, 0
    while True:
        m += 1
        middle = a + 2 * m
        even = m * (b - m) * x / ((middle - 1) * middle)
        for term in even, -(a + m) * (a + b + m) * x / (middle * (middle + 1)):
            lower = 1 / ((1 + term * lower) or _TINY)
            upper = (1 + term / upper) or _TINY
            value *= upper * lower
        if not abs(upper * lower - 1) > 1e-15:
            return value
