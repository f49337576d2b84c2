"""Ranked lists: the textbook's exercises, typed as it gives them, and TREC runs."""

from fractions import Fraction

import numpy as np
import pytest
from cases import solved_calls
from course.lists import ORACLES

import metrics_core as mc
from metrics_core.registry import METRICS
from metrics_core.tables.printed.ranked_lists import are_ranked_lists
from metrics_core.tables.reading import parse_file
from metrics_core.tables.two_files.joining import join
from metrics_ui.cli import main
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.importing import imported
from metrics_ui.table.kinds import kind_of, view_of
from metrics_ui.table.links import from_token, to_token
from metrics_ui.table.ranked_lists import lists_text
from metrics_ui.table.reading import read

STARTER = [[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]]
ALTERNATING = [[1, 0, 1, 0, 1]], [[5, 4, 3, 2, 1]]
TWENTY = "R R N N N  N N N R N  R N N N R  N N N N R (8 relevant)"
RUN = "1 Q0 a 1 9 x\n1 Q0 b 2 8 x\n1 Q0 c 3 7 x\n2 Q0 a 1 5 x\n2 Q0 d 2 4 x\n"
QRELS = "1 0 a 1\n1 0 c 2\n1 0 y 1\n1 0 z 3\n2 0 d 1\n2 0 a 0\n2 0 z 1\n"


def typed(metric, text, **options):
    editor = TableEditor(METRICS[metric])
    editor.handle({"do": "paste", "row": 0, "column": 0, "are_lists": True, "text": text})
    if options:
        editor.handle({"do": "options", "options": options})
    return editor


@pytest.mark.parametrize(
    ("metric", "options", "expected"),
    [
        ("precision_at_k", {"k": 2}, "1/2"),
        ("precision_at_k", {"k": 10}, "3/10"),
        ("recall_at_k", {"k": 4}, "2/3"),
        ("hit_rate_at_k", {"k": 2}, "1"),
        ("r_precision", {}, "1/3"),
        ("r_precision", {"n_relevant": [7]}, "3/7"),
        ("mean_reciprocal_rank", {}, "1/2"),
        ("mean_average_precision", {}, "8/15"),
        ("mean_average_precision", {"k": 2}, "1/6"),
        ("mean_average_precision", {"k": 2, "denominator": "min"}, "1/4"),
        ("eleven_point_average_precision", {}, "3/5"),
    ],
)
def test_exact_values(metric, options, expected):
    assert METRICS[metric].call(*STARTER, **options).exact == Fraction(expected)


@pytest.mark.parametrize("name", [name for name in ORACLES if "n_relevant" in METRICS[name].defaults])
def test_each_query_has_its_own_total(name):
    for true, scores, options, _ in solved_calls(METRICS[name], 10):
        options["n_relevant"] = (true > 0).sum(axis=1) + np.arange(len(true)) % 3
        value = METRICS[name].call(true, scores, **options).value
        assert value == pytest.approx(ORACLES[name](true, scores, **options))


@pytest.mark.parametrize(
    ("derivation", "answer", "id"),
    [
        (mc.eleven_point_average_precision(*ALTERNATING), "0.7697", "recall_rounded"),
        (mc.exponential_ndcg_score([[1, 0, 2]], [[3, 2, 1]]), "0.7602", "linear_gain"),
        (mc.mean_average_precision(*STARTER, k=2), "0.25", "ap_over_min"),
        (mc.mean_average_precision(*STARTER, k=4), "0.25", "ap_over_k"),
        (mc.mean_average_precision(*STARTER, k=2), "0.5", "ap_over_found"),
        (mc.mean_average_precision(*STARTER, k=2, denominator="k"), "1/6", "ap_over_relevant"),
        (mc.mean_average_precision(*STARTER, n_relevant=[4]), "8/15", "unretrieved_forgotten"),
        (mc.precision_at_k(*STARTER, k=10), "0.6", "over_list_length"),
        (mc.mean_reciprocal_rank([[0, 1]], [[1, 1]]), "1", "later_item_first"),
        (mc.r_precision([[1, 0], [0, 0]], [[2, 1], [2, 1]]), "1", "empty_queries_left_out"),
    ],
)
def test_a_trap_is_named(derivation, answer, id):
    assert id in [finding.id for finding in mc.diagnose(derivation, answer)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n_relevant": [2]}, "its list alone has 3"),
        ({"n_relevant": [3, 3]}, "one number for each query"),
        ({"n_relevant": [3.5]}, "whole number"),
        ({"n_relevant": [np.nan]}, "whole number"),
        ({"denominator": "k"}, "not set"),
        ({"k": 0}, "whole number"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(mc.InputError, match=words):
        mc.mean_average_precision(*STARTER, **options)


@pytest.mark.parametrize(
    ("metric", "text", "options", "expected"),
    [
        ("precision_at_k", TWENTY, {"k": "20"}, "3/10"),
        ("recall_at_k", TWENTY, {"k": "100"}, "3/4"),
        ("mean_average_precision", TWENTY, {}, "1099/2640"),
        ("mean_average_precision", "System 1 R N R N N N N N R R", {}, "3/5"),
        ("r_precision", "System 2: NRNNR RRNNN\n4 relevant documents", {}, "1/4"),
        ("mean_average_precision", "R N R of 4; N R", {}, "11/24"),
        ("mean_average_precision", "相关，不相关，相关（共 ４ 个相关）", {}, "5/12"),
        ("recall_at_k", "+ - + (R = 9)", {"k": "50"}, "2/9"),
        ("eleven_point_average_precision", "R N R N N (4)", {}, "5/11"),
        ("mean_reciprocal_rank", "R\nN N N R\nN (3 relevant)", {}, "5/12"),
        ("dcg_score", "3 0 2\n1", {}, "5/2"),
        ("ndcg_score", "R N (1 relevant)", {}, "1"),
    ],
)
def test_a_typed_list(metric, text, options, expected):
    editor = typed(metric, text, **options)
    assert editor.reading.derivation.exact == Fraction(expected)
    saved = from_token(to_token(editor.view, ""))
    assert read(view_of(saved.dataset, editor.metric)).derivation.exact == Fraction(expected)


def test_items_never_retrieved_count_on_every_page():
    data = typed("precision_at_k", "R N (3 relevant)").data
    ndcg = TableEditor(METRICS["ndcg_score"], data)
    assert ndcg.reading.derivation.value == pytest.approx(1 / (1.5 + 1 / np.log2(3)))
    ndcg.handle({"do": "option", "name": "k", "text": "None"})
    assert [hint.key for hint in ndcg.reading.hints] == ["sheet.lists.past_the_end"]
    average = TableEditor(METRICS["mean_average_precision"], data)
    assert average.reading.derivation.exact == Fraction(1, 3)
    average.handle({"do": "set", "row": 0, "column": 1, "text": "1"})
    assert average.reading.derivation.exact == Fraction(2, 4)
    average.handle({"do": "option", "name": "n_relevant", "text": "5"})
    assert TableEditor(METRICS["r_precision"], data).reading.derivation.exact == Fraction(2, 5)


@pytest.mark.parametrize(
    ("text", "id"),
    [("", "empty"), ("R X", "mark"), ("3 -1", "mark"), ("R R (1)", "too_few"), ("R\n(2)\n(3)", "two_totals")],
)
def test_a_list_that_cannot_be_read_changes_nothing(text, id):
    editor = typed("mean_average_precision", text)
    assert editor.refusal.phrase.key == f"errors.lists.{id}" and not editor.is_edited


@pytest.mark.parametrize(
    "text", ["1 0\n0 1", "1\t0\t2\n1", "R", "R\nN", "3,2,0", "y_true,y_score\n1,2", "-1"]
)
def test_a_table_is_not_taken_for_lists(text):
    assert not are_ranked_lists(text)


def explained(capsys, *arguments):
    main(["explain", *map(str, arguments)])
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("metric", "flags", "expected"),
    [
        ("precision_at_k", ["--set", "k=10"], "3/20"),
        ("recall_at_k", ["--set", "k=10"], "0.5"),
        ("r_precision", [], "0.5"),
        ("mean_reciprocal_rank", [], "0.75"),
        ("mean_average_precision", [], "1/3"),
        ("eleven_point_average_precision", [], "4/11"),
        ("exponential_ndcg_score", [], "0.3207"),
    ],
)
def test_a_run_with_its_qrels(tmp_path, capsys, metric, flags, expected):
    (tmp_path / "run").write_text(RUN)
    (tmp_path / "qrels").write_text(QRELS)
    text = explained(capsys, metric, tmp_path / "run", tmp_path / "qrels", *flags)
    assert expected in text.partition("Result\n")[2].splitlines()[0].split()


def test_a_file_of_lists(tmp_path, capsys):
    (tmp_path / "lists.txt").write_text("Query 1: R N R (4 relevant)\nQuery 2: N R\n")
    assert "= 11/24" in explained(capsys, "mean_average_precision", tmp_path / "lists.txt")


def test_a_run_with_its_qrels_in_the_app():
    run, qrels = [parse_file(text.encode())[0] for text in (RUN, QRELS)]
    dataset = imported(join(run, qrels), "relevance")
    view = view_of(dataset, METRICS["mean_average_precision"])
    assert view.options["n_relevant"] == "4,2" and read(view).derivation.exact == Fraction(1, 3)
    # Compare hands one view from metric to metric.
    gains = kind_of(view.metric).with_options(view, METRICS["ndcg_score"])
    assert read(gains).derivation.value == read(view_of(dataset, gains.metric)).derivation.value < 0.5


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("text", ["R N R N N (4 relevant)\nN R R N N", "3 0 1.5 2", "N N R"])
def test_the_box_shows_the_lists_as_they_can_be_typed_again(text, lang):
    editor = typed("mean_average_precision", text)
    written = lists_text(editor.view, derivation := editor.reading.derivation, lang)
    assert written == text or lang == "zh"
    assert typed("mean_average_precision", written).reading.derivation.value == derivation.value


@pytest.mark.parametrize("metric", ["precision_at_k", "hit_rate_at_k", "mean_reciprocal_rank"])
def test_a_page_that_needs_no_totals_keeps_them_in_its_box(metric):
    text = "R N R N N R (5 relevant)\nN N R R N N (3 relevant)"
    editor = typed("mean_average_precision", text)
    for expected in text, text.replace("(3", "(7"):
        view = view_of(editor.dataset, METRICS[metric])
        assert lists_text(view, read(view).derivation, "en") == expected
        editor.handle({"do": "option", "name": "n_relevant", "text": "5, 7"})
