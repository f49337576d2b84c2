"""Edits travel by the app's own socket, and none is lost or repeated when it misbehaves."""

import json
import math

import pytest
from browsing import Server, cell, go_to, press, score, upload
from editing import typed, visited
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from metrics_ui.app.protocol import Malformed, answer
from metrics_ui.charts.drawing import NO_PICTURE, drawing
from metrics_ui.charts.marks import Picture
from metrics_ui.pages.metric.results_html import score_html

# Lets a test reach the page's sockets, and lose an answer.
WATCHING = """
window.WebSocket = class extends WebSocket {
  constructor(address, ...more) {
    super(address, ...more);
    if (!String(address).includes("/events/")) return void (window.stream = this);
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
def state():
    state = visited("max_error")
    study = state.receivers["editor"] = state.metric_page("max_error")
    state.layout.parts |= {"score": lambda: score_html(study), "fixed": lambda: "<p>Always</p>"}
    return state


def asked(state, *events, held=()):
    return json.loads(answer(state, json.dumps({"events": events, "held": list(held)})))


def watched(visit, path, **settings):
    page = visit(path, **settings)
    page.add_init_script(WATCHING)
    page.reload()
    score(page).wait_for()
    return page


def test_a_resent_event_is_applied_once(state):
    height = state.metric_page("max_error").editor.view.height
    adding = [1, "editor", {"do": "add_row"}]
    assert [asked(state, adding)["received"] for _ in range(2)] == [1, 1]
    assert state.metric_page("max_error").editor.view.height == height + 1


def test_only_what_changed_is_sent(state):
    first = asked(state)["contents"]
    second = asked(state, [1, "editor", typed(0, 1, "1003")], held=first["fresh"])["contents"]
    assert len(first["fresh"]) == 2 and list(second["fresh"]) == [second["parts"]["score"]]


@pytest.mark.parametrize("event", [{"do": "go", "page": "log_loss"}, {"do": "language", "lang": "zh"}])
def test_leaving_a_page_writes_none_of_it(state, event):
    assert asked(state, [1, "editor", event])["contents"] is None


def test_a_faulty_part_or_event_leaves_the_rest_of_the_page(state):
    state.layout.parts["faulty"] = state.layout.pictures["faulty"] = lambda: 1 / 0
    contents = asked(state, [1, "editor", {}])["contents"]
    assert "went wrong" in contents["fresh"][contents["parts"]["faulty"]]
    assert contents["fresh"][contents["pictures"]["faulty"]] == NO_PICTURE
    assert contents["fresh"][contents["parts"]["fixed"]] == "<p>Always</p>"


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"events": [1], "held": []}', '{"events": [], "held": [[]]}', "[" * 100_000]
)
def test_a_malformed_request_is_refused(state, text):
    with pytest.raises(Malformed):
        answer(state, text)


def test_a_mark_without_a_finite_place_is_left_out():
    picture = Picture("")
    picture.box((0, math.inf), (0, 1), "ink")
    picture.dot(math.nan, 0, "ink")
    picture.rule((2, -1), (3, 5), "ink")
    drawn = json.loads(drawing(picture))
    assert (drawn["marks"]["kind"], drawn["x"]["span"], drawn["y"]["span"]) == (["rule"], [-1, 2], [3, 5])


def test_the_socket_needs_a_visit_and_closes_on_nonsense(visit):
    address = watched(visit, "max_error").evaluate("events.url")
    with pytest.raises(InvalidStatus):
        connect(address.replace("/events/", "/events/x"), proxy=None)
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
        page.evaluate("window.lost = stream; events.close(); stream.close()")
        page.wait_for_function("stream !== lost && stream.readyState === WebSocket.OPEN")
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
    chart = page.locator(".st-key-pictures svg.marks").first
    expect(chart).to_contain_text("Score")
    expect(chart).to_have_attribute("height", "224")
    go_to(page, "mean_squared_error")
    expect(chart).to_contain_text("Value")
    expect(chart).not_to_contain_text("Score")
    expect(chart).to_have_attribute("height", "168")
    cell(page, "y_pred, row 1").fill("x")
    expect(chart).to_be_hidden()
