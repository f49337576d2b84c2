"""The runtime that the site ships, running in real Pyodide under Node.js."""

import base64
import json
import os
import pickle
import shutil
import subprocess
from pathlib import Path

import portable
import pytest

from metrics_ui.hosts.browser.runtime import write_runtime

HERE = Path(__file__).parent
NO_NODE = "No Node.js found. Install it with npm, from https://nodejs.org, to test the site's runtime."


class Worker:
    """A built worker. `messages` has all that it posted, and the address of each file that it fetched."""

    def __init__(self, script):
        # Node.js takes a .js file for a module only if a package says so.
        (script.parent / "package.json").write_text('{"type": "module"}')
        self.given, self.messages = script.with_name(f"given-{id(self)}"), []
        command = ["node", HERE / "pyodide_worker.mjs", script]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def _exchange(self, file, **command):
        if file is not None:
            self.given.write_bytes(file)
            command["file"] = str(self.given)
        print(json.dumps(command), file=self.process.stdin, flush=True)
        for message in map(json.loads, self.process.stdout):
            self.messages.append(message)
            if message.keys() & {"answer", "failed"}:
                return message
        raise AssertionError("Pyodide has stopped")

    def post(self, request, file=None):
        """The worker's reply to a request, as the page would get it."""
        return self._exchange(file, request=request)

    def run(self, source, given=None):
        return self._exchange(given, python=source)["answer"]

    def call(self, function, *arguments):
        """Call a function of portable.py in Pyodide."""
        given = pickle.dumps((function.__name__, arguments))
        succeeded, result = pickle.loads(base64.b64decode(self.run("portable.serve('/tmp/given')", given)))
        assert succeeded, result
        return result


@pytest.fixture(scope="session")
def built_runtime(tmp_path_factory):
    """The folder, and its `Runtime`."""
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_NODE)
    folder = tmp_path_factory.mktemp("site") / "a sub-path"
    return folder, write_runtime(folder, print)


@pytest.fixture(scope="session")
def pyodide(built_runtime):
    folder, runtime = built_runtime
    with Worker(folder / runtime.worker) as worker:
        # A request with a file makes the worker install the file readers.
        assert "answer" in worker.post(portable.request(), b"")
        source = (HERE / "portable.py").read_bytes()
        worker.run("__import__('shutil').copy('/tmp/given', 'portable.py')\nimport portable", source)
        yield worker
