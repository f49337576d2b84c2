"""The server is private by default, and the installed package is the same app."""

import gzip
import socket
import subprocess
import sys
import urllib.request
import webbrowser
import zipfile
from unittest import mock

import pytest
from browsing import ROOT, Server, score
from playwright.sync_api import expect
from streamlit import config, net_util
from streamlit.web import cli as streamlit_cli
from streamlit.web.server.server_util import is_url_from_allowed_origins

from metrics_ui import cli
from metrics_ui.hosts.server import startup as server


def test_the_settings_that_matter_apply_from_any_folder(tmp_path):
    program = (
        "from streamlit import config; from metrics_ui.hosts.assets import app_script;"
        "config._main_script_path = str(app_script()); config.get_config_options(force_reparse=True);"
        "print([config.get_option(name) for name in ('server.address', 'browser.gatherUsageStats',"
        "'runner.postScriptGC', 'logger.hideWelcomeMessage', 'client.showErrorDetails')])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.strip() == "['127.0.0.1', False, False, True, 'none']"


def test_the_command_listens_on_loopback_unless_told():
    with mock.patch.object(streamlit_cli, "main") as run:
        cli.main([])
    assert "--server.address=127.0.0.1" in run.call_args.args[0]


def test_a_bad_port_is_refused_without_a_traceback(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--port", "99999"])
    assert "1 to 65535" in capsys.readouterr().err


@pytest.mark.parametrize("headless", [True, False])
def test_starting_opens_the_browser_and_a_strange_origin_causes_no_look_up(monkeypatch, headless):
    look_up, opener = mock.Mock(), mock.Mock()
    monkeypatch.setattr(net_util, "get_external_ip", look_up)
    monkeypatch.setattr(net_util, "get_internal_ip", look_up)
    monkeypatch.setattr(server.threading, "Thread", opener)
    monkeypatch.setattr(
        server.st, "get_option", lambda n: headless if "headless" in n else config.get_option(n)
    )

    async def ask():
        async with server.lifespan(None):
            with mock.patch.object(socket.socket, "connect", look_up):
                return is_url_from_allowed_origins("http://stranger.invalid")

    with pytest.raises(StopIteration) as finished:
        ask().send(None)
    assert finished.value.value is False
    look_up.assert_not_called()
    targets = [call.kwargs["target"] for call in opener.call_args_list]
    assert (webbrowser.open in targets) != headless


def test_the_wheel_runs_the_same_themed_app_from_any_folder(visit, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    program = (
        "import sys; sys.path.insert(0, 'installed'); from metrics_ui import cli;"
        "from metrics_ui.hosts import assets;"
        "assert 'installed' in str(assets.app_script()); cli.main(sys.argv[1:])"
    )
    with Server([sys.executable, "-c", program, "--no-browser", "--port={port}"], tmp_path) as installed:
        page = visit("f1_score", on=installed)
        expect(score(page)).to_have_text("0.5714")
        expect(page.locator("body")).to_have_css("background-color", "rgb(249, 249, 247)")


def test_a_remembered_file_is_the_same_file_and_only_for_those_who_can_unpack_it():
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetched(encoding):
        asked = urllib.request.Request(f"{running.url}/assets/app.js", headers={"Accept-Encoding": encoding})
        return direct.open(asked).read()

    with Server() as running:
        bodies = [gzip.decompress(fetched("gzip")), gzip.decompress(fetched("gzip")), fetched("identity")]
    assert bodies == [(ROOT / "metrics_ui/static/app.js").read_bytes()] * 3
