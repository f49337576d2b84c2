"""What another library prints is recognised, and named as a convention.

The answers are what torchmetrics 1.9.0, Keras 3.15.1, yardstick 1.3.2 and caret 7.0.1 give on the same data.
"""

import pytest

import metrics_core as mc

BINARY = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 1, 0, 0, 0, 0, 0]
UNEVEN = [0, 0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 2, 2]
NEVER_PREDICTED = [0, 1, 2], [0, 1, 1]
CLOSE_SCORES = [0, 1, 0, 1, 1, 0, 1], [0.001, 0.002, 0.003, 0.004, 0.6, 0.7, 0.9]
THREE_COLUMNS = (
    [0, 0, 0, 1, 1, 2],
    [
        [0.5, 0.3, 0.2],
        [0.2, 0.45, 0.35],
        [0.1, 0.3, 0.6],
        [0.25, 0.6, 0.15],
        [0.5, 0.1, 0.4],
        [0.3, 0.25, 0.45],
    ],
)
ZERO_ACTUAL = mc.mean_absolute_percentage_error([0, 50], [1, 40])

TORCHMETRICS = [
    (mc.f1_score(*UNEVEN, average="macro"), "0.5714285969734192", "default_micro"),
    (mc.f1_score(*UNEVEN, average="weighted"), "0.5777778029441833", "default_macro"),
    (mc.f1_score(*UNEVEN, average="macro", labels=[0, 1, 2, 3, 4]), "0.5777778029441833", "absent_dropped"),
    (mc.specificity_score(*UNEVEN, average="macro"), "0.7857142686843872", "default_micro"),
    (mc.accuracy_score(*UNEVEN), "0.6666666865348816", "mean_recall"),
    (mc.hamming_loss(*UNEVEN), "0.3333333432674408", "mean_miss_rate"),
    (mc.balanced_accuracy_score([0, 0, 1, 1], [0, 2, 1, 1]), "0.5", "predicted_only_kept"),
    (
        mc.accuracy_score([[1, 0, 1], [0, 1, 0]], [[1, 0, 1], [1, 1, 0]]),
        "0.8333333730697632",
        "partial_credit",
    ),
    (mc.roc_auc_score(*THREE_COLUMNS, multi_class="ovo"), "0.5259259343147278", "other_split"),
    (mc.top_k_accuracy_score(*THREE_COLUMNS), "0.6111111640930176", "top_k_by_class"),
    (mc.hinge_loss([1, 0, 1], [2, 0.5, -1]), "0.8242403864860535", "squashed_margins"),
    (ZERO_ACTUAL, "427350.5", "other_floor"),
]
KERAS = [
    (mc.accuracy_score(*UNEVEN), "0.7142857313156128", "mean_against_rest"),
    (mc.f1_score(*UNEVEN, average="macro"), "0.43333327770233154", "absent_counted"),
    (mc.roc_auc_score(*CLOSE_SCORES), "0.5833333134651184", "keras_thresholds"),
    (mc.roc_auc_score(*THREE_COLUMNS, multi_class="ovr"), "0.4583333730697632", "keras_thresholds"),
    (mc.average_precision_score(*CLOSE_SCORES), "0.701589822769165", "keras_thresholds"),
    (mc.log_loss([1, 0, 1], [0, 0.2, 0.9]), "5.482199192047119", "keras_clipping"),
    (mc.log_loss([1, 0, 0], [0.7, 0.2, 1]), "5.507400989532471", "keras_clipping"),
    (mc.log_loss([1, 0, 1], [2, 0.5, -1], from_logits=True), "5.603747844696045", "logits_as_probabilities"),
    (mc.log_loss([1, 0, 1], [0.7, 0.2, 0.9]), "0.514159619808197", "probabilities_as_logits"),
    (mc.log_loss(*THREE_COLUMNS), "1.11882483959198", "probabilities_as_logits"),
    (mc.log_loss(*THREE_COLUMNS), "0.7442790865898132", "binary_for_each_class"),
    (
        mc.log_loss([0, 1, 2], [[0.5, 0.2, 0.1], [0.3, 0.6, 0.3], [0.1, 0.1, 0.4]]),
        "0.5228719711303711",
        "rescaled_to_one",
    ),
    (mc.brier_score_loss(*THREE_COLUMNS), "0.25138887763023376", "mean_over_cells"),
    (
        mc.mean_absolute_error([3, 5, 2], [2, 7, 2], sample_weight=[1, 2, 4]),
        "1.6666666269302368",
        "weighted_over_n",
    ),
    (mc.mean_absolute_percentage_error([100, 50], [110, 40]), "15.000000953674316", "percentage"),
    (ZERO_ACTUAL, "500000000.0", "other_floor"),
    (mc.root_mean_squared_error([[0, 0]], [[1, 3]]), "2.2360680103302", "root_of_pooled"),
]
YARDSTICK = [
    (mc.precision_score(*BINARY), "0.7142857143", "first_level"),
    (mc.precision_score(*UNEVEN, average="weighted"), "0.6111111111", "default_macro"),
    (mc.balanced_accuracy_score(*UNEVEN), "0.7388888889", "with_specificity"),
    (mc.precision_score(*NEVER_PREDICTED, average="macro"), "0.75", "zero_dropped"),
    (mc.f1_score(*NEVER_PREDICTED, average="macro"), "0.8333333333", "undefined_dropped"),
    (mc.roc_auc_score([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]), "0.25", "first_level"),
    (mc.roc_auc_score(*THREE_COLUMNS, multi_class="ovr"), "0.5416666667", "other_split"),
    (mc.average_precision_score([1, 0, 1], [0.9, 0.6, 0.3]), "0.7916666667", "trapezoids"),
    (mc.brier_score_loss(*THREE_COLUMNS), "0.3770833333", "other_scale"),
    (mc.r2_score([3, 5, 2, 8], [2, 5, 4, 5]), "0.3888888889", "squared_correlation"),
    (mc.mean_absolute_percentage_error([100, 50], [110, 40]), "15", "percentage"),
]
CARET = [
    (mc.recall_score(*BINARY), "0.8333333333", "first_level"),
    (mc.balanced_accuracy_score(*UNEVEN), "0.7388888889", "with_specificity"),
    (mc.r2_score([3, 5, 2, 8], [2, 5, 4, 5]), "0.3888888889", "squared_correlation"),
    (mc.log_loss([1, 0, 1], [0, 0.2, 0.9]), "11.62242682", "caret_clipping"),
]
LIBRARIES = {"torchmetrics": TORCHMETRICS, "Keras": KERAS, "yardstick": YARDSTICK, "caret": CARET}


@pytest.mark.parametrize(
    ("library", "derivation", "printed", "id"),
    [(library, *case) for library, cases in LIBRARIES.items() for case in cases],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_librarys_output_is_named_as_its_convention(library, derivation, printed, id):
    finding = {finding.id: finding for finding in mc.diagnose(derivation, printed)}[id]
    assert finding.is_convention
    assert library in finding.describe() and library in finding.describe("zh")


def test_clipping_is_shown_at_the_sample_that_it_matters_for():
    (finding,) = mc.diagnose(mc.log_loss([0, 1], [0, 0]), "8.059")
    assert finding.departure().right.key == "loss:2"


def test_a_32_bit_float_of_the_right_value_is_no_mistake():
    assert mc.diagnose(mc.f1_score(*UNEVEN, average="macro"), 0.5777778029441833) == []
