"""What must hold for every metric, whatever scikit-learn says."""

from fractions import Fraction

import numpy as np
import pytest
from cases import solved_calls

import metrics_core as mc


def same(first, second):
    np.testing.assert_allclose(first.value, second.value, rtol=1e-9, atol=1e-12)


def test_row_order_does_not_matter(metric):
    for true, predicted, options, derivation in solved_calls(metric, 20):
        order = np.random.default_rng(0).permutation(len(true))
        shuffled = {
            name: value[order] if name == "sample_weight" else value for name, value in options.items()
        }
        same(metric.function(true[order], predicted[order], **shuffled), derivation)


def test_a_weight_is_a_repeat(metric):
    if not metric.takes_weights:
        with pytest.raises(TypeError):
            metric.function([0, 1], [0, 1], sample_weight=[1, 2])
        return
    for true, predicted, options, _ in solved_calls(metric, 20):
        options.pop("sample_weight", None)
        times = np.random.default_rng(1).integers(1, 4, len(true))
        repeated = metric.function(true.repeat(times, axis=0), predicted.repeat(times, axis=0), **options)
        same(metric.function(true, predicted, sample_weight=times, **options), repeated)


def test_renaming_classes_or_shifting_numbers_keeps_the_score(metric):
    for true, predicted, options, derivation in solved_calls(metric, 20):
        if metric.inputs.holds == "numbers":
            is_signed = "log" not in metric.name
            same(
                metric.function(*((-true, -predicted) if is_signed else (predicted, true)), **options),
                derivation,
            )
        elif true.ndim == 1:
            rename = np.vectorize(lambda label: f"«{label if isinstance(label, str) else label + 500}»")
            renamed = {
                name: rename(value).tolist()
                if name in ("labels", "pos_label") and value is not None
                else value
                for name, value in options.items()
            }
            other = predicted if metric.inputs.holds == "scores" else rename(predicted)
            same(metric.function(rename(true), other, **renamed), derivation)


def test_no_prediction_beats_the_truth(metric):
    example = metric.examples[0]
    is_scored = metric.inputs.holds == "scores"
    classes = sorted(set(example.true))
    perfect = [[float(label == c) for c in classes] for label in example.true] if is_scored else example.true
    best = metric.function(example.true, perfect, **example.options).value
    assert best == pytest.approx(1 if metric.higher_is_better else 0, abs=1e-12)
    assert (metric.solve(example).value < best) == metric.higher_is_better


def test_the_exact_value_is_the_value(metric):
    for *_, derivation in solved_calls(metric, 40):
        if derivation.exact is not None:
            assert all(type(part) is Fraction for part in np.ravel(derivation.exact))
            np.testing.assert_allclose(
                np.array(derivation.exact, float), derivation.value, rtol=1e-9, atol=1e-12
            )


def test_scoring_leaves_its_inputs_alone(metric):
    for rows in 9, 40_000:
        true, predicted, options, _ = next(solved_calls(metric, 1, rows))
        true.flags.writeable = predicted.flags.writeable = False
        assert metric.function(true, predicted, **options).to_text()


@pytest.mark.parametrize("rows", [9, 40_000])
def test_changing_an_array_afterwards_never_changes_the_working(metric, rows):
    for true, predicted, options, derivation in solved_calls(metric, 2, rows):
        before = metric.function(true.copy(), predicted.copy(), **options).to_text()
        predicted[:] = predicted[::-1].copy()
        try:
            after = derivation.to_text()
        except mc.InputError as error:
            assert error.id == "changed" and rows > 9
        else:
            assert after == before or derivation.value == metric.function(true, predicted, **options).value


def test_working_once_read_is_safe_from_later_changes():
    true, predicted = np.arange(50_000.0), np.zeros(50_000)
    derivation = mc.mean_absolute_error(true, predicted)
    before = derivation.to_text()
    predicted += 1
    assert derivation.to_text() == before
