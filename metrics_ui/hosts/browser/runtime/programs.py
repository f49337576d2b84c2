"""Running npm, Node.js and pip, with a plain message when one is missing or fails."""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

from metrics_ui.hosts.browser.runtime.errors import BuildError

OLDEST_NODE = 18
_GET_NODE = f"Install Node.js {OLDEST_NODE} or later, with npm, from https://nodejs.org and try again."
_QUOTED_LINES = 8


def _found(name: str, purpose: str) -> str:
    # On Windows npm is npm.cmd, which only a look-up finds.
    if (path := shutil.which(name)) is None:
        raise BuildError(f"{name} was not found, and is needed to {purpose}. {_GET_NODE}")
    return path


def npm() -> list[str]:
    return [_found("npm", "download Pyodide")]


def node() -> list[str]:
    command = [_found("node", "compile Python for the browser")]
    version = run([*command, "--version"], Path.cwd(), f"node does not run. {_GET_NODE}").strip()
    if int(version.removeprefix("v").partition(".")[0]) < OLDEST_NODE:
        raise BuildError(f"Node.js {version} is too old for Pyodide. {_GET_NODE}")
    return command


def pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    # Environments made by uv or pipx have no pip of their own, and any pip can download.
    if path := shutil.which("pip3") or shutil.which("pip"):
        return [path]
    raise BuildError(
        "pip was not found, and is needed to download NumPy and the other packages. "
        f"Run `{sys.executable} -m ensurepip` and try again."
    )


def run(command: list[str], folder: Path, failure: str) -> str:
    """A command's output. If it fails, the error is `failure` and the last lines that it printed."""
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise BuildError(f"{failure}\n  {error}") from error
    if result.returncode:
        lines = (result.stderr.strip() or result.stdout.strip()).splitlines()[-_QUOTED_LINES:]
        raise BuildError("\n  ".join([failure, *(line[:300] for line in lines)]))
    return result.stdout
