"""The main journeys in Firefox and WebKit, on each host."""

import re

import pytest
from browsing import Site, on_both_hosts
from other_browsers import firefox, launched, until, webkit
from selenium.webdriver import Keys
from test_files import EUROPEAN, workbook

from metrics_core.engine.notation import Name
from metrics_core.registry import METRICS
from metrics_core.render import html
from metrics_core.render.mathml import mathml


@pytest.fixture(scope="module", params=[firefox, webkit], ids=lambda engine: engine.__name__)
def window(request):
    with launched(request.param) as opened:
        yield opened


@pytest.fixture
def home(host, request):
    return request.getfixturevalue(host)


def cell(label):
    return f'[aria-label="{label}"]'


def go_to(window, path):
    window.click("[popovertarget=all-metrics]")
    assert window.run("return document.querySelector('#all-metrics').offsetHeight < innerHeight - 100")
    window.click(f"#all-metrics a[href^='./{path}']")
    window.expect("#all-metrics")


@on_both_hosts
def test_editing_a_table_and_moving_between_pages(window, home):
    window.visit(home, "mean_squared_error?lang=en")
    window.expect_score("3.5000")
    window.fill("y_true, row 4", "6", Keys.TAB, "8", Keys.ENTER, "1", Keys.TAB, "4")
    window.expect(cell("y_pred, row 5"), "4")
    window.expect_score("3.6000")
    window.expect_words(".pictures svg.marks", "MSE 3.6")

    window.press("Slide a prediction")
    window.expect_words(".play", "The score as one prediction changes")
    window.press("Slide a prediction")
    window.expect(".play")

    window.fill("y_pred, row 4", "seven")
    window.expect("[aria-invalid=true]", "seven")
    window.expect_words("#problems", "Row 4 of y_pred is seven, which is not a number")
    window.shortcut("z")
    window.expect_score("3.6000")
    window.expect_words(".pictures svg.marks", "MSE 3.6")

    window.click('.equation [data-cell="squared_error:5"]')
    window.expect("td.lit input", "1", "4")
    window.type(Keys.ESCAPE)
    window.expect("td.lit input")

    window.press("中文")
    window.expect("h1", "均方误差")
    go_to(window, "mean_absolute_error")
    window.expect_score("1.6000")
    window.driver.back()
    window.expect_score("3.6000")
    window.driver.forward()
    window.expect_score("1.6000")
    window.driver.refresh()
    window.expect(cell("y_pred，第 5 行"), "4")
    window.expect_score("1.6000")


def copy(window, text):
    """Put text on the real clipboard."""
    window.run(
        """addEventListener("copy", (event) => {
          event.clipboardData.setData("text/plain", arguments[0]);
          event.preventDefault();
        }, { once: true })""",
        text,
    )
    window.shortcut("c")


def upload(window, path, content):
    path.write_bytes(content)
    window.find(".drop input").send_keys(str(path))


def exported(window, button):
    """The text of a download. It is read on its way out, since WebKit would ask where to save it."""
    window.run(
        """HTMLAnchorElement.prototype.click = async function () {
          document.body.dataset.download = await (await fetch(this.href)).text();
        }"""
    )
    window.press(button)
    return until(lambda: window.run("return document.body.dataset.download"))


@on_both_hosts
def test_practising_comparing_and_bringing_data(window, home, tmp_path):
    window.visit(home, "practice?lang=en#problem=precision_score.1.3")
    window.click(".blanks .group:last-child input")
    window.type("2/3", Keys.ENTER)
    window.expect_words(".verdict", "the likeliest reason")
    window.shortcut("a")
    window.type("3/5", Keys.ENTER)
    window.expect_words(".verdict", "Solved!")

    window.click(".bar .pages > a[href^='./compare']")
    window.expect_words("[data-testid=disagreement]", "its lead rests on sample 4")
    window.click("[data-metric=recall_score] td:last-child button")
    window.expect_score("0.5000")

    go_to(window, "mean_absolute_error")
    window.expect("h1", "Mean absolute error")
    window.click(cell("y_true, row 1"))
    copy(window, "1\t0,5\r\n2\t2\r\n3\t1e-3\r\n4\t4\r\n")
    window.shortcut("v")
    window.expect_score("0.8748")
    window.press("Export")
    page = exported(window, "HTML")

    window.press("Use your data")
    upload(window, tmp_path / "table.csv", EUROPEAN.encode())
    window.expect_score("0.3750")
    upload(window, tmp_path / "table.xlsx", workbook([["y_true", "y_pred"], [1, 2], [3, 7]]))
    window.expect_score("2.5000")

    (tmp_path / "export.html").write_text(page, encoding="utf-8")
    window.open((tmp_path / "export.html").as_uri())
    window.expect_words(".answer", "0.87475")


def shared(window):
    window.press("Share")
    return until(lambda: window.texts("[data-testid=share-link]"))[0]


def hold_cache_open(window, site):
    """A driven WebKit is a private window, which empties a cache whenever no script holds it open."""
    version = re.search(r'"version": "(\w+)"', (site.folder / "service-worker.js").read_text())[1]
    window.open(f"{site.url}/licences.html")
    name = f"worked-metrics {site.url}/ {version}"
    window.run("return caches.open(arguments[0]).then((cache) => void (window.held = cache))", name)
    window.leave_open()
    return name


def test_links_open_on_the_other_host_and_the_site_works_offline(window, server, site):
    window.visit(server, "max_error?lang=en")
    window.fill("y_pred, row 3", "15")
    window.expect_score("2.0000")
    link = shared(window)
    with Site(site.root) as own:
        cache = hold_cache_open(window, own)
        window.visit(own, link.removeprefix(f"{server.url}/"))
        window.expect_score("2.0000")
        until(lambda: window.run("return Boolean(navigator.serviceWorker.controller)"))
        assert window.run("return caches.keys()") == [cache]
    window.visit(own, "mean_absolute_error?lang=en")
    window.fill("y_pred, row 2", "0.5")
    window.expect_score("1.0000")
    window.expect_words(".pictures svg.marks", "MAE 1")
    window.visit(server, shared(window).removeprefix(f"{own.url}/"))
    window.expect_score("1.0000")


@on_both_hosts
def test_a_frame_in_another_page(window, home, tmp_path):
    address = f"{home.url}/mean_absolute_error?embed=1&lang=en"
    (tmp_path / "index.html").write_text(f'<iframe src="{address}" width="700" height="450"></iframe>')
    with Site(tmp_path, is_plain=False) as course:
        window.open(course.origin)
    window.driver.switch_to.frame(0)
    window.fill("y_pred, row 2", "0.5")
    window.expect_score("1.0000")
    assert window.run("return document.documentElement.scrollWidth <= innerWidth")


# The space between each relation and what follows it, in pixels.
GAPS = """
  const signs = document.querySelectorAll(".chain > .side > math:first-child > mo:first-child");
  return [...signs].map((sign) => {
    const text = new Range();
    text.selectNodeContents(sign);
    const next = sign.closest(".stacked")?.querySelector(".stroke") ?? sign.nextElementSibling;
    const gap = next.getBoundingClientRect().left - text.getBoundingClientRect().right;
    return [gap, sign.closest(".equation").textContent];
  });
"""
SIZES = """
  const boxes = [...document.querySelectorAll("#letters math")].map((math) => math.getBoundingClientRect());
  return boxes.map(({ width, height }) => [width, height]);
"""


def test_signs_stand_clear_and_accents_sit_on_their_letters(window, tmp_path):
    pages = [metric.solve(example).to_html() for metric in METRICS.values() for example in metric.examples]
    lines = re.findall(r'<div class="equation">.*?</div>', "".join(pages))
    shapes = {re.sub(r'>[^<=≈→]+<| (data-cell|class="tone)[^>]+', "><", line): line for line in lines}
    letters = "".join(f"<math>{mathml(Name(letter), 'en')}</math>" for letter in "yŷyȳeē")
    body = f'<p id="letters" style="font-size: 100px">{letters}</p>{"".join(shapes.values())}'
    path = tmp_path / "equations.html"
    path.write_text(html.page("", html.styled(body, "en"), "en"), encoding="utf-8")
    window.open(path.as_uri())
    until(lambda: window.run("return document.fonts.status") == "loaded")

    gaps = window.run(GAPS)
    assert len(gaps) > 500
    assert [(gap, line) for gap, line in gaps if gap < 3] == []
    sizes = window.run(SIZES)
    for (width, height), (accented_width, accented_height) in zip(sizes[::2], sizes[1::2], strict=True):
        assert accented_width == pytest.approx(width, abs=5) and accented_height < height + 35
