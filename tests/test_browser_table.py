"""The learner's table through real keys, reloads and restarts, in Chromium."""

import random

import pytest
from browsing import (
    cell,
    go_to,
    on_both_hosts,
    paste,
    press,
    reload,
    score,
    upload,
    wait_until_started,
)
from forked import QuickServer
from playwright.sync_api import expect
from test_browser_metric_page import scan

RECONNECTING = 30_000


@pytest.fixture
def noisy_file(tmp_path):
    """It hardly compresses, and its largest error is 7. Playwright passes a path faster than bytes."""

    def write(rows):
        rng, path = random.Random(0), tmp_path / "table.csv"
        lines = "".join(f"{(value := rng.random())},{value + rng.random()}\n" for _ in range(rows))
        path.write_bytes(f"y_true,y_pred\n0.5,7.5\n{lines}".encode())
        return path

    return write


def type_across(page, first, *others):
    page.keyboard.type(first)
    for text in others:
        page.keyboard.press("Tab")
        page.keyboard.type(text)


def test_coming_back_to_a_cell_starts_another_undo_step(visit):
    page = visit("mean_absolute_error")
    cell(page, "y_true, row 1").click()
    page.keyboard.type("30.5")
    page.get_by_role("heading").first.click()
    cell(page, "y_true, row 1").click()
    page.keyboard.type("x")
    page.keyboard.press("ControlOrMeta+z")
    expect(cell(page, "y_true, row 1")).to_have_value("30.5")
    expect(score(page)).to_have_text("10.5000")


def test_the_matrix_takes_clicks_keys_and_a_pasted_block(visit):
    page = visit("accuracy_score")
    press(page, "TP, FP, FN, TN")
    cell(page, "TP").click()
    for keys in "25", "ArrowDown", "10", "Enter", "60", "ArrowUp", "5":
        page.keyboard.type(keys) if keys.isdecimal() else page.keyboard.press(keys)
    expect(score(page)).to_have_text("0.8500")
    scan(page)
    paste(page, "TP", "25\t5\t2\n3\t32\t4\n1\t0\t15\n")
    expect(score(page)).to_have_text("0.8276")
    press(page, "Samples")
    expect(page.locator(".grid tbody tr")).to_have_count(9)
    scan(page)
    page.keyboard.press("ControlOrMeta+z")
    expect(score(page)).to_have_text("0.8500")


def test_tab_follows_a_matrix_with_or_without_its_names(visit):
    page = visit("accuracy_score")
    press(page, "TP, FP, FN, TN")
    cell(page, "TP").click()
    type_across(page, "40", "10", "5", "945")
    expect(score(page)).to_have_text("0.9850")
    page = visit("recall_score")
    press(page, "Confusion matrix")
    cell(page, "The name of class 1").click()
    type_across(page, "sick", "30", "10", "")
    page.keyboard.insert_text("健康")
    page.keyboard.press("Tab")
    expect(cell(page, "FP")).to_be_focused()
    type_across(page, "20", "140")
    expect(cell(page, "TN")).to_have_value("140")
    expect(score(page)).to_have_text("0.7500")


def test_any_row_can_be_reached_at_once(visit):
    page = visit("max_error")
    upload(page, b"y_true,y_pred\n" + b"1.5,2.5\n" * 900 + b"1.5,\n" + b"1.5,2.5\n" * 900)
    press(page, "Go to that row")
    expect(cell(page, "y_pred, row 901")).to_be_focused()
    expect(cell(page, "y_pred, row 901")).to_be_in_viewport()
    page.keyboard.type("4.5")
    expect(score(page)).to_have_text("3.0000")
    cell(page, "Go to row").fill("1500")
    page.keyboard.press("Enter")
    expect(cell(page, "y_true, row 1500")).to_be_focused()


@pytest.mark.parametrize("rows", [500, 300_000])
def test_an_upload_outlives_a_restart_at_any_moment(visit, noisy_file, rows):
    with QuickServer() as running:
        page = visit("max_error", on=running)
        upload(page, noisy_file(rows))
        expect(score(page)).to_have_text("7.0000", timeout=RECONNECTING)
        for text, expected in ("9.5", "9.0000"), ("11.5", "11.0000"):
            running.__exit__()
            cell(page, "y_pred, row 1").fill(text)
            running.__enter__()
            expect(score(page)).to_have_text(expected, timeout=RECONNECTING)
            expect(page.locator(".pager").first).to_contain_text(f"of {rows + 1}")
            expect(page.locator("progress.busy")).to_have_count(0, timeout=RECONNECTING)


@on_both_hosts
def test_a_reload_keeps_an_upload_and_no_other_tab_has_it(visit, noisy_file):
    page = visit("max_error")
    upload(page, noisy_file(500))
    cell(page, "y_pred, row 1").fill("9.5")
    expect(score(page)).to_have_text("9.0000")
    reload(page)
    expect(score(page)).to_have_text("9.0000")
    other = page.context.new_page()
    other.goto(page.url)
    wait_until_started(other)
    expect(score(other)).to_have_text("10.0000")
    assert "worked-metrics" not in other.evaluate("JSON.stringify(localStorage)")
    assert other.evaluate("indexedDB.databases()") == []


def test_a_table_too_large_for_the_tab_is_announced_before_and_after_a_reload(visit, noisy_file):
    page = visit("accuracy_score")
    cell(page, "y_pred, row 2").fill("dog")
    go_to(page, "max_error")
    upload(page, noisy_file(300_000))
    expect(page.get_by_test_id("source")).to_contain_text("a reload would lose it", timeout=RECONNECTING)
    reload(page)
    expect(page.get_by_test_id("source")).to_contain_text("table.csv could not be restored")
    expect(page.locator("input[data-column]")).to_have_count(0)
    press(page, "Go on without it")
    go_to(page, "accuracy_score")
    expect(score(page)).to_have_text("0.7500")


def test_two_files_can_be_chosen_together(visit):
    page = visit("accuracy_score")
    contents = {"submission.csv": b"id,label\n3,0\n1,1\n2,0\n", "solution.csv": b"id,label\n1,1\n2,1\n3,0\n"}
    upload(page, [{"name": name, "mimeType": "text/csv", "buffer": data} for name, data in contents.items()])
    expect(score(page)).to_have_text("0.6667")


def test_a_broken_upload_says_so(visit, noisy_file):
    page = visit("max_error")
    page.evaluate("() => { Blob.prototype.arrayBuffer = () => Promise.reject(new Error('It was deleted')); }")
    upload(page, noisy_file(5))
    expect(page.get_by_test_id("importer")).to_contain_text("did not arrive")
