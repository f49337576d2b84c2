"""`worked-metrics worksheet`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from metrics_core import InputError
from metrics_core.locales import Label, Phrase, plain
from metrics_core.practice.worksheets import make_worksheet, read_seed
from metrics_ui.pages.worksheets.state import FILES


def write_worksheet(given: Namespace) -> int:
    def say(key: str, path: object, **facts: object) -> None:
        print(
            plain(Phrase(f"practice.worksheets.{key}", path=Label(str(path)), **facts), given.lang),
            file=sys.stderr,
        )

    folder = Path(given.out)
    try:
        seed = None if given.seed is None else read_seed(given.seed)
        worksheet = make_worksheet(given.metrics, given.level, given.variants, seed)
        files = {folder / name: printer(worksheet, given.lang).encode() for name, printer in FILES.values()}
        # The key to a sheet that has been handed out must not be lost.
        if any(path.exists() and path.read_bytes() != data for path, data in files.items()):
            say("exists", folder)
            return 1
        folder.mkdir(parents=True, exist_ok=True)
        # The key goes first, so that a full disk cannot leave sheets without one.
        for path in sorted(files, key=lambda path: path.name != FILES["key"][0]):
            if not path.exists():
                path.write_bytes(files[path])
            say("written", path)
        say("seed_used", folder, seed=worksheet.seed)
    except InputError as error:
        print(error.message(given.lang), file=sys.stderr)
        return 1
    except OSError as error:
        say("unwritable", folder, reason=error.strerror)
        return 1
    return 0
