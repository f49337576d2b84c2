"""`worked-metrics worksheet`."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from metrics_core import InputError
from metrics_core.homework.batch import write_files
from metrics_core.homework.checks import refusal
from metrics_core.homework.file import FILE_NAME, LARGEST_FILE, homework_text, read_homework
from metrics_core.homework.worksheet import Worksheet, make_worksheet, read_seed
from metrics_core.locales import Label, Phrase, plain


def _is_file(name: str) -> bool:
    """No metric's name has a dot or a slash."""
    return not {".", "/", "\\"}.isdisjoint(name)


def worksheet_from(given: Namespace) -> Worksheet:
    """The homework in a file, or one for some metrics. Flags override the file. It settles `given.lang`."""
    asked, given.lang = given.lang, given.lang or "en"
    if not any(map(_is_file, given.metrics)):
        worksheet = make_worksheet(given.metrics, given.level or 1)
    elif len(given.metrics) > 1 or given.level:
        raise refusal("file_and_metrics")
    else:
        try:
            with Path(given.metrics[0]).open("rb") as file:
                worksheet = read_homework(file.read(LARGEST_FILE + 1))
        except OSError as error:
            raise refusal("unreadable_file", path=Label(given.metrics[0]), reason=error.strerror) from None
    given.lang = asked or worksheet.language
    return replace(
        worksheet,
        count=worksheet.count if given.variants is None else given.variants,
        seed=worksheet.seed if given.seed is None else read_seed(given.seed),
        is_exam=worksheet.is_exam or given.exam,
        language=given.lang,
    )


def write_worksheet(given: Namespace) -> int:
    def say(key: str, path: object, **facts: object) -> None:
        print(
            plain(Phrase(f"practice.worksheets.{key}", path=Label(str(path)), **facts), given.lang),
            file=sys.stderr,
        )

    folder = Path(given.out)
    try:
        worksheet = worksheet_from(given)
        files = {folder / name: data for name, data in write_files(worksheet, given.lang).items()}
        # The teacher's own file may be in that folder, under this name.
        if (folder / FILE_NAME).resolve() != Path(given.metrics[0]).resolve():
            files[folder / FILE_NAME] = homework_text(worksheet).encode()
        # The key to a sheet that has been handed out must not be lost.
        if any(path.exists() and path.read_bytes() != data for path, data in files.items()):
            say("exists", folder)
            return 1
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            if not path.exists():
                path.write_bytes(data)
            say("written", path)
        say("seed_used", folder, seed=worksheet.seed)
    except InputError as error:
        print(error.message(given.lang), file=sys.stderr)
        return 1
    except OSError as error:
        say("unwritable", folder, reason=error.strerror)
        return 1
    return 0
