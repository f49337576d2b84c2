"""The app in Chromium, against a real server."""

import re
import sys

import pytest
from browsing import (
    ROOT,
    SETTLE,
    Server,
    cell,
    go_to,
    on_both_hosts,
    on_each_page,
    paste,
    pick_example,
    press,
    score,
)
from playwright.sync_api import expect

from metrics_core.registry import METRICS
from metrics_core.render.numerals import score_text


def test_a_deep_link_opens_on_a_cold_server_started_by_streamlit(visit):
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.port={port}",
        "--server.headless=true",
    ]
    with Server(command, ROOT) as cold:
        page = visit("log_loss?lang=zh", on=cold)
        expect(score(page)).to_have_text("0.2162")
        expect(page.locator("h1")).to_have_text("对数损失")


FIRST_SCREEN = """async ($) => {
  await (SETTLE)();
  const shareInView = (element) => new Promise((done) => {
    new IntersectionObserver(([{ intersectionRatio }], observer) => {
      observer.disconnect();
      done(intersectionRatio);
    }).observe(element);
  });
  const isVisible = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().height > 0;
  const score = $("[data-testid=score]"), parts = [".masks", "[data-chart=picture0]", ".grid", ".score"];
  const shares = parts.filter($).map(async (part) => [part, await shareInView($(part))]);
  return {
    score: score.textContent.trim().replace(/\\s+/g, " "),
    hasCells: [...score.querySelectorAll("[data-cell]")].slice(0, 1).some(isVisible),
    pictures: [...document.querySelectorAll(".pictures svg.marks")].filter(isVisible).length,
    inView: Object.fromEntries(await Promise.all(shares)),
  };
}""".replace("SETTLE", SETTLE)
CLICKABLE = """(menu) => [...menu.querySelectorAll("a:has(code)")].filter((link) => {
  link.scrollIntoView({ block: "center" });
  const { x, y, width, height } = link.getBoundingClientRect();
  return link.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((link) => link.querySelector("code").textContent)"""


def test_every_metric_can_be_clicked_in_the_menu(visit):
    page = visit("")
    page.locator("[popovertarget=all-metrics]").click()
    menu = page.locator("#all-metrics")
    for heading in reversed(menu.locator("details:not([open]) summary").all()):
        heading.click()
    assert set(menu.evaluate(CLICKABLE)) == set(METRICS)


def test_every_page_shows_its_grid_and_score_and_draws_its_pictures_on_a_laptop(visit):
    page = visit("")
    screens = on_each_page(page, METRICS, FIRST_SCREEN)
    for name, metric in METRICS.items():
        screen, numbers = screens[name], metric.solve(metric.examples[0]).numbers
        assert screen["score"] == ", ".join(map(score_text, numbers)) if numbers else screen["hasCells"], name
        assert screen["pictures"] == len(metric.pictures), name
        edited = {"mask": ".masks", "box": "[data-chart=picture0]"}.get(metric.inputs.kind, ".grid")
        assert min(screen["inView"][edited], screen["inView"][".score"]) >= 0.93, name
    assert page.evaluate("document.fonts.check('1em \"Worked Math\"')")


@on_both_hosts
def test_an_edit_changes_the_score_and_the_working(visit):
    page = visit("mean_absolute_error")
    cell(page, "y_pred, row 2").fill("１/2")
    expect(score(page)).to_have_text("1.0000")
    expect(page.get_by_test_id("sklearn-call")).to_contain_text("y_pred = [0, 0.5, 8]")
    page.keyboard.press("ControlOrMeta+z")
    expect(cell(page, "y_pred, row 2")).to_have_value("-1")
    expect(score(page)).to_have_text("0.5000")


@on_both_hosts
def test_fast_typing_loses_nothing(visit):
    page = visit("mean_absolute_error")
    press(page, "Clear")
    expect(cell(page, "y_true, row 1")).to_have_value("")
    cell(page, "y_true, row 1").click()
    for row in range(1, 56):
        for text, key in (f"{row}.25", "Tab"), (f"{2 * row}.25", "Enter"):
            page.keyboard.type(text, delay=row % 4 * 3)
            page.keyboard.press(key)
    expect(score(page)).to_have_text("28.0000")
    expect(cell(page, "y_true, row 56")).to_be_focused()
    for _ in range(6):
        page.keyboard.press("ArrowUp")
    expect(cell(page, "y_true, row 50")).to_be_focused()
    expect(cell(page, "y_pred, row 50")).to_have_value("100.25")


def type_ahead(page, key, text):
    """Press a key and begin typing before Python can answer, as on a slow network."""
    page.evaluate(
        """([key, text]) => {
          document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true }));
          document.execCommand("insertText", false, text);
        }""",
        [key, text],
    )


@pytest.mark.parametrize("rows", [4, 50, 53])
def test_a_late_answer_leaves_the_caret_in_a_new_row(visit, rows):
    page = visit("mean_absolute_error")
    paste(page, "y_true, row 1", "1\t1\n" * rows)
    expect(score(page)).to_have_text("0.0000")
    cell(page, f"y_pred, row {min(rows, 50)}").click()
    if rows > 50:
        page.keyboard.press("Enter")
        cell(page, f"y_pred, row {rows}").click()
    type_ahead(page, {"key": "Enter"}, "1")
    expect(page.locator("#problems")).to_contain_text(f"{rows + 1}")
    page.keyboard.type("23")
    expect(cell(page, f"y_true, row {rows + 1}")).to_have_value("123")


def test_a_late_answer_leaves_the_caret_after_a_row_is_removed(visit):
    page = visit("max_error")
    paste(page, "y_true, row 1", "1\t1\n" * 6)
    expect(score(page)).to_have_text("0.0000")
    cell(page, "y_pred, row 2").click()
    type_ahead(page, {"key": "Delete", "altKey": True, "shiftKey": True}, "4")
    expect(score(page)).to_have_text("3.0000")
    page.keyboard.type("1")
    expect(cell(page, "y_pred, row 2")).to_have_value("41")
    expect(score(page)).to_have_text("40.0000")


def test_typing_ahead_after_removing_the_only_row_of_a_page(visit):
    page = visit("mean_absolute_error")
    paste(page, "y_true, row 1", "1\t1\n" * 51)
    expect(score(page)).to_have_text("0.0000")
    cell(page, "y_pred, row 50").press("Enter")
    expect(cell(page, "y_pred, row 51")).to_have_value("1")
    type_ahead(page, {"key": "Delete", "altKey": True, "shiftKey": True}, "6")
    expect(score(page)).to_have_text("0.1000")
    expect(cell(page, "y_pred, row 50")).to_have_value("6")


def test_typing_ahead_onto_another_page_of_rows(visit):
    page = visit("max_error")
    paste(page, "y_true, row 1", "1\t1\n" * 60)
    expect(score(page)).to_have_text("0.0000")
    cell(page, "y_pred, row 50").click()
    type_ahead(page, {"key": "Enter"}, "4")
    expect(score(page)).to_have_text("3.0000")
    page.keyboard.type("1")
    expect(cell(page, "y_pred, row 51")).to_have_value("41")
    page.keyboard.press("ArrowUp")
    expect(cell(page, "y_pred, row 50")).to_have_value("1")
    page.keyboard.type("91")
    expect(score(page)).to_have_text("90.0000")


def test_a_paste_from_a_spreadsheet(visit):
    page = visit("mean_absolute_error")
    paste(page, "y_true, row 1", "1\t0,5\r\n2\t2\r\n3\t1e-3\r\n4\t4\r\n")
    expect(score(page)).to_have_text("0.8748")
    expect(cell(page, "y_pred, row 1")).to_have_value("0,5")
    press(page, "Reset")
    expect(score(page)).to_have_text("0.5000")


def test_a_bad_cell_is_marked_and_explained(visit):
    page = visit("max_error")
    bad = cell(page, "y_pred, row 3")
    bad.fill("seven")
    expect(bad).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#problems")).to_contain_text("Row 3 of y_pred is seven, which is not a number")
    expect(score(page)).to_have_text("—")
    expect(bad).to_be_focused()
    press(page, "中文")
    expect(page.locator("#problems")).to_contain_text("不是数字")
    cell(page, "y_pred，第 3 行").fill("15")
    expect(score(page)).to_have_text("2.0000")


def test_an_option_that_does_not_fit_offers_the_fix(visit):
    page = visit("f1_score")
    pick_example(page, "starter")
    cell(page, "average").select_option("binary")
    press(page, 'average="micro"')
    expect(score(page)).to_have_text("0.3333")
    expect(cell(page, "average")).to_have_value("micro")


def test_edits_survive_a_change_of_option_language_and_page(visit):
    page = visit("accuracy_score")
    cell(page, "y_pred, row 2").fill("dog")
    cell(page, "normalize").uncheck()
    press(page, "中文")
    go_to(page, "max_error")
    expect(page).to_have_url(re.compile(r"/max_error/?\?lang=zh"))
    page.go_back()
    expect(cell(page, "y_pred，第 2 行")).to_have_value("dog")
    expect(score(page)).to_have_text("3.0000")


def test_nothing_follows_a_change_of_page_until_it_is_shown(visit):
    page = visit("accuracy_score")
    go_to(page, "max_error")
    # With the browser held up, any two answers would reach it together.
    page.evaluate(
        """addEventListener("popstate", () => setTimeout(() => {
          for (const start = performance.now(); performance.now() < start + 500; );
        }, 5))"""
    )
    for travel, name in [(page.go_back, "accuracy_score"), (page.go_forward, "max_error")] * 2:
        travel()
        expect(page.locator(".heading .title code")).to_have_text(name)
        expect(page.locator("progress.busy")).to_have_count(0)


def test_rows_and_classes_can_be_added_and_removed(visit):
    page = visit("top_k_accuracy_score")
    press(page, "Remove row 4")
    expect(score(page)).to_have_text("1.0000")
    press(page, "+ Add class")
    cell(page, "y_score class3, row 3").fill("0.9")
    expect(score(page)).to_have_text("0.6667")
    press(page, "Remove class class3")
    expect(score(page)).to_have_text("1.0000")


def test_the_language_comes_from_the_browser(visit):
    page = visit("f1_score", locale="zh-CN")
    expect(page.locator("h1")).to_have_text("F1 分数")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")


@on_both_hosts
def test_the_home_page_is_live_and_finds_a_metric_by_keyboard(visit):
    page = visit("")
    cell(page, "y_pred, row 1").fill("0.5")
    expect(score(page)).to_have_text("0.3333")
    page.get_by_role("search").get_by_role("textbox").press_sequentially("sensitivity")
    expect(page.get_by_test_id("found").locator("a").first).to_contain_text("recall_score")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Recall")
    page.go_back()
    page.get_by_role("search").get_by_role("textbox").fill("cohens kapa")
    page.keyboard.press("Enter")
    expect(page.locator(".heading .title code")).to_have_text("cohen_kappa_score")


def test_nothing_spills_off_a_phone(visit):
    page = visit("", viewport={"width": 375, "height": 700}, color_scheme="dark", draws=False)
    spilled = """() => [...document.querySelectorAll('html, [data-region], .equation')]
        .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent.slice(0, 80))"""
    assert on_each_page(page, METRICS, spilled) == {name: [] for name in METRICS}
