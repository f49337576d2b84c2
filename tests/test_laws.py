"""What must hold for every metric, whatever scikit-learn says."""

import gc
import re
import weakref
from fractions import Fraction

import numpy as np
import pytest
from cases import assert_same, solved_calls

import metrics_core as mc


def same(first, second):
    assert_same(first.value, second.value, rtol=1e-9, atol=1e-10)


def comparable_calls(metric):
    """Calls whose result is numbers alone, and not a number for each row."""
    for true, predicted, options, _ in solved_calls(metric, 20):
        settled = {"output_dict": True, "samplewise": False, "drop_intermediate": False}
        options |= {name: value for name, value in settled.items() if name in options}
        yield true, predicted, options, metric.call(true, predicted, **options)


def test_row_order_does_not_matter(metric):
    for true, predicted, options, derivation in comparable_calls(metric):
        # A curve's points are in order, so they can only be reversed.
        order = (
            np.random.default_rng(0).permutation(len(true)) if metric.name != "auc" else slice(None, None, -1)
        )
        shuffled = {
            name: value[order] if name in metric.column_options else value for name, value in options.items()
        }
        moved = predicted[order][:, order] if options.get("metric") == "precomputed" else predicted[order]
        again = metric.call(true[order], moved, **shuffled)
        if metric.name == "silhouette_samples":
            assert_same(again.value, derivation.value[order])
        else:
            same(again, derivation)


def test_a_weight_is_a_repeat(metric):
    if not metric.takes_weights:
        with pytest.raises(TypeError):
            metric.function([0, 1], [0, 1], sample_weight=[1, 2])
        return
    for true, predicted, options, _ in comparable_calls(metric):
        options.pop("sample_weight", None)
        if options.get("multi_class") == "ovo" or (len(true) == 1 and re.match("[rd]2_", metric.name)):
            continue
        times = np.random.default_rng(1).integers(1, 4, len(true))
        repeated = metric.call(true.repeat(times, axis=0), predicted.repeat(times, axis=0), **options)
        same(metric.call(true, predicted, sample_weight=times, **options), repeated)


def test_renaming_classes_or_shifting_numbers_keeps_the_score(metric):
    for true, predicted, options, derivation in comparable_calls(metric):
        kind = metric.inputs.kind
        if re.search("deviance|tweedie", metric.name):
            power = options.get("power", 1 if "poisson" in metric.name else 2)
            scale = 1 if metric.name.startswith("d2") else 2.0 ** (2 - power)
            assert_same(metric.call(2 * true, 2 * predicted, **options).value, scale * derivation.value)
        elif kind == "numbers":
            options |= {"alpha": 1 - options["alpha"]} if "alpha" in options else {}
            same(
                metric.call(*((predicted, true) if "log" in metric.name else (-true, -predicted)), **options),
                derivation,
            )
        elif kind in ("curve", "relevance"):
            same(
                metric.call(
                    *((true + 64, predicted) if kind == "curve" else (true, 4 * predicted)), **options
                ),
                derivation,
            )
        elif true.ndim == 1 and metric.name != "classification_report":
            rename = np.vectorize(lambda label: f"«{label if isinstance(label, str) else label + 500}»")
            renamed = {
                name: rename(value).tolist()
                if value is not None and (name == "labels" or (name == "pos_label" and predicted.ndim == 1))
                else value
                for name, value in options.items()
            }
            other = predicted if metric.inputs.has_one_truth else rename(predicted)
            same(metric.call(rename(true), other, **renamed), derivation)


def test_no_prediction_beats_the_truth(scorer):
    example, inputs = scorer.examples[0], scorer.inputs
    perfect = np.array(example.true)
    if inputs.has_one_truth:
        marks = np.equal.outer(perfect, np.unique(perfect)) * 1.0
        perfect = marks if np.ndim(example.predicted) == 2 else marks[:, 1]
        perfect = 2 * perfect - 1 if inputs.scale == "margin" else perfect
        perfect = 1e9 * perfect + example.predicted if inputs.kind == "points" else perfect
    perfect = perfect + 1e-30 if "tweedie" in scorer.name else perfect
    best, actual = scorer.call(example.true, perfect, **example.options).value, scorer.solve(example).value
    if scorer.name not in (
        "auc",
        "lift_at_depth",
        "dcg_score",
        "coverage_error",
        "mutual_info_score",
        "calinski_harabasz_score",
        "inertia_score",
        "demographic_parity_difference",
    ):
        assert best == pytest.approx(1 if scorer.higher_is_better else 0, abs=1e-7)
    assert scorer.higher_is_better is None or (actual < best) == scorer.higher_is_better


def test_the_exact_value_is_the_value(metric):
    for *_, derivation in solved_calls(metric, 40):
        if derivation.exact is not None:
            assert all(type(part) is Fraction for part in np.ravel(derivation.exact))
            np.testing.assert_allclose(
                np.ravel(np.array(derivation.exact, float)), derivation.numbers, rtol=1e-9, atol=1e-12
            )


def test_scoring_leaves_its_inputs_alone(metric):
    for rows in 9, 40_000:
        true, predicted, options, _ = next(solved_calls(metric, 1, rows))
        true.flags.writeable = predicted.flags.writeable = False
        assert metric.call(true, predicted, **options).to_text()


@pytest.mark.parametrize("rows", [9, 40_000])
def test_changing_an_array_afterwards_never_changes_the_working(metric, rows):
    for true, predicted, options, derivation in solved_calls(metric, 2, rows):
        before = metric.call(true.copy(), predicted.copy(), **options).to_text()
        predicted[:] = predicted[::-1].copy()
        try:
            after = derivation.to_text()
        except mc.InputError as error:
            assert error.id == "changed" and rows > 9
        else:
            assert after == before or derivation.value == metric.call(true, predicted, **options).value


def test_working_once_read_is_safe_from_later_changes():
    true, predicted = np.arange(50_000.0), np.zeros(50_000)
    derivation = mc.mean_absolute_error(true, predicted)
    before = derivation.to_text()
    predicted += 1
    assert derivation.to_text() == before


def test_a_derivation_is_freed_as_soon_as_it_is_dropped(metric):
    for true, predicted, options, _ in solved_calls(metric, 4):
        derivation = metric.call(true, predicted, **options)
        derivation.to_text()
        arrays = [weakref.ref(data.array) for data in derivation.inputs]
        gc.disable()
        try:
            del derivation
            assert all(array() is None for array in arrays)
        finally:
            gc.enable()
