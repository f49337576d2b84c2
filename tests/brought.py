"""Scores whatever the readers return with scikit-learn, going only by the roles that they give."""

import numpy as np
import pytest
import scipy.special
import sklearn.metrics

from metrics_core import InputError
from metrics_core.inputs.typed import are_numbers, parse_number
from metrics_core.registry import METRICS
from metrics_core.tables.parsed import Counts
from metrics_core.tables.reading import parse_file, parse_text


def values(column):
    texts = list(column)
    if not are_numbers(texts):
        return np.array(texts)
    truth_values = {"True": 1, "False": 0}
    return np.array([float(truth_values[t] if t in truth_values else parse_number(t)) for t in texts])


def cells(parsed):
    return {
        name: list(column) for name, column in zip(parsed.content.names, parsed.content.columns, strict=True)
    }


def matrix(parsed):
    return [[int(cell) for cell in row] for row in parsed.content.cells]


def note_ids(parsed):
    return [note.key.rpartition(".")[2] for note in parsed.content.notes]


def score(parsed, metric=None, model=None, **options):
    """The value of the first call, or of `metric`."""
    assert not isinstance(parsed.content, Counts) and len(parsed.roles) == len(parsed.content.columns)
    metric = metric or next(iter(parsed.calls))
    options = {**parsed.calls.get(metric, {}), **options}
    kind = METRICS[metric].inputs.kind

    def side(role_kind, model=None):
        pairs = zip(parsed.roles, parsed.content.columns, strict=True)
        found = [
            (role.label, values(c))
            for role, c in pairs
            if role.kind == role_kind and model in (None, role.model)
        ]
        if kind == "scores" and len(found) > 1:
            found.sort(key=lambda pair: int(pair[0]) if pair[0].isdecimal() else pair[0])
        array = np.column_stack([column for _, column in found]) if found else None
        return [label for label, _ in found], array[:, 0] if len(found) == 1 else array

    if kind == "points":
        return getattr(sklearn.metrics, metric)(side("coordinate")[1], side("prediction")[1], **options)
    _, truth = side("truth")
    labels, predicted = side("score" if kind in ("scores", "relevance") else "prediction", model)
    if (weights := side("weight")[1]) is not None:
        options["sample_weight"] = weights
    if parsed.are_logits and kind == "scores":
        predicted = (
            scipy.special.softmax(predicted, 1) if predicted.ndim > 1 else scipy.special.expit(predicted)
        )
    if kind == "scores" and predicted.ndim == 1:
        truth = (truth == type(truth[0].item())(labels[0])).astype(int)
        options.pop("pos_label", None)
    if eps := options.pop("eps", None):
        predicted = predicted.clip(eps, 1 - eps)
    return getattr(sklearn.metrics, metric)(truth, predicted, **options)


def refusal_of(content, wanted="", **settings):
    """The id of the refusal, whose message must exist in both languages."""
    with pytest.raises(InputError) as caught:
        (parse_text if isinstance(content, str) else parse_file)(content, wanted, **settings)
    assert caught.value.message("zh") != caught.value.message("en")
    return caught.value.id.removeprefix("table.")
