"""The rates page through real keys, in Chromium."""

import pytest
from browsing import pick_example, press, reload, score
from playwright.sync_api import expect
from test_browser_metric_page import scan


def tile(page, id):
    return page.locator(f"[data-rate={id}] b")


def test_four_counts_are_typed_kept_and_taken_to_a_rates_own_page(visit):
    page = visit("rates")
    page.get_by_label("TP", exact=True).focus()
    for count in ("30", "10", "20", "140"):
        page.keyboard.type(count)
        page.keyboard.press("Enter")
    expect(tile(page, "accuracy")).to_have_text("85%")
    page.locator("[data-rate=accuracy]").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator(".quadrant.numerator b")).to_have_text(["FN", "FP"])
    reload(page)
    expect(page.locator(".in-words")).to_contain_text("30 of the 200 samples")
    press(page, "Open its own page with this table →")
    expect(score(page)).to_have_text("0.1500")


def test_a_tests_figures_are_typed_and_slid(visit):
    page = visit("rates")
    pick_example(page, "screening")
    page.get_by_label("Specificity", exact=True).fill("")
    page.keyboard.type("0.99")
    expect(tile(page, "fpr")).to_have_text("1%")
    page.get_by_label("Prevalence, slider").press("ArrowRight")
    expect(page.get_by_label("Prevalence", exact=True)).to_have_value("2%")
    expect(tile(page, "precision")).to_have_text("62.0%")
    page.keyboard.press("ControlOrMeta+z")
    expect(tile(page, "prevalence")).to_have_text("1%")


@pytest.mark.parametrize(("example", "scheme"), [("spam", "light"), ("screening", "dark")])
def test_the_page_is_accessible_and_fits_a_phone(visit, example, scheme):
    page = visit(f"rates#example={example}")
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator(".in-words")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    scan(page)
