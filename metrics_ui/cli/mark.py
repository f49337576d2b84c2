"""`worked-metrics mark`. Its messages give row numbers, so that no name reaches a log."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from metrics_core import InputError
from metrics_core.homework.marking import checks, reports
from metrics_core.homework.marking.answer_sheet import LARGEST_FILE, read_answers
from metrics_core.homework.marking.marker import Marker
from metrics_core.homework.marking.marks import ClassMarks, Decisions, has_decimal_commas
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import Label, Phrase, plain
from metrics_ui.cli.messages import say, say_about
from metrics_ui.cli.worksheet import worksheet_from


def _marked(worksheet: Worksheet, given: Namespace) -> ClassMarks:
    if given.answers == "-":
        content = sys.stdin.buffer.read(LARGEST_FILE + 1)
    else:
        with open(given.answers, "rb") as file:
            content = file.read(LARGEST_FILE + 1)
    sheet = read_answers(content, given.sheet, given.encoding)
    decisions = Decisions(blanks_get_zero=given.blanks_zero)
    decisions.credits |= dict(given.credit)
    marks = ClassMarks(Marker(worksheet, given.lang, has_decimal_commas(sheet)), sheet, decisions)
    for _ in marks.work():
        if sys.stderr.isatty():
            progress = Phrase("marking.page.progress", done=marks.done, total=len(marks.rows))
            print(plain(progress, given.lang), end="\r", file=sys.stderr)
    if sys.stderr.isatty():
        print(file=sys.stderr)
    return marks


def _report(marks: ClassMarks, given: Namespace) -> None:
    for notice in checks.notices(marks):
        say(notice, given.lang)
    for script in marks.scripts:
        for note in checks.things_to_check(script, marks):
            if note.key != "marking.notice.missing":
                row = Phrase("marking.row", number=script.line)
                say(Phrase("marking.labelled", label=row, text=note), given.lang)
    if marks.blank_count and not given.blanks_zero:
        say(Phrase("marking.command.zero_blanks"), given.lang)
    facts = {"count": len(marks.scripts), "unsettled": sum(not script.is_settled for script in marks.scripts)}
    say(Phrase("marking.command.marked", code=marks.marker.worksheet.code, **facts), given.lang)


def _write(files: dict[str, bytes], given: Namespace) -> bool:
    """False, with nothing written, if a file is in the way."""
    paths = {Path(given.out, name): content for name, content in files.items()}
    for path, content in paths.items():
        # The teacher may have typed answers or marks into it.
        is_input = path.exists() and given.answers not in (None, "-") and path.samefile(given.answers)
        if path.exists() and (is_input or not given.overwrite) and path.read_bytes() != content:
            say_about(path, "marking.command.exists", given.lang)
            return False
    Path(given.out).mkdir(parents=True, exist_ok=True)
    for path, content in paths.items():
        path.write_bytes(content)
        say_about(path, "marking.command.written", given.lang)
    return True


def _mark(given: Namespace) -> bool:
    worksheet = worksheet_from(given)
    # If neither the command nor a file gives a seed, each call draws another.
    if given.seed is None and worksheet.seed != worksheet_from(given).seed:
        say(Phrase("marking.command.needs_seed"), given.lang)
        return False
    if given.blank:
        given.out = given.out or "."
        return _write({reports.FORM: reports.answer_form_xlsx(worksheet, given.lang)}, given)
    marks = _marked(worksheet, given)
    if doubt := checks.wrong_worksheet(marks):
        say(doubt, given.lang)
        if not given.same_homework:
            say(Phrase("marking.command.refused"), given.lang)
            return False
    _report(marks, given)
    if given.out:
        return _write({name: write(marks) for name, write in reports.FILES.items()}, given)
    sys.stdout.buffer.write(reports.FILES["marks.csv"](marks))
    return True


def mark(given: Namespace) -> int:
    try:
        return 0 if _mark(given) else 1
    except InputError as error:
        say(error.phrase, given.lang)
    except OSError as error:
        say(
            Phrase("marking.labelled", label=Label(str(error.filename or "")), text=error.strerror),
            given.lang,
        )
    return 1
