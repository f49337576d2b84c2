"""Dragging boxes and painting masks, by mouse, finger and keyboard."""

from browsing import cell, go_to, press, score
from playwright.sync_api import expect
from test_browser_metric_page import scan
from test_browser_pictures import DOTS, middle

CORNERS = DOTS.format("predicted")


def pixel(page, row, column):
    return page.get_by_label(f"y_pred, row {row}, column {column}:")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, start, end):
    device = page.context.new_cdp_session(page)
    for kind, points in ("Start", [start]), ("Move", [end]), ("End", []):
        touches = [{"x": x, "y": y} for x, y in points]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


def test_a_mask_is_painted(visit):
    page = visit("dice_score", ready="[data-mask]", has_touch=True)
    page.mouse.move(*centre(pixel(page, 1, 1)))
    page.mouse.down()
    page.mouse.move(*centre(pixel(page, 1, 5)))
    page.mouse.up()
    expect(score(page)).to_have_text("0.5000")
    press(page, "Undo")
    expect(score(page)).to_have_text("0.7273")
    touch(page, centre(pixel(page, 2, 2)), centre(pixel(page, 3, 2)))
    expect(score(page)).to_have_text("0.9231")
    pixel(page, 3, 3).focus()
    for key in "ArrowDown", "Space":
        page.keyboard.press(key)
    expect(score(page)).to_have_text("1.0000")
    page.keyboard.press("Shift+ArrowRight")
    expect(score(page)).to_have_text("0.8571")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('00000\\n01110\\n00000\\n00000\\n00000')")
    page.keyboard.press("ControlOrMeta+v")
    expect(score(page)).to_have_text("0.6667")
    scan(page)


def test_a_stroke_keeps_its_row_though_it_ends_the_notice_above(visit):
    page = visit("max_error")
    cell(page, "y_pred, row 1").fill("5")
    go_to(page, "dice_score")
    notice = page.get_by_text("Your data is of another kind")
    expect(notice).to_be_visible()
    start, end = centre(pixel(page, 1, 1)), centre(pixel(page, 1, 5))
    page.mouse.move(*start)
    page.mouse.down()
    expect(score(page)).to_have_text("0.6667")
    page.mouse.move(*end)
    page.mouse.up()
    expect(score(page)).to_have_text("0.5000")
    expect(notice).to_have_count(0)


def test_a_box_is_moved_and_resized(visit):
    page = visit("box_iou", ready=CORNERS, viewport={"width": 390, "height": 800}, has_touch=True)
    (left, _), (right, bottom) = middle(page, CORNERS, 0), middle(page, CORNERS)
    unit, scrolled = (right - left) / 6, page.evaluate("scrollY")
    held = right - 4 * unit, bottom - unit
    touch(page, held, (held[0] - 2 * unit, held[1] - unit))
    expect(score(page)).to_have_text("0.8000")
    assert page.evaluate("scrollY") == scrolled
    page.get_by_role("button", name="Box B.").press("Shift+ArrowUp")
    expect(score(page)).to_have_text("1.0000")
    page.get_by_role("button", name="Box B.").press("ArrowRight")
    expect(cell(page, "box_pred, row 3")).to_have_value("8")
    press(page, "Undo")
    expect(score(page)).to_have_text("1.0000")
    scan(page)
