"""Back, Forward, downloads, the theme and embedding, on both hosts."""

import random
import re
from html import unescape

import pytest
from browsing import cell, go_to, on_both_hosts, press, reload, score, wait_until_started
from editing import typed, visited
from playwright.sync_api import expect

from metrics_ui.app.urls import address_of


@on_both_hosts
def test_fast_back_and_forward_ends_on_the_page_in_the_address(visit):
    page, names = visit("accuracy_score"), ["accuracy_score", "max_error", "log_loss", "r2_score"]
    for name in names[1:]:
        go_to(page, name)
    rng, place, entries = random.Random(0), 3, page.evaluate("history.length")
    for _ in range(12):
        moves = []
        for _ in range(5):
            moves.append(
                [rng.choice([by for by in (-1, 1) if 0 <= place + by < 4]), rng.choice([0, 5, 20, 60])]
            )
            place += moves[-1][0]
        page.evaluate(
            """async (moves) => { for (const [by, pause] of moves) {
              history.go(by);
              await new Promise((done) => {
                navigation.oncurrententrychange = (event) => event.navigationType === "traverse" && done();
              });
              await new Promise((done) => setTimeout(done, pause));
            } }""",
            moves,
        )
        expect(page.locator(".heading .title code")).to_have_text(names[place])
        expect(page).to_have_url(re.compile(f"/{names[place]}/?\\?lang=en$"))
    assert page.evaluate("history.length") == entries


def test_back_steps_through_a_walkthrough_and_keeps_the_place_in_the_guide(visit):
    page = visit("learn", ready=".walks")
    page.locator(".walks a").first.click()
    page.locator(".choices button").first.click()
    page.get_by_role("button", name="Next").press("Enter")
    expect(page).to_have_url(re.compile("stop=2"))
    expect(page.locator(".choices button").first).to_be_focused()
    page.go_back()
    expect(page.locator(".examples [aria-pressed=true]")).to_have_text("1")
    page.go_back()
    last = page.locator(".guide a").last
    last.click()
    expect(score(page)).to_be_in_viewport()
    page.go_back()
    expect(last).to_be_in_viewport()


def test_downloads_in_quick_succession_all_arrive(visit):
    page, names = visit("f1_score"), []
    page.on("download", lambda download: names.append(download.suggested_filename))
    press(page, "Export")
    page.locator(".format button").first.wait_for()
    with page.expect_download(lambda download: download.suggested_filename.endswith(".md")):
        page.evaluate(
            "[...document.querySelectorAll('.format button')].slice(0, 3).forEach((b) => b.click())"
        )
    page.wait_for_timeout(300)
    assert sorted(names) == ["f1_score.html", "f1_score.md", "f1_score.tex"]


def test_an_unknown_address_says_so_and_the_page_still_works(visit, server):
    page = visit("f1_scor", on=server)
    expect(page.get_by_role("alert")).to_contain_text("no page called f1_scor")
    cell(page, "y_pred, row 1").fill("0.5")
    expect(score(page)).to_have_text("0.3333")


@on_both_hosts
def test_the_theme_can_differ_from_the_systems_and_is_remembered(visit):
    page = visit("f1_score", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 28)")
    press(page, "Switch between light and dark")
    page.reload()
    score(page).wait_for()
    expect(page.locator("body")).to_have_css("background-color", "rgb(249, 249, 247)")


@on_both_hosts
def test_two_embedded_tables_fit_their_frames_and_keep_apart(visit):
    page, codes = visit("max_error"), []
    press(page, "Share")
    for text, shown in ("15", "2.0000"), ("31", "14.0000"):
        cell(page, "y_pred, row 3").fill(text)
        expect(score(page)).to_have_text(shown)
        codes.append(page.get_by_test_id("embed-code").text_content())
    assert "embed=1" in unescape(codes[0])
    # A course page at the same origin, so that its frames share one storage.
    course = page.url.partition("/max_error")[0] + "/course.html"
    page.route(course, lambda route: route.fulfill(content_type="text/html", body="<br>".join(codes)))
    page.goto(course)
    entries = page.evaluate("history.length")
    first, second = page.frames[1:]
    for frame, shown in (first, "2.0000"), (second, "14.0000"):
        wait_until_started(frame)
        expect(score(frame)).to_have_text(shown)
    expect(first.locator(".bar")).to_be_hidden()
    for part in ".grid", ".score", ".step >> nth=0":
        expect(first.locator(part)).to_be_in_viewport(ratio=0.9)
    assert first.evaluate("document.documentElement.scrollWidth <= innerWidth")
    cell(first, "y_pred, row 3").fill("24")
    expect(score(first)).to_have_text("7.0000")
    page.reload()
    for frame, shown in zip(page.frames[1:], ("7.0000", "14.0000"), strict=True):
        wait_until_started(frame)
        expect(score(frame)).to_have_text(shown)
    assert page.evaluate("history.length") == entries
    whole = page.frames[1].get_by_role("link", name="Open the full page").get_attribute("href")
    page.goto(whole)
    expect(page.locator(".bar")).to_be_visible(timeout=60_000)
    expect(score(page)).to_have_text("7.0000", timeout=60_000)


def link(text):
    return address_of(visited("max_error", typed(0, 1, text)), is_shared=True)


def test_back_returns_to_an_earlier_link_unless_that_would_put_work_aside(visit, server):
    page = visit(link("103"), on=server)
    page.goto(f"{server.url}/{link('203')}")
    expect(score(page)).to_have_text("200.0000")
    for travel, shown in [(page.go_back, "100"), (page.go_forward, "200")] * 2:
        travel()
        expect(score(page)).to_have_text(f"{shown}.0000")
    expect(page.locator("select.earlier option")).to_have_count(2)
    cell(page, "y_pred, row 1").fill("303")
    expect(score(page)).to_have_text("300.0000")
    page.go_back()
    reload(page)
    expect(score(page)).to_have_text("300.0000")


def test_a_page_woken_by_back_does_not_write_over_later_work(visit):
    page = visit("max_error")
    cell(page, "y_pred, row 1").fill("103")
    expect(score(page)).to_have_text("100.0000")
    earlier = page.evaluate("dispatchEvent(new Event('pagehide')), { ...sessionStorage }")
    cell(page, "y_pred, row 1").fill("203")
    expect(score(page)).to_have_text("200.0000")
    # The page sleeps, and another page of the tab leaves a different table in the storage.
    with page.expect_navigation():
        page.evaluate(
            """(other) => {
              dispatchEvent(new Event("pagehide"));
              sessionStorage.clear();
              Object.assign(sessionStorage, other);
              dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
            }""",
            earlier,
        )
    wait_until_started(page)
    expect(score(page)).to_have_text("100.0000")


@pytest.mark.parametrize(("query", "is_warned"), [("", True), ("?embed=1", False)])
def test_denied_storage_is_not_blamed_on_the_size_of_the_table(visit, query, is_warned):
    page = visit(f"max_error{query}")
    page.add_init_script(
        """for (const name of ["sessionStorage", "localStorage"]) {
          Object.defineProperty(window, name, { get() { throw new DOMException("Denied"); } });
        }"""
    )
    reload(page)
    cell(page, "y_pred, row 1").fill("103")
    expect(score(page)).to_have_text("100.0000")
    page.wait_for_timeout(1500)
    expect(page.get_by_text("does not let the page store")).to_have_count(int(is_warned))
    expect(page.get_by_text("too large")).to_have_count(0)


def test_check_my_answer_is_ready_to_be_typed_in(visit):
    page = visit("max_error")
    press(page, "Check my answer")
    expect(page.locator(".check input")).to_be_focused()
