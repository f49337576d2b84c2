"""The learner's data follows them, and no action loses it or changes what it means."""

import re

import pytest
import sklearn.metrics as sk
from editing import (
    answer,
    counted,
    data,
    drawn,
    editor,
    go,
    is_own,
    layout,
    option,
    pasted,
    restarted,
    resumed,
    saved_by,
    score,
    send,
    typed,
    upload,
    visited,
)
from test_oracle import run

from metrics_core.inputs.positive import evident_positive
from metrics_core.locales import plain
from metrics_ui.app.urls import address_of

UNDO, REDO, CLEAR, RESET = [{"do": name} for name in ("undo", "redo", "clear", "reset")]
OWN, FORGET = {"do": "own_data"}, {"do": "import", "what": "forget"}
NUMBERS = "y_true,y_pred\n1.5,2.5\n3.5,6.5\n"
RANKED = list(zip("++-+-+-", [0.9, 0.8, 0.7, 0.65, 0.4, 0.55, 0.1], strict=True))


def example(id):
    return {"do": "example", "id": id}


def cells(session):
    return [list(column) for column in editor(session).view.columns]


def matrix(session, names, block):
    send(session, layout("matrix"), pasted(block))
    return send(session, *[{"do": "name_class", "index": n, "text": name} for n, name in enumerate(names)])


def printed_call(session):
    return run(editor(session).reading.code(editor(session).metric))


def test_each_stay_in_a_cell_is_one_undo():
    keys = [typed(0, 0, text, stay=1) for text in ("3", "30", "30.", "30.5")]
    session = visited("mean_absolute_error", *keys, typed(0, 0, "x", stay=2), UNDO)
    assert cells(session)[0][0] == "30.5"
    assert cells(send(session, UNDO))[0][0] == "0.5" and not session.data.tables
    assert cells(send(session, REDO, REDO))[0][0] == "x"


def test_undo_after_a_reload_leaves_the_table():
    session = send(restarted(visited("max_error", typed(0, 1, "103"))), UNDO)
    assert score(session) == 100


def test_undoing_a_step_of_another_page_goes_there():
    session = send(go(visited("max_error", typed(0, 1, "103")), "log_loss"), UNDO)
    assert (session.page, score(session)) == ("max_error", 10)


def test_a_typed_table_is_never_in_the_address():
    session = visited("max_error", typed(0, 1, "103"))
    assert address_of(session) == "max_error?lang=en"


def test_a_link_opens_once_and_keeps_the_earlier_table():
    link = "#" + address_of(visited("max_error", typed(0, 1, "103")), is_shared=True).partition("#")[2]
    session = resumed("max_error", *saved_by(visited("max_error", typed(0, 1, "53"))), link, visited=False)
    assert score(session) == 100 and address_of(session).endswith(link)
    send(session, typed(0, 1, "23"), {"do": "arrive", "address": f"/max_error{link}", "visited": True})
    assert score(session) == 20 and "data=" not in address_of(session)
    assert score(send(session, FORGET)) == 50


def test_examples_and_compare_leave_an_upload_and_its_edits():
    session = send(upload(visited("max_error"), NUMBERS), typed(1, 1, "8.5"), example("starter"))
    assert score(session) == 10 and score(send(session, OWN)) == 5
    send(session, example("starter"), {"do": "compare_table"})
    assert float(session.compare.comparison.results["max_error"][0]) == 10
    assert score(go(session, "max_error")) == 5


def test_editing_an_example_keeps_the_earlier_table():
    session = send(upload(visited("max_error"), NUMBERS), example("starter"), typed(0, 1, "103"))
    assert score(session) == 100
    assert score(send(session, {"do": "import", "what": "earlier", "text": session.data.tables[1].id})) == 3


def test_forgetting_an_upload_brings_back_the_typed_table():
    session = send(upload(visited("max_error", typed(0, 1, "103")), NUMBERS), FORGET)
    assert score(session) == 100 and len(saved_by(session)[0]["data"]["tables"]) == 1
    assert score(send(session, UNDO)) == 3


def test_reset_returns_an_upload_to_how_it_came():
    session = send(upload(visited("max_error"), NUMBERS), typed(1, 1, "8.5"))
    session = restarted(go(go(session, "r2_score"), "max_error"))
    assert score(send(session, RESET)) == 3 and score(send(session, UNDO)) == 5


def test_reset_keeps_a_typed_table_among_the_earlier_ones():
    session = restarted(go(visited("max_error", typed(0, 1, "103"), RESET), "mean_absolute_error"))
    (earlier,) = session.data.earlier
    assert score(session) == 0.5
    assert (
        score(go(send(session, {"do": "import", "what": "earlier", "text": earlier.id}), "max_error")) == 100
    )


def test_new_names_in_a_cleared_matrix_are_asked_about():
    names = [{"do": "name_class", "index": n, "text": name} for n, name in enumerate(["buy", "skip"])]
    session = visited("precision_score", example("binary"), layout("matrix"), CLEAR, names[0])
    send(session, pasted("30 10"), names[1], pasted("20 140", 1))
    assert 'aria-label="TP"' not in drawn(session) and score(answer(session, "buy")) == 0.6


def test_compare_names_the_cell_in_the_file_and_leads_to_it():
    table = "y_true,a_proba,b_proba\nyes,0.9,0.8\n,0.3,0.2\nno,0.1,\nYes,0.7,0.6\nyes,0.8,0.7\nno,0.2,0.1\n"
    session = upload(visited("compare"), table)
    assert "Row 3, column “y_true”" in plain(session.question.phrase, "en")
    assert "metrics agree" not in drawn(session)
    answer(answer(session, "Leave that row"), "They are all")
    assert "Row 4, column “b_proba”" in plain(session.question.phrase, "en")
    assert editor(answer(session, "Go to that row")).reading.problems[0].at == (1, 1)


def test_data_that_does_not_fit_waits_with_the_reason():
    session = go(visited("accuracy_score", CLEAR, pasted("cat\tdog\ndog\tdog")), "max_error")
    assert "Your actual values are classes" in drawn(session) and score(session) == 10
    go(send(session, typed(0, 1, "103")), "hamming_loss")
    assert "an earlier table" in drawn(session) and score(session) == 0.5


def test_whole_numbers_can_be_read_as_measurements():
    session = go(upload(visited("compare"), "y_true,y_pred\n1,2\n3,7\n2,2\n"), "max_error")
    assert score(answer(session, "as measurements")) == 4


def test_a_matrix_follows_to_other_metrics_and_to_compare():
    counts = [counted(n // 2, n % 2, str(count)) for n, count in enumerate([25, 5, 10, 60])]
    session = visited("precision_score", layout("outcomes"), *counts)
    assert score(session) == 25 / 35 and score(go(session, "recall_score")) == 25 / 30
    assert editor(session).layout == "outcomes" and not editor(session).dataset.table.columns
    assert score(go(restarted(session), "rand_score")) == sk.rand_score(
        [1] * 30 + [0] * 70, [1] * 25 + [0] * 5 + [1] * 10 + [0] * 60
    )
    assert float(go(session, "compare").compare.comparison.results["f1_score"][0]) == 50 / 65


@pytest.mark.parametrize("tabs", [["outcomes", "matrix"], ["rows", "outcomes", "rows", "matrix"]])
def test_the_editors_tabs_change_no_data(tabs):
    session = matrix(visited("accuracy_score"), "abc", "25 5 2\n3 32 4\n1 0 15")
    before = editor(session).dataset.counts
    assert editor(send(session, *map(layout, tabs))).dataset.counts == before and score(session) == 72 / 87


def test_merging_classes_is_announced_and_keeps_the_whole_matrix():
    session = send(matrix(visited("accuracy_score"), "abc", "25 5 2\n3 32 4\n1 0 15"), layout("outcomes"))
    assert "against all the others" in drawn(session)
    send(session, counted(0, 0, "26"))
    assert [table.counts.classes for table in session.data.tables] == [("a", "not a"), ("a", "b", "c")]


def test_the_tabs_work_after_clear():
    session = visited("f1_score", layout("matrix"), CLEAR, layout("outcomes"), layout("rows"), CLEAR)
    assert editor(session).refusal is None and cells(session) == [[""], [""]]


def test_labels_made_of_classes_keep_their_names():
    session = visited("accuracy_score", CLEAR, pasted("cat\tdog\ndog\tdog"), {"do": "add_column"})
    assert editor(session).view.part_names == ["cat", "dog"] and score(session) == 0.5
    assert cells(send(session, FORGET)) == [["cat", "dog"], ["dog", "dog"]]


def test_an_edit_under_a_filter_keeps_the_order_of_the_rows():
    session = upload(visited("max_error"), "y_true,y_pred,fold\n1.5,1,A\n2.5,2,B\n3.5,3,A\n4.5,4,B\n")
    send(session, data("where", column=2, text="=A"), pasted("7\n8\n9", 0, 1), typed(2, 0, "0"))
    send(session, data("where", column=2, text=""))
    assert cells(session) == [["1.5", "2.5", "3.5", "4.5", "0"], ["7", "2", "8", "4", "9"]]


def test_a_block_pasted_over_an_example_replaces_all_its_rows():
    assert score(visited("accuracy_score", pasted("a\ta\nb\tb"))) == 1


@pytest.mark.parametrize(
    "names",
    [
        "+ -",
        "+ −",
        "正 负",
        "阳性 阴性",
        "Yes No",
        "是 否",
        "spam not_spam",
        "unhealthy healthy",
        "P N",
        "1 -1",
    ],
)
@pytest.mark.parametrize(
    "metric", ["roc_auc_score", "average_precision_score", "log_loss", "brier_score_loss"]
)
def test_the_evident_class_is_positive(names, metric):
    spelled = dict(zip("+-", names.split(), strict=True))
    rows = "\n".join(f"{spelled[sign]}\t{value}" for sign, value in RANKED)
    session = go(visited("roc_auc_score", CLEAR, pasted(rows)), metric)
    expected = getattr(sk, metric)([sign == "+" for sign, _ in RANKED], [value for _, value in RANKED])
    assert score(session) == expected == pytest.approx(printed_call(session))


@pytest.mark.parametrize("names", [["cat", "dog"], ["1", "2"], ["a", "b", "c"], ["no", "not yet"]])
def test_other_classes_have_no_evident_positive(names):
    assert evident_positive(names) is None


def test_the_switch_says_whose_the_typed_scores_are():
    session = visited("roc_auc_score", CLEAR, pasted("\n".join(f"{s}\t{v}" for s, v in RANKED)))
    assert score(session) == 10 / 12 and score(send(session, option("pos_label", "-"))) == 2 / 12
    assert cells(session)[1][0] == "0.9"


def test_another_positive_class_does_not_change_the_predictions():
    session = go(
        visited("roc_auc_score", CLEAR, pasted("\n".join(f"{s}\t{v}" for s, v in RANKED))), "recall_score"
    )
    before = cells(session)
    assert score(send(session, option("pos_label", "-"))) == 2 / 3 and cells(session) == before
    assert score(go(session, "roc_auc_score")) == 10 / 12


def test_editing_one_of_two_probabilities_keeps_them_adding_up():
    session = go(visited("log_loss", typed(0, 0, "ham")), "roc_auc_score")
    send(session, *[typed(1, 1, text) for text in ("", "0", "0.", "0.35")])
    assert [column[1] for column in cells(go(session, "log_loss"))[1:]] == ["0.65", "0.35"]


def test_weighted_kappa_takes_the_classes_in_their_order():
    session = matrix(visited("cohen_kappa_score"), ["low", "medium", "high"], "25 5 2\n3 32 4\n1 0 15")
    send(session, option("weights", "quadratic"))
    assert round(editor(session).reading.derivation.value, 4) == 0.7475
    assert score(session) == printed_call(session)
    true, predicted = ["low", "high", "medium", "low"], ["medium", "high", "high", "low"]
    session = visited(
        "cohen_kappa_score", CLEAR, pasted("\n".join(map("\t".join, zip(true, predicted, strict=True))))
    )
    expected = sk.cohen_kappa_score(true, predicted, weights="linear", labels=["low", "medium", "high"])
    assert score(send(session, option("weights", "linear"))) == expected


def test_a_pasted_call_keeps_scikit_learns_order():
    call = 'cohen_kappa_score(["low", "high", "medium"], ["medium", "high", "high"], weights="linear")'
    assert score(visited("max_error", {"do": "paste_table", "text": call})) == eval(call, vars(sk))


@pytest.mark.parametrize("tab", ["matrix", "outcomes"])
@pytest.mark.parametrize("names", [{"1": "cancer", "0": "healthy"}, {"1": "ant", "0": "bee"}])
def test_renaming_classes_key_by_key_moves_no_tag(tab, names):
    session = matrix(visited("cohen_kappa_score"), "01", "60 10\n5 25")
    send(session, layout(tab))
    for index, old in enumerate(editor(session).matrix.names):
        for length in range(len(names[old]) + 1):
            send(session, {"do": "name_class", "index": index, "text": names[old][:length], "typed": 1})
            assert re.search(r'value="25" aria-label="TP"', drawn(session))
    assert score(go(session, "recall_score")) == 25 / 30


def test_a_mended_file_is_scored_as_two_classes():
    session = upload(visited("f1_score"), "y_true,y_pred\nyes,yes\nYes,no\nno,no\nno,no\nyes,yes\n")
    assert score(answer(session, "They are all")) == 0.8


def test_the_positive_class_chosen_on_compare_reaches_an_open_page():
    session = go(
        upload(visited("f1_score"), "y_true,y_pred\ncat,cat\ncat,dog\ndog,dog\ncat,cat\n"), "compare"
    )
    assert score(go(answer(session, "cat"), "f1_score")) == 0.8
    send(go(session, "compare"), data("positive", text="dog"))
    assert score(go(session, "f1_score")) == 2 / 3


def test_each_call_in_a_snippet_sets_its_metric():
    true, predicted, names = [0, 0, 0, 1, 2], [0, 1, 0, 1, 1], ["precision_score", "recall_score", "f1_score"]
    calls = [f'{name}(a, b, average="weighted")' for name in names]
    session = visited(
        "f1_score", {"do": "paste_table", "text": "\n".join([f"a = {true}", f"b = {predicted}", *calls])}
    )
    for name in names:
        assert score(go(session, name)) == getattr(sk, name)(
            true, predicted, average="weighted", zero_division=0
        )


def test_another_encoding_can_be_chosen():
    session = upload(visited("accuracy_score"), "y_true,y_pred\nmaçã,maçã\npera,maçã\n".encode("cp1252"))
    assert re.search(rf'value="{session.importer.encoding}" selected', drawn(session))
    send(session, {"do": "import", "what": "encoding", "text": "cp1252"})
    assert cells(session)[0] == ["maçã", "pera"] and len(session.data.tables) == 1


@pytest.mark.parametrize("page", ["max_error", "compare"])
def test_all_the_rows_with_an_empty_cell_can_be_left_out(page):
    rows = "".join(f"{n}.5,{n + 2}.5\n" if n % 3 else f"{n}.5,\n" for n in range(900))
    session = answer(upload(visited(page), "y_true,y_pred\n" + rows), "all 300 such rows")
    assert score(go(session, "max_error")) == 2 and editor(session).view.height == 600


@pytest.mark.parametrize("row", ["b,NA", "NA,b", "NaN,NaN", "b,?"])
def test_a_missing_class_is_asked_about(row):
    session = upload(visited("accuracy_score"), f"y_true,y_pred\na,a\n{row}\na,b\nb,b\n")
    assert score(answer(session, "Leave that row out")) == 2 / 3
    assert editor(answer(send(session, UNDO), "as typed")).reading.derivation.rows.size == 4


def test_padding_among_labels_is_asked_about():
    session = upload(visited("accuracy_score"), "y_true,y_pred\n-100,0\n1,1\n0,0\n1,0\n-100,1\n")
    assert score(answer(session, "all 2 such rows")) == 2 / 3


def test_tracing_offers_a_row_that_is_on_another_page():
    session = upload(visited("max_error"), "y_true,y_pred\n" + "1.5,1.5\n" * 120 + "1.5,9.5\n")
    assert "Show row 121" in drawn(send(session, {"do": "trace_row", "row": 120}))


def test_compare_has_costly_rows_for_every_model():
    header = ",".join(["y_true", *[f"{name}_pred" for name in "abcdef"]])
    comparison = upload(
        visited("compare"), f"{header}\n1.5,2,3,4,5,6,7\n2.5,1,1,1,1,1,1\n"
    ).compare.comparison
    assert [len(lines) for lines in comparison.costly] == [2] * 6


@pytest.mark.parametrize(
    ("name", "power"),
    [("mean_gamma_deviance", ""), ("mean_tweedie_deviance", "2"), ("mean_tweedie_deviance", "1.5")],
)
def test_the_slider_stays_where_the_metric_is_defined(name, power):
    session = visited(name, CLEAR, pasted("1\t9\n2\t3"), option("power", power), {"do": "play"})
    assert min(stop.value for stop in session.metric_page(name).slider.stops) > 0


def test_the_headline_is_the_workings_value_rounded_half_up():
    assert ">0.6563</output>" in drawn(visited("auc", CLEAR, pasted("0\t0.65625\n1\t0.65625")))


def test_a_long_upload_comes_back_whole_with_its_edits():
    rows = "".join(f"r{n},{n}.5,{n + 2}.5,{'AB'[n % 2]}\n" for n in range(30_000))
    session = upload(visited("max_error"), "id,y_true,y_pred,fold\n\n" + rows, "long.csv")
    before = set(saved_by(session)[1])
    send(session, {"do": "remove_row", "row": 3}, typed(5, 1, "106.5"), data("where", column=3, text="=A"))
    entries, pieces = saved_by(session)
    assert sum(len(text) for id, text in pieces.items() if id not in before) < 5_000
    again = resumed("max_error", entries, pieces)
    assert cells(again) == cells(session) and score(again) == 100 and editor(again).view.line(3) == 9
    assert editor(again).dataset.is_private and is_own(again)


def test_a_table_that_cannot_be_restored_is_named_before_any_edit():
    entries, pieces = saved_by(upload(visited("max_error", typed(0, 1, "103")), NUMBERS, "mine.csv"))
    del pieces[entries["data"]["tables"][0][0]]
    session = send(resumed("max_error", entries, pieces), typed(0, 1, "5"))
    assert "“mine.csv” could not be restored" in plain(session.question.phrase, "en")
    assert editor(session).reading.derivation is None and "data" not in saved_by(session)[0]
    assert score(answer(session, "Go on")) == 100
    assert score(upload(resumed("max_error", entries, pieces), NUMBERS)) == 3


def test_an_upload_that_never_arrived_says_so():
    session = visited("max_error", {"do": "uploaded", "files": [{"key": "1", "name": "a.csv", "size": 9}]})
    assert "did not arrive" in drawn(session)


SUBMISSION, SOLUTION = "id,label\n3,0\n1,1\n2,0\n", "id,label\n1,1\n2,1\n3,0\n"


def test_two_files_are_joined_however_they_are_brought():
    together = upload(visited("recall_score"), SOLUTION, "solution.csv", (SUBMISSION, "mine.csv"))
    added = upload(
        upload(visited("recall_score"), SUBMISSION, "mine.csv"), SOLUTION, "truth.csv", purpose="join"
    )
    in_turn = upload(upload(visited("recall_score"), SUBMISSION, "a.csv"), SOLUTION, "b.csv")
    assert "Join it with a.csv" in drawn(in_turn)
    answer(send(in_turn, {"do": "import", "what": "join_earlier"}), "b.csv")
    for session in together, added, in_turn:
        assert score(session) == 0.5 and len(session.data.tables) == 1
