"""The editors of sentences, tags, tokens and attempts."""

import pytest
from editing import answer, drawn, editor, go, pasted, restarted, score, send, typed, upload, visited

import metrics_core as mc
from metrics_core.locales import plain
from metrics_ui.table.links import from_file, from_token, to_file, to_token

CLEAR = {"do": "clear"}


def rows(session):
    return list(map(list, zip(*editor(session).view.columns, strict=True)))


def said(session):
    reading = editor(session).reading
    return " ".join(
        plain(p, "en") for p in [*[problem.phrase for problem in reading.problems], *reading.hints]
    )


@pytest.mark.parametrize(
    "text", ["NA", "1,000", "1, 2, 3", '"Yes", he said', "[noise] 0.5", "<b>&amp;", "=1+1"]
)
def test_a_sentence_is_scored_as_it_was_typed_or_pasted(text):
    for event in typed(0, 0, text), pasted(text + "\r\n"):
        session = visited("cer", CLEAR, event, typed(0, 1, "1"))
        assert rows(session) == [[text, "1"]] and score(session) == mc.cer([text], ["1"]).value
        assert "<b>&" not in drawn(session)


def test_pasted_lines_replace_the_example_and_keep_their_blanks():
    session = visited("wer", pasted("a, b\nc\nd e\n"))
    assert rows(session) == [["a, b", ""], ["c", ""], ["d e", ""]]
    send(session, pasted("a, b\n\nd", 0, 1))
    assert score(session) == 2 / 5 and "prediction is empty in row 2" in said(session)
    assert rows(send(session, {"do": "undo"}))[0] == ["a, b", ""]


def test_a_pasted_table_with_names_keeps_its_own_order():
    assert rows(visited("wer", pasted("prediction\treference\nx\ta\n"))) == [["a", "x"]]
    assert rows(visited("wer", pasted("a\tx\nb\ty"))) == [["a", "x"], ["b", "y"]]


def test_references_go_to_every_page_of_sentences_and_to_no_other():
    session = visited("corpus_bleu", CLEAR, pasted("a b\ta c"), {"do": "add_column"}, typed(0, 1, "a c"))
    assert score(session) == 1 and score(go(session, "squad_exact_match")) == 1
    assert score(go(session, "wer")) == 0.5 and "uses the first" in said(session)
    assert editor(go(session, "f1_score")).dataset.origin == "example"
    session = restarted(go(session, "squad_f1_score"))
    assert rows(session) == [["a b", "a c", "a c"]]
    assert rows(send(session, {"do": "remove_column", "index": 0})) == [["a c", "a c"]]


def test_a_row_with_fewer_references_can_be_traced():
    session = visited("squad_f1_score", pasted("ref1\tref2\tpred\nx\ty\ty\n\tz\tw\nw\t\tw"))
    send(session, {"do": "trace_row", "row": 1})
    assert score(session) == 2 / 3 and session.metric_page(session.page).trace.without_row == 1


@pytest.mark.parametrize("name", ["corpus_bleu", "entity_f1_score", "perplexity", "pass_at_k"])
def test_links_and_saved_files_hold_the_table(name):
    view = editor(visited(name, {"do": "add_row"}, typed(1, 0, '猫, "7"'))).view
    for saved in from_token(to_token(view, "")), from_file(to_file(view, "").encode()):
        assert saved.dataset.table.columns == view.columns and saved.dataset.roles == view.dataset.roles


def test_two_files_are_asked_about_and_may_come_one_at_a_time():
    session = upload(visited("wer"), "a b\nc\nd\n", "one.txt")
    assert "only one side" in drawn(session)
    answer(upload(session, "a\nc\nd\n", "two.txt", purpose="join"), "two.txt")
    assert score(session) == 1 / 3 and "References: “two.txt”" in plain(
        editor(session).dataset.table.notes[0], "en"
    )


def test_an_answer_names_the_column_of_references():
    session = visited("wer", {"do": "paste_table", "text": "a b\ta\nc\tc"})
    answer(session, "2: a")
    assert rows(session) == [["a", "a b"], ["c", "c"]]


def test_accents_that_are_stored_apart_are_pointed_out():
    assert "NFC" in said(visited("cer", typed(0, 0, "cafe\u0301")))


def test_tags_stay_with_their_words():
    session = visited("entity_f1_score", typed(0, 0, "Marie Curie once visited Paris"))
    assert rows(session)[0][1:] == ["B-PER I-PER O O B-LOC", "B-PER O O O B-LOC"]
    send(session, {"do": "edit", "row": 0, "column": 2, "token": 1, "text": "I-PER"})
    assert score(session) == 1
    assert rows(send(session, typed(0, 0, "visited Paris")))[0][1:] == ["O B-LOC"] * 2
    assert "2 words and 1 actual tags" in said(send(session, typed(0, 1, "O")))


def test_chinese_has_a_tag_for_each_character():
    session = visited("entity_f1_score", CLEAR, typed(0, 0, "去北京"))
    assert rows(session) == [["去北京", "O O O", "O O O"]]
    assert score(send(session, typed(0, 1, "Ｏ，b-LOC，I-LOC"), typed(0, 2, "O B-LOC I-LOC"))) == 1


def test_conll_lines_may_be_pasted_into_a_field():
    session = visited("entity_f1_score", pasted("New B-LOC B-LOC\nYork I-LOC O\n\nRome B-LOC B-LOC\n"))
    assert rows(session) == [["New York", "B-LOC I-LOC", "B-LOC O"], ["Rome", "B-LOC", "B-LOC"]]


def test_a_count_below_k_is_pointed_at_and_mended():
    session = visited("pass_at_k", typed(0, 1, "0"), typed(0, 0, "1"))
    assert editor(session).reading.problems[0].at == (0, 0)
    answer(session, "k=1")
    assert score(session) == 0


def test_tokens_may_be_left_out():
    assert score(visited("perplexity", CLEAR, pasted("1/2\n1/8", 0, 1))) == 4


@pytest.mark.parametrize(
    ("metric", "name", "shown"),
    [("corpus_bleu", "max_ngram_order", "BLEU-3"), ("rouge_n_score", "n", "ROUGE-3")],
)
def test_the_score_is_named_with_its_order(metric, name, shown):
    session = visited(metric, {"do": "option", "name": name, "text": "3"})
    assert f" · {shown}</p>" in session.regions()["score"]()
