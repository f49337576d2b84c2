"""Firefox and WebKit as Debian packages them, driven by Selenium. Nothing is downloaded."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.webkitgtk.options import Options as WebKitOptions

# In seconds. Python starts slowly in a browser on a busy machine.
PATIENCE = 60
_SIZE = 1366, 900
# Under Marionette, Firefox itself turns off updates and telemetry. These are its remaining calls home.
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
    # A test ends before the optimising of Pyodide's WebAssembly is repaid.
    "javascript.options.wasm_optimizingjit": False,
}
# The same for WebKit. With no graphics card, it also paints quicker if it does not emulate one.
WEBKIT_SETTINGS = {
    "JSC_useOMGJIT": "false",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
}


def until(read, is_wanted=bool):
    """The first reading that is wanted."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            reading = read()
            if is_wanted(reading):
                return reading
        except (ConnectionRefusedError, NoSuchElementException, StaleElementReferenceException) as error:
            reading = error
        assert time.monotonic() < deadline, f"still {reading!r}"
        time.sleep(0.03)


class Marionette:
    """Carries Selenium's commands to Firefox, in place of geckodriver, which Debian does not package."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        message = json.dumps([0, 0, _MARIONETTE_COMMANDS[command], parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self):
        self.stream.close()


_MARIONETTE_COMMANDS = {
    Command.NEW_SESSION: "WebDriver:NewSession",
    Command.QUIT: "Marionette:Quit",
    Command.GET: "WebDriver:Navigate",
    Command.GET_CURRENT_URL: "WebDriver:GetCurrentURL",
    Command.GO_BACK: "WebDriver:Back",
    Command.GO_FORWARD: "WebDriver:Forward",
    Command.REFRESH: "WebDriver:Refresh",
    Command.FIND_ELEMENT: "WebDriver:FindElement",
    Command.CLICK_ELEMENT: "WebDriver:ElementClick",
    Command.SEND_KEYS_TO_ELEMENT: "WebDriver:ElementSendKeys",
    Command.W3C_ACTIONS: "WebDriver:PerformActions",
    Command.W3C_CLEAR_ACTIONS: "WebDriver:ReleaseActions",
    Command.W3C_EXECUTE_SCRIPT: "WebDriver:ExecuteScript",
    Command.NEW_WINDOW: "WebDriver:NewWindow",
    Command.CLOSE: "WebDriver:CloseWindow",
    Command.SWITCH_TO_WINDOW: "WebDriver:SwitchToWindow",
    Command.SWITCH_TO_FRAME: "WebDriver:SwitchToFrame",
    Command.SET_WINDOW_RECT: "WebDriver:SetWindowRect",
    Command.SCREENSHOT: "WebDriver:TakeScreenshot",
}


def _program(package, *names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"No {names[0]} found. On Debian, run `apt-get install {package}`."
        )
    return path


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _running(command, home, **settings):
    """A program and all that it starts, kept away from the user's own settings."""
    folders = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), home)
    settings |= {"GDK_BACKEND": "x11", "LANG": "en_US.UTF-8", "MOZ_CRASHREPORTER_DISABLE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | folders | settings, process_group=0, **quiet) as process:
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(home):
    program, port = _program("firefox-esr", "firefox-esr", "firefox"), _free_port()
    preferences = FIREFOX_PREFERENCES | {"marionette.port": port}
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
    Path(home, "user.js").write_text("".join(lines))
    with (
        _running([program, "--headless", "--marionette", "--no-remote", "--profile", home], home),
        until(lambda: socket.create_connection(("127.0.0.1", port))) as connection,
        closing(Marionette(connection)) as marionette,
    ):
        yield webdriver.Remote(marionette, options=webdriver.FirefoxOptions())


@contextmanager
def webkit(home):
    program, port = _program("webkit2gtk-driver", "WebKitWebDriver"), _free_port()
    screen = [_program("xvfb xauth", "xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    with _running([*screen, program, "--host=127.0.0.1", f"--port={port}"], home, **WEBKIT_SETTINGS):
        until(lambda: socket.create_connection(("127.0.0.1", port))).close()
        direct = ClientConfig(f"http://127.0.0.1:{port}", proxy=Proxy({"proxyType": ProxyType.DIRECT}))
        yield webdriver.Remote(RemoteConnection(client_config=direct), options=WebKitOptions())


class Window:
    """A browser's window. Each method waits for what it needs."""

    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script

    def open(self, url):
        """In a new tab, which has none of the last one's work."""
        tab = self.driver.execute(Command.NEW_WINDOW, {"type": "tab"})["value"]["handle"]
        self.driver.close()
        self.driver.switch_to.window(tab)
        self.driver.get(url)

    def leave_open(self):
        """Go on in another window. In this one, WebKit would keep each new tab hidden."""
        window = self.driver.execute(Command.NEW_WINDOW, {"type": "window"})["value"]["handle"]
        self.driver.switch_to.window(window)
        self.driver.set_window_size(*_SIZE)

    def visit(self, host, path):
        self.open(f"{host.url}/{path}")
        self.find("html[data-connection='']")

    def find(self, selector):
        return until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        """Of the elements that are on show. A field's text is its value."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
              .filter(found => found.getClientRects().length)
              .filter(found => getComputedStyle(found).visibility === "visible")
              .map(found => (found.matches("input, select") ? found.value : found.textContent).trim())""",
            selector,
        )

    def expect(self, selector, *texts):
        until(lambda: self.texts(selector), lambda found: found == list(texts))

    def expect_words(self, selector, words):
        until(lambda: self.texts(selector), lambda found: words in " ".join(found))

    def expect_score(self, text):
        self.expect("[data-testid=score]", text)

    def click(self, selector, by=By.CSS_SELECTOR):
        def attempt():
            element = self.driver.find_element(by, selector)
            # A driver's own scrolling leaves it under the bars that stay on screen.
            self.run("arguments[0].scrollIntoView({ block: 'center' })", element)
            element.click()
            return True

        until(attempt)

    def press(self, name):
        self.click(f"//button[normalize-space() = '{name}']", By.XPATH)

    def type(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def shortcut(self, letter):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(letter).key_up(Keys.CONTROL).perform()

    def fill(self, label, *keys):
        self.click(f'[aria-label="{label}"]')
        self.shortcut("a")
        self.type(*keys)


@contextmanager
def launched(engine):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, engine(home) as driver:
        driver.set_window_size(*_SIZE)
        # The browser shares our disk, so a chosen file need not be sent to it.
        driver.file_detector = UselessFileDetector()
        yield Window(driver)
