"""The path of walkthroughs: their numbers, progress, languages and the projector."""

import re

import pytest
from editing import drawn, restarted, resumed, send, typed, visited
from test_terms import departures

from metrics_core.locales import LANGUAGES, lookup
from metrics_core.practice.challenges import guide
from metrics_core.practice.concepts import concepts, topics
from metrics_core.practice.problems import problem_kind
from metrics_core.registry import METRICS, Example
from metrics_ui.app.tab import PAGES
from metrics_ui.lessons.checks import faults
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.placeholders import PLACEHOLDER
from metrics_ui.lessons.walkthroughs import walkthroughs
from metrics_ui.pages.learn.page import heading_html
from metrics_ui.pages.metric.state import MetricState

# What the prose of each stop takes its answer to be.
ANSWERS = {
    "matrix": "tp fp fn predicted accuracy fn",
    "precision": "precision recall lower precision f1",
    "threshold": "predicted lower lower higher level",
    "accuracy": "accuracy higher lower higher balanced",
    "base_rates": "sensitivity lower higher higher ppv",
    "roc": "auc same same lower auc",
    "averages": "small lower higher same higher",
    "confidence": "same lower bad higher lower",
    "calibration": "wet higher same lower",
    "outlier": "mae mae higher median same",
    "relative": "higher higher same lower mape",
    "lists": "top same reciprocal average lower",
    "chance": "ami lower expected higher same",
    "noise": "low lower used lower higher",
}
# Links hold a part's number, and browsers hold its id.
PARTS = {
    "matrix": "positive false_positive false_negative table accuracy turned",
    "precision": "precision recall cautious eager f1",
    "threshold": "decide raise lower zigzag choose",
    "accuracy": "count lazy useful balanced caught",
    "base_rates": "study public people referred sensitive",
    "roc": "pairs step squeezed rare flipped",
    "averages": "classes macro weighted micro trade",
    "confidence": "hedging sure wrong certain coin",
    "calibration": "promise bold timid flat",
    "outlier": "even mean squares median blind",
    "relative": "scale lopsided logs distance zero",
    "lists": "top order first average unretrieved",
    "chance": "names stray luck splinters adjusted",
    "noise": "few more pairs lopsided folds",
}
NEXT, BACK = {"do": "move", "move": "next"}, {"do": "move", "move": "back"}


def at(walk, stop, *events, lang="en"):
    place = {"do": "walk", "id": walk, "stop": stop}
    return visited("learn", {"do": "language", "lang": lang}, place, *events)


def guess(choice="lower"):
    return {"do": "guess", "choice": choice}


def values(visit):
    return re.findall(r"<output[^>]*>(.*?)</output>", stop(visit))


def stop(visit):
    return visit.regions()["stop"]()


def texts(part):
    question = part.question
    return [part.text, question.text, part.explanation, part.try_it, *[c.text for c in question.choices]]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("id", walkthroughs())
def test_a_walkthrough_computes_every_number_and_hides_it_until_asked(id, lang):
    lesson, visit = walkthroughs()[id].lesson(lang), at(id, 1, lang=lang)
    assert lesson.language == lang and faults(lesson) == []
    assert " ".join(part.id for part in lesson.parts) == PARTS[id]
    for number, (part, answer) in enumerate(zip(lesson.parts, ANSWERS[id].split(), strict=True), start=1):
        question = part.question
        assert not re.search(r"(?<![Ff])\d", PLACEHOLDER.sub("", " ".join(texts(part)[:4])))
        asked = next((c.text for c in question.choices if c.is_correct), f"{{{{{question.after}}}}}")
        if asked.startswith("{{"):
            assert asked not in part.text + question.text and asked in part.explanation
        send(visit, {"do": "walk", "id": id, "stop": number})
        choices = visit.learn.part.question.choices
        assert [choice.id for choice in choices if choice.is_correct] == [answer]
        assert len({choice.html for choice in choices}) == len(choices)
        assert not re.search('<output|class="(answer|equation)"', drawn(visit))
        page = drawn(send(visit, guess(choices[0].id)))
        assert (
            'class="step"' in page
            and ('"outcomes"' in page) == bool(part.matrix)
            and "—" not in values(visit)
        )
    send(visit, {"do": "walk", "id": id, "stop": 99})
    assert lookup("learn.remember", lang) in heading_html(visit.learn, lang)


@pytest.mark.parametrize("id", walkthroughs())
def test_both_languages_quote_the_same_numbers(id):
    def quoted(lesson):
        for index, part in enumerate(lesson.parts):
            numbers = Numbers(lesson, index)
            names = [PLACEHOLDER.findall(text) for text in texts(part)] + [part.show]
            yield [sorted({round(float(numbers.value(name)), 12) for name in each}) for each in names]
            yield part.table["metric"], part.matrix, part.threshold, [c.id for c in part.question.choices]

    english, chinese = [list(quoted(walkthroughs()[id].lesson(lang))) for lang in LANGUAGES]
    assert english == chinese


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_walkthroughs_keep_to_the_terms(lang):
    for each in walkthroughs().values():
        lesson = each.lesson(lang)
        prose = [("", text) for text in (lesson.title, lesson.summary, lesson.closing)]
        prose += [(part.id, text) for part in lesson.parts for text in (part.title, *texts(part))]
        for key, text in prose:
            assert list(departures(f"{each.id}.{key}", PLACEHOLDER.sub("0", text), lang)) == []


def test_everything_that_the_path_links_to_exists():
    assert list(walkthroughs()) == list(ANSWERS)
    for each in walkthroughs().values():
        assert each.page in PAGES and problem_kind(each.problem) and each.topic in topics()
    assert {concept.page for concept in concepts().values()} <= set(PAGES)
    assert {metric for situations in guide().values() for metric in situations.values()} <= METRICS.keys()


def test_the_next_step_follows_the_learners_progress():
    visit = visited("learn")
    assert "Start: The confusion matrix" in drawn(visit)
    send(visit, {"do": "walk", "id": "precision"}, guess(), {"do": "walk", "id": ""})
    assert "Continue: Precision and recall" in drawn(visit) and "1 of 5 questions" in drawn(visit)
    assert "walk=precision&amp;stop=2" in drawn(visit)
    for stop in range(2, 6):
        send(visit, {"do": "walk", "id": "precision", "stop": stop}, guess())
    arrival = {"do": "arrive", "address": "http://x/learn", "solved": visit.progress.solved}
    page = drawn(visited("learn", arrival))
    assert f"1 of {len(ANSWERS)} walkthroughs finished" in page and "Next: The confusion matrix" in page


def test_doing_a_walkthrough_again_hides_its_answers_and_keeps_its_progress():
    visit = at("matrix", 2, guess("fp"), {"do": "again"})
    assert visit.learn.number == 1 and not visit.learn.guesses
    assert visit.progress.solved == ["walk_matrix.false_positive"]


def test_the_matrix_follows_the_table_and_may_be_turned():
    def counts(visit):
        return re.findall(r"<b>(\d+)</b>", stop(visit))

    assert counts(at("matrix", 1)) == [] and counts(at("matrix", 4)) == ["4", "2", "1", "3"]
    assert counts(at("matrix", 4, guess(), typed(0, 1, "healthy"))) == ["4", "2", "2", "2"]
    assert "just two classes" in drawn(at("matrix", 4, guess(), typed(0, 1, "unsure")))
    turned = at("matrix", 6)
    assert counts(turned) == ["2", "1", "3", "4"] and "(FN)" not in stop(turned)


def test_an_edited_table_keeps_its_names_and_its_scores_in_the_other_language():
    visit = at("precision", 2, guess(), typed(3, 1, "scam"), {"do": "language", "lang": "zh"})
    assert values(visit) == values(restarted_at(visit, "precision", 2)) == ["0.8000", "0.8000"]
    assert "诈骗" in drawn(send(visit, {"do": "reset"})) and values(visit) == ["0.6000", "0.7500"]


def restarted_at(visit, walk, stop):
    return send(restarted(visit), {"do": "walk", "id": walk, "stop": stop})


def test_a_released_tab_opens_with_its_guesses_and_its_lettered_table():
    lettered = MetricState(METRICS["accuracy_score"], examples=[Example("stop", list("AABB"), list("AABA"))])
    kept = {"guesses": {"walk_accuracy.useful": "same"}, "table:learn/walk_accuracy.useful": lettered.token}
    visit = resumed("learn", kept, {}, "#walk=accuracy&stop=3")
    assert values(visit) == ["0.7500", "0.5000"] and "walk_accuracy.useful" in visit.progress


def test_the_projector_asks_then_reveals_whatever_the_teacher_answered_before():
    visit = at("threshold", 1, guess("tp"), {"do": "project"})
    page, seen = visit.learn, []
    assert "break-even" not in drawn(visit) and not page.charts()
    for event in NEXT, NEXT, NEXT, BACK, BACK, BACK, BACK:
        send(visit, event)
        seen.append((page.number, page.is_revealed))
    assert seen == [(1, True), (2, False), (2, True), (2, False), (1, True), (1, False), (0, False)]
    send(visit, NEXT)
    assert visit.progress.solved == ["walk_threshold.decide"] and page.guesses == {
        "walk_threshold.decide": "tp"
    }
    send(visit, NEXT)
    assert page.to_url() == {"walk": "threshold", "stop": "1", "projector": "1"}
    linked = resumed("learn", {}, {}, "#walk=threshold&stop=1&projector=1")
    assert "break-even" in drawn(linked) and all(draw() for draw in linked.learn.charts().values())
    assert "What to remember" in drawn(send(visit, *[NEXT] * 12))
