"""Pointing at pictures, filling the screen with them, and saving them."""

import struct
from xml.etree import ElementTree

from browsing import cell, on_both_hosts, press, score
from playwright.sync_api import expect
from test_browser_metric_page import scan

DOTS = "[data-chart=picture0] .vega-embed .mark-symbol path[fill='var(--{})']:not([opacity='0'])"
PREDICTIONS, ACTUALS, NEGATIVES, HANDLE = map(DOTS.format, ("predicted", "true", "muted", "accent"))


def middle(page, marks, index=-1):
    """Where a mark is, once its picture has been scrolled into view and the page is still."""
    return page.evaluate(
        """async ([marks, index]) => {
          document.querySelector(marks).closest("[data-chart]").scrollIntoView({ block: "center" });
          await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
          const { x, y, width, height } = [...document.querySelectorAll(marks)].at(index)
            .getBoundingClientRect();
          return [x + width / 2, y + height / 2];
        }""",
        [marks, index],
    )


def test_a_prediction_is_named_traced_and_dragged(visit):
    page = visit("mean_squared_error", ready=PREDICTIONS)
    x, y = middle(page, PREDICTIONS)
    page.mouse.move(x, y)
    expect(page.locator(".chart-tip")).to_have_text("Sample 4 Actual: 8 Predicted: 5")
    page.mouse.click(x, y)
    expect(page.locator(".trace")).to_contain_text("4")
    page.keyboard.press("Escape")
    expect(page.locator(".trace")).to_have_count(0)
    _, actual = middle(page, ACTUALS)
    page.mouse.move(*middle(page, PREDICTIONS))
    page.mouse.down()
    page.mouse.move(x, actual, steps=6)
    page.mouse.up()
    expect(cell(page, "y_pred, row 4")).to_have_value("8")
    expect(score(page)).to_have_text("1.2500")
    press(page, "Undo")
    expect(score(page)).to_have_text("3.5000")


def test_a_finger_drags_the_threshold_without_scrolling(visit):
    page = visit("roc_auc_score", ready=HANDLE, viewport={"width": 390, "height": 800}, has_touch=True)
    x, y = middle(page, HANDLE)
    to, _ = middle(page, NEGATIVES, 1)
    scrolled, device = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, points in (
        ("Start", [(x, y)]),
        ("Move", [(x - 5, y + 30)]),
        ("Move", [(to, y + 60)]),
        ("End", []),
    ):
        touches = [{"x": across, "y": down} for across, down in points]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect(page.locator("#level")).to_have_value("0.4")
    expect(page.locator(".cut td b")).to_have_text(["1", "3", "1", "3"])
    assert page.evaluate("scrollY") == scrolled


def test_a_picture_fills_the_screen_until_escape(visit):
    page = visit("mean_squared_error", ready="svg.marks")
    button, chart = (
        page.get_by_role("button", name="Fill the screen").last,
        page.locator("[data-chart=picture1] svg"),
    )
    button.click()
    expect(page.locator(".enlarged")).to_contain_text("3.5000")
    page.wait_for_function("document.querySelector('[data-chart=picture1] svg').clientWidth > 1200")
    assert chart.bounding_box()["height"] > 550
    scan(page)
    page.keyboard.press("Escape")
    expect(page.locator(".enlarged")).to_have_count(0)
    expect(button).to_be_focused()


@on_both_hosts
def test_a_picture_is_saved_as_svg_and_as_png(visit):
    page, files = visit("compare?lang=zh", ready="[data-testid=models]"), {}
    page.locator("#level").fill("0.35")
    expect(page.get_by_test_id("models")).to_contain_text("0.35")
    for format in "SVG", "PNG":
        with page.expect_download() as saved:
            page.get_by_role("button", name=format).first.click()
        files[saved.value.suggested_filename] = saved.value.path().read_bytes()
    svg, png = ElementTree.fromstring(files["models_roc.svg"]), files["models_roc.png"]
    assert "真正例率" in "".join(svg.itertext())
    assert png[1:4] == b"PNG" and struct.unpack(">I", png[16:20])[0] == 3 * int(svg.get("width"))
