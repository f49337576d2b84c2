"""Whose a lone column of scores is, and scores that are logits."""

import math
import re

import numpy as np
import pytest
from checker import check_text
from test_oracle import run
from test_tracing import check_everything_opens

import metrics_core as mc
from metrics_core.engine import Cell
from metrics_core.engine.tracing import typed_cells
from metrics_core.practice.variations import variations
from metrics_core.registry import METRICS
from metrics_core.snippet import bare_call, sklearn_call

OF_SCORES = [metric for metric in METRICS.values() if metric.inputs.kind == "scores"]
SCORES = [metric for metric in OF_SCORES if metric.is_score]
OF_LOGITS = [metric for metric in SCORES if "from_logits" in metric.defaults]
TRUTH, COLUMN = [1, 1, 0, 1, 0, 0, 0], [0.9, 0.7, 0.6, 0.5, 0.5, 0.2, 0.1]
PAIRS = [("-", "+"), ("阴性", "阳性"), ("ham", "spam"), (0, 1), (1, 0), (2, 1), (True, False), ('a"\n', "'")]


def each(metrics):
    return pytest.mark.parametrize("metric", metrics, ids=lambda metric: metric.name)


def telling(metric):
    return {name: value for name, value in {"k": 1, "depth": 0.5}.items() if name in metric.defaults}


def found(derivation):
    return {finding.id: pytest.approx(finding.value) for finding in variations(derivation)}


def test_every_metric_of_scores_can_be_told_the_positive_class():
    assert all("pos_label" in metric.starting_options for metric in OF_SCORES)


def test_python_keeps_the_class_that_sorts_last_unless_told():
    true, scores = ["+", "+", "-", "-"], [0.9, 0.4, 0.5, 0.1]
    assert mc.roc_auc_score(true, scores).value == 0.25
    assert mc.roc_auc_score(true, scores, pos_label="+").value == 0.75


@each(SCORES)
@pytest.mark.parametrize("names", PAIRS, ids=str)
def test_renaming_the_classes_changes_no_score_mistake_or_program(metric, names):
    true, options = [names[label] for label in TRUTH], {"pos_label": names[1], **telling(metric)}
    named, usual = metric.call(true, COLUMN, **options), metric.call(TRUTH, COLUMN, **telling(metric))
    assert named.value == pytest.approx(usual.value)
    assert named.scored_class.text == str(names[1])
    # R's packages take the class that sorts first, so that one convention does depend on the names.
    by_name = {"first_level": None}
    assert found(named) | by_name == {finding.id: finding.value for finding in variations(usual)} | by_name
    assert run(sklearn_call(metric, true, COLUMN, options)) == pytest.approx(usual.value)
    data = [f"{name} = {side!r}" for name, side in zip(metric.inputs.arguments, (true, COLUMN), strict=True)]
    assert run(bare_call(metric, options, True, data)) == pytest.approx(usual.value)
    assert check_text(named.to_text())
    assert ("takes the second as positive" in named.to_text()) <= (names == (0, 1))


@each(SCORES)
def test_naming_1_as_positive_changes_neither_working_nor_program(metric):
    usual, named = telling(metric), {"pos_label": 1, **telling(metric)}
    assert metric.call(TRUTH, COLUMN, **named).to_text() == metric.call(TRUTH, COLUMN, **usual).to_text()
    assert "label ==" not in sklearn_call(metric, TRUTH, COLUMN, named)


@each(SCORES)
@pytest.mark.parametrize("names", PAIRS[:5], ids=str)
@pytest.mark.parametrize(("present", "is_listed"), [(0, False), (0, True), (1, True)])
def test_a_truth_of_one_class_gives_what_the_program_gives(metric, names, present, is_listed):
    true, options = [names[present]] * 3, {"pos_label": names[1], **telling(metric)}
    if is_listed and "labels" in metric.defaults:
        options["labels"] = sorted(names)
    derivation = metric.call(true, COLUMN[:3], **options)
    assert derivation.scored_class.text == str(names[1])
    if metric.name != "d2_brier_score":
        expected = run(sklearn_call(metric, true, COLUMN[:3], options))
        assert derivation.value == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("name", ["roc_auc_score", "log_loss", "hinge_loss", "top_k_accuracy_score"])
@pytest.mark.parametrize("label", [2, "1", 0.5, math.nan, [1]], ids=repr)
def test_a_positive_class_that_is_neither_of_the_two_is_refused(name, label):
    with pytest.raises(mc.InputError, match="not one of the classes") as refused:
        METRICS[name].call(TRUTH, COLUMN, pos_label=label)
    assert refused.value.fixes == [{"pos_label": 0}, {"pos_label": 1}]


def test_a_column_for_each_class_leaves_pos_label_nothing_to_decide():
    true, scores = ["a", "b"], [[0.8, 0.2], [0.3, 0.7]]
    assert mc.log_loss(true, scores, pos_label="a").to_text() == mc.log_loss(true, scores).to_text()


def test_logits_of_one_hot_rows():
    derivation = mc.log_loss(
        [[1, 0, 0], [0, 0, 1]], [[0, 0, 0], [0, math.log(2), math.log(5)]], from_logits=True
    )
    assert derivation.value == pytest.approx((math.log(3) + math.log(8 / 5)) / 2)
    assert derivation.steps[1].id == "logits.softmax"


LOGITS = [
    ([1, 0, 1], [2, -0.5, 0]),
    ([1, 0, 1, 0, 0], [1000, -1000, -1000, 30, 720]),
    ([0, 1, 2], [[0.5, 2, -1], [1, 0, 0], [0, 0, 0]]),
    ([0, 1, 2], [[1000, 999, -1000], [-1000, -1001, -1002], [720, 0, 700]]),
    ([0, 1], [[1e308, -1e308], [1e308, 0]]),
]


@each(OF_LOGITS)
@pytest.mark.parametrize(("true", "logits"), LOGITS)
def test_logits_of_any_size_give_true_working_and_a_program_that_agrees(metric, true, logits):
    derivation = metric.call(true, logits, from_logits=True)
    assert derivation.steps[1].id.startswith("logits.")
    assert derivation.value == pytest.approx(run(sklearn_call(metric, true, logits, {"from_logits": True})))
    text = derivation.to_text()
    assert check_text(text) > len(true) and not re.search("NaN|∞", text)
    check_everything_opens(derivation)


def test_a_large_logit_on_the_wrong_side_costs_its_own_size():
    assert mc.log_loss([0, 1], [30, -30], from_logits=True).value == pytest.approx(30, rel=1e-12)
    clipped = mc.log_loss([0, 1], [1000, 0], from_logits=True)
    assert "logits_clipped" in [notice.id for notice in clipped.notices]


@each(OF_LOGITS)
@pytest.mark.parametrize(("true", "logits"), [LOGITS[0], LOGITS[2]])
def test_mistakes_are_made_with_the_probabilities_and_not_the_logits(metric, true, logits):
    derivation = metric.call(true, logits, from_logits=True)
    probabilities = (derivation.quantity("softmax") or derivation.quantity("sigmoid")).values()
    expected = {finding.id: finding.value for finding in variations(metric.call(true, probabilities))}
    assert {id: found(derivation)[id] for id in expected} == expected


def test_a_softmax_is_traced_to_every_logit_of_its_row():
    derivation = mc.log_loss(*LOGITS[2], from_logits=True)
    q = derivation.quantity("softmax")
    (mask,) = typed_cells(Cell(q, dict.fromkeys(q.axes, 1))).values()
    assert np.argwhere(mask).tolist() == [[1, 0], [1, 1], [1, 2]]


@each(OF_LOGITS)
def test_numbers_that_are_no_probabilities_are_offered_as_logits(metric):
    with pytest.raises(mc.InputError) as refused:
        metric.call(*LOGITS[0])
    assert refused.value.fixes == [{"from_logits": True}]
