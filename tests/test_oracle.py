"""Values agree with scikit-learn."""

import inspect
import math
import re
import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.special
import sklearn.metrics
from cases import EXAMPLE_IDS, EXAMPLES, assert_same, random_call, solved_calls
from course import ORACLES
from plain_rates import RATES, f_of_means, rate

import metrics_core as mc
from metrics_core.registry import METRICS
from metrics_core.snippet import sklearn_call

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")


def oracle(name, true, predicted, options):
    # It recognises only NumPy's own NaN.
    options = {key: np.nan if value is math.nan else value for key, value in options.items()}
    if name in ORACLES:
        return ORACLES[name](true, predicted, **options)
    if name in RATES:
        return rate(name, true, predicted, **options)
    if options.get("average") == "macro_pr":
        return f_of_means(true, predicted, **options)
    if not options.pop("squared", True):
        name = f"root_{name}"
    if options.pop("from_logits", False):
        predicted = (
            scipy.special.softmax(predicted, axis=1)
            if predicted.ndim == 2
            else scipy.special.expit(predicted)
        )
    if "pos_label" not in inspect.signature(getattr(sklearn.metrics, name)).parameters:
        positive = options.pop("pos_label", None)
        if positive is not None and predicted.ndim == 1 and len(options.get("labels") or set(true)) == 2:
            true = (true == positive).astype(int)
            options["labels"] = [0, 1]
            if name == "hinge_loss" and true.all():
                # It takes rows that are all positive for negative ones.
                predicted = -predicted
    if (eps := options.pop("eps", "auto")) != "auto":
        predicted = np.clip(
            predicted if predicted.ndim == 2 else np.c_[1 - predicted, predicted], eps, 1 - eps
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sides = (predicted, true) if METRICS[name].inputs.kind == "points" else (true, predicted)
        return getattr(sklearn.metrics, name)(*sides, **options)


# Where the value is 0/0, scikit-learn returns rounding noise or infinity.
UNDEFINED = {
    "ami_undefined",
    "ami_all_alone",
    "one_class_chance",
    "perfect_baseline",
    "flat_truth",
    "flat_truth_unforced",
    "no_entities",
}
# Its order for tied items is that of an unstable sort.
UNDEFINED |= {"ties_ignored"}


def assert_agrees(derivation, expected):
    if UNDEFINED.isdisjoint(notice.id for notice in derivation.notices):
        # Its distances come from dot products, which keep only half of the digits near 0.
        is_rough = METRICS[derivation.metric].inputs.kind == "points"
        assert_same(derivation.value, expected, atol=1e-6 if is_rough else 1e-9)


def test_random_calls_agree_or_are_refused_alike(metric):
    for seed in range(120):
        true, predicted, options = random_call(metric, seed)
        try:
            expected = oracle(metric.name, true, predicted, options)
        except ZeroDivisionError:
            assert math.isnan(metric.call(true, predicted, **options).value)
        except (ValueError, NotImplementedError):
            with pytest.raises(mc.InputError):
                metric.call(true, predicted, **options)
        else:
            assert_agrees(metric.call(true, predicted, **options), expected)


def test_inputs_that_span_many_blocks_agree(metric):
    for true, predicted, options, derivation in solved_calls(metric, 5, rows=70_001):
        assert_agrees(derivation, oracle(metric.name, true, predicted, options))


def _pandas(array, dtype=None):
    index = range(len(array), 0, -1)
    return (pd.Series if array.ndim == 1 else pd.DataFrame)(array, index=index).pipe(
        lambda frame: frame.astype(dtype) if dtype else frame
    )


FORMS = {
    "list": np.ndarray.tolist,
    "tuple": lambda array: tuple(array.tolist()),
    "pandas": _pandas,
    "nullable": lambda array: _pandas(array).convert_dtypes(),
    "category": lambda array: _pandas(array, "category"),
    "object": lambda array: array.astype(object),
    "column": lambda array: array.reshape(len(array), -1),
    "fortran": np.asfortranarray,
}


def test_every_input_form_gives_the_same_value(metric):
    for true, predicted, options, derivation in solved_calls(metric, 8):
        again = {
            name: metric.call(form(true), form(predicted), **options).value for name, form in FORMS.items()
        }
        assert_same(again, dict.fromkeys(FORMS, derivation.value), rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize(
    "metric", [m for m in METRICS.values() if m.name not in ORACLES], ids=lambda m: m.name
)
def test_signatures_follow_scikit_learn(metric):
    ours = inspect.signature(metric.function).parameters
    if metric.name in RATES:
        recall = inspect.signature(sklearn.metrics.recall_score).parameters
        theirs = {name: recall[name] for name in ("y_true", "y_pred", "pos_label", "average")}
    else:
        theirs = dict(inspect.signature(getattr(sklearn.metrics, metric.name)).parameters)
    assert set(ours) - set(theirs) <= {"eps", "squared", "pos_label", "from_logits"}
    for name in theirs.keys() - {"warn_for", "contingency", "sample_size", "random_state", "kwds"}:
        parameter = theirs[name]
        assert ours[name].kind == parameter.kind
        assert repr(ours[name].default) == repr(parameter.default) or parameter.default == "deprecated"
    assert tuple(ours)[:2] == metric.inputs.arguments


def test_every_option_has_a_control(metric):
    # The names above the columns of scores stand for `labels`.
    named = {"labels"} if metric.inputs.kind == "scores" else set()
    assert set(metric.defaults) - {*metric.column_options, "y_pred"} | named == {
        *metric.starting_options,
        *named,
    }


def test_the_catalogue_holds_every_public_metric():
    from_scikit_learn = {name for name in mc.__all__ if hasattr(sklearn.metrics, name)}
    assert len(from_scikit_learn) == 66 and set(METRICS) == {*from_scikit_learn, *RATES, *ORACLES}
    assert all(getattr(mc, name) is metric.function for name, metric in METRICS.items())


def run(call):
    # These libraries come with the `bench` extra.
    for library in re.findall(
        r"^(?:from|import) (seqeval|pycocotools|sacrebleu|rouge_score|jiwer)\b", call, re.M
    ):
        pytest.importorskip(library)
    namespace = {"print": lambda value: None}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(call, namespace)
    return namespace.get("score", namespace.get("result"))


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_the_call_shown_for_each_example_reproduces_it(metric, example):
    assert_agrees(
        metric.solve(example), run(sklearn_call(metric, example.true, example.predicted, example.options))
    )


def test_the_call_shown_for_any_options_reproduces_them(metric):
    for true, predicted, options, derivation in solved_calls(metric, 25):
        listed = {name: v.tolist() if isinstance(v, np.ndarray) else v for name, v in options.items()}
        assert_agrees(derivation, run(sklearn_call(metric, true.tolist(), predicted.tolist(), listed)))


@pytest.mark.parametrize("clusters", [(2, 3), (40, 60), (700, 5)])
def test_expected_information_agrees_for_skewed_groups(clusters):
    rng = np.random.default_rng(clusters)
    true, predicted = [(rng.random(6000) ** 4 * count).astype(int) for count in clusters]
    predicted[:2000] = true[:2000] % clusters[1]
    expected = sklearn.metrics.adjusted_mutual_info_score(true, predicted)
    assert math.isclose(mc.adjusted_mutual_info_score(true, predicted).value, expected, rel_tol=1e-9)


CURVES = ["roc_curve", "precision_recall_curve", "det_curve", "confusion_matrix_at_thresholds"]


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("decimals", [5, 15])
def test_a_long_curve_agrees_and_its_arrays_are_the_callers_own(name, is_weighted, decimals):
    rng = np.random.default_rng(decimals)
    true = rng.integers(0, 2, 100_000)
    scores = rng.beta(2 + true, 3 - true).round(decimals)
    options = {"sample_weight": rng.integers(1, 4, len(true))} if is_weighted else {}
    spoiled, intact = [getattr(mc, name)(true, scores, **options) for _ in range(2)]
    assert_same(spoiled.value, oracle(name, true, scores, options))
    for array in spoiled.value:
        array[:] = 7
    assert spoiled.to_text() == intact.to_text()


@pytest.mark.parametrize("power", [-1, 1, 1.3, 2, 3])
def test_long_deviances_agree_at_any_power(power):
    rng = np.random.default_rng(0)
    true = rng.lognormal(2, 1, 70_001)
    guess = true * rng.lognormal(0, 0.1, len(true))
    for name in "mean_tweedie_deviance", "d2_tweedie_score":
        expected = oracle(name, true, guess, {"power": power})
        assert math.isclose(getattr(mc, name)(true, guess, power=power).value, expected, rel_tol=1e-11)


def test_label_ranking_average_precision_scores_a_single_column():
    true, scores = [[1], [0], [1]], [[0.2], [0.9], [0.5]]
    derivation = mc.label_ranking_average_precision_score(true, scores)
    assert derivation.value == sklearn.metrics.label_ranking_average_precision_score(true, scores) == 1
    assert "LRAP = 1" in derivation.to_text() and mc.diagnose(derivation, 1) == []
    with pytest.raises(mc.InputError, match="nothing to rank"):
        mc.label_ranking_average_precision_score([1, 0, 1], [0.2, 0.9, 0.5])
