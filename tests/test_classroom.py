"""Opening the app to a room, restarts, replicas, and what a visitor may cost. Servers stay on loopback."""

import os
import re
import shutil
import socket
import sys
import threading
import urllib.request
from types import SimpleNamespace
from unittest import mock

import pytest
from browsing import Proxy, Server, cell, go_to, press, score
from browsing import upload as upload_file
from editing import visited
from forked import QuickServer
from playwright.sync_api import expect

from metrics_ui.app.urls import link_to
from metrics_ui.hosts.server import lan_address, memory, turns
from metrics_ui.hosts.server import startup as server
from metrics_ui.hosts.server.host import ServerHost

RECONNECTING = 30_000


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
    options = {
        "server.address": "0.0.0.0",
        "server.port": 8501,
        "server.headless": True,
        "server.sslCertFile": None,
        "server.baseUrlPath": "",
    }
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
    visit = visited("f1_score", {"do": "arrive", "address": f"{opened}/f1_score"}, host=ServerHost())
    assert link_to(visit).startswith(f"{shared}/f1_score?lang=en#data=2.")


def test_the_printed_address_has_the_scheme_and_folder_that_were_set(laptop, capsys):
    laptop |= {"server.sslCertFile": "certificate.pem", "server.baseUrlPath": "/class/metrics"}
    server._announce()
    assert "Students open https://192.168.1.23:8501/class/metrics/\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    "given",
    [
        "https://example.org/metrics",
        "https://example.org/metrics/index.html?lang=zh",
        "https://example.org/metrics/auc/#step=1",
    ],
)
def test_links_lead_to_the_site_that_the_server_was_told_of(laptop, monkeypatch, given):
    monkeypatch.setenv("WORKED_METRICS_SITE_URL", given)
    session = visited("", {"do": "arrive", "address": "http://127.0.0.1:8501/f1_score"}, host=ServerHost())
    assert link_to(session).startswith("https://example.org/metrics/f1_score/?lang=en#data=2.")


def test_the_app_works_under_a_base_path(visit, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "class/learn")
    with Server(path="/class/learn") as running:
        page = visit("", on=running)
        go_to(page, "max_error")
        upload_file(page, b"y_true,y_pred\n1.5,8.5\n2.5,9.5\n")
        expect(page.locator("svg.marks").first).to_be_visible()
        page.reload()
        expect(score(page)).to_have_text("7.0000")
        assert page.url == f"{running.url}/max_error?lang=en"


def test_a_stopped_server_is_reported_in_the_pages_language(visit):
    with QuickServer() as running:
        page = visit("max_error?lang=zh", on=running)
    expect(page.get_by_text("运行这个应用的电脑没有响应")).to_be_visible(timeout=RECONNECTING)
    page.wait_for_timeout(3000)
    assert "internet" not in page.locator("body").inner_text()
    cell(page, "y_pred，第 3 行").fill("15")
    with running:
        expect(score(page)).to_have_text("2.0000", timeout=RECONNECTING)
        expect(page.get_by_text("运行这个应用的电脑没有响应")).to_be_hidden()


def test_the_teacher_sees_the_rooms_address_and_shares_it(visit):
    program = (
        "import sys; from metrics_ui import cli; from metrics_ui.hosts.server import lan_address;"
        "lan_address.lan_hosts = lambda: ['192.0.2.7'];"
        "cli.main(sys.argv[1:])"
    )
    with Server([sys.executable, "-c", program, "--no-browser", "--port={port}"]) as teacher:
        page = visit("f1_score", on=teacher)
        expect(page.get_by_test_id("room")).to_have_text(f"Students open 192.0.2.7:{teacher.port}")
        press(page, "Share")
        expect(page.get_by_test_id("share-link")).to_contain_text(f"http://192.0.2.7:{teacher.port}/f1_score")


def test_a_restart_loses_no_table_option_answer_or_keystroke(visit):
    with QuickServer() as running:
        page = visit("accuracy_score", on=running)
        cell(page, "y_pred, row 2").fill("dog")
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
        # Streamlit has reconnected too by then, and has run the script of the page that was first opened.
        page.wait_for_timeout(2500)
        assert page.title().startswith("Mean absolute error") and "/mean_absolute_error?" in page.url
        go_to(page, "accuracy_score")
        expect(score(page)).to_have_text("3.0000")
        page.reload()
        page.get_by_role("link", name="Practice").click()
        expect(page.locator(".blank input").first).to_have_value("17")


def test_a_student_outlives_each_replica_behind_nginx(visit):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    with QuickServer() as first, QuickServer() as second, Proxy(first, second) as proxy:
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
