"""Entity F1, perplexity and pass@k, where the tests of the whole catalogue do not reach."""

import math
from fractions import Fraction

import pytest
from course.tokens import chance
from editing import metric_state

import metrics_core as mc
from metrics_core.practice.exercise import Exercise


def f1(true, predicted, **options):
    return mc.entity_f1_score(
        *[[line.split() for line in side.split("|")] for side in (true, predicted)], **options
    )


def test_an_entity_ends_with_its_sentence():
    assert f1("O B-PER|I-PER||O", "O B-PER|B-PER||O").exact == 1
    assert f1("O B-PER|I-PER||O", "O B-PER|B-PER||O", mode="strict").exact == Fraction(2, 3)


@pytest.mark.parametrize("tags", ["B-X I-X E-X S-X", "B-X M-X E-X S-X", "B-X I-X L-X U-X", "I-X I-X I-X B-X"])
def test_other_schemes_mark_the_same_entities(tags):
    assert f1(tags, "B-X I-X I-X B-X").value == 1


def test_no_entities_is_undefined_and_none_found_is_zero():
    for average in "micro", "macro", "weighted":
        d = f1("O", "O", average=average)
        assert math.isnan(d.value) and "no_entities" in [notice.id for notice in d.notices]
        assert f1("O", "B-X", average=average).value == f1("B-X", "O", average=average).value == 0


def test_a_sentence_leads_to_the_counts_that_it_is_in():
    state = metric_state(
        "entity_f1_score", {"do": "example", "id": "boundary"}, {"do": "trace_row", "row": 0}
    )
    assert state.trace.keys == {"entity_fp", "entity_fn"} and state.trace.without_row == 1


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: f1("O|B-X PER", "O|O O"), "Row 2 of y_true has 'PER' for token 2"),
        (lambda: f1("O O", "O"), "Row 1 of y_pred has 1 items"),
        (lambda: f1("S-X", "O", mode="strict"), "Strict mode takes only"),
        (lambda: mc.entity_f1_score(["B-X"], ["O"]), "each sentence must be a list"),
        (lambda: mc.entity_f1_score([[1]], [[[]]]), "not a tag"),
        (lambda: mc.perplexity([-0.1, -2]), "log-probabilities"),
        (lambda: mc.perplexity([0.5, 50]), "Row 2 of token_probs is 50"),
        (lambda: mc.perplexity([[0.5, 0.5]]), "must be one list"),
        (lambda: mc.pass_at_k([5, 1], [0, 0], k=2), "Row 2 of n_samples is 1, so 2 different"),
        (lambda: mc.pass_at_k([2], [5], k=1), "more than the 2 solutions"),
        (lambda: mc.pass_at_k([10_001], [5], k=1), "from 0 to 10,000"),
    ],
)
def test_bad_input_is_named(call, said):
    with pytest.raises(mc.InputError, match=said):
        call()


@pytest.mark.parametrize("unit", ["nats", "bits"])
def test_perplexity_is_e_to_the_log_loss(unit):
    loss = mc.log_loss([1, 0, 1], [0.3, 0.4, 0.9]).value
    assert mc.perplexity([0.3, 0.6, 0.9], unit=unit).value == pytest.approx(math.exp(loss))
    assert mc.perplexity([0.1] * 7, unit=unit).exact == 10
    impossible = mc.perplexity([0.5, 0], unit=unit)
    assert impossible.value == math.inf and "infinite" in impossible.to_text()


@pytest.mark.parametrize(("n", "c", "k"), [(10_000, 1, 1), (10_000, 2, 5_000), (3_000, 40, 100), (33, 9, 16)])
def test_pass_at_k_is_accurate_where_the_combinations_overflow(n, c, k):
    d = mc.pass_at_k(n, [c], k=k)
    assert d.value == pytest.approx(float(chance(n, c, k)), rel=1e-9) and d.to_text()
    assert d.exact in (None, chance(n, c, k))


def test_tokens_in_no_order_are_refused():
    with pytest.raises(mc.InputError) as raised:
        mc.perplexity([0.5, 0.25], {"the", "cat"})
    assert (raised.value.id, raised.value.argument) == ("not_a_list", "tokens")


def test_the_blanks_of_pass_at_k_follow_its_working():
    asked = [step.symbol.id for step in Exercise(mc.pass_at_k([5], [2], k=2)).steps]
    assert asked[:2] == ["all_ways", "failing_ways"]
