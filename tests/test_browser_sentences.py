"""The editor of sentences in Chromium."""

from browsing import cell, paste, press, score
from playwright.sync_api import expect

LONG = 'Well, it cost 1,000 at the "old" shop on the corner of the street'


def test_sentences_are_typed_pasted_and_read_in_full(visit):
    page = visit("wer")
    press(page, "Clear")
    expect(cell(page, "y_true, row 1")).to_have_value("")
    cell(page, "y_true, row 1").click()
    page.keyboard.type(f"{LONG}\n{LONG}\na b\na c")
    expect(score(page)).to_have_text("0.0625")
    copy = page.locator(".wrapped").first
    expect(copy).to_have_text(LONG)
    copy.click(position={"x": 3, "y": 12})
    page.keyboard.type("Oh ")
    expect(cell(page, "y_true, row 1")).to_have_value(f"Oh {LONG}")
    page.locator("[data-add-row]").click()
    expect(cell(page, "y_true, row 3")).to_be_focused()
    paste(page, "y_true, row 3", "x, y, z\r\nNA\r\n")
    expect(cell(page, "y_true, row 4")).to_have_value("NA")
    expect(score(page)).to_have_text("0.2857")


def test_a_tag_is_chosen_under_its_word(visit):
    page = visit("entity_f1_score")
    page.get_by_label("Predicted tag of Curie").select_option("I-PER")
    expect(score(page)).to_have_text("1.0000")
    expect(cell(page, "y_pred, row 1")).to_have_value("B-PER I-PER O B-LOC")
