"""The functions that a formula may call. NumPy's of the same names do the same."""

from __future__ import annotations

import operator

import numpy as np

from metrics_core.custom import operations
from metrics_core.custom.operations import Cases, is_test
from metrics_core.custom.value import FormulaError, Value
from metrics_core.engine import Largest, Quantile, Quantity, Smallest, rules, total


def _first_value(*given: object) -> Value:
    for value in given:
        if isinstance(value, Value):
            return value
    raise FormulaError("This works only inside an @mc.metric function, on its arguments or what they give.")


def _each_sample(given: Value) -> Quantity:
    if _first_value(given).samples.rows not in given.quantity.axes:
        raise FormulaError("This needs a value for each sample, but it was given one number.")
    return given.number


def _occurring(values: Value) -> Quantity | None:
    """The cells of a typed matrix that hold any sample."""
    weights = values.samples.weights
    return None if weights is None else weights > 0


def count(values: Value) -> Value:
    """The number of samples that pass a test or, given anything else, of all the samples.

    Example:
        >>> over = mc.metric("regression")(lambda y_true, y_pred: mc.count(y_pred > y_true))
        >>> over([2, 4, 6], [3, 4, 7]).value
        2.0
    """
    return sum(values) if is_test(_first_value(values).quantity) else values.made(values.samples.size)


def sum(values: Value) -> Value:
    """The sum over the samples.

    Example:
        >>> sse = mc.metric("regression")(lambda y_true, y_pred: mc.sum((y_true - y_pred) ** 2))
        >>> sse([2, 4], [3, 7]).value
        10.0
    """
    term = _each_sample(values)
    return values.made(total(term, values.samples.rows, values.samples.weights))


def mean(values: Value) -> Value:
    """The mean over the samples. That of a test is the proportion that pass it.

    Example:
        >>> close = mc.metric("regression")(lambda y_true, y_pred: mc.mean(abs(y_true - y_pred) <= 0.1))
        >>> close([0.3, 1, 2], [0.4, 1, 3]).exact
        Fraction(2, 3)
    """
    return values.made(sum(values).quantity / values.samples.size)


def median(values: Value) -> Value:
    """The median over the samples.

    Example:
        >>> middle = mc.metric("regression")(lambda y_true, y_pred: mc.median(y_pred - y_true))
        >>> middle([2, 4, 6], [3, 4, 9]).value
        1.0
    """
    return values.made(Quantile(_each_sample(values), values.samples.rows, values.samples.weights))


def max(values: Value, *others: object) -> Value:
    """The largest over the samples.

    Example:
        >>> worst = mc.metric("regression")(lambda y_true, y_pred: mc.max(y_pred - y_true))
        >>> worst([2, 4], [3, 7]).value
        3.0
    """
    if others:
        raise FormulaError("mc.max runs over the samples. For two values, use mc.maximum(a, b).")
    return values.made(Largest(_each_sample(values), values.samples.rows, _occurring(values)))


def min(values: Value, *others: object) -> Value:
    """The smallest over the samples.

    Example:
        >>> best = mc.metric("regression")(lambda y_true, y_pred: mc.min(y_pred - y_true))
        >>> best([2, 4], [3, 7]).value
        1.0
    """
    if others:
        raise FormulaError("mc.min runs over the samples. For two values, use mc.minimum(a, b).")
    return values.made(Smallest(_each_sample(values), values.samples.rows, _occurring(values)))


def sqrt(value: Value) -> Value:
    """The square root.

    Example:
        >>> norm = mc.metric("regression")(lambda y_true, y_pred: mc.sqrt(mc.sum((y_true - y_pred) ** 2)))
        >>> norm([0, 0], [3, 4]).value
        5.0
    """
    return _first_value(value).apply(operations.ROOT)


def log(value: Value) -> Value:
    """The natural logarithm.

    Example:
        >>> log_ratio = mc.metric("regression")(lambda y_true, y_pred: mc.mean(mc.log(y_pred / y_true)))
        >>> round(log_ratio([1, 2], [2, 4]).value, 4)
        0.6931
    """
    return _first_value(value).apply(operations.LN)


def exp(value: Value) -> Value:
    """e to the power of a value.

    Example:
        >>> growth = mc.metric("regression")(lambda y_true, y_pred: mc.mean(mc.exp(y_pred - y_true)))
        >>> round(growth([1, 2], [2, 3]).value, 4)
        2.7183
    """
    return _first_value(value).apply(operations.EXP)


def maximum(first: Value | float, second: Value | float) -> Value:
    """The larger of two values, sample by sample.

    Example:
        >>> excess = mc.metric("regression")(lambda y_true, y_pred: mc.sum(mc.maximum(0, y_pred - y_true)))
        >>> excess([2, 4], [5, 1]).value
        3.0
    """
    known = _first_value(first, second)
    return known.made(known.operand(first)).apply(rules.MAXIMUM, second)


def minimum(first: Value | float, second: Value | float) -> Value:
    """The smaller of two values, sample by sample.

    Example:
        >>> sold = mc.metric("regression")(lambda y_true, y_pred: mc.sum(mc.minimum(y_true, y_pred)))
        >>> sold([2, 4], [5, 1]).value
        3.0
    """
    known = _first_value(first, second)
    return known.made(known.operand(first)).apply(rules.MINIMUM, second)


def where(test: Value, then: Value | float, otherwise: Value | float) -> Value:
    """One value where a test passes, and another where it fails.

    Example:
        >>> cost = mc.metric("regression")(lambda y_true, y_pred: mc.sum(mc.where(y_pred < y_true, 5, 1)))
        >>> cost([2, 4], [5, 1]).value
        6.0
    """
    condition = _first_value(test).test
    return test.made(Cases(condition, test.operand(then), test.operand(otherwise)))


Value.from_numpy = {
    np.sum: sum,
    np.mean: mean,
    np.median: median,
    np.max: max,
    np.min: min,
    np.count_nonzero: lambda values: count(values if is_test(values.quantity) else values != 0),
    np.sqrt: sqrt,
    np.log: log,
    np.log1p: lambda value: log(1 + value),
    np.exp: exp,
    np.maximum: maximum,
    np.minimum: minimum,
    np.clip: lambda value, low, high: minimum(maximum(value, low), high),
    np.where: where,
    np.square: lambda value: value**2,
    np.abs: abs,
    # A NumPy number to the left of an operator comes this way.
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.power: operator.pow,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}
