"""A diagnosis, a practice problem and a walkthrough in Chromium."""

import re

from browsing import cell, on_both_hosts, pick_example, press, reload, score
from forked import QuickServer
from lessons import spam
from playwright.sync_api import expect
from test_browser_metric_page import downloaded, scan

from metrics_core.practice.concepts import RIGHT, Concept
from metrics_core.practice.problems import make_problem
from metrics_core.practice.quizzes import question_named, quiz
from metrics_ui.lessons.files import to_token

RECONNECTING = 30_000


def enter(page, label, text):
    cell(page, label).fill(text)
    page.keyboard.press("Enter")


def test_a_diagnosis(visit):
    page = visit("f1_score")
    pick_example(page, "uneven")
    expect(score(page)).to_have_text("0.5778")
    press(page, "Check my answer")
    diagnosis = page.get_by_test_id("diagnosis")
    enter(page, "Your answer", "64%")
    expect(diagnosis).to_contain_text("A different convention")
    expect(diagnosis.locator(".equation")).to_have_count(4)
    scan(page)
    enter(page, "Your answer", "26/45")
    expect(diagnosis).to_have_text("That is right.")
    enter(page, "Your answer", "0.123")
    press(page, "Check it step by step")
    enter(page, "TP[cat]", "3")
    expect(page.locator("[data-mark=wrong]").first).to_contain_text("Not this")


def test_a_problem_from_its_link_to_progress_that_outlives_the_server(visit):
    problem, server = make_problem("mean_absolute_error", 1, 7), QuickServer()
    errors = [abs(y - guess) for y, guess in zip(problem.data.true, problem.data.predicted, strict=True)]
    with server:
        page = visit(f"practice#problem={problem.id}", on=server, ready=".blanks")
        for row, error in enumerate([errors[0] + 4, *errors[1:]], start=1):
            enter(page, f"e[{row}]", str(error))
        enter(page, "MAE", f"{sum(errors) + 4}/4")
        expect(page.locator("[data-mark=carried]")).to_have_count(1)
        expect(page.locator("[data-mark=wrong]")).to_have_count(1)
        page.get_by_role("button", name="Hint").last.click()
        enter(page, "MAE", str(sum(errors)))
        expect(page.get_by_test_id("diagnosis")).to_contain_text("did not divide")
        scan(page)
        enter(page, "MAE", f"{sum(errors)}/4")
        expect(page.get_by_text("Solved!")).to_be_visible()
        expect(page.get_by_test_id("steps")).to_contain_text("Average the absolute errors")
        press(page, "New problem")
        expect(page).not_to_have_url(re.compile(re.escape(problem.id) + "$"))
    with server:
        reload(page)
        expect(page.get_by_test_id("progress").locator("summary")).to_contain_text("1 solved")


def test_a_challenge_is_checked_live(visit):
    page = visit("practice#challenge=timid", ready="[data-testid=challenge]")
    for row in 2, 3, 5:
        cell(page, f"y_pred, row {row}").fill("normal")
    expect(page.locator(".gauge.met")).to_have_count(2)
    expect(page.get_by_test_id("challenge")).not_to_contain_text("Done!")
    page.keyboard.press("Tab")
    expect(page.get_by_test_id("challenge")).to_contain_text("Done!")


@on_both_hosts
def test_a_walkthrough_from_the_home_page_to_its_end(visit):
    page = visit("")
    page.get_by_role("link", name="I am new to this").click()
    page.get_by_role("link", name="Start: The confusion matrix").click()
    for number in range(1, 7):
        expect(page).to_have_url(re.compile(f"stop={number}"))
        expect(page.locator(".choices .answer")).to_have_count(0)
        page.locator(".choices button").nth(1).click()
        expect(page.locator(".choices .answer")).to_be_visible()
        if number == 1:
            cell(page, "y_pred, row 5").fill("healthy")
            expect(page.get_by_test_id("outcomes").locator("td b")).to_have_text(["5", "1", "1", "3"])
            scan(page)
        press(page, "Next →" if number < 6 else "Finish")
    expect(page.get_by_role("heading", name="What to remember")).to_be_visible()
    address = page.url.partition("#")[0]
    page.get_by_role("link", name="Work a problem").click()
    expect(page).to_have_url(re.compile(r"problem=accuracy_score\.m1\.\d+"))
    other = page.context.new_page()
    other.goto(address)
    expect(other.get_by_test_id("up-next")).to_contain_text(
        "Next: Precision and recall", timeout=RECONNECTING
    )
    scan(other)


def test_a_clicker_takes_a_class_through_a_walkthrough(visit):
    page = visit("learn#walk=threshold&stop=1", ready="[data-testid=stop]")
    page.set_viewport_size({"width": 1280, "height": 720})
    press(page, "Projector")
    expect(page.locator(".remote .primary")).to_have_text("Reveal →")
    page.keyboard.press("PageDown")
    expect(page.get_by_text("is called the break-even point")).to_be_in_viewport(ratio=1)
    cell(page, "y_score, row 1").fill("0.95")
    page.keyboard.press("PageDown")
    expect(page.get_by_test_id("story")).to_contain_text("Raising the threshold")
    expect(page.locator(".choices .answer")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator(".choices .answer")).to_have_text("Lower ✓")
    page.keyboard.press("Escape")
    expect(page.locator(".remote")).to_have_count(0)


def test_a_phone_shows_the_next_story_and_the_next_problem(visit):
    page = visit("learn#walk=matrix&stop=1", ready="[data-testid=stop]")
    page.set_viewport_size({"width": 390, "height": 844})
    page.locator(".choices button").first.click()
    expect(page.locator(".choices .answer")).to_be_in_viewport()
    press(page, "Next →")
    expect(page.get_by_text("Every outcome has a name")).to_be_in_viewport(ratio=1)
    page = visit("practice#problem=f1_score.2.1", ready=".blanks")
    page.set_viewport_size({"width": 390, "height": 844})
    press(page, "New problem")
    expect(page).not_to_have_url(re.compile(r"f1_score\.2\.1$"))
    expect(page.locator(".statement")).to_be_in_viewport(ratio=0.9)


# Whether each table that scrolls sideways has its shadows.
_SHADED = """() => [...document.querySelectorAll("main *")]
  .filter((box) => box.scrollWidth > box.clientWidth && getComputedStyle(box).overflowX === "auto")
  .map((box) => getComputedStyle(box).backgroundAttachment.includes("local"))"""


def test_a_phone_shows_that_a_wide_table_goes_on(visit):
    def ranking(items):
        return {"metric": "ndcg_score", "true": [[1]] * items, "predicted": [[0.25]] * items}

    wide = "\n".join(["|specificity" * 30, "|-" * 30])
    parts = [{"table": ranking(4), "question": {"text": "NDCG?"}}, {"text": wide, "table": ranking(8)}]
    address = f"learn#lesson={to_token({'part': parts})}"
    page = visit(address, ready="[data-testid=stop]", draws=False, is_mobile=True)
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate(_SHADED) == []
    page.locator(".examples .chip").last.click()
    expect(page.locator(".lesson-text table")).to_be_visible()
    assert len(shaded := page.evaluate(_SHADED)) >= 2 and all(shaded)
    page.set_viewport_size({"width": 1366, "height": 768})
    assert set(page.evaluate(_SHADED)) == {False}


def test_a_quiz_and_its_mistakes_outlive_a_reload(visit):
    page, ids = visit("practice#quiz=basics.3", ready="[data-testid=round]"), quiz("basics", 3)

    def answer(id):
        question = question_named(id)
        if isinstance(question, Concept):
            page.locator(".answers button").nth(question.choices.index(RIGHT)).click()
        else:
            enter(page, "Your answer", str(question.derivation.exact))

    press(page, "I don't know")
    for number, id in enumerate(ids[1:], start=2):
        press(page, "Next question →")
        expect(page.get_by_test_id("round")).to_contain_text(f"Question {number} of 10")
        answer(id)
        expect(page.locator(".verdict.right").first).to_be_visible()
        if number == 5:
            scan(page)
            reload(page)
    press(page, "See the result →")
    expect(page.get_by_test_id("result")).to_contain_text("9 out of 10 correct")
    reload(page)
    page.get_by_test_id("result").get_by_role("button", name="Redo my mistakes").click()
    expect(page.get_by_test_id("round")).to_contain_text("Question 1 of 1")
    answer(ids[0])
    expect(page.locator(".badge")).to_have_count(0)
    assert page.evaluate("localStorage.getItem('worked-metrics.mistakes.1')") == "[]"


def solved_ids(page):
    return page.evaluate("JSON.parse(localStorage.getItem('worked-metrics.solved.1')) ?? []")


def test_an_answer_is_marked_only_when_it_is_finished(visit):
    page = visit("practice#problem=precision_score.1.3", ready=".blanks")
    answer = page.locator(".blank input").last
    answer.press_sequentially("0.6", delay=150)
    expect(answer).to_have_attribute("value", "0.6")
    reload(page)
    expect(answer).to_have_value("0.6")
    expect(page.locator(".blank").last).to_have_attribute("data-mark", "")
    answer.press("End")
    answer.press_sequentially("67", delay=20)
    answer.press("Enter")
    expect(page.locator(".blank").last).to_have_attribute("data-mark", "wrong")
    expect(answer).to_have_value("0.667")
    assert solved_ids(page) == [] and not page.locator(".step").count()
    answer.fill("0.6")
    page.get_by_role("heading", name="Practice").click()
    expect(page.get_by_text("Solved!")).to_be_visible()
    assert solved_ids(page) == ["precision_score.1.3"]


def test_a_slow_click_that_leaves_a_blank_still_lands(visit):
    page = visit("practice#problem=precision_score.1.3", ready=".blanks")
    page.locator(".blank input").last.fill("60")
    expect(page.locator(".blank input").last).to_have_attribute("value", "60")
    page.get_by_role("button", name="Show the full working").click(delay=400)
    expect(page.get_by_text("You have seen the working")).to_be_visible()


def test_opened_working_is_remembered_by_back_and_by_a_new_tab(visit):
    page = visit("practice#problem=precision_score.1.3", ready=".blanks")
    address = page.url
    press(page, "Show the full working")
    expect(page.get_by_text("You have seen the working")).to_be_visible()
    page.evaluate("location.hash = 'problem=max_error.1.1'")
    expect(page.get_by_test_id("problem")).to_contain_text("max_error")
    other = page.context.new_page()
    other.goto(address)
    page.go_back()
    for tab in page, other:
        expect(tab.get_by_text("You have seen the working")).to_be_visible(timeout=RECONNECTING)
        tab.locator(".blank input").last.fill("0.6")
        tab.keyboard.press("Enter")
        expect(tab.locator(".blank").last).to_have_attribute("data-mark", "right")
        assert solved_ids(tab) == []


def test_a_solve_and_a_worksheets_seed_outlive_a_restart(visit):
    with QuickServer() as running:
        page = visit("worksheets", on=running, ready="[data-testid=preview]")
        seed = cell(page, "Seed").input_value()
        reload(page)
        expect(cell(page, "Seed")).to_have_value(seed)
        assert seed not in downloaded(page, "Student sheets").read_text(encoding="utf-8")
        page.goto(f"{running.url}/practice#problem=precision_score.1.3")
        page.locator(".blank input").last.fill("0.6")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Solved!")).to_be_visible()
        page.evaluate("location.hash = 'problem=max_error.1.1'")
        expect(page.get_by_test_id("problem")).to_contain_text("max_error")
        running.__exit__()
        page.locator(".blank input").last.fill(str(make_problem("max_error", 1, 1).derivation.value))
        page.keyboard.press("Enter")
        running.__enter__()
        expect(page.get_by_text("Solved!")).to_be_visible(timeout=RECONNECTING)
        assert solved_ids(page) == ["precision_score.1.3", "max_error.1.1"]
        page.get_by_role("link", name="For teachers").first.click()
        page.get_by_role("link", name="Worksheets").last.click()
        expect(cell(page, "Seed")).to_have_value(seed)
        assert f"Seed {seed}." in downloaded(page, "Worked key").read_text(encoding="utf-8")


@on_both_hosts
def test_a_teachers_lesson_is_marked_kept_and_projected(visit):
    page = visit(f"learn#lesson={to_token(spam())}", ready="[data-testid=story] mfrac")
    press(page, "Next →")
    enter(page, "Your answer", "0.5")
    expect(page.get_by_test_id("diagnosis")).to_contain_text("That is the recall")
    scan(page)
    enter(page, "Your answer", "2/3")
    expect(page.get_by_role("button", name="Next →")).to_be_focused()
    cell(page, "y_pred, row 3").fill("spam")
    expect(page.get_by_test_id("score")).to_have_text("0.7500")
    reload(page)
    expect(page.get_by_test_id("story")).to_contain_text("flagged 3 (now 4)", timeout=RECONNECTING)
    press(page, "Projector")
    expect(page.get_by_test_id("answer")).to_have_count(0)
    press(page, "Step through the working")
    page.keyboard.press("PageDown")
    expect(page.get_by_test_id("steps")).to_contain_text("Count TP")
