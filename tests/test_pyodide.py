"""In the browser's Python, whose default integer has 32 bits, every score and working is the same."""

import hashlib
import math

import numpy as np
import portable
import pytest
from cases import assert_same, random_call, solved_calls
from test_oracle import UNDEFINED, oracle
from test_worksheets import PINNED

from metrics_core.registry import METRICS

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")
MILLION = 1_000_000


def assert_agrees(pyodide, name, calls):
    """Returns how many of the calls gave a value."""
    results = pyodide.call(portable.scored, name, calls)
    for call, result in zip(calls, results, strict=True):
        try:
            expected = oracle(name, *call)
        except ZeroDivisionError:
            assert math.isnan(result[0])
        except (ValueError, NotImplementedError):
            assert result is None
        else:
            value, notices = result
            if UNDEFINED.isdisjoint(notices):
                assert_same(value, expected, atol=1e-6 if METRICS[name].inputs.kind == "points" else 1e-9)
    return sum(result is not None for result in results)


def test_the_default_integer_has_32_bits_there(pyodide):
    assert pyodide.call(portable.platform) == "int32"


def test_no_quantity_is_held_in_32_bits(pyodide, metric):
    assert pyodide.call(portable.integer_types, metric.name) <= {"int64"}


def test_random_calls_agree_with_scikit_learn_or_are_refused_alike(pyodide, metric):
    assert assert_agrees(pyodide, metric.name, [random_call(metric, seed) for seed in range(20)])


def test_100_000_rows_agree_with_scikit_learn(pyodide, metric):
    true, predicted, options, _ = next(solved_calls(metric, 1, rows=100_000))
    if metric.inputs.kind == "relevance":
        # scikit-learn loops over these rows in Python. Many copies of a few have the same mean.
        true, predicted, options, _ = next(solved_calls(metric, 1, rows=200))
        expected = oracle(metric.name, true, predicted, options)
        if "sample_weight" in options:
            options["sample_weight"] = np.tile(options["sample_weight"], 500)
        call = np.tile(true, (500, 1)), np.tile(predicted, (500, 1)), options
        assert_same(pyodide.call(portable.scored, metric.name, [call])[0][0], expected)
    else:
        assert assert_agrees(pyodide, metric.name, [(true, predicted, options)])


def labels(rows, classes, first=0):
    rng = np.random.default_rng(classes)
    true, other = rng.integers(first, first + classes, (2, rows))
    return true, np.where(rng.random(rows) < 0.7, true, other)


@pytest.mark.parametrize(
    ("name", "classes", "options"),
    [
        ("matthews_corrcoef", 2, {}),
        ("matthews_corrcoef", 1000, {}),
        ("matthews_corrcoef", 3, {"sample_weight": np.arange(MILLION) % 5000}),
        ("cohen_kappa_score", 300, {"weights": "quadratic"}),
        ("confusion_matrix", 2, {"sample_weight": np.full(MILLION, 100_000)}),
        ("f1_score", 1000, {"average": "weighted"}),
        ("class_likelihood_ratios", 2, {}),
        ("rand_score", 3, {}),
        ("adjusted_rand_score", 3, {}),
        ("adjusted_rand_score", 50_000, {}),
        ("fowlkes_mallows_score", 3, {}),
        ("pair_confusion_matrix", 3, {}),
        ("mutual_info_score", 3, {}),
        ("v_measure_score", 1000, {}),
    ],
)
def test_a_million_labels_agree_with_scikit_learn(pyodide, name, classes, options):
    assert assert_agrees(pyodide, name, [(*labels(MILLION, classes), options)])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("roc_auc_score", {}),
        ("roc_auc_score", {"max_fpr": 0.5}),
        ("average_precision_score", {"sample_weight": np.arange(MILLION) % 5000}),
        ("log_loss", {}),
        ("r2_score", {}),
    ],
)
def test_a_million_scores_agree_with_scikit_learn(pyodide, name, options):
    true, predicted = labels(MILLION, 2)
    scores = np.random.default_rng(0).beta(2 + predicted, 3 - predicted).round(3).clip(0.001, 0.999)
    assert assert_agrees(pyodide, name, [(true, scores, options)])


@pytest.mark.parametrize("first", [2**31 - 2, 2**40, -(2**40)])
def test_labels_past_32_bits_keep_their_names(pyodide, first):
    assert assert_agrees(pyodide, "classification_report", [(*labels(1000, 4, first), {})])


def test_expected_information_counts_billions_of_alike_cells(pyodide):
    # Two rows to a group, so every cell is alike. scikit-learn would visit each.
    rows = np.arange(120_000)
    call = rows // 2, np.roll(rows // 2, 1), {}
    expected = portable.scored("adjusted_mutual_info_score", [call])
    assert_same(pyodide.call(portable.scored, "adjusted_mutual_info_score", [call])[0][0], expected[0][0])


@pytest.mark.parametrize("scale", [1, 10**6, 10**11])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("f1_score", {"average": "weighted"}),
        ("cohen_kappa_score", {"labels": [2, 0]}),
        ("matthews_corrcoef", {}),
        ("adjusted_rand_score", {}),
        ("normalized_mutual_info_score", {}),
    ],
)
def test_a_table_of_counts_prints_the_same_working(pyodide, name, options, scale):
    call = name, [[5 * scale, 2, 0], [1, 7 * scale, 3 * scale], [0, 4, 8]], options
    assert pyodide.call(portable.counted_working, *call) == portable.counted_working(*call)


def test_the_examples_print_the_same_working(pyodide, metric):
    assert pyodide.call(portable.printed_examples, metric.name) == portable.printed_examples(metric.name)


@pytest.mark.parametrize(
    "name", ["matthews_corrcoef", "adjusted_rand_score", "adjusted_mutual_info_score", "roc_auc_score"]
)
def test_long_inputs_print_the_same_working(pyodide, name):
    call = name, *labels(200_000, 2), {}
    assert pyodide.call(portable.working, *call) == portable.working(*call)


def test_a_seed_gives_the_same_problems(pyodide, scorer):
    assert pyodide.call(portable.problems, scorer.name, 2) == portable.problems(scorer.name, 2)


@pytest.mark.parametrize("name", ["f1_score", "mean_squared_log_error", "log_loss"])
def test_a_seed_gives_the_released_worksheet(pyodide, name):
    listed = pyodide.call(portable.problems, name, 30)
    assert hashlib.sha256(repr(listed).encode()).hexdigest()[:12] == PINNED[name]


def test_an_answer_key_is_the_same(pyodide):
    names = ["f1_score", "log_loss", "r2_score", "adjusted_mutual_info_score"]
    assert pyodide.call(portable.answer_keys, names) == portable.answer_keys(names)
