"""Browsers of some years ago, played by Chromium with newer features taken away."""

import re

import pytest
from browsing import cell, go_to, on_both_hosts, press, score, wait_until_started
from playwright.sync_api import expect
from test_browser_metric_page import downloaded, scan

import metrics_core as mc

# A browser drops what it does not know, so a misspelt feature is a missing one.
NEWER_CSS = re.compile(r"light-dark(?=\()|color-mix(?=\()|popover-open|has(?=\()|subgrid")
# What Safari 16 or Firefox 115 lacks. Without a popover, Chromium's own style sheet must not hide the menu.
NEWER_SCRIPTS = """
  for (const name of ["popover", "showPopover", "hidePopover"]) delete HTMLElement.prototype[name];
  for (const name of ["ariaLabel", "ariaInvalid"]) delete Element.prototype[name];
  for (const name of Object.getOwnPropertyNames(Iterator.prototype)) delete Iterator.prototype[name];
  delete Promise.withResolvers, delete Object.groupBy, delete Map.groupBy, delete Set.prototype.union;
  delete window.Iterator, delete window.requestIdleCallback, delete URL.canParse, delete URL.parse;
  addEventListener("click", ({ target }) => target.closest("[popovertarget]") && event.preventDefault());
  document.adoptedStyleSheets = [new CSSStyleSheet()];
  document.adoptedStyleSheets[0].replaceSync(":where([popover]) { display: block; }");
"""


def aged(styles):
    return NEWER_CSS.sub(r"un-\g<0>", styles)


@pytest.fixture
def visit_old(browser, host, request):
    """Open an address in an old browser on a system whose theme is dark."""
    context = browser.new_context(
        viewport={"width": 1366, "height": 768}, locale="en-US", color_scheme="dark"
    )
    context.add_init_script(NEWER_SCRIPTS)
    context.route("**/styles*.css", lambda route: route.fulfill(body=aged(route.fetch().text())))
    page, errors = context.new_page(), []
    page.on("pageerror", errors.append)

    def open_page(path):
        page.goto(f"{request.getfixturevalue(host).url}/{path}")
        wait_until_started(page)
        return page

    yield open_page
    context.close()
    # Streamlit's own script needs newer features, and the app starts without it.
    assert [error for error in errors if "/static/js/" not in error.stack] == []


@on_both_hosts
def test_the_app_starts_keeps_its_colours_and_has_a_menu(visit_old):
    page = visit_old("mean_absolute_error")
    cell(page, "y_pred, row 3").click()
    for key in "7", "Enter", "1", "Tab", "4":
        page.keyboard.press(key)
    expect(cell(page, "y_pred, row 4")).to_be_focused()
    expect(score(page)).to_have_text("0.8750")
    expect(score(page)).to_have_css("color", "rgb(67, 56, 202)")
    expect(page.locator(".step .tone-true").first).to_have_css("color", "rgb(11, 95, 176)")
    expect(page.locator(".pictures")).to_contain_text("MAE 0.875")
    expect(page.locator("[data-region]:empty").first).to_have_css("display", "none")
    name, field = [
        page.locator(f".option {part}").first.bounding_box() for part in ("code", "> :nth-child(2)")
    ]
    assert field["x"] >= name["x"] + name["width"]
    used = set(re.findall(r"var\((--[\w-]+)", page.request.get(stylesheet(page)).text()))
    values = page.locator(".app").evaluate(
        "(app, names) => names.map(name => getComputedStyle(app).getPropertyValue(name))", list(used)
    )
    assert [value for value in values if not value or "light-dark" in value] == []
    scan(page)

    menu = page.locator("#all-metrics")
    for close in lambda: page.keyboard.press("Escape"), lambda: page.mouse.click(5, 400):
        expect(menu).to_be_hidden()
        page.locator("[popovertarget]").click()
        expect(menu).to_be_visible()
        close()
    expect(menu).to_be_hidden()
    go_to(page, "max_error")
    expect(score(page)).to_have_text("3.0000")
    expect(menu).to_be_hidden()


def stylesheet(page):
    return page.locator("link[href*=styles]").evaluate("link => link.href")


def check_legible(page, document):
    page.set_content(re.sub("<style>.*?</style>", lambda styles: aged(styles[0]), document, flags=re.DOTALL))
    expect(page.locator(".working th").first).to_have_css("color", "rgb(86, 93, 107)")
    expect(page.locator(".working")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("h1").first).to_have_css("color", "rgb(0, 0, 0)")


def test_exports_worksheets_and_notebooks_stay_legible_in_a_dark_theme(visit):
    page = visit("worksheets#metrics=f1_score&seed=9", ready="[data-testid=preview]", color_scheme="dark")
    derivation, viewer = mc.f1_score([0, 1, 1], [1, 1, 0]), page.context.new_page()
    for document in derivation.to_html(), downloaded(page, "Student sheets").read_text(encoding="utf-8"):
        check_legible(viewer, document)
        expect(viewer.locator("html")).not_to_have_css("color-scheme", re.compile("dark"))
    check_legible(viewer, f'<body style="color: #fff; background: #111">{derivation._repr_html_()}')


def confirm_pinyin(field, key="Enter"):
    """Safari ends the composition first, so only its keyCode tells this key from an ordinary one."""
    was_left_alone = field.evaluate(
        """(field, key) => {
          field.focus();
          field.dispatchEvent(new CompositionEvent("compositionstart", { bubbles: true }));
          field.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
          const press = new KeyboardEvent("keydown", { key, keyCode: 229, bubbles: true, cancelable: true });
          return field.dispatchEvent(press) && document.activeElement === field;
        }""",
        key,
    )
    assert was_left_alone


def test_a_key_that_ends_pinyin_in_safari_does_nothing_else(visit):
    page = visit("precision_score")
    rows = page.locator(".grid tbody tr")
    count = rows.count()
    for field in rows.first.locator("input").first, rows.last.locator("input").last:
        confirm_pinyin(field)
    press(page, "Use your data")
    confirm_pinyin(page.locator(".importer textarea"), "Escape")
    press(page, "Check my answer")
    cell(page, "Your answer").fill("0.123")
    confirm_pinyin(cell(page, "Your answer"))
    # Answers come in order, so any to those keys have come before this one.
    page.locator(".step [data-cell]").first.dispatch_event("click")
    page.get_by_test_id("trace").wait_for()
    expect(rows).to_have_count(count)
    expect(page.locator(".check .verdict")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".check .verdict")).to_have_count(1)
    press(page, "TP, FP, FN, TN")
    confirm_pinyin(cell(page, "TP"))

    page = visit("practice#problem=precision_score.1.3", ready=".blanks")
    page.locator(".blank input").first.fill("1")
    confirm_pinyin(page.locator(".blank input").first)
