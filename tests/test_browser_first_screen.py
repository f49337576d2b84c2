"""What is in view comes first: on opening a page, and in the frame that answers an edit."""

from browsing import cell, on_both_hosts, settle
from editing import metric_state, typed
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
# Notes whether the steps show 70 at the moment when the score changes.
WATCH = """() => { window.wereStepsReady = new Promise((done) => {
  const steps = () => document.querySelector("[data-testid=steps]").textContent;
  const watcher = new MutationObserver(() => done(steps().includes("70")));
  watcher.observe(document.querySelector("[data-testid=score]"), { subtree: true, characterData: true });
}) }"""


@on_both_hosts
def test_steps_in_view_change_with_the_score_and_those_below_follow_it(visit):
    for height, are_in_view in (1400, True), (500, False):
        page = visit("mean_squared_error", viewport={"width": 1366, "height": height})
        page.evaluate(WATCH)
        cell(page, "y_pred, row 1").fill("70")
        assert page.evaluate("window.wereStepsReady") is are_in_view
        expect(page.locator('.step [data-cell="predicted:1"]').first).to_have_text("70")
        expect(page.locator("[data-chart=picture1]")).to_contain_text("4,489")


def test_a_phone_opens_with_the_score_in_view_and_a_link_with_its_table_too(visit):
    page = visit("corpus_bleu", viewport=PHONE)
    for part in "h1", "[data-region=summary]":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    link = "f1_score#data=" + metric_state("f1_score", typed(0, 1, "normal")).token
    page = visit(link, viewport=PHONE)
    expect(cell(page, "y_pred, row 6")).to_be_in_viewport(ratio=1)
    table, summary = [page.locator(part).bounding_box() for part in (".editor", ".summary")]
    assert 0 < summary["y"] < summary["y"] + summary["height"] <= table["y"]
    page = visit(link)
    settle(page)
    assert page.evaluate("scrollY") == 0
