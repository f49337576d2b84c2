"""Setting a homework in Chromium, and printing it."""

import io
import re
import zipfile
from dataclasses import replace

import pytest
from browsing import cell, on_both_hosts, reload
from playwright.sync_api import expect
from test_browser_metric_page import downloaded, scan

from metrics_core.homework.batch import write_files
from metrics_core.homework.file import read_homework
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet, make_worksheet
from metrics_core.locales import LANGUAGES
from metrics_core.registry import SCORES


@on_both_hosts
def test_a_table_becomes_a_homework_that_outlives_its_tab(visit):
    page = visit("f1_score")
    page.get_by_role("button", name="Make this table a problem").click()
    cell(page, "Story").fill("Our filter sorts mail.")
    page.get_by_role("button", name="Add a part").click()
    expect(page.locator(".task")).to_contain_text("Fill in the confusion matrix")
    scan(page)
    reload(page)
    expect(page.locator(".task")).to_contain_text("Our filter sorts mail.")
    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, "Download everything").read_bytes()))
    worksheet = read_homework(archive.read("homework.toml"))
    assert archive.read("answers.csv") == write_files(worksheet, "en", ["answers.csv"])["answers.csv"]
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.get_by_test_id("preview")).to_contain_text("Our filter sorts mail.", timeout=60_000)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_student_gets_whole_sheets_and_five_problems_fit_one(browser, lang):
    page = browser.new_page()

    def printed(html):
        page.set_content(html)
        return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))

    def sheets(worksheet):
        return write_files(worksheet, lang, ["students.html"])["students.html"].decode()

    ready = ready_made()
    five = tuple(ready[name] for name in ("counting", "screening", "averages", "thresholds", "errors"))
    assert printed(sheets(Worksheet(five, 3, 1))) == 6
    assert printed(sheets(make_worksheet(["f1_score"], 1, 3, 1))) == 6
    # A page that ran over would put every later student on the back of another's sheet.
    wordy = replace(
        ready["counting"], story="WIDE words, 很长的故事。" * 90, questions=ready["counting"].questions * 3
    )
    html = sheets(Worksheet((wordy, *make_worksheet(list(SCORES), 3).plans), 1, 1))
    assert printed(html) == html.count('class="page"')
    key = write_files(Worksheet(five, 30, 1), lang, ["key.html"])["key.html"].decode()
    assert printed(key.partition('<div class="solutions">')[0]) == 1
    page.close()
