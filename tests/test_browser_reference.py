"""The glossary, the formula sheet and a printed export in Chromium."""

from browsing import score
from playwright.sync_api import expect
from test_browser_metric_page import scan

import metrics_core as mc

# A4 less its margins, in CSS pixels.
PAPER = {"width": 657, "height": 986}
CLIPPED = """() => [...document.querySelectorAll("table, math")]
  .filter((part) => part.getBoundingClientRect().right > innerWidth + 1).map((part) => part.textContent)"""


def test_a_term_opens_the_glossary_and_leaves_the_page_as_it_was(visit):
    page = visit("mean_absolute_error")
    page.locator("input[data-place]").first.fill("3000")
    expect(page.locator("[data-region=working]")).to_contain_text("3000")
    link = page.locator('[data-region=working] a.term[href$="#absolute_error"]')
    link.scroll_into_view_if_needed()
    before = score(page).inner_text(), page.evaluate("scrollY")
    with page.context.expect_page() as opened:
        link.click()
    expect(opened.value.locator("#absolute_error")).to_be_in_viewport(timeout=60_000)
    expect(opened.value.locator("#absolute_error.current")).to_contain_text("绝对误差", timeout=60_000)
    assert (score(page).inner_text(), page.evaluate("scrollY")) == before
    scan(opened.value)


def test_nothing_runs_off_the_paper(visit):
    page = visit("formulas", ready=".formula-sheet")
    scan(page)
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert page.evaluate(CLIPPED) == []
    names = [f"category number {n}" for n in range(14)]
    sheet = page.context.new_page()
    sheet.set_viewport_size(PAPER)
    sheet.emulate_media(media="print")
    for derivation in (
        mc.confusion_matrix(names * 2, names + names[::-1]),
        mc.roc_curve([0, 1] * 8, [n / 17 for n in range(16)]),
        mc.log_loss(range(12), [[1 / 12] * 12] * 12),
        mc.classification_report(names, names[::-1]),
        mc.silhouette_score([[n / 3] for n in range(12)], [0, 1] * 6),
    ):
        sheet.set_content(derivation.to_html())
        assert sheet.evaluate(CLIPPED) == [], derivation.metric
