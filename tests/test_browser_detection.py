"""Editing a detector's two lists, by keyboard and by dragging."""

from browsing import cell, press, score
from playwright.sync_api import expect
from test_browser_metric_page import scan
from test_browser_pictures import DOTS, middle

FALSE_POSITIVE = DOTS.format("predicted")


def test_boxes_are_typed_added_and_dragged(visit):
    page = visit("voc_map_score", ready=FALSE_POSITIVE)
    # D2, a duplicate, is dragged by its corner until it overlaps too little, which changes no score.
    (_, top), (right, bottom) = middle(page, FALSE_POSITIVE, 0), middle(page, FALSE_POSITIVE, 3)
    page.mouse.move(right, bottom)
    page.mouse.down()
    page.mouse.move(right, bottom + (bottom - top) / 2, steps=3)
    page.mouse.up()
    expect(cell(page, "y2, row 5")).to_have_value("7")
    expect(page.get_by_text("too little overlap with G1")).to_be_visible()

    cell(page, "x1, row 3").focus()
    expect(page.get_by_role("button", name="Box G3.")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(cell(page, "x1, row 4")).to_be_focused()
    cell(page, "score, row 8").press("Enter")
    for text in "1", "cat", "7", "1", "10", "4", "0.95":
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    expect(score(page)).to_have_text("0.7500")
    press(page, "Add a true box")
    expect(cell(page, "image, row 4")).to_be_focused()
    expect(score(page)).to_have_text("1.0000")
    page.get_by_label("G4 is difficult").check()
    expect(page.get_by_text("G4 is marked as difficult")).to_be_visible()
    page.reload()
    expect(page.get_by_label("G4 is difficult")).to_be_checked()
    page.get_by_role("button", name="Remove D6").click()
    expect(score(page)).to_have_text("0.9167")
    scan(page)
