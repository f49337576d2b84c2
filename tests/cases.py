"""Seeded random calls for any catalogued metric."""

import numpy as np

from metrics_core.catalog import METRICS

NAMES = np.array(["ant", "bee", "cat", "dog", "eel", "fox"])
EXAMPLES = [(metric, example) for metric in METRICS.values() for example in metric.examples]
EXAMPLE_IDS = [f"{metric.name}-{example.id}" for metric, example in EXAMPLES]


def generator(metric, seed):
    return np.random.default_rng([seed, *metric.name.encode()])


def _rounded(rng, values):
    """Sometimes as typed by hand, with ties; sometimes as a model gives them."""
    return values.round(rng.choice([0, 1, 2, 17]))


def _data(metric, rng, rows):
    inputs, classes = metric.inputs, int(rng.integers(2, 6))
    is_wide = inputs.widens_by is not None and rng.random() < 0.35
    shape = (rows, classes) if is_wide else (rows,)
    if inputs.holds == "numbers":
        low = 0 if "log" in metric.name else -20
        return [_rounded(rng, rng.uniform(low, 20, shape)) for _ in range(2)], {}
    if inputs.holds != "scores" and is_wide:
        return [rng.integers(0, 2, shape) for _ in range(2)], {}
    names = [np.arange(classes), np.arange(classes) * 7 - 9, NAMES[:classes]][rng.integers(3)]
    true = rng.choice(names, rows)
    if inputs.holds != "scores":
        return [true, np.where(rng.random(rows) < 0.4, true, rng.choice(names, rows))], {}
    scores = rng.dirichlet(np.ones(classes), rows).round(rng.choice([1, 2, 17]))
    is_one_column = classes == 2 and (inputs.fewest_named > 2 or rng.random() < 0.5)
    labels = {"labels": names.tolist()} if len(set(true)) < classes else {}
    return [true, scores[:, 1] if is_one_column else scores], labels


def _option(option, rng, true, predicted):
    present = list(range(true.shape[1])) if true.ndim == 2 else sorted({*true.tolist()})
    match option.kind:
        case "flag":
            return bool(rng.integers(2))
        case "count":
            return int(rng.integers(1, 4))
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
    (true, predicted), options = _data(metric, rng, rows)
    for option in metric.options:
        if not (option.name == "labels" and metric.inputs.holds == "scores"):
            options[option.name] = _option(option, rng, true, predicted)
    if metric.takes_weights and rng.random() < 0.4:
        options["sample_weight"] = rng.integers(0, 5, rows) / rng.choice([1, 2, 8]) + (np.arange(rows) == 0)
    return true, predicted, options


def solved_calls(metric, count, rows=None):
    """(true, predicted, options, derivation) for random calls that the metric accepts."""
    seed = 0
    while count:
        true, predicted, options = random_call(metric, seed := seed + 1, rows)
        try:
            derivation = metric.function(true, predicted, **options)
        except ValueError:
            assert seed < 2000
            continue
        count -= 1
        yield true, predicted, options, derivation
