"""`worked-metrics worksheet`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from metrics_core import InputError
from metrics_core.homework.batch import write_files
from metrics_core.homework.checks import refusal
from metrics_core.homework.file import FILE_NAME, homework_text, read_homework
from metrics_core.homework.worksheet import Worksheet, make_worksheet, read_seed
from metrics_core.locales import Label
from metrics_core.tables.toml_files import LARGEST_FILE
from metrics_ui.cli.messages import say, say_about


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
    folder = Path(given.out)
    try:
        worksheet = worksheet_from(given)
        files = {folder / name: data for name, data in write_files(worksheet, given.lang).items()}
        # The teacher's own file may be in that folder, under this name.
        if (folder / FILE_NAME).resolve() != Path(given.metrics[0]).resolve():
            files[folder / FILE_NAME] = homework_text(worksheet).encode()
        # The key to a sheet that has been handed out must not be lost.
        if any(path.exists() and path.read_bytes() != data for path, data in files.items()):
            say_about(folder, "practice.worksheets.exists", given.lang)
            return 1
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            if not path.exists():
                path.write_bytes(data)
            say_about(path, "practice.worksheets.written", given.lang)
        say_about(folder, "practice.worksheets.seed_used", given.lang, seed=worksheet.seed)
    except InputError as error:
        say(error.phrase, given.lang)
        return 1
    except OSError as error:
        say_about(folder, "practice.worksheets.unwritable", given.lang, reason=error.strerror)
        return 1
    return 0
