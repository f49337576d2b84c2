"""Opening the app to a room, restarts, replicas, and what a visitor may cost. Servers stay on loopback."""

import gc
import os
import re
import shutil
import socket
import sys
import threading
import urllib.request
import weakref
from types import SimpleNamespace
from unittest import mock

import pytest
from browsing import Proxy, Server, cell, go_to, press, score
from browsing import upload as upload_file
from editing import option, pasted, resumed, saved_by, send, typed, upload, value, visited
from playwright.sync_api import expect

from metrics_core.locales import plain
from metrics_ui.app.session import SESSIONS, Session
from metrics_ui.app.urls import link_to
from metrics_ui.hosts.server import budget, lan_address, memory, turns
from metrics_ui.hosts.server import startup as server
from metrics_ui.table.sizes import held_bytes

RECONNECTING = 30_000
LONG = "y_true,y_pred\n" + "".join(f"{n % 7}.5,{n % 7 + 2}.5\n" for n in range(20_000))


@pytest.fixture
def laptop(monkeypatch):
    """Its network adapters, with every way of asking the outside made to fail."""
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "en5": "169.254.3.3",
        "Wi-Fi": "192.168.1.23",
    }
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in adapters.items()}
    options = {"server.address": "0.0.0.0", "server.port": 8501, "server.headless": True}
    monkeypatch.setattr(lan_address.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        lan_address.psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "eth0") for n in adapters}
    )
    monkeypatch.setattr(lan_address.st, "get_option", options.get)
    for name in "socket", "getaddrinfo", "gethostbyname":
        monkeypatch.setattr(socket, name, mock.Mock(side_effect=AssertionError))
    return options


def test_opening_to_the_room_prints_what_students_type(laptop, capsys):
    server._announce()
    assert re.findall(r"http://\S+", capsys.readouterr().out) == [
        "http://127.0.0.1:8501",
        "http://192.168.1.23:8501",
        "http://172.17.0.1:8501",
    ]


@pytest.mark.parametrize(
    ("listening", "opened", "shared"),
    [
        ("0.0.0.0", "http://127.0.0.1:8501", "http://192.168.1.23:8501"),
        ("0.0.0.0", "http://localhost:8501", "http://192.168.1.23:8501"),
        ("0.0.0.0", "https://metrics.example", "https://metrics.example"),
        ("127.0.0.1", "http://127.0.0.1:8501", "http://127.0.0.1:8501"),
    ],
)
def test_links_use_the_address_that_the_room_can_reach(laptop, listening, opened, shared):
    laptop["server.address"] = listening
    visit = visited(
        "f1_score", {"do": "arrive", "address": f"{opened}/f1_score"}, {"do": "panel", "name": "share"}
    )
    assert link_to(visit).startswith(f"{shared}/f1_score?lang=en#data=2.")


def test_the_teacher_sees_the_rooms_address_and_shares_it(visit):
    program = (
        "import sys; from metrics_ui import cli; from metrics_ui.hosts.server import lan_address;"
        "lan_address.room_urls = lambda: ['http://192.0.2.7:8501'];"
        "cli.main(sys.argv[1:])"
    )
    with Server([sys.executable, "-c", program, "--no-browser", "--port={port}"]) as teacher:
        page = visit("f1_score", on=teacher)
        expect(page.get_by_test_id("room")).to_have_text("Students open 192.0.2.7:8501")
        press(page, "Share")
        expect(page.get_by_test_id("share-link")).to_contain_text("http://192.0.2.7:8501/f1_score")


def test_a_restart_loses_no_table_option_answer_or_keystroke(visit):
    with Server() as running:
        page = visit("accuracy_score", on=running)
        cell(page, "y_pred, row 2").fill("1")
        cell(page, "normalize").uncheck()
        expect(score(page)).to_have_text("3.0000")
        page.get_by_role("link", name="Practice").click()
        page.locator(".blank input").first.fill("17")
        page.keyboard.press("Enter")
        expect(page.locator(".blank[data-mark=wrong]")).to_have_count(1)
        go_to(page, "mean_absolute_error")
        cell(page, "y_pred, row 2").fill("0.5")
        expect(score(page)).to_have_text("1.0000")
        running.__exit__()
        cell(page, "y_pred, row 1").fill("3.5")
        running.__enter__()
        expect(score(page)).to_have_text("1.8333", timeout=RECONNECTING)
        go_to(page, "accuracy_score")
        expect(score(page)).to_have_text("3.0000")
        page.reload()
        page.get_by_role("link", name="Practice").click()
        expect(page.locator(".blank input").first).to_have_value("17")


def test_a_student_outlives_each_replica_behind_nginx(visit):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    with Server() as first, Server() as second, Proxy(first, second) as proxy:
        page = visit("mean_absolute_error", on=proxy)
        for number, replica in enumerate((first, second, first), start=1):
            replica.__exit__()
            cell(page, "y_pred, row 2").fill(str(3 * number - 1))
            expect(score(page)).to_have_text(f"{number}.5000", timeout=RECONNECTING)
            replica.__enter__()
        upload_file(page, b"y_true,y_pred\n1.5,8.5\n2.5,9.5\n")
        expect(score(page)).to_have_text("7.0000")
        script = page.locator("script[src]").first.get_attribute("src").lstrip("./")
        asked = urllib.request.Request(f"{proxy.url}/{script}", headers={"Accept-Encoding": "gzip"})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert [direct.open(asked).headers["X-Cache"] for _ in range(2)][1] == "HIT"


def test_a_long_table_is_held_once_and_comes_back_with_its_edits_and_options():
    visit = upload(visited("mean_pinball_loss"), LONG)
    send(visit, option("alpha", "0.25"))
    earlier = weakref.ref(visit.metric_page(visit.page).editor.reading.derivation)
    send(visit, {"do": "go", "page": "max_error"})
    send(visit, typed(0, 1, "10.5"))
    for name in "r2_score", "mean_squared_error", "mean_pinball_loss":
        send(visit, {"do": "go", "page": name})
    gc.collect()
    assert earlier() is None
    assert visit.held_bytes() < 12 * len(LONG)
    assert value(visit.metric_page(visit.page).editor) == 0.75 * (2 + 8 / 20_000)


@pytest.fixture
def small_server(monkeypatch):
    """Room for one visitor with the long table, and not for a second to read it."""
    gc.collect()
    first = upload(visited("max_error"), LONG)
    held = sum(session.held_bytes() for session in SESSIONS.values())
    monkeypatch.setattr(budget, "MOST_HELD", held + 4 * len(LONG) - first.held_bytes() // 2)
    return first


@pytest.mark.parametrize("event", [{"do": "paste_table", "text": LONG}, pasted(LONG)], ids=["panel", "cell"])
def test_a_full_server_refuses_a_long_paste_until_someone_has_gone(small_server, event, monkeypatch):
    second = visited("max_error", event)
    assert "as much" in plain(second.complaint or second.importer.complaint.phrase, "en")
    assert not second.data.tables
    monkeypatch.setattr(Session, "is_connected", property(lambda session: session is not small_server))
    assert value(send(second, event).metric_page("max_error").editor) == 2
    assert small_server.id not in SESSIONS and not small_server.data.tables


def test_a_table_that_a_full_server_cannot_take_back_stays_in_the_tab(small_server, monkeypatch):
    saved = saved_by(small_server)
    monkeypatch.setattr(budget, "MOST_HELD", 0)
    session = send(resumed("max_error", *saved), typed(0, 0, "9"))
    assert "no room" in plain(session.question.phrase, "en") and not session.data.tables
    assert saved_by(session) == ({}, {})


def test_the_budget_counts_what_has_been_worked_out_too():
    session = upload(visited("max_error"), LONG)
    table = held_bytes(session.data)
    assert len(LONG) < table < 8 * len(LONG)
    session.received += 1
    assert value(session.metric_page("max_error").editor) == 2 and session.held_bytes() > table


def test_nobody_waits_for_a_long_turn():
    served = threading.Event()

    def another():
        with turns.turn():
            served.set()

    with turns.turn():
        threading.Thread(target=another).start()
        assert served.wait(30)


def test_garbage_is_noticed_whether_it_is_many_objects_or_a_few_large_ones():
    settled = memory.Usage(1_000_000, 300 << 20)
    later = [
        memory.Usage(*usage)
        for usage in ((1_050_000, 310 << 20), (1_200_000, 300 << 20), (1_000_001, 400 << 20))
    ]
    assert [usage.has_outgrown(settled) for usage in later] == [False, True, True]
