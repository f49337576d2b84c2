"""Seeded random calls for any catalogued metric."""

import re

import numpy as np
import pytest
from course import RANDOM_CALLS

from metrics_core.registry import METRICS

NAMES = np.array(["ant", "bee", "cat", "dog", "eel", "fox"])
NUMBERS = {
    "k": [1, 2, 3],
    "beta": [0, 0.5, 1, 2],
    "digits": [0, 2, 4],
    "alpha": [0, 0.1, 0.25, 0.5, 0.9, 1],
    "power": [-1, 0, 1, 1.5, 2, 3],
    "max_fpr": [None, None, None, 0.3, 0.5],
    "log_base": [2, 10, 1.5],
}
EXAMPLES = [(metric, example) for metric in METRICS.values() for example in metric.examples]
SCORED_EXAMPLES = [pytest.param(m, e, id=f"{m.name}-{e.id}") for m, e in EXAMPLES if m.is_score]
EXAMPLE_IDS = [f"{metric.name}-{example.id}" for metric, example in EXAMPLES]


def generator(metric, seed):
    return np.random.default_rng(np.array([seed, *metric.name.encode()], np.uint32))


def _rounded(rng, values):
    """Sometimes as typed by hand, with ties; sometimes as a model gives them."""
    return values.round(rng.choice([0, 1, 2, 17]))


def _data(metric, rng, rows):
    inputs, classes = metric.inputs, int(rng.integers(2, 6))
    is_wide = inputs.widens_by is not None and rng.random() < 0.35
    shape = (rows, classes) if is_wide else (rows,)
    if inputs.kind == "numbers":
        low = 0 if re.search("log|deviance|tweedie", metric.name) else -20
        return [_rounded(rng, rng.uniform(low, 20, shape)) + (low == 0 and rows > 20) for _ in range(2)], {}
    if inputs.kind == "curve":
        across, up = _rounded(rng, rng.uniform(-5, 5, (2, rows)))
        return [np.sort(across)[:: rng.choice([1, -1])].copy(), up], {}
    if inputs.kind == "relevance":
        shape = rows, 30 if rng.random() < 0.1 and rows < 50 else classes
        return [
            rng.integers(0, 4 if inputs.widens_by == "item" else 2, shape),
            _rounded(rng, rng.random(shape)),
        ], {}
    if inputs.kind == "points":
        clusters = rng.integers(0, classes, rows)
        points = _rounded(rng, rng.normal(size=(rows, rng.integers(1, 4))) * 2 + clusters[:, None])
        return [NAMES[clusters] if rng.random() < 0.3 else clusters, points], {}
    if inputs.kind != "scores" and is_wide:
        return [rng.integers(0, 2, shape) for _ in range(2)], {}
    if (
        inputs.kind == "scores" and (inputs.widens_by is None or rng.random() < 0.3)
    ) or "likelihood" in metric.name:
        classes = 2
    names = [np.arange(classes), np.arange(classes) * 7 - 9, NAMES[:classes]][rng.integers(3)]
    true = rng.choice(names, rows)
    if inputs.kind != "scores":
        return [true, np.where(rng.random(rows) < 0.4, true, rng.choice(names, rows))], {}
    scores = rng.dirichlet(np.ones(classes), rows).round(rng.choice([1, 2, 17]))
    if "multi_class" in metric.defaults and classes > 2:
        scores = (scores + 0.1) / (scores + 0.1).sum(axis=1, keepdims=True)
    if inputs.scale == "margin":
        scores = (4 * scores - 1).round(12)
    is_one_column = classes == 2 and (inputs.fewest_named > 2 or not inputs.widens_by or rng.random() < 0.5)
    labels = {"labels": names.tolist()} if len(set(true)) < classes and "labels" in metric.defaults else {}
    return [true, scores[:, 1] if is_one_column else scores], labels


def _classes(true):
    return list(range(true.shape[1])) if true.ndim == 2 else np.unique(true).tolist()


def _option(option, rng, true, predicted):
    present = _classes(true) if option.kind in ("names", "class", "classes") else None
    match option.kind:
        case "flag":
            return bool(rng.integers(2))
        case "number":
            return NUMBERS[option.name][rng.integers(len(NUMBERS[option.name]))]
        case "names":
            return None if rng.random() < 0.7 else [f"n{n}" for n in range(len(present))]
        case "class" if option.words and predicted.ndim == 2:
            return 1
        case "class":
            return present[rng.integers(len(present))]
        case "classes":
            return (
                rng.permutation(present)[: rng.integers(1, len(present) + 1)].tolist()
                if rng.random() < 0.3
                else None
            )
        case "outputs" if true.ndim == 2 and rng.random() < 0.4:
            return rng.integers(1, 5, true.shape[1]).tolist()
    return option.choices[rng.integers(len(option.choices))]


def random_call(metric, seed, rows=None):
    """(true, predicted, options). Now and then the options do not fit the data."""
    rng = generator(metric, seed)
    rows = rows or int(rng.choice([1, 2, 3, 5, 8, 13, 40, 300]))
    if metric.name in RANDOM_CALLS:
        return RANDOM_CALLS[metric.name](rng, rows)
    # Quadratic here, or a Python loop in scikit-learn.
    rows = min(
        rows, 700 if "silhouette" in metric.name else 9_000 if metric.inputs.kind == "relevance" else rows
    )
    (true, predicted), options = _data(metric, rng, rows)
    for option in metric.options:
        if not (option.name == "labels" and metric.inputs.kind == "scores"):
            options[option.name] = _option(option, rng, true, predicted)
    if options.get("from_logits"):
        predicted = (
            (predicted - 0.4) * rng.choice([1, 10, 30, 2000] if "brier" in metric.name else [1, 10, 20])
        ).round(9)
    if options.get("metric") == "precomputed":
        predicted = np.abs(predicted[:, None] - predicted).sum(axis=2).round(9)
    if metric.takes_weights and rng.random() < 0.4:
        options["sample_weight"] = rng.integers(0, 5, rows) / rng.choice([1, 2, 8]) + (np.arange(rows) == 0)
    return true, predicted, options


def solved_calls(metric, count, rows=None):
    """(true, predicted, options, derivation) for random calls that the metric accepts."""
    seed = 0
    while count:
        true, predicted, options = random_call(metric, seed := seed + 1, rows)
        try:
            derivation = metric.call(true, predicted, **options)
        except ValueError:
            assert seed < 2000
            continue
        count -= 1
        yield true, predicted, options, derivation


def assert_same(value, expected, rtol=1e-8, atol=1e-9):
    """The same numbers in the same layout, be it a score, arrays in a tuple, a dictionary or text."""
    if isinstance(expected, dict):
        assert list(value) == list(expected)
        assert_same(tuple(value.values()), tuple(expected.values()), rtol, atol)
    elif isinstance(expected, tuple):
        assert isinstance(value, tuple)
        for part, expected_part in zip(value, expected, strict=True):
            assert_same(part, expected_part, rtol, atol)
    elif expected is None or isinstance(expected, str):
        assert value == expected
    else:
        assert np.shape(value) == np.shape(expected)
        np.testing.assert_allclose(value, expected, rtol=rtol, atol=atol)
