"""A server's process, forked from one that has already imported the app. It starts in a fifth of the time."""

import multiprocessing
import os
import sys

from browsing import Server

from metrics_ui import cli
from metrics_ui.hosts import assets

CAN_FORK = sys.platform == "linux"
_IMPORTED = [
    "streamlit.web.cli",
    "streamlit.web.server.starlette",
    "metrics_ui.hosts.server.startup",
    "uvicorn",
]


def _serve(arguments, folder, chart_script):
    os.chdir(folder)
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    assets._chart_script = lambda: chart_script
    cli.main(arguments)


class ForkedLauncher:
    """`worked-metrics` with these arguments, behind as much of `Popen` as a `Server` uses."""

    def __init__(self, arguments, folder):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_IMPORTED)
        process = context.Process(target=_serve, args=(arguments, folder, assets.chart_script()), daemon=True)
        process.start()
        self.poll, self.kill, self.wait = lambda: process.exitcode, process.kill, process.join


class QuickServer(Server):
    """For a test that stops and starts its server, and is not about how one is launched."""

    def launch(self):
        return ForkedLauncher(self.command[1:], self.folder) if CAN_FORK else super().launch()
