"""A table of counts is scored as its samples are, and is worked from its own cells."""

import contextlib
import io
import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from course import ORACLES
from sklearn import metrics as sk
from test_arithmetic import check_every_format

import metrics_core as mc
from metrics_core.engine import Cell
from metrics_core.engine.counts import table_of
from metrics_core.engine.tracing import typed_cells
from metrics_core.registry import METRICS
from metrics_core.render.data import table_data
from metrics_core.snippet import counts_call

SPAM = [[40, 10], [5, 45]], ["spam", "ham"]
PETS = [[5, 2, 0], [1, 7, 3], [0, 4, 8]], ["dog", "cat", "fox"]
RATIOS = ["precision_score", "recall_score", "f1_score", "jaccard_score", "precision_recall_fscore_support"]
CALLS = [
    *[(name, {"average": average}) for name in RATIOS for average in ("macro", "micro", "weighted", None)],
    *[(name, {}) for name in RATIOS[:4]],
    ("fbeta_score", {"beta": 2, "average": "macro", "zero_division": math.nan}),
    ("f1_score", {"average": "macro_pr"}),
    ("fbeta_score", {"beta": 0.5, "average": "macro_pr", "zero_division": 1}),
    ("accuracy_score", {}),
    ("accuracy_score", {"normalize": False}),
    ("zero_one_loss", {}),
    ("hamming_loss", {}),
    ("balanced_accuracy_score", {"adjusted": True}),
    ("matthews_corrcoef", {}),
    ("cohen_kappa_score", {}),
    ("cohen_kappa_score", {"weights": "quadratic"}),
    ("confusion_matrix", {}),
    ("confusion_matrix", {"normalize": "pred"}),
    ("multilabel_confusion_matrix", {}),
    ("class_likelihood_ratios", {}),
    ("classification_report", {}),
]
CLUSTERING = [name for name, metric in METRICS.items() if metric.inputs.kind == "groups"]


def printed(program):
    names = {}
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        exec(program, names)
    return names.get("score", names.get("result"))


def assert_same(ours, theirs):
    if isinstance(ours, str):
        assert ours == theirs
    elif isinstance(ours, tuple):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    elif ours is not None:
        np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-12)


def random_matrix(rng, shape):
    matrix = rng.integers(0, 9, shape) * (rng.random(shape) < 0.7)
    matrix[0, 0] += 1
    return matrix


@pytest.mark.parametrize(("name", "options"), CALLS)
def test_a_confusion_matrix_scores_as_its_printed_call_does(name, options):
    rng = np.random.default_rng(len(name))
    is_binary = (
        name == "class_likelihood_ratios"
        or options.get("average", METRICS[name].defaults.get("average")) == "binary"
    )
    for trial in range(6):
        size = 2 if is_binary or trial < 2 else 3 + trial % 2
        labels = rng.permutation(list("abcd"))[:size].tolist()
        matrix = random_matrix(rng, (size, size)) + (name == "class_likelihood_ratios")
        if trial == 5 and not is_binary:
            matrix[-1] = matrix[:, -1] = 0
        counts = mc.from_counts(matrix, labels, truth=("rows", "columns")[trial % 2], positive=labels[0])
        d = getattr(mc, name)(*counts, **options)
        assert_same(d.value, printed(counts_call(METRICS[name], counts, options)))
        if trial in (1, 5):
            check_every_format(d, {})
        assert "sample 1" not in d.to_text().replace("(sample 1", "") and "weight w" not in d.to_text()


@pytest.mark.parametrize("name", CLUSTERING)
def test_a_contingency_table_scores_as_its_samples_do(name):
    rng = np.random.default_rng(len(name))
    for shape in (3, 3), (2, 4), (4, 1), (1, 1), (2, 2):
        matrix = random_matrix(rng, shape)
        true, predicted = [np.repeat(side.ravel(), matrix.ravel()) for side in np.indices(shape)]
        expected = (ORACLES.get(name) or getattr(sk, name))(true, predicted)
        for counts in mc.from_counts(matrix), mc.from_counts(matrix.T, truth="columns"):
            d = getattr(mc, name)(*counts)
            assert_same(d.value, expected)
            assert d.to_text("zh")
        check_every_format(d, {})
        assert_same(printed(counts_call(METRICS[name], counts, {})), expected)


@pytest.mark.parametrize("truth", ["rows", "columns"])
def test_a_class_may_be_only_predicted_or_only_asked_for(truth):
    matrix = np.array([[1, 4, 2], [0, 1, 3]])
    counts = mc.from_counts(matrix if truth == "rows" else matrix.T, ["b", "a"], ["c", "b", "a"], truth=truth)
    d = mc.recall_score(*counts, labels=["a", "b", "c", "d"], average=None)
    assert d.exact == (Fraction(3, 4), Fraction(4, 7), 0, 0)
    check_every_format(d, {})


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_expected_information_is_true_where_its_terms_cancel_and_refused_where_it_would_be_slow():
    check_every_format(mc.adjusted_mutual_info_score(*mc.from_counts([[50_000_000, 0], [0, 5]])), {})
    with pytest.raises(mc.InputError, match="at most 67,108,864 samples"):
        mc.adjusted_mutual_info_score(*mc.from_counts([[10**9, 1], [1, 10**9]]))


def test_the_pairs_of_the_retrieval_textbook():
    counts = mc.from_counts([[5, 1, 0], [1, 4, 1], [2, 0, 3]], ["x", "o", "d"], [1, 2, 3], truth="columns")
    d = mc.rand_score(*counts)
    assert d.exact == Fraction(92, 136)
    found = [d.quantity(id).exact({}) for id in ("pair_precision", "pair_recall", "pair_f1")]
    assert found == [Fraction(1, 2), Fraction(20, 44), Fraction(10, 21)]


def test_the_positive_class_of_a_table_holds_unless_the_call_names_another():
    counts = mc.from_counts([[40, 10], [5, 45]], positive=0)
    assert mc.recall_score(*counts).value == 0.8
    assert mc.recall_score(*counts, pos_label=1).value == 0.9
    assert mc.recall_score(*reversed(counts)).exact == Fraction(40, 45)


def test_weighted_kappa_takes_the_classes_in_the_order_of_the_table():
    named = mc.from_counts(PETS[0], ["low", "medium", "high"])
    assert (
        mc.cohen_kappa_score(*named, weights="linear").exact
        == mc.cohen_kappa_score(*mc.from_counts(PETS[0]), weights="linear").exact
    )


def test_huge_counts_are_exact():
    big = 10**12
    counts = mc.from_counts([[big, 1, 0], [2, 3, 1], [0, 1, 2]])
    n = big + 10
    assert mc.accuracy_score(*counts).exact == Fraction(big + 5, n)
    chance = Fraction((big + 1) * (big + 2) + 6 * 5 + 3 * 3, n * n)
    kappa = mc.cohen_kappa_score(*counts)
    assert kappa.exact == (Fraction(big + 5, n) - chance) / (1 - chance)
    assert kappa.value == float(kappa.exact)
    pairs = mc.pair_confusion_matrix(*counts).value
    assert pairs.sum() == n * (n - 1) and pairs[1, 1] == big * (big - 1) + 2 + 6 + 2
    for name in {*CLUSTERING, "matthews_corrcoef"} - {"adjusted_mutual_info_score"}:
        d = getattr(mc, name)(*counts)
        assert not d.notices, name
        check_every_format(d, {})
        assert_same(tuple(d.numbers), tuple(map(float, d.worked_values)))
    weighted = printed(counts_call(METRICS["f1_score"], counts, {"average": "macro"}))
    assert_same(mc.f1_score(*counts, average="macro").value, weighted)


@pytest.mark.parametrize("truth", ["rows", "columns"])
def test_the_working_shows_the_matrix_as_it_was_typed(truth):
    d = mc.f1_score(*mc.from_counts(*PETS, truth=truth), average="macro")
    grid = table_data(d.document().sections[0].blocks[1], "en")
    assert grid["rows"] == [
        ["dog", "5 ◂", "2", "0", "7"],
        ["cat", "1", "7 ◂", "3", "11"],
        ["fox", "0", "4", "8 ◂", "12"],
        ["Total", "6", "13", "11", "30"],
    ]
    assert grid["headings"][0] == ("Actual class" if truth == "rows" else "Predicted class")


@pytest.mark.parametrize(
    ("truth", "lit"), [("rows", [[True, False], [True, False]]), ("columns", [[True, True], [False, False]])]
)
def test_a_number_is_traced_to_the_cells_of_the_matrix(truth, lit):
    d = mc.f1_score(*mc.from_counts(*SPAM, truth=truth, positive="spam"))
    precision = d.quantity("precision")
    masks = typed_cells(Cell(precision, {precision.axes[0]: 0}))
    assert table_of(d.rows).mask(masks[d.inputs[2]]).tolist() == lit


@pytest.mark.parametrize(
    ("call", "id"),
    [
        (lambda: mc.from_counts([1, 2]), "counts.shape"),
        (lambda: mc.from_counts([[1, 2], [3]]), "ragged"),
        (lambda: mc.from_counts([[1, -2], [3, 4]]), "counts.not_a_count"),
        (lambda: mc.from_counts([[1, 2.5], [3, 4]]), "counts.not_a_count"),
        (lambda: mc.from_counts([[1, math.nan], [3, 4]]), "counts.not_a_count"),
        (lambda: mc.from_counts([[1, 10**13], [3, 4]]), "counts.not_a_count"),
        (lambda: mc.from_counts([[0, 0], [0, 0]]), "counts.total"),
        (lambda: mc.from_counts(SPAM[0], ["a"]), "counts.labels"),
        (lambda: mc.from_counts(SPAM[0], ["a", "a"]), "repeated_label"),
        (lambda: mc.from_counts(*SPAM, truth="across"), "choice"),
        (lambda: mc.from_counts(*SPAM, positive="eggs"), "pos_label"),
        (lambda: mc.f1_score(*mc.from_counts(*SPAM)), "pos_label"),
        (lambda: mc.accuracy_score(*mc.from_counts(*SPAM, [0, 1])), "text_and_numbers"),
        (lambda: mc.accuracy_score(mc.from_counts(*SPAM).true, ["spam"]), "counts.sides"),
        (lambda: mc.accuracy_score(*mc.from_counts(*SPAM), sample_weight=[1] * 4), "counts.weights"),
        (lambda: mc.mean_squared_error(*mc.from_counts(*SPAM)), "counts.needs_samples"),
        (lambda: mc.roc_auc_score(*mc.from_counts(*SPAM)), "counts.needs_samples"),
    ],
)
def test_bad_counts_are_refused_by_name(call, id):
    with pytest.raises(mc.InputError) as raised:
        call()
    assert raised.value.id == id and raised.value.message("zh")
