"""The `worked-metrics` command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path


def app_script() -> Path:
    """An installed package carries the app inside it; a checkout has it at its root."""
    package = Path(__file__).parent
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port; give a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="worked-metrics", description="Edit a few rows and see the worked arithmetic behind a score."
    )
    parser.add_argument("--port", type=_port, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1, this computer only"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    from streamlit.web import cli

    flags = [f"--server.address={options.host}"]
    flags += [f"--server.port={options.port}"] * bool(options.port)
    flags += ["--server.headless=true"] * options.no_browser
    cli.main(["run", str(app_script()), *flags], prog_name="streamlit")
