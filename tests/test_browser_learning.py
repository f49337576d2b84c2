"""A diagnosis, a practice problem, a walkthrough and a worksheet in Chromium."""

import re

from browsing import Server, cell, press, score
from playwright.sync_api import expect
from test_browser_study import downloaded, scan

from metrics_core.practice.problems import make_problem


def test_a_diagnosis(visit):
    page = visit("f1_score")
    press(page, "The averages disagree")
    expect(score(page)).to_have_text("0.5778")
    press(page, "Check my answer")
    diagnosis = page.get_by_test_id("diagnosis")
    cell(page, "Your answer").fill("64%")
    expect(diagnosis).to_contain_text("A different convention")
    expect(diagnosis.locator(".equation")).to_have_count(4)
    scan(page)
    cell(page, "Your answer").fill("26/45")
    expect(diagnosis).to_have_text("That is right.")
    cell(page, "Your answer").fill("0.123")
    press(page, "Check it step by step")
    cell(page, "TP[0]").fill("3")
    expect(page.locator("[data-mark=wrong]").first).to_contain_text("Not this")


def test_a_problem_from_its_link_to_progress_that_outlives_the_server(visit):
    problem, server = make_problem("mean_absolute_error", 1, 7), Server()
    errors = [abs(y - guess) for y, guess in zip(problem.data.true, problem.data.predicted, strict=True)]
    with server:
        page = visit(f"practice#problem={problem.id}", on=server, ready=".blanks")
        for row, error in enumerate([errors[0] + 4, *errors[1:]], start=1):
            cell(page, f"e[{row}]").fill(str(error))
        cell(page, "MAE").fill(f"{sum(errors) + 4}/4")
        expect(page.locator("[data-mark=carried]")).to_have_count(1)
        expect(page.locator("[data-mark=wrong]")).to_have_count(1)
        page.get_by_role("button", name="Hint").last.click()
        cell(page, "MAE").fill(str(sum(errors)))
        expect(page.get_by_test_id("diagnosis")).to_contain_text("The total, not the mean")
        scan(page)
        cell(page, "MAE").fill(f"{sum(errors)}/4")
        expect(page.get_by_text("Solved!")).to_be_visible()
        expect(page.get_by_test_id("steps")).to_contain_text("Average the errors")
        press(page, "New problem")
        expect(page).not_to_have_url(re.compile(re.escape(problem.id) + "$"))
    with server:
        page.reload()
        expect(page.get_by_test_id("progress").locator("summary")).to_contain_text("1 solved")


def test_a_challenge_is_checked_live(visit):
    page = visit("practice#challenge=timid", ready="[data-testid=challenge]")
    for row in 2, 3, 5:
        cell(page, f"y_pred, row {row}").fill("0")
    expect(page.get_by_test_id("challenge")).to_contain_text("Done!")


def test_a_walkthrough_from_the_home_page_to_its_end(visit):
    page = visit("")
    page.get_by_role("link", name="Start with a walkthrough").click()
    page.get_by_role("link", name="Why accuracy misleads").click()
    for number in range(1, 6):
        expect(page).to_have_url(re.compile(f"stop={number}"))
        expect(page.locator(".gauge")).to_have_count(0)
        page.locator(".choices button").nth(1).click()
        expect(page.locator(".choices .answer")).to_be_visible()
        if number == 1:
            cell(page, "y_pred, row 5").fill("A")
            expect(page.locator(".gauge output")).to_have_text("0.9000")
            scan(page)
        press(page, "Next →" if number < 5 else "Finish")
    expect(page.get_by_role("heading", name="What to remember")).to_be_visible()


def test_a_worksheet_prints_each_variant_on_its_own_page(visit, tmp_path):
    page = visit("worksheets#metrics=f1_score&variants=3&seed=9", ready="[data-testid=preview]")
    scan(page)
    assert downloaded(page, "Moodle XML").read_text(encoding="utf-8").count('type="numerical"') == 3
    sheet = page.context.new_page()
    sheet.set_content(downloaded(page, "Student sheets").read_text(encoding="utf-8"))
    assert len(re.findall(rb"/Type /Page\b", sheet.pdf(format="A4"))) == 3
