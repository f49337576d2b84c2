"""The static site: what a build writes, and how it behaves before Python starts, offline and replaced."""

import json
import re
import shutil
from contextlib import contextmanager
from html import unescape

import pytest
from browsing import Site, cell, go_to, paste, press, reload, score, upload, wait_until_started
from editing import typed, visited
from playwright.sync_api import expect
from tabs import Screen
from test_files import ROWS, workbook

from metrics_core.locales import LANGUAGES, lookup
from metrics_core.registry import METRICS
from metrics_core.render.numerals import score_text
from metrics_ui import cli
from metrics_ui.app.tab import PAGES
from metrics_ui.app.urls import address_of
from metrics_ui.hosts import assets
from metrics_ui.hosts.browser import site as builder
from metrics_ui.hosts.browser.prerender import file_of

LINK = address_of(visited("max_error", typed(0, 1, "103")), is_shared=True)


def opening_text(html, id):
    """How an element's text begins. Parsing every page whole takes longer than building the site."""
    start = html.rindex("<", 0, html.index(f'data-testid="{id}"'))
    return Screen("", "", html[start : html.rindex("<", start, start + 3000)]).text(id)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_page_comes_solved_with_its_pictures_title_and_description(site, lang):
    for name in PAGES:
        html = (site.folder / file_of(name, lang)).read_text(encoding="utf-8").partition("<template")[0]
        assert re.search(r'<meta name="description" content="[^"]{8,}"', html) and "<h1" in html
        if metric := METRICS.get(name):
            numbers = metric.solve(metric.examples[0]).numbers
            title = unescape(re.search("<title>(.*?)</title>", html)[1])
            assert title.startswith(lookup(f"{name}.title", lang))
            assert opening_text(html, "steps") and html.count("<svg") == len(metric.pictures)
            assert opening_text(html, "score") == ", ".join(map(score_text, numbers)) or not numbers


def test_every_address_in_a_page_is_a_file_of_the_site(site):
    pages = [*site.folder.rglob("*.html")]
    html = "".join(page.read_text(encoding="utf-8") for page in pages)
    addresses = set(re.findall(r'<(?:a|link|script)\b[^>]* (?:href|src)="(?!data:)([^"?#]*)', html))
    assert len(addresses) > len(PAGES)
    assert [address for address in addresses if not (site.folder / address).exists()] == []


def test_the_downloads_stay_within_their_budgets(site):
    def size(pattern):
        return sum(path.stat().st_size for path in site.folder.glob(pattern))

    # A score is painted before any script has run.
    first = (
        max(size(f"{name}/index.html") for name in METRICS)
        + size("assets-*/*.css")
        + size("assets-*/*.woff2")
    )
    scripts = size("assets-*/*.js") - size("assets-*/vega.js")
    assert first < 400_000 and first + scripts + size("python/*") < 10_000_000


def test_the_licences_name_all_that_is_shipped(site):
    text = (site.folder / "licences.html").read_text(encoding="utf-8").lower()
    names = " ".join(re.findall("<summary>(.*?)</summary>", text))
    shipped = "pyodide cpython numpy jinja2 markupsafe segno calamine charset vega-embed d3-scale stix source"
    assert [name for name in shipped.split() if name not in names] == []


@pytest.fixture
def builds(monkeypatch):
    """Each run of the command writes the next of these."""
    waiting = []
    monkeypatch.setattr(builder, "build", lambda report: waiting.pop(0))
    return waiting


def test_a_build_replaces_only_the_files_of_the_last(tmp_path, builds):
    out = tmp_path / "site"
    builds += [{"index.html": b"1", "old/a.js": b""}, {"index.html": b"2", "new/a.js": b""}]
    assert cli.main(["site", "--out", str(out)]) == 0
    for own in out / "syllabus.pdf", tmp_path / "outside.txt":
        own.write_text("mine")
    listed = json.loads((out / builder.MANIFEST).read_text())["files"]
    (out / builder.MANIFEST).write_text(json.dumps({"files": [*listed, "../outside.txt"]}))
    assert cli.main(["site", "--out", str(out)]) == 0
    assert {path.name for path in out.iterdir()} == {"index.html", "new", "syllabus.pdf", builder.MANIFEST}
    assert (out / "index.html").read_text() == "2" and (tmp_path / "outside.txt").exists()


@pytest.mark.parametrize(("out", "words"), [(".", "not an earlier site"), ("index.html", "is a file")])
def test_a_folder_of_other_work_is_refused(tmp_path, builds, capsys, out, words):
    (tmp_path / "index.html").write_text("mine")
    assert cli.main(["site", "--out", str(tmp_path / out)]) == 1
    assert words in capsys.readouterr().err and (tmp_path / "index.html").read_text() == "mine"


def test_a_page_reads_without_javascript_in_both_languages(visit, site):
    page = visit("roc_auc_score", on=site, started=False, java_script_enabled=False)
    expect(score(page)).to_have_text("0.7500")
    expect(page.locator(".pictures svg:visible")).to_have_count(2)
    page.get_by_role("link", name="中文").click()
    go_to(page, "log_loss")
    expect(page.locator("h1")).to_have_text("对数损失")
    expect(score(page)).to_have_text("0.2162")


@contextmanager
def held_back(page, pattern="**/python/*"):
    """Requests wait until the block ends."""
    waiting = []
    page.context.route(pattern, lambda route: waiting.append(route))
    yield
    page.context.route(pattern, lambda route: route.continue_())
    for route in waiting:
        route.continue_()
    wait_until_started(page)


@pytest.fixture
def blank(visit, site):
    return visit("licences.html", on=site, ready="h1", started=False, service_workers="block")


@pytest.mark.parametrize("late", ["**/python/*", "**/site.js"], ids=["python", "scripts"])
def test_what_is_typed_while_python_starts_is_applied(blank, site, late):
    with held_back(blank, late):
        blank.goto(f"{site.url}/accuracy_score?lang=zh", wait_until="commit")
        cell(blank, "y_pred，第 2 行").fill("小狗")
        cell(blank, "normalize").uncheck()
        expect(blank.get_by_text("你可以先阅读或输入")).to_be_visible()
        expect(blank.locator("[data-region=score]")).to_have_css("opacity", "0.35")
    expect(score(blank)).to_have_text("3.0000")
    expect(blank.locator("[data-region=score]")).to_have_css("opacity", "1")


def test_an_answer_typed_early_goes_to_the_problem_on_show(blank, site):
    with held_back(blank):
        blank.goto(f"{site.url}/practice/")
        statement = blank.locator(".statement").inner_text()
        blank.locator(".blank input").first.fill("17")
        blank.keyboard.press("Enter")
    expect(blank.locator(".blank[data-mark=wrong]")).to_have_count(1)
    assert blank.locator(".statement").inner_text() == statement


def test_the_example_is_never_shown_in_place_of_a_links_table_or_ones_own(blank, site):
    blank.add_init_script(
        """window.seen = new Set();
        (function look() {
          const score = document.querySelector("[data-testid=score]");
          if (score?.checkVisibility({ visibilityProperty: true })) seen.add(score.textContent);
          requestAnimationFrame(look);
        })();"""
    )
    for address in LINK, "max_error":
        blank.goto(f"{site.url}/{address}")
        wait_until_started(blank)
        blank.wait_for_function("seen.size")
        assert blank.evaluate("[...seen]") == ["100.0000"]


def test_a_failed_start_says_so_and_trying_again_keeps_what_was_typed(blank, site):
    blank.context.route("**/python/engine-*", lambda route: route.abort(), times=1)
    blank.goto(f"{site.url}/max_error/")
    cell(blank, "y_pred, row 3").fill("15")
    press(blank, "Try again")
    wait_until_started(blank)
    expect(score(blank)).to_have_text("2.0000")


def test_links_made_in_one_host_open_in_the_other(visit, site, server):
    page = visit(LINK, on=server)
    for other, text, shown in (site, "203", "200.0000"), (server, "303", "300.0000"):
        cell(page, "y_pred, row 1").fill(text)
        expect(score(page)).to_have_text(shown)
        press(page, "Share")
        link = page.get_by_test_id("share-link").inner_text()
        page = visit(link[link.index("max_error") :], on=other)
        expect(score(page)).to_have_text(shown)


def _stored_versions(page):
    return page.evaluate("navigator.serviceWorker.ready.then(() => caches.keys())")


def test_after_one_visit_it_works_offline_and_a_new_build_replaces_the_old(
    visit, site, tmp_path, monkeypatch
):
    own = Site(tmp_path)
    shutil.copytree(site.folder, own.folder)
    with own:
        page = visit("f1_score", on=own)
        (first,) = _stored_versions(page)
    page.goto(f"{own.url}/mean_absolute_error?lang=en")
    wait_until_started(page)
    upload(page, workbook(ROWS))
    expect(score(page)).to_have_text("0.3750")
    expect(page.locator("svg.marks").first).to_be_visible()

    theme = assets._theme()
    monkeypatch.setattr(assets, "_theme", lambda: theme.replace("#f9f9f7", "#ffffee"))
    monkeypatch.setattr(builder, "PAGES", ["", "f1_score", "mean_absolute_error"])
    with own.build():
        page.reload()
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 238)")
        wait_until_started(page)
        for _ in range(300):
            if first not in (versions := _stored_versions(page)):
                break
            page.wait_for_timeout(100)
        assert len(versions) == 1 and first not in versions
    page.goto(f"{own.url}/")
    wait_until_started(page)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 238)")
    expect(score(page)).to_have_text("0.3750")
    assert len(list(own.folder.glob("assets-*"))) == 1


def test_a_visit_stores_the_site_again_if_its_cache_was_emptied(visit, site):
    page = visit("max_error", on=site)
    (name,) = _stored_versions(page)
    count = "async (name) => (await (await caches.open(name)).keys()).length"
    whole = page.evaluate(count, name)
    page.evaluate("name => caches.delete(name)", name)
    reload(page)
    for _ in range(300):
        if page.evaluate(count, name) == whole:
            break
        page.wait_for_timeout(100)
    assert page.evaluate(count, name) == whole > 30


def test_nothing_of_the_learners_data_is_sent(visit, site):
    page, requests = visit("max_error", on=site), []
    page.context.on("request", requests.append)
    page.on("websocket", requests.append)
    upload(page, b"y_true,y_pred\n1.5,8.5\n")
    expect(score(page)).to_have_text("7.0000")
    go_to(page, "r2_score")
    for request in requests:
        assert request.method == "GET" and (site.folder / request.url.removeprefix(f"{site.url}/")).is_file()


def test_after_a_paste_the_table_takes_no_typing_until_it_is_shown(blank, site):
    with held_back(blank):
        blank.goto(f"{site.url}/max_error/")
        paste(blank, "y_true, row 1", "1\t2\n" * 6)
        expect(blank.get_by_text("Your last action will take effect")).to_be_visible()
        blank.keyboard.press("Enter")
        blank.keyboard.type("99")
        expect(cell(blank, "y_true, row 2")).to_have_value("2")
    expect(score(blank)).to_have_text("1.0000")
    expect(cell(blank, "y_true, row 1")).to_be_focused()
    cell(blank, "y_pred, row 6").fill("8")
    expect(score(blank)).to_have_text("7.0000")


@pytest.mark.parametrize(
    ("then", "shown"), [("max_error/", "60.0000"), (LINK, "100.0000")], ids=["same", "link"]
)
def test_what_is_typed_while_python_starts_outlives_the_page(blank, site, then, shown):
    blank.context.route("**/python/*", lambda route: None, times=1)
    blank.goto(f"{site.url}/max_error/")
    cell(blank, "y_pred, row 3").fill("77")
    blank.goto(f"{site.url}/{then}")
    wait_until_started(blank)
    expect(score(blank)).to_have_text(shown)
    expect(blank.locator("select.earlier")).to_have_count(1 if then == LINK else 0)
