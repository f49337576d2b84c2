"""The lesson editor in a browser: typing, dropped files, and drafts shared between tabs."""

from pathlib import Path

from browsing import on_both_hosts, press, reload, wait_until_started
from playwright.sync_api import expect

LESSON = (Path(__file__).parent / "stored/draft.lesson.toml").read_text(encoding="utf-8")
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "week.lesson.toml"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
FILL_STORAGE = """() => {
  for (let size = 1 << 22; size; size >>= 1) {
    try { localStorage[`filler${size}`] = "x".repeat(size); } catch {}
  }
}"""
# As another tab would, if this one had not yet heard of it.
CHANGE_UNSEEN = """() => {
  const key = Object.keys(localStorage).find((key) => key.startsWith("worked-metrics.lesson.1."));
  const record = JSON.parse(localStorage[key]);
  record.lesson.title = "Elsewhere";
  localStorage[key] = JSON.stringify({ ...record, revision: "other" });
}"""


@on_both_hosts
def test_a_lesson_is_typed_with_an_input_method_and_outlives_its_tab(visit):
    page = visit("f1_score")
    press(page, "Add to lesson")
    press(page, "Edit the lesson")
    text, preview = page.get_by_label("Text", exact=True), page.get_by_test_id("lesson-preview")
    text.click()
    page.keyboard.type("\nFirst line\n\nF1 .")
    page.keyboard.press("ArrowLeft")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "deng", "selectionStart": 4, "selectionEnd": 4})
    expect(preview).to_contain_text("F1 .")
    keyboard.send("Input.insertText", {"text": "等于"})
    page.get_by_role("button", name="Insert a number").first.click()
    page.locator("[data-insert='{{score}}']").click()
    page.keyboard.type(" here")
    expect(preview).to_contain_text("F1 等于0.5714 here.")
    typed = "\nFirst line\n\nF1 等于{{score}} here."
    expect(text).to_have_value(typed)

    address, later = page.url, page.context.new_page()
    page.close()
    later.goto(address)
    wait_until_started(later)
    expect(later.get_by_label("Text", exact=True)).to_have_value(typed)
    later.evaluate(DROP, LESSON)
    expect(later.locator("h1")).to_have_text("误差")
    press(later, "My lessons")
    expect(later.get_by_test_id("drafts").get_by_role("button")).to_have_count(2)


def test_two_tabs_and_a_full_storage_lose_nothing(visit):
    page = visit("lessons", ready="h1")
    press(page, "New lesson")
    title = page.get_by_label("Title of the lesson")
    title.fill("Errors")
    expect(page.locator("h1")).to_have_text("Errors")
    other = page.context.new_page()
    other.goto(page.url.partition("lessons")[0] + "max_error")
    wait_until_started(other)
    press(other, "Add to lesson")
    page.bring_to_front()
    expect(page.get_by_test_id("parts")).to_contain_text("Max")
    other.close()

    page.evaluate(CHANGE_UNSEEN)
    title.fill("Here")
    expect(page.locator("h1")).to_have_text("Here")
    press(page, "My lessons")
    expect(page.get_by_test_id("drafts").locator("b")).to_have_text(["Here", "Elsewhere"])

    page.evaluate(FILL_STORAGE)
    title.fill("A title that no longer fits")
    expect(page.get_by_test_id("at-risk")).to_be_visible()
    page.evaluate("for (let size = 1 << 22; size; size >>= 1) delete localStorage[`filler${size}`]")
    title.press_sequentially("!")
    expect(page.get_by_test_id("at-risk")).to_be_hidden()
    reload(page)
    expect(page.locator("h1")).to_contain_text("A title that no longer fits")
    press(page, "My lessons")
    expect(page.get_by_test_id("drafts").locator("b")).to_have_count(2)
