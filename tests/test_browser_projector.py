"""The projector and the first screen of a page, in Chromium."""

import pytest
from browsing import cell, go_to, on_each_page, score
from playwright.sync_api import expect

from metrics_core.registry import METRICS

SCREEN = {"width": 1280, "height": 720}
CLIPPED_EXAMPLES = """async ($, until) => {
  const all = (selector) => [...document.querySelectorAll(selector)], clipped = [];
  await until(".projector select");
  for (const { value } of all(".projector select option")) {
    $(".projector select").value = value;
    $(".projector select").dispatchEvent(new Event("input", { bubbles: true }));
    await until(`.projector option[value="${value}"][selected]`);
    const isTooWide = (box) =>
      box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth;
    const isCut = (cell) =>
      cell.getBoundingClientRect().bottom > innerHeight - 40 || cell.scrollWidth > cell.clientWidth;
    if (all(".grid-scroll, [data-region=editor]").some(isTooWide) || all(".grid input").some(isCut)) {
      clipped.push(value);
    }
  }
  return clipped;
}"""


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_examples_table_is_clipped(visit, lang):
    page = visit(f"?lang={lang}", viewport=SCREEN, draws=False)
    found = on_each_page(page, METRICS, CLIPPED_EXAMPLES, "projector=0")
    assert len(found) == len(METRICS) and {name: ids for name, ids in found.items() if ids} == {}


@pytest.mark.parametrize("key", ["Space", "ArrowRight", "PageDown"])
def test_after_an_edit_the_clicker_still_reveals(visit, key):
    page = visit("mean_squared_error#projector=0", viewport=SCREEN)
    field = cell(page, "y_pred, row 1")
    field.fill("9")
    page.keyboard.press(key)
    expect(page.locator(".step .equation")).to_have_count(2)
    expect(field).to_have_value("9")


def test_the_last_line_and_the_score_are_on_screen_together(visit):
    page = visit("adjusted_mutual_info_score#projector=0", viewport=SCREEN)
    page.locator(".remote .chip").last.click()
    page.keyboard.press("ArrowDown")
    expect(score(page)).to_have_text("0.5024")
    for shown in score(page), page.locator(".step .equation").last, page.locator(".grid"):
        expect(shown).to_be_in_viewport(ratio=0.99)


def test_a_laptop_shows_the_definition_and_the_score_without_scrolling(visit):
    page = visit("max_error")
    for metric in METRICS.values():
        if metric.is_common and metric.is_score:
            go_to(page, metric.name)
            expect(page.locator(".definition")).to_be_in_viewport(ratio=0.99)
            expect(score(page)).to_be_in_viewport(ratio=0.99)


def test_the_map_of_a_long_working_leads_to_its_steps(visit):
    page = visit("adjusted_mutual_info_score")
    page.locator(".outline button").nth(3).click()
    expect(page.locator(".step h2").nth(3)).to_be_in_viewport()
    expect(page.locator(".number[aria-pressed=true]")).to_have_text("4")
