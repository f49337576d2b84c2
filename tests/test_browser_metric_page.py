"""Tracing, the slider, the projector, links and exports in Chromium."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import (
    cell,
    go_to,
    on_both_hosts,
    paste,
    pick_example,
    press,
    reload,
    score,
    settle,
)
from forked import QuickServer
from playwright.sync_api import expect
from test_exports import LABELS


def lit_cells(page):
    return page.locator("td.lit input")


def test_a_click_traces_a_number_down_to_the_typed_cells(visit):
    page = visit("f1_score")
    pick_example(page, "starter")
    page.locator('.equation [data-cell="f1:cat"]').first.click()
    expect(lit_cells(page)).to_have_count(6)
    page.locator('.trace [data-cell="precision:cat"]').first.click()
    page.locator('.trace [data-cell="fp:cat"]').first.click()
    expect(page.get_by_test_id("trace")).to_contain_text("count(sample 5)")
    expect(lit_cells(page).last).to_have_accessible_name("y_pred, row 5")
    expect(page.locator("td.dim")).to_have_count(10)
    page.keyboard.press("Escape")
    expect(page.locator("td.dim")).to_have_count(0)


def test_the_keyboard_traces_too(visit):
    page = visit("mean_absolute_error")
    page.locator(".step a").nth(page.locator(".step").first.locator("a").count() - 1).focus()
    page.keyboard.press("Tab")
    expect(page.get_by_test_id("trace")).to_contain_text("The actual")
    cell(page, "y_pred, row 3").press("Alt+Enter")
    expect(page.get_by_test_id("trace")).to_contain_text("Without this sample, the score would be 0.2500")


def test_an_edit_marks_what_changed_and_moves_the_picture(visit):
    page = visit("mean_squared_error")
    expect(page.locator(".pictures")).to_contain_text("MSE 3.5")
    cell(page, "y_pred, row 4").fill("8")
    expect(page.get_by_test_id("change")).to_contain_text("−2.2500")
    expect(page.locator('[data-changed][data-cell="squared_error:4"]').first).to_be_visible()
    expect(page.locator(".pictures")).to_contain_text("MSE 1.25")


def test_the_slider_moves_the_cell_and_the_score(visit):
    page = visit("mean_absolute_error")
    press(page, "Slide a prediction")
    page.get_by_role("slider").wait_for()
    cell(page, "y_pred, row 3").click()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "8")
    page.get_by_role("slider").focus()
    for _ in range(10):
        page.keyboard.press("ArrowLeft")
    expect(cell(page, "y_pred, row 3")).to_have_value("7")
    expect(score(page)).to_have_text("0.1667")
    expect(page.locator(".play .mark-line path")).to_be_visible()


def test_typed_counts(visit):
    page = visit("precision_score")
    press(page, "TP, FP, FN, TN")
    for tag, count in {"TP": "90", "FP": "10", "FN": "30", "TN": "9870"}.items():
        cell(page, tag).fill(count)
    expect(score(page)).to_have_text("0.9000")


def test_projector_keys(visit):
    page = visit("max_error")
    press(page, "Projector")
    expect(score(page)).to_have_text("?")
    expect(page.locator(".bar")).to_be_hidden()
    for key in "ArrowRight", "PageDown", "Space":
        page.keyboard.press(key)
    expect(page.locator(".step .equation")).to_have_count(4)
    page.keyboard.press("PageUp")
    expect(page.locator(".step .equation")).to_have_count(3)
    for key in "ArrowDown", "ArrowRight":
        page.keyboard.press(key)
    expect(page.locator(".step h2")).to_contain_text("Take the largest")
    reload(page)
    expect(page.locator(".step h2")).to_contain_text("Take the largest")
    expect(score(page)).to_have_text("?")
    page.keyboard.press("ArrowRight")
    expect(score(page)).to_have_text("10.0000")
    page.keyboard.press("Escape")
    expect(page.locator(".step")).to_have_count(2)


def test_a_link_and_an_open_page_both_outlive_the_server(visit):
    server = QuickServer()
    with server:
        page = visit("f1_score", on=server)
        pick_example(page, "starter")
        cell(page, "y_pred, row 2").fill("dog")
        cell(page, "average").select_option("micro")
        press(page, "2")
        press(page, "中文")
        press(page, "分享")
        expect(page.get_by_alt_text("链接的二维码")).to_be_visible()
        link = page.get_by_test_id("share-link").inner_text()
    with server:
        opened = visit(link.removeprefix(f"{server.url}/"), on=server)
        expect(score(opened)).to_have_text("0.5000")
        expect(cell(opened, "average")).to_have_value("micro")
        expect(opened.locator(".number[aria-pressed=true]")).to_have_text("2")
        cell(page, "y_pred，第 3 行").fill("fox")
        expect(score(page)).to_have_text("0.6667", timeout=30_000)


@on_both_hosts
def test_back_never_replaces_a_newer_table_but_a_pasted_link_does(visit):
    page = visit("max_error")
    cell(page, "y_pred, row 3").fill("15")
    press(page, "Share")
    link = page.get_by_test_id("share-link").inner_text()
    page = visit(re.search(r"\w+/?\?.*", link)[0])
    go_to(page, "r2_score")
    go_to(page, "max_error")
    cell(page, "y_pred, row 3").fill("12")
    expect(score(page)).to_have_text("5.0000")
    page.go_back()
    page.get_by_role("heading", name="R²").first.wait_for()
    reload(page)
    score(page).wait_for()
    page.go_back()
    expect(score(page)).to_have_text("5.0000")
    expect(page).not_to_have_url(re.compile("data="))
    page.goto(link)
    expect(score(page)).to_have_text("2.0000")
    press(page, "Undo")
    expect(score(page)).to_have_text("5.0000")


@pytest.mark.parametrize(
    ("data", "words"), [("1.eJxVjdEK", "damaged"), ("1." + "A" * 200_000, "longer")], ids=["cut", "long"]
)
def test_a_bad_link_is_explained(visit, data, words):
    page = visit(f"max_error#data={data}")
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(score(page)).to_have_text("10.0000")


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path())


@on_both_hosts
def test_a_table_is_saved_and_opened_as_a_file(visit):
    page = visit("max_error")
    paste(page, "y_true, row 1", "".join(f"{n}\t{n + n % 97}\n" for n in range(10_000)))
    press(page, "Share")
    expect(page.locator(".panel")).to_contain_text("too long for a link")
    saved = downloaded(page, "Save as a file")
    other = visit("f1_score")
    press(other, "Share")
    other.get_by_label("Open a saved file").set_input_files(saved)
    expect(score(other)).to_have_text("96.0000")


def test_labels_appear_as_typed_in_every_view_and_download(visit):
    page, labels = visit("f1_score"), LABELS[:7]
    pick_example(page, "starter")
    paste(page, "y_true, row 1", "".join(f"{label}\t{label}\n" for label in labels))
    expect(score(page)).to_have_text("1.0000")
    for label in labels:
        for view in "[data-testid=steps]", "[data-testid=sklearn-call]", ".pictures svg.marks":
            expect(page.locator(view).first).to_contain_text(label)
    press(page, "Export")
    for name in "HTML", "LaTeX", "Markdown", "Text", "JSON":
        assert "猫" in downloaded(page, name).read_text(encoding="utf-8")


SERIOUS_FAULTS = """async () => (await axe.run(".app", { resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => [id, nodes[0].html.slice(0, 120)])"""


def scan(page):
    settle(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    assert page.evaluate(SERIOUS_FAULTS) == []


@pytest.mark.parametrize(("scheme", "lang"), [("light", "en"), ("dark", "zh")])
def test_no_serious_accessibility_fault_in_our_markup(visit, scheme, lang):
    scan(visit(f"?lang={lang}", color_scheme=scheme))
    scan(visit(f"adjusted_mutual_info_score?lang={lang}#step=3&projector=1", color_scheme=scheme))
    for name in "f1_score", "log_loss":
        page = visit(f"{name}?lang={lang}", color_scheme=scheme)
        page.locator(".actions [aria-pressed]").click()
        page.locator("[data-trace-row]").first.click()
        page.locator(".actions [aria-expanded]").nth(1).click()
        scan(page)
        page.locator("input[data-column]").first.fill("")
        scan(page)


def test_the_threshold_moves_the_rows_the_counts_and_the_curve_together(visit):
    page = visit("roc_auc_score")
    counts = page.locator(".cut td b")
    expect(counts).to_have_text(["1", "3", "3", "1"])
    rows, curve = [page.locator(".pictures svg.marks").nth(n) for n in (0, 1)]
    flagged = rows.locator(".mark-symbol path[fill='var(--hit)']")
    expect(flagged).to_have_count(3)
    point = curve.locator(".mark-symbol path[fill='var(--predicted)']")
    before = point.get_attribute("transform")
    page.locator("#cut").press("End")
    expect(counts).to_have_text(["4", "0", "4", "0"])
    expect(flagged).to_have_count(0)
    expect(point).not_to_have_attribute("transform", before)
    expect(score(page)).to_have_text("0.7500")


def test_the_area_under_the_curve_is_shaded_in_one_piece(visit):
    shade = visit("roc_auc_score").locator(".mark-area path")
    expect(shade).to_have_count(1)
    assert shade.bounding_box()["width"] > 100


def test_a_cell_of_the_report_opens_its_arithmetic(visit):
    page = visit("classification_report")
    score(page).get_by_role("row", name="fox").get_by_text("0.50").click()
    expect(page.locator(".trace .equation").first).to_contain_text(re.compile("TP.*FN.*1.*2.*0.5"))


def test_long_tick_labels_leave_room_for_the_axis_title(visit):
    page = visit("mean_absolute_error")
    cell(page, "y_pred, row 1").fill("7000000")
    chart = page.locator("svg.marks").first
    expect(chart).to_contain_text("6,000,000")
    assert chart.get_by_text("Value").bounding_box()["x"] >= chart.bounding_box()["x"]


def test_a_projected_picture_has_larger_text(visit):
    label = ".role-mark.mark-text text"
    page = visit("max_error", ready=label, viewport={"width": 1920, "height": 1080})
    usual = page.locator(label).first.bounding_box()["height"]
    press(page, "Projector")
    page.locator(".remote .chip").last.click()
    page.keyboard.press("ArrowDown")
    expect(score(page)).to_have_text("10.0000")
    # The picture is drawn again a moment after the score is shown.
    page.wait_for_function(
        "([label, least]) => document.querySelector(label)?.getBoundingClientRect().height > least",
        arg=[label, 1.3 * usual],
    )


def test_on_a_phone_the_threshold_lies_between_its_pictures(visit):
    page = visit("roc_auc_score", ready="svg.marks", viewport={"width": 390, "height": 800})
    rows, curve = [page.locator(f"[data-region=caption{n}]").bounding_box()["y"] for n in range(2)]
    assert rows < page.locator(".cut").bounding_box()["y"] < curve


@pytest.mark.parametrize("width", [360, 1366])
def test_a_wide_fraction_stays_stacked_and_on_the_page(visit, width):
    page = visit("matthews_corrcoef", viewport={"width": width, "height": 800})
    top, bottom = [tier.bounding_box() for tier in page.locator(".over").first.locator(".tier").all()]
    assert top["y"] + top["height"] <= bottom["y"] + 1
    assert bottom["x"] + bottom["width"] <= width


def test_on_a_phone_the_score_stays_in_view_while_a_cell_is_edited(visit):
    page = visit("mean_absolute_error", viewport={"width": 390, "height": 420})
    field = cell(page, "y_pred, row 2")
    field.click()
    place = field.bounding_box()
    field.fill("0.5")
    expect(score(page)).to_have_text("1.0000")
    expect(score(page)).not_to_be_in_viewport()
    summary = page.locator(".summary")
    expect(summary).to_be_in_viewport(ratio=0.99)
    assert "1.0000  ▲ +0.5000" in summary.get_attribute("data-summary") and field.bounding_box() == place
