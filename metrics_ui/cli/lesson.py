"""`worked-metrics lesson`, and reading lesson files for any command."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from metrics_core.tables.toml_files import LARGEST_FILE
from metrics_ui.cli.messages import say_about
from metrics_ui.lessons.checks import faults
from metrics_ui.lessons.files import read_record, to_token
from metrics_ui.lessons.model import LessonError, Record, lesson_of
from metrics_ui.pages.lessons.downloads import ENDINGS, file_stem, file_text


def stem_of(path: Path) -> str:
    return file_stem(path.name.lower().removesuffix(".toml").removesuffix(".lesson"))


def checked_record(path: Path, lang: str) -> Record | None:
    """None, once every fault has been printed, if the lesson is not fit for a class."""
    try:
        with path.open("rb") as file:
            record = read_record(file.read(LARGEST_FILE + 1))
        found = faults(lesson_of(record))
    except OSError as error:
        say_about(path, "authoring.command.unreadable", lang, reason=error.strerror)
        return None
    except LessonError as error:
        found = [error]
    for fault in found:
        say_about(path, "authoring.command.faulty", lang, fault=fault.phrase)
    return None if found else record


def _write_handouts(record: Record, folder: Path, stem: str, lang: str) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for kind in ("handout", "key", "answers"):
            (path := folder / (stem + ENDINGS[kind])).write_bytes(file_text(record, kind).encode())
            say_about(path, "practice.worksheets.written", lang)
    except OSError as error:
        say_about(folder, "practice.worksheets.unwritable", lang, reason=error.strerror)
        return False
    return True


def check_lesson(given: Namespace) -> int:
    path, lang = Path(given.file), given.lang
    if (record := checked_record(path, lang)) is None:
        return 1
    say_about(path, "authoring.command.sound", lang, count=len(record["part"]))
    if given.out and not _write_handouts(record, Path(given.out), stem_of(path), lang):
        return 1
    if given.link:
        if (token := to_token(record)) is None:
            say_about(path, "authoring.share.too_long", lang)
            return 1
        print(f"{given.link}learn/?lang={lesson_of(record).language}#lesson={token}")
    return 0
