"""Uploading, pasting a snippet and comparing, in Chromium."""

import re

import pytest
from browsing import cell, go_to, on_both_hosts, paste, press, score, upload
from playwright.sync_api import expect
from test_browser_metric_page import scan
from test_files import EUROPEAN, ROWS, workbook
from test_own_data import MODELS

from metrics_core.tables.limits import LARGEST_FILE


@on_both_hosts
def test_an_upload_is_previewed_follows_its_owner_and_stays_private(visit):
    page = visit("accuracy_score")
    upload(page, MODELS.encode("utf-16"))
    expect(cell(page, "Role of lr_proba")).to_have_value("score")
    expect(score(page)).to_have_text("—")
    scan(page)
    press(page, "lr")
    expect(score(page)).to_have_text("0.6667")
    scan(page)
    press(page, "Done")
    page.get_by_test_id("source").get_by_label("fold").select_option("=B")
    go_to(page, "log_loss")
    expect(page.get_by_test_id("source")).to_contain_text("lr_proba is class 1")
    expect(score(page)).to_have_text("0.4149")
    assert "data=" not in page.url
    stranger = visit("log_loss")
    expect(score(stranger)).to_have_text("0.2162")
    assert "lr_proba" not in stranger.content()


@pytest.mark.parametrize("content", [workbook(ROWS), EUROPEAN.encode()], ids=["xlsx", "csv"])
def test_a_spreadsheets_file(visit, content):
    page = visit("mean_absolute_error")
    upload(page, content)
    expect(score(page)).to_have_text("0.3750")


def test_a_file_past_the_limit_is_refused_and_nothing_is_lost(visit, tmp_path):
    page, path = visit("max_error"), tmp_path / "large.csv"
    path.write_bytes(bytes(LARGEST_FILE + 1))
    cell(page, "y_pred, row 3").fill("15")
    upload(page, path)
    expect(page.get_by_test_id("importer")).to_contain_text("larger than 50 MB")
    expect(score(page)).to_have_text("2.0000")


def test_a_snippet_pasted_into_the_grid_opens_its_metric(visit):
    page = visit("max_error")
    snippet = (
        'y_true = [0, 0, 1, 2]\ny_pred = np.array([0, 1, 1, 1])\nf1_score(y_true, y_pred, average="weighted")'
    )
    paste(page, "y_pred, row 2", snippet)
    expect(page).to_have_url(re.compile("/f1_score"))
    expect(score(page)).to_have_text("0.4583")
    expect(cell(page, "average")).to_have_value("weighted")


def test_the_compare_page_teaches_without_an_upload(visit):
    page = visit("compare", ready="[data-testid=comparison]")
    expect(page.get_by_test_id("disagreement")).to_contain_text("its lead rests on sample 4")
    scan(page)
    recall = page.locator("[data-metric=recall_score] button:not(.interval)").last
    expect(recall).to_contain_text("0.5000")
    page.get_by_role("slider").fill("35")
    expect(recall).to_contain_text("1.0000")
    page.locator("[data-metric=precision_score] button:not(.interval)").last.click()
    expect(score(page)).to_have_text("0.8000")
