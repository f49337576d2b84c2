"""BLEU, ROUGE, the error rates and SQuAD's scores: real punctuation, Chinese, long corpora and bad input."""

import math
import random

import numpy as np
import pytest
from checker import check_line, check_text
from course import texts as plain
from test_oracle import run

import metrics_core as mc
from metrics_core.engine import Cell
from metrics_core.engine.ops import bit_parallel, ngrams
from metrics_core.engine.tracing import typed_cells
from metrics_core.inputs import texts
from metrics_core.locales import LANGUAGES
from metrics_core.metrics.text import alignment_tables, tokenizers
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.problems import LEVELS, make_problem
from metrics_core.registry import METRICS
from metrics_core.render.equations import equation
from metrics_core.render.text import equation_text
from metrics_core.snippet import sklearn_call

NAMES = tuple(plain.ORACLES)
FUNCTIONS = [getattr(mc, name) for name in NAMES]


def ids(derivation):
    return [notice.id for notice in derivation.notices]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ('"It\'s well-known," he said (twice).', '" It\'s well-known , " he said ( twice ) .'),
        ("$1,000.50 from 9-5, in 2020.", "$ 1,000.50 from 9 - 5 , in 2020 ."),
        ("U.S. &amp; co/op... <skipped>end-\ning", "U . S . & co / op . . . ending"),
        ("我用GPT-4写了“诗”，真好！", "我 用 GPT-4 写 了 “ 诗 ” ， 真 好 ！"),
    ],
)
def test_the_tokens_of_bleu(text, tokens):
    assert tokenizers.mteval_13a(text) == tokens.split()


@pytest.mark.parametrize(
    "text",
    [
        "今天天气很好。",
        "Кошка сидит на ковре",
        "déjà vu à Noël",
        "बिल्ली चटाई पर है",
        "ねこがすきです",
        "a cat sat",
    ],
)
def test_identical_texts_are_perfect_in_any_script(text):
    assert [function([text], [text]).value for function in FUNCTIONS] == [1, 1, 1, 0, 0, 1, 1]


def test_chinese_is_scored_by_character_with_a_notice():
    true, predicted = ["猫坐在垫上"], ["狗坐在垫上"]
    derivations = [function(true, predicted) for function in FUNCTIONS]
    assert [d.value for d in derivations] == pytest.approx([0.2**0.25, 0.8, 0.8, 0.2, 0.2, 0, 0.8])
    assert [ids(d) for d in derivations[::3]] == [["chinese_bleu"], ["chinese_wer"], ["chinese_squad"]]
    assert mc.wer(["我 喜欢 小猫"], ["我 喜欢 小狗"], tokenize="none").value == 1 / 3
    assert mc.squad_exact_match(["《红楼梦》"], ["红楼梦。"]).value == 1


@pytest.mark.parametrize(
    ("call", "value", "notice"),
    [
        (lambda: mc.corpus_bleu(["a b c"], ["a b c"]), 1, "bleu_short"),
        (lambda: mc.corpus_bleu(["a b"], [""]), 0, "bleu_empty"),
        (lambda: mc.corpus_bleu(["a b c d"], ["e f g h"]), 0, "bleu_nothing_matches"),
        (lambda: mc.corpus_bleu(["a b c d"], ["a b e d"]), 0.125**0.5, "bleu_smoothed"),
        (lambda: mc.corpus_bleu(["a b c d"], ["a b e d"], smooth_method="none"), 0, "bleu_unsmoothed"),
        (lambda: mc.rouge_n_score(["naïve"], ["na ve"]), 0, "rouge_other_letters"),
        (lambda: mc.rouge_n_score(["yes"], ["yes"], n=2), 0, "rouge_no_recall"),
        (lambda: mc.wer([""], ["hello"]), math.nan, "no_reference_tokens"),
        (lambda: mc.wer(["a"], ["b c"]), 2, "error_rate_above_one"),
        (lambda: mc.cer(["caf\u00e9"], ["cafe\u0301"]), 0.5, "decomposed_text"),
        (lambda: mc.squad_f1_score(["The"], [""]), 1, "empty_answer"),
    ],
)
def test_what_could_mislead_has_a_notice(call, value, notice):
    derivation = call()
    assert derivation.value == pytest.approx(value, nan_ok=True) and notice in ids(derivation)
    check_text(derivation.to_text())
    assert not mc.diagnose(derivation, 0.1234)


def test_an_absent_reference_is_not_an_empty_one():
    assert mc.squad_f1_score([[None, "cat"], ["a dog", ""]], ["", ""]).value == 0.5
    true, predicted = [["b c d e f", None], ["g h", "g i"]], ["b", "g h"]
    assert mc.corpus_bleu(true, predicted).value == pytest.approx(math.exp(1 - 7 / 3))


def corpus(rng, rows, longest):
    return [[rng.choices("abc", k=rng.randint(0, longest)) for _ in range(rows)] for _ in range(3)]


@pytest.mark.parametrize(("rows", "longest"), [(30, 0), (3000, 9), (40, 70), (25, 140)])
def test_a_whole_corpus_at_once_agrees_with_the_plain_definitions(rows, longest):
    first, second, third = sides = corpus(random.Random(rows), rows, longest)
    for recurrence, oracle in (bit_parallel.EDITS, plain.distance), (bit_parallel.SUBSEQUENCE, plain.lcs):
        assert bit_parallel.last_cells(recurrence, first, second).tolist() == list(map(oracle, first, second))
    expected = [
        [plain.clipped(plain.grams(a, n), plain.grams(b, n) | plain.grams(c, n)) for n in range(2, 10)]
        for a, b, c in zip(first, second, third, strict=True)
    ]
    assert ngrams.clipped_matches(sides, range(2, 10)).tolist() == expected


def test_an_alignment_has_as_many_edits_as_the_distance():
    true, predicted, _ = [["".join(text) for text in side] for side in corpus(random.Random(0), 200, 12)]
    rate = mc.cer(true, predicted).basis
    substitutions, deletions, insertions = [edits.values() for edits in rate.edits.values()]
    assert (substitutions + deletions + insertions == rate.distance.values()).all()
    assert (deletions - insertions).tolist() == [
        len(a) - len(b) for a, b in zip(true, predicted, strict=True)
    ]


@pytest.mark.parametrize("function", FUNCTIONS, ids=NAMES)
def test_every_number_shown_has_a_true_line_and_leads_to_its_own_sample(function):
    shared = "one two six ten " * 5
    derivation = function(["b b c d", f"{shared}b c d {shared}"], ["b c b b", f"{shared}c e d f {shared}"])
    composer = derivation.composer()
    for step in derivation.steps:
        composer.section(step)
    for cell in list(composer.context.cells.values()):
        check_line(equation_text(equation(cell, composer.context), "en"))
        if owner := cell.quantity.symbol and cell.quantity.symbol.owner:
            masks = typed_cells(cell).values()
            assert {tuple(np.flatnonzero(mask) + 1) for mask in masks} == {(int(owner[0]),)}


def test_a_sentence_against_one_reference_leads_to_that_reference():
    derivation = mc.squad_f1_score([["b", "c"], ["d", "e"]], ["b", "e"])
    cell = Cell(derivation.basis.best, {derivation.rows: 1})
    (mask,) = [mask for data, mask in typed_cells(cell).items() if data.argument == "y_true"]
    assert mask.tolist() == [[False, False], [False, True]]


def test_the_table_of_an_ordinary_sentence_is_shown_without_gaps():
    derivation = mc.cer(["a" * 25], ["b" * 24])
    table = derivation.to_dict()["steps"][1]["content"][-1]
    assert len(table["rows"]) == 26 and table["rows"][-1][1:] == [*["25"] * 24, "25 ◂"]
    assert "too large to show" in mc.cer(["a" * 26], ["b"]).to_text()


def test_of_many_samples_only_the_one_asked_for_is_worked_token_by_token():
    derivation = mc.wer([f"word{n} b" for n in range(1, 31)], ["b"] * 30)
    assert "Reference: word20 b" in derivation.to_text(row=20)
    assert "Reference: word20 b" not in derivation.to_text()


@pytest.mark.parametrize(
    ("function", "true", "predicted", "answer", "id"),
    [
        (mc.corpus_bleu, ["the cat sat down"], ["the cat lay down"], 35.36, "percentage"),
        (mc.corpus_bleu, ["the cat sat down"], ["the cat lay down"], 0, "bleu_unsmoothed"),
        (mc.corpus_bleu, ["the cat sat"], ["the cat sat"], 0, "bleu_short_is_zero"),
        (mc.corpus_bleu, ["今天天气很好"], ["今天天气很好"], 0, "chinese_unsplit"),
        (mc.corpus_bleu, ["The cat sat on it"], ["the cat sat on it"], 1, "other_case"),
        (mc.corpus_bleu, ["the cat sat on it."], ["the cat sat on it"], 0.6687, "tokenized_none"),
        (mc.corpus_bleu, [["a b", "a b c d e f"]], ["a b c d e"], 1, "shortest_reference"),
        (mc.rouge_n_score, ["今天天气很好"], ["今天天气很好"], 0, "only_ascii_kept"),
        (mc.rouge_n_score, ["The cat sat."], ["the cat sat"], 0.6667, "case_kept"),
        (mc.rouge_l_score, ["a b\nc d"], ["c d\na b"], 1, "rouge_lsum"),
        (mc.wer, ["今天天气很好"], ["今天天气不好"], 1, "chinese_unsplit"),
        (mc.wer, ["Hi, Sam went home"], ["hi Sam went hone"], 0.25, "transcripts_normalised"),
        (mc.cer, ["ab cd"], ["ab ce"], 0.25, "spaces_removed"),
        (mc.squad_f1_score, ["北京大学"], ["北京"], 0, "chinese_unsplit"),
    ],
)
def test_check_my_answer_names_the_convention(function, true, predicted, answer, id):
    assert id in [finding.id for finding in mc.diagnose(function(true, predicted), answer)]


SPACED = ["今天 的 天气 非常 好 。"], ["今天 天气 非常 好 啊 。"]


@pytest.mark.parametrize("function", [mc.corpus_bleu, mc.rouge_n_score, mc.rouge_l_score, mc.wer])
def test_chinese_that_is_divided_into_words_is_told_of_the_option(function):
    derivation = function(*SPACED)
    assert "set tokenize to none" in " ".join(derivation.to_text().split())
    assert mc.diagnose(derivation, function(*SPACED, tokenize="none").value)[0].id == "chinese_by_words"


def test_the_likeliest_cause_comes_first():
    rate = mc.wer(["I don't want to go to New York."], ["i do not want to go to newark"])
    assert mc.diagnose(rate, "4/8")[0].id == "case_ignored"
    texts = ["the cat sat on the mat"], ["the cat lay on the mat"]
    found = mc.diagnose(mc.corpus_bleu(*texts), mc.corpus_bleu(*texts, max_ngram_order=2).value)
    assert found[0].describe().startswith("That is BLEU-2.")


def test_a_brevity_penalty_may_be_typed_as_a_power_of_e():
    assert typed_answer("e^(1-5/4)").value == pytest.approx(math.exp(-0.25))
    assert typed_answer("0.5e^(-1/4)").value == pytest.approx(math.exp(-0.25) / 2)


def test_a_chinese_problem_about_characters_has_no_english():
    for level in LEVELS:
        data = make_problem("cer", level, 1).named("zh").data
        assert not any(character.isascii() for character in "".join([*data.true, *data.predicted]))


def test_a_start_marker_is_counted_with_a_notice():
    assert ids(mc.perplexity([1, 0.5], ["<s>", "a"])) == ["start_token"]
    assert ids(mc.perplexity([0.5, 1], ["a", "</s>"])) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_problem_has_the_same_numbers_in_chinese(name):
    for problem in [make_problem(name, level, seed) for level in LEVELS for seed in range(5)]:
        assert problem.named("zh").derivation.value == problem.derivation.value


@pytest.mark.parametrize(
    ("true", "predicted", "id", "row"),
    [
        ("a cat", "a cat", "not_a_list", None),
        (["a", "b"], ["a"], "lengths", None),
        (["a", math.nan], ["a", "b"], "not_text", 2),
        (["a"], [["a", "cat"]], "not_text", 1),
        ([["a", "cat"]], ["a"], "one_reference", 1),
        ([[None]], ["a"], "no_reference", 1),
        (["a", "\udc80"], ["a", "b"], "broken", 2),
        (["a" * (texts.LONGEST_TEXT + 1)], ["a"], "too_long", 1),
        (["a"] * (texts.MOST_TEXTS + 1), ["a"], "too_many", None),
        (["a" * 10_000] * 501, ["a" * 10_000] * 501, "too_much", None),
        (
            ["a" * 10_000] * (alignment_tables.MOST_CELLS // 10**8 + 1),
            ["a" * 10_000] * 41,
            "too_many_cells",
            None,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(true, predicted, id, row):
    with pytest.raises(mc.InputError) as caught:
        mc.cer(true, predicted)
    assert (caught.value.id, caught.value.row) == (f"texts.{id}", row)
    assert all(caught.value.message(lang) for lang in LANGUAGES)


PIECES = [*"ab .,-&<>$\\{}|_`'\n\t\0猫。，\u0301\u00a0\u200b😀", "the", "&amp;", "<skipped>", "1", "<b>"]


def check_any_texts(seed):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(PIECES, k=rng.choice([0, 1, 3, 8, 25])))

    function, rows = rng.choice(FUNCTIONS), rng.choice([1, 2, 5])
    has_several = function.__name__.startswith(("corpus", "squad")) and rng.random() < 0.5
    true = [[rng.choice([None, text()]), text()] if has_several else text() for _ in range(rows)]
    derivation, lang = function(true, [text() for _ in range(rows)]), rng.choice(LANGUAGES)
    assert derivation.worked_values[0] == pytest.approx(derivation.value, nan_ok=True)
    assert "&lt;" in derivation.to_html(lang) or "<" not in derivation.inputs[1].columns[0][0]
    assert derivation.to_latex(lang) and derivation.to_markdown(lang) and derivation.to_dict(lang)
    for finding in mc.diagnose(derivation, rng.choice([0, 1, 0.5])):
        assert finding.describe(lang) and finding.departure()


@pytest.mark.parametrize("seed", range(40))
def test_any_texts_can_be_scored_shown_and_diagnosed(seed):
    check_any_texts(seed)


@pytest.mark.parametrize("name", NAMES)
def test_the_program_shown_gives_the_score_of_any_texts(name):
    metric, rng = METRICS[name], random.Random(name)
    words = ["the", "Cat", "猫", "坐。", "déjà", "“it's”", "3.5", "mat.", "a\tb", ""]
    for _ in range(30):
        kept = rng.sample(words, 4)
        true, predicted = [[" ".join(rng.choices(kept, k=5)) for _ in range(2)] for _ in range(2)]
        if metric.inputs.widens_by and rng.random() < 0.5:
            true = [true, [None, true[1]]]
        options = {o.name: rng.choice(o.choices) for o in metric.options if o.choices}
        value = metric.call(true, predicted, **options).value
        assert run(sklearn_call(metric, true, predicted, options)) == pytest.approx(value, nan_ok=True)
