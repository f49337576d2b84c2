"""A row that moves the score is always shown to take part in it."""

from contextlib import suppress

import numpy as np
import pytest
from cases import solved_calls

import metrics_core as mc
from metrics_core.engine import Data
from metrics_core.engine.tracing import takes_part


def lines_of_row(derivation, row):
    """The keys of the worked numbers that a row's panel lists."""
    composer = derivation.composer(row=row + 1)
    composer.document(derivation.metric, derivation.answer, derivation.steps)
    return [
        key
        for key, cell in composer.context.cells.items()
        if cell.quantity.symbol
        and not isinstance(cell.quantity, Data)
        and takes_part(cell, derivation.rows, row)
    ]


def edits(metric, true, predicted, options, row):
    """The call without the row, with its weight changed, and with its numbers moved a little."""
    weights = options.get("sample_weight")
    rest = np.delete(predicted, row, axis=0)
    yield (
        np.delete(true, row, axis=0),
        np.delete(rest, row, axis=1) if options.get("metric") == "precomputed" else rest,
        options | {name: np.delete(options[name], row) for name in metric.column_options if name in options},
    )
    is_row = np.arange(len(true)) == row
    if weights is not None:
        yield true, predicted, {**options, "sample_weight": weights * (1 + is_row)}
    if predicted.dtype.kind == "f":
        yield true, (predicted.T * (1 + 1e-5 * is_row)).T, options


def numbers_of(derivation):
    """A report's pooled line is left out, since a row that is in no count can still decide its name."""
    value = derivation.value
    if derivation.metric == "classification_report":
        value = [part.values() for part in derivation.basis.each] + [derivation.basis.support.values()]
    parts = value if isinstance(value, tuple | list) else [value]
    return np.concatenate([np.ravel(part) for part in parts if part is not None]).tolist()


@pytest.mark.parametrize("rows", [3, 7, 40])
def test_a_row_that_moves_the_result_has_a_line(metric, rows):
    for true, predicted, options, derivation in solved_calls(metric, 10 if rows < 10 else 2, rows):
        for row in range(0, rows, 1 if rows < 10 else 7):
            if lines_of_row(derivation, row):
                continue
            for *sides, changed in edits(metric, true, predicted, options, row):
                with suppress(mc.InputError):
                    edited = numbers_of(metric.call(*sides, **changed))
                    assert edited == pytest.approx(numbers_of(derivation), rel=1e-12, nan_ok=True)


def test_a_negative_is_among_the_false_positives_at_every_threshold_that_it_reaches():
    derivation = mc.average_precision_score([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    assert lines_of_row(derivation, 1) == ["fp:0.8", "fp:0.7", "fp:0.1"]
    assert lines_of_row(derivation, 2) == ["tp:0.7", "tp:0.1", "positivespos", "precision_so_far:3"]


def test_a_point_is_in_the_strips_on_either_side_however_far_down():
    derivation = mc.auc(np.arange(500), np.ones(500))
    assert [lines_of_row(derivation, row) for row in (0, 250, 499)] == [
        ["strip:1"],
        ["strip:250", "strip:251"],
        ["strip:499"],
    ]


def test_a_positive_far_down_the_order_has_its_own_precision_shown():
    derivation = mc.average_precision_score(np.arange(500) % 2, np.arange(500))
    assert "precision_so_far:252" in lines_of_row(derivation, 251)


def test_a_row_in_no_other_count_is_a_true_negative():
    derivation = mc.multilabel_confusion_matrix([0, 1, 2], [0, 2, 2])
    assert set(lines_of_row(derivation, 0)) == {"tp:0", "tn:1", "tn:2"}
