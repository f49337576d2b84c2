"""The page of a whole confusion matrix, driven through its events."""

import random
import re
from fractions import Fraction

import pytest
from editing import (
    counted,
    drawn,
    editor,
    go,
    layout,
    pasted,
    restarted,
    resumed,
    score,
    send,
    upload,
    visited,
)
from sklearn import metrics

from metrics_core.locales import LANGUAGES, plain
from metrics_core.render.numerals import percentage
from metrics_ui.app.urls import address_of
from metrics_ui.formats import FORMATS
from metrics_ui.pages.rates.dots import Dots
from metrics_ui.pages.rates.solution import OWN_PAGES
from metrics_ui.table.stories import STORIES, story_classes

UNDO, CLEAR = {"do": "undo"}, {"do": "clear"}
COLUMNS = {"do": "truth_axis", "axis": "columns"}
FIGURES, COUNTS = {"do": "figures", "on": True}, {"do": "figures", "on": False}


def example(id):
    return {"do": "example", "id": id}


def rate(id):
    return {"do": "rate", "id": id}


def figures(*texts):
    names = "sensitivity", "specificity", "prevalence", "population"
    return [{"do": "figure", "name": name, "text": text} for name, text in zip(names, texts, strict=False)]


def renamed(*names):
    return [{"do": "name_class", "index": n, "text": name} for n, name in enumerate(names)]


def tiles(session):
    return dict(re.findall(r'data-rate="(\w+)".*?<b[^>]*>(.*?)</b>', drawn(session), re.DOTALL))


def cells(session):
    """Each outcome's text, in the order on screen."""
    found = re.findall(
        r'data-outcome="(\w*)".*?(?:value="(.*?)"|<output[^>]*>(.*?)<)', drawn(session), re.DOTALL
    )
    return [(outcome, typed or worked) for outcome, typed, worked in found]


def in_words(session):
    return re.sub("<.*?>", "", re.search(r'class="in-words"[^>]*>(.*?)</p>', drawn(session))[1])


def problem(session):
    return editor(session).reading.problems[0]


def linked(session):
    return resumed(
        "rates", {}, {}, "#" + address_of(session, is_shared=True).partition("#")[2], visited=False
    )


def test_it_opens_on_a_solved_story():
    assert tiles(visited("rates")) == {
        "accuracy": "78%",
        "error_rate": "22%",
        "recall": "60%",
        "fnr": "40%",
        "specificity": "90%",
        "fpr": "10%",
        "precision": "80%",
        "npv": "77.1%",
        "f1": "68.6%",
        "prevalence": "40%",
    }


@pytest.mark.parametrize(
    ("id", "numerator", "rest"),
    [
        ("accuracy", "tp tn", "fn fp"),
        ("error_rate", "fn fp", "tp tn"),
        ("precision", "tp", "fp"),
        ("recall", "tp", "fn"),
        ("specificity", "tn", "fp"),
        ("npv", "tn", "fn"),
        ("fpr", "fp", "tn"),
        ("fnr", "fn", "tp"),
        ("f1", "tp", "fn fp"),
        ("prevalence", "tp fn", "fp tn"),
    ],
)
def test_a_rate_lights_its_cells(id, numerator, rest):
    html = drawn(visited("rates", rate(id)))
    for part, expected in (("numerator", numerator), ("denominator", rest)):
        assert re.findall(rf'quadrant tone-(\w+) {part}"', html) == expected.split()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("story", STORIES)
def test_each_rate_has_the_same_value_on_its_own_page(story, lang):
    session = visited("rates", {"do": "language", "lang": lang}, example(story))
    values = editor(session).reading.derivation.value
    for id, page in OWN_PAGES.items():
        drawn(send(go(session, "rates"), rate(id)))
        if page:
            assert score(send(session, {"do": "take_table", "page": page})) == values[id]
    assert session.data.tables == ()


def test_a_table_is_typed_as_the_book_gives_it():
    """Table 4.4 of An Introduction to Statistical Learning has the predictions in its rows, and No first."""
    session = visited("rates", CLEAR, COLUMNS, *renamed("No", "Yes"), pasted("9644 252\n23 81"))
    assert cells(session) == [("tn", "9644"), ("fn", "252"), ("fp", "23"), ("tp", "81")]
    shown = tiles(session)
    assert (shown["error_rate"], shown["recall"], shown["specificity"]) == ("2.8%", "24.3%", "99.76%")
    assert cells(restarted(session)) == cells(linked(session)) == cells(session)
    assert score(go(session, "recall_score")) == 81 / 333


def test_the_positive_class_is_asked_for_and_can_be_switched():
    session = visited("rates", {"do": "paste_table", "text": "true,pred\ncat,cat\ncat,dog\ndog,dog\ndog,dog"})
    assert session.page == "rates" and set(tiles(session).values()) == {"—"}
    assert tiles(send(session, problem(session).fixes[0].event))["recall"] == "50%"
    assert tiles(send(session, {"do": "positive", "text": "dog"}))["recall"] == "100%"
    assert tiles(send(session, UNDO))["recall"] == "50%"


def test_one_of_several_classes_stands_against_the_rest():
    session = go(visited("f1_score", layout("matrix"), pasted("5 1 0\n2 6 1\n0 3 7")), "rates")
    whole = session.data.latest
    send(session, {"do": "positive", "text": whole.counts.classes[1]})
    assert cells(session) == [("tp", "6"), ("fn", "3"), ("fp", "4"), ("tn", "12")]
    assert score(send(session, {"do": "take_table", "page": "precision_score"})) == 0.6
    send(go(session, "rates"), counted(0, 0, "16"))
    assert tiles(session)["precision"] == "80%" and session.data.tables[1].counts == whole.counts


@pytest.mark.parametrize(
    "texts",
    [("95%", "90%", "0.5%"), ("0.95", ".9", "0.005"), ("95", "90", "1/200"), ("９５％", "9/10", "0.5 %")],
)
def test_the_chance_of_illness_after_a_positive_result(texts):
    session = visited("rates", example("screening"), *figures(*texts))
    assert cells(session) == [("tp", "475"), ("fn", "25"), ("fp", "9,950"), ("tn", "89,550")]
    assert "ill is about 4.6%: that is 475 of the 10,425 people" in in_words(session)
    assert (
        editor(restarted(session)).dataset.screening
        == editor(linked(session)).dataset.screening
        == (*texts, "")
    )
    assert score(go(session, "precision_score")) == 475 / 10_425


def test_a_bare_1_beside_percentages_is_asked_about():
    session = visited("rates", example("screening"), *figures("95", "90", "1"))
    assert [fix.event["text"] for fix in problem(session).fixes] == ["1%", "100%"]
    assert editor(go(session, "precision_score")).reading.derivation is None
    assert tiles(send(go(session, "rates"), problem(session).fixes[0].event))["prevalence"] == "1%"


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["120%"], "between 0 and 100%"),
        (["-1"], "between 0 and 100%"),
        (["high"], "The sensitivity"),
        ([""], "The sensitivity"),
        (["1", "1", "1", "2.5"], "whole number"),
    ],
)
def test_unusable_figures_give_no_rate(texts, words):
    session = visited("rates", example("screening"), *figures(*texts))
    assert words in plain(problem(session).phrase, "en") and set(tiles(session).values()) == {"—"}
    assert editor(restarted(session)).dataset.screening[: len(texts)] == tuple(texts)


def test_fractions_of_a_person_are_shown_and_other_pages_get_whole_counts():
    session = visited("rates", example("screening"), *figures("99%", "95%", "0.1%", "1000"))
    assert dict(cells(session)) == {"tp": "0.99", "fn": "0.01", "fp": "49.95", "tn": "949.05"}
    assert score(go(session, "precision_score")) == 99 / 5094


def test_switching_between_counts_and_figures_changes_no_rate():
    session = visited("rates", counted(0, 0, "7"), counted(1, 1, "11"))
    before = tiles(session), cells(session)
    assert editor(send(session, FIGURES)).dataset.screening == ("7/23", "11/17", "57.5%", "40")
    assert (tiles(session), cells(session)) == before == (tiles(send(session, COUNTS)), cells(session))


def test_a_slider_moves_its_figure_and_is_one_step_to_undo():
    slides = [{"do": "slide_figure", "name": "prevalence", "text": text, "typed": 1} for text in ("9", "11")]
    session = visited("rates", example("screening"), *slides)
    assert (tiles(session)["prevalence"], tiles(session)["precision"]) == ("10%", "47.1%")
    assert tiles(send(session, UNDO))["prevalence"] == "1%"


def test_another_positive_class_keeps_the_counts_and_not_the_figures():
    session = visited("rates", example("screening"), *figures("70%"))
    send(go(session, "recall_score"), {"do": "positive", "text": "healthy"})
    assert tiles(go(session, "rates"))["recall"] == "90%"


def test_a_rate_with_no_denominator_is_not_given_a_value():
    session = visited("rates", counted(0, 0, "0"), counted(1, 0, ""))
    assert tiles(session)["precision"] == "0/0" and "undefined" in drawn(session) and not in_words(session)
    for id in OWN_PAGES:
        drawn(send(session, rate(id)))


def test_a_story_is_shared_with_its_words_and_rate():
    opened = linked(visited("rates", example("fraud"), rate("npv")))
    assert (editor(opened).dataset.example, opened.current.rate) == ("fraud", "npv")


def test_an_upload_is_counted_and_stays_out_of_links():
    session = upload(visited("rates"), "y_true,y_pred\n1,1\n1,0\n0,0\n0,0\n0,1")
    assert tiles(session)["npv"] == "66.7%"
    for event in (counted(0, 0, "5"), FIGURES, *figures("50%")):
        assert "data=" not in address_of(send(session, event), is_shared=True)


@pytest.mark.parametrize("text", ["y_true,y_pred\n0.5,1.5\n2.5,1", "y_true,y_pred,weight\n1,1,2\n0,1,3"])
def test_data_that_cannot_be_counted_waits_with_the_reason(text):
    session = upload(visited("rates"), text)
    assert editor(session).shown.unfit and editor(session).dataset.example == "spam"


def test_a_metrics_matrix_is_taken_to_the_page():
    session = visited("accuracy_score")
    true, predicted, _ = editor(session).reading.as_lists()
    positive = sorted(set(true))[0]
    send(session, layout("outcomes"), {"do": "take_table", "page": "rates"})
    (expected,) = metrics.recall_score(true, predicted, labels=[positive], average=None)
    assert editor(session).reading.derivation.value["recall"] == expected


@pytest.mark.parametrize("format", [*FORMATS, "sheet"])
def test_the_page_is_exported(format):
    session = visited("rates", {"do": "export", "format": format})
    assert "54" in (text := session.commands[-1][1]["download"]["text"])
    if format == "sheet":
        assert tiles(upload(visited("f1_score"), text, purpose="saved")) == tiles(session)


def test_the_projector_hides_each_rate_until_it_is_chosen():
    session = visited("rates", {"do": "project"})
    assert set(tiles(session).values()) == {"?"} and "80%" not in drawn(session)
    assert {id for id, text in tiles(send(session, rate("recall"), rate("fpr"))).items() if text != "?"} == {
        "recall",
        "fpr",
    }
    assert set(tiles(send(session, example("rain"))).values()) == {"?"}


def test_class_names_stay_text():
    assert "<i>x" not in drawn(visited("rates", *renamed("<i>x", '"><i>x')))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        ("1/16", "6.3%"),
        ("1/8", "12.5%"),
        ("99997/100000", "99.997%"),
        ("1/30000", "0.0033%"),
    ],
)
def test_no_percentage_is_rounded_to_none_or_all(value, text):
    assert percentage(Fraction(value))[0] == text


@pytest.mark.parametrize("samples", [1, 54, 977, 1000, 1001, 10**12])
def test_the_dots_fit_their_cell(samples):
    dots = Dots.fitting(Fraction(samples), 150, 42, 10)
    lines = re.findall(r"M[\d.]+ ([\d.]+)h([\d.]+)", dots.svg([("", Fraction(samples))]))
    assert sum(int(float(length) / dots.pitch) + 1 for _, length in lines) == round(samples / dots.unit)
    assert float(lines[-1][0]) < 42


def any_event(rng):
    count, name = (
        rng.choice(["", "0", "3", "12", "x", "2.5", "1e12"]),
        rng.choice(["", "0", "1", "no", "ill", "cat"]),
    )
    figure = rng.choice(["", "0", "1", "95", "0.3", "1/7", "12345/67891", "1e-6", "40%", "7"])
    return rng.choice(
        [
            counted(rng.randrange(2), rng.randrange(2), count),
            {"do": "name_class", "index": rng.randrange(2), "text": name},
            rng.choice(figures(figure, figure, figure, figure)),
            example(rng.choice(list(STORIES))),
            rate(rng.choice(list(OWN_PAGES))),
            {"do": "positive", "text": name},
            pasted(
                rng.choice(
                    ["1 2\n3 4", "1 2 3\n4 5 6\n7 8 9", "y_true,y_pred\n1,1\n0,1", "true,pred\na,A\nb,c"]
                )
            ),
            {"do": "language", "lang": rng.choice(LANGUAGES)},
            {"do": rng.choice(["undo", "redo", "clear", "reset", "transpose", "own_data"])},
            rng.choice([FIGURES, FIGURES, COUNTS, COLUMNS]),
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_after_any_events_a_reload_a_link_and_recalls_own_page_agree(seed):
    rng, session = random.Random(seed), visited("rates")
    for _ in range(25):
        send(go(session, "rates"), any_event(rng))
        shown, derivation = tiles(go(session, "rates")), editor(session).reading.derivation
        assert tiles(restarted(session)) == tiles(linked(session)) == shown
        if derivation and shown["recall"] != "0/0":
            send(other := restarted(session), {"do": "take_table", "page": "recall_score"})
            assert score(other) == derivation.value["recall"]


def test_a_population_that_came_from_the_counts_gives_way_to_whole_people():
    session = visited("rates", FIGURES, *figures("95%", "92%", "3 in 1000"))
    assert tiles(session)["prevalence"] == "0.3%" and "." not in str(cells(session))
    send(session, *figures("95%", "92%", "0.3%", "200"))
    send(session, *figures("95%", "92%", "0.4%"))
    assert editor(session).dataset.screening[-1] == "200"


def test_a_test_of_people_does_not_call_them_spam():
    session = visited("rates", FIGURES, *figures("95%", "92%", "0.3%"))
    assert editor(session).dataset.counts.classes == story_classes("screening", "en")
    assert editor(session).dataset.screening[-1] == ""
    assert editor(visited("rates", FIGURES, COUNTS)).dataset.counts.classes == story_classes("spam", "en")
