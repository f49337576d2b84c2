"""Edits travel by the app's own socket, and none is lost or repeated when it misbehaves."""

import json
import math
import re
from pathlib import Path

import pytest
from browsing import Server, cell, go_to, press, score, upload
from editing import drawn, saved_by, typed, visited
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from metrics_core.charts.drawing import drawing
from metrics_core.charts.marks import Picture
from metrics_ui.app import data_events
from metrics_ui.app.protocol import Malformed, answer
from metrics_ui.app.session import Session, UnknownEvent
from metrics_ui.app.tab import PAGES

# Lets a test reach the page's sockets, and lose an answer.
WATCHING = """
window.WebSocket = class extends WebSocket {
  constructor(address, ...more) {
    super(address, ...more);
    if (!String(address).includes("/events/")) return;
    window.events = this;
    this.addEventListener("message", (event) => {
      if (!window.losing) return;
      window.losing = false;
      event.stopImmediatePropagation();
      this.close();
    });
  }
};
"""


@pytest.fixture
def session():
    return visited("max_error")


def asked(session, *events, held=(), answered=0, file=None):
    """Each event is a number, and either an event or the page that it was made on and an event."""
    events = [[number, *(made if len(made) == 2 else [session.page, *made])] for number, *made in events]
    request = {"events": events, "answered": answered, "held": list(held)}
    return json.loads(answer(session, json.dumps(request), file))


def shown(answered, region):
    return answered["contents"]["fresh"][answered["contents"]["regions"][region]]


def test_a_first_answer_leaves_out_what_can_wait_and_the_next_has_it(session):
    before = asked(session)["contents"]
    later = {"working": before["regions"]["working"], "picture0": before["charts"]["picture0"]}
    request = {"events": [[1, session.page, typed(0, 1, "70")]], "answered": 0, "held": [], "later": later}
    first = json.loads(answer(session, json.dumps(request)))
    digests = first["contents"]["regions"] | first["contents"]["charts"]
    assert later.items() <= digests.items() and first["contents"]["unfinished"]
    assert "data-changed>67<" in shown(first, "score") and "document" not in vars(session.current.working)
    second = asked(session, answered=1)
    assert shown(second, "score") == shown(first, "score") and not second["contents"]["unfinished"]
    assert 'data-changed class="tone-predicted">70<' in shown(second, "working")


def watched(visit, path, **settings):
    page = visit(path, **settings)
    page.add_init_script(WATCHING)
    page.reload()
    score(page).wait_for()
    return page


def test_a_resent_event_is_applied_once(session):
    height = session.current.editor.view.height
    assert [asked(session, [1, {"do": "add_row"}])["received"] for _ in range(2)] == [1, 1]
    assert session.current.editor.view.height == height + 1


def test_only_what_changed_is_sent(session):
    first = asked(session)["contents"]
    second = asked(session, [1, {"do": "check"}], held=first["fresh"])["contents"]
    assert set(second["fresh"]) == {second["regions"]["score"], second["regions"]["check"]}


def test_half_a_surrogate_pair_is_answered_like_any_text():
    answered = asked(visited("f1_score"), [1, {"do": "option", "name": "labels", "text": "a\ud83d"}])
    assert 'value="a\ud83d"' in shown(answered, "editor")


def test_the_answer_to_a_link_holds_the_next_page(session):
    answered = asked(session, [1, {"do": "go", "page": "log_loss"}])
    assert answered["commands"] == [{"push": "log_loss?lang=en"}] and "0.2162" in shown(answered, "score")


def test_an_event_reaches_the_page_that_it_was_made_on(session):
    asked(session, [1, {"do": "go", "page": "practice"}], [2, "max_error", typed(0, 1, "1003")])
    assert "1000.0000" in shown(asked(session, [3, {"do": "go", "page": "max_error"}]), "score")


def test_every_download_is_sent_until_the_browser_has_it(session):
    exports = [
        [n, {"do": "export", "format": name}] for n, name in enumerate(["html", "latex", "text"], start=1)
    ]

    def names(answered):
        return [command["download"]["name"] for command in answered["commands"]]

    assert names(asked(session, *exports[:2])) == ["max_error.html", "max_error.tex"]
    assert names(asked(session, *exports[:2])) == ["max_error.html", "max_error.tex"]
    assert names(asked(session, exports[2], answered=2)) == ["max_error.txt"]


def test_a_new_session_takes_nothing_that_follows_on_from_an_old_one():
    session = Session()
    assert asked(session, [8, typed(0, 1, "9")], answered=7) == {"forgotten": True}
    assert not session.data.tables


@pytest.mark.parametrize("offsets", [(0, 8, 16), (0, 16), (8, 0, 16)], ids=["whole", "gap", "disordered"])
def test_a_file_is_read_only_if_every_part_came(session, offsets):
    content = b"y_true,y_pred\n1.5,8.5\n"
    for number, offset in enumerate(offsets, start=1):
        part = {"do": "file_part", "key": "1", "size": len(content), "offset": offset}
        asked(session, [number, part], file=content[offset : offset + 8])
    answered = asked(
        session, [9, {"do": "uploaded", "files": [{"key": "1", "name": "a", "size": len(content)}]}]
    )
    is_whole = offsets == (0, 8, 16)
    assert ("7.0000" in shown(answered, "score")) == is_whole
    assert ("did not arrive" in shown(answered, "importer")) != is_whole


def test_a_faulty_region_or_event_leaves_the_rest_of_the_page(session, monkeypatch):
    monkeypatch.setattr("metrics_ui.pages.metric.page.working_html", lambda state: 1 / 0)
    monkeypatch.setattr("metrics_ui.pages.metric.pictures.drawing", lambda *_: 1 / 0)
    answered = asked(session, [1, {}])
    contents = answered["contents"]
    assert "went wrong" in shown(answered, "working") and "went wrong" in shown(answered, "bar")
    assert contents["fresh"][contents["charts"]["picture0"]] == ""
    assert "y_pred, row 1" in shown(answered, "editor")


@pytest.mark.parametrize("page", ["", "f1_score", "learn", "practice", "compare", "worksheets"])
def test_an_unknown_event_is_an_error(page):
    with pytest.raises(UnknownEvent):
        visited(page, {"do": "dance"})


def test_every_event_in_the_source_is_taken_by_some_page():
    root = Path(data_events.__file__).parents[1]
    source = "".join(
        p.read_text(encoding="utf-8") for p in root.rglob("*.*") if p.suffix in (".py", ".js", ".html")
    )
    cases = re.findall(r'case \{"do": ([\w" |]+)', (root / "app/session.py").read_text(encoding="utf-8"))
    own = re.findall(r'"(\w+)"', "".join(cases))
    taken = data_events.EVENTS.union(own, *[Session().page_named(name).events for name in PAGES])
    assert set(re.findall(r'\bdo"?: "(\w+)"', source)) - taken == set()


@pytest.mark.parametrize("page", PAGES)
def test_a_layout_places_every_region_and_writing_it_changes_nothing(page):
    session = visited(page)
    before = drawn(session), saved_by(session)
    contents = asked(session)["contents"]
    placed = re.findall(r'data-(?:region|chart)="(\w+)"', contents["fresh"][contents["layout"]])
    assert {*contents["regions"], *contents["charts"]} <= {"bar", *placed}
    assert (drawn(session), saved_by(session)) == before


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        '{"events": [1], "answered": 0, "held": []}',
        '{"events": [], "answered": 0, "held": [[]]}',
        "[" * 100_000,
    ],
)
def test_a_malformed_request_is_refused(session, text):
    with pytest.raises(Malformed):
        answer(session, text)


def test_a_mark_without_a_finite_place_is_left_out():
    picture = Picture("")
    picture.box((0, math.inf), (0, 1), "ink")
    picture.dot(math.nan, 0, "ink")
    picture.rule((2, -1), (3, 5), "ink")
    drawn = json.loads(drawing(picture))
    assert (drawn["marks"]["kind"], drawn["x"]["span"], drawn["y"]["span"]) == (["rule"], [-1, 2], [3, 5])


def test_the_socket_is_for_the_apps_own_pages_and_closes_on_nonsense(visit):
    address = watched(visit, "max_error").evaluate("events.url")
    with pytest.raises(InvalidStatus):
        connect(address, origin="http://stranger.invalid", proxy=None)
    with connect(address, proxy=None) as socket, pytest.raises(ConnectionClosed):
        socket.send("nonsense")
        socket.recv(timeout=30)


def test_typing_goes_on_after_the_socket_drops_or_an_answer_is_lost(visit):
    page = watched(visit, "max_error")
    rows = page.locator("[data-trace-row]").count()
    page.evaluate("events.close()")
    cell(page, "y_pred, row 3").fill("15")
    expect(score(page)).to_have_text("2.0000")
    page.evaluate("window.losing = true")
    press(page, "Remove row 1")
    expect(page.locator("[data-trace-row]")).to_have_count(rows - 1)
    expect(page.locator("progress.busy")).to_have_count(0)
    expect(page.locator("[data-trace-row]")).to_have_count(rows - 1)


def test_a_file_brought_after_a_long_sleep_follows_to_the_next_page(visit, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "0")
    with Server() as forgetful:
        page = watched(visit, "max_error", on=forgetful)
        # The tab hears of the closing only when it wakes.
        page.evaluate(
            "window.wake = events.onclose; events.onclose = null; window.lost = events.url; events.close()"
        )
        page.wait_for_timeout(1000)
        page.evaluate("wake()")
        page.wait_for_function("events.url !== lost")
        upload(page, b"y_true,y_pred\n1.5,8.5\n2.5,5.5\n")
        expect(score(page)).to_have_text("7.0000")
        go_to(page, "mean_absolute_error")
        expect(score(page)).to_have_text("5.0000")


def test_an_edit_gets_through_a_network_slower_than_the_first_wait(visit):
    page = visit("max_error")
    # Long waits pass twenty times as fast, and every request takes one and a half of the first.
    page.evaluate(
        """() => {
          const [later, send] = [setTimeout, WebSocket.prototype.send];
          window.setTimeout = (work, delay) => later(work, delay >= 10000 ? delay / 20 : delay);
          WebSocket.prototype.send = function (data) { later(() => send.call(this, data), 750); };
        }"""
    )
    cell(page, "y_pred, row 3").fill("15")
    expect(score(page)).to_have_text("2.0000", timeout=30_000)


def test_a_picture_takes_its_titles_and_size_from_each_page(visit):
    page = visit("roc_auc_score")
    chart = page.locator(".pictures svg.marks").first
    expect(chart).to_contain_text("Score")
    expect(chart).to_have_attribute("height", "320")
    go_to(page, "mean_squared_error")
    expect(chart).to_contain_text("Value")
    expect(chart).not_to_contain_text("Score")
    expect(chart).to_have_attribute("height", "260")
    cell(page, "y_pred, row 1").fill("x")
    expect(chart).to_be_hidden()
