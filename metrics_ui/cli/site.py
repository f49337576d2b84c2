"""`worked-metrics site`."""

from __future__ import annotations

import shlex
import sys
from argparse import Namespace
from pathlib import Path

from metrics_ui.hosts.browser.runtime import BuildError
from metrics_ui.hosts.browser.site import write_site


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def build_site(given: Namespace) -> int:
    try:
        size = write_site(Path(given.out), _say)
    except BuildError as error:
        _say(str(error))
        return 1
    _say(
        f"The site is in {given.out} ({size / 1e6:.0f} MB). Put that folder on any web server, or try it with"
    )
    _say(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(given.out)}")
    return 0
