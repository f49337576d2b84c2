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
from metrics_ui.cli.worksheet import worksheet_from


def _say(phrase: object, given: Namespace) -> None:
    print(plain(phrase, given.lang), file=sys.stderr)


def _marked(worksheet: Worksheet, given: Namespace) -> ClassMarks:
    if given.answers == "-":
        content = sys.stdin.buffer.read(LARGEST_FILE + 1)
    else:
        with open(given.answers, "rb") as file:
            content = file.read(LARGEST_FILE + 1)
    sheet, decisions = (
        read_answers(content, given.sheet, given.encoding),
        Decisions(blanks_get_zero=given.blanks_zero),
    )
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
        _say(notice, given)
    for script in marks.scripts:
        for note in checks.things_to_check(script, marks):
            if note.key != "marking.notice.missing":
                _say(
                    Phrase("marking.labelled", label=Phrase("marking.row", number=script.line), text=note),
                    given,
                )
    if marks.blank_count and not given.blanks_zero:
        _say(Phrase("marking.command.zero_blanks"), given)
    facts = {"count": len(marks.scripts), "unsettled": sum(not script.is_settled for script in marks.scripts)}
    _say(Phrase("marking.command.marked", code=marks.marker.worksheet.code, **facts), given)


def _has_written(files: dict[str, bytes], given: Namespace) -> bool:
    paths = {Path(given.out, name): content for name, content in files.items()}
    for path, content in paths.items():
        # The teacher may have typed answers or marks into it.
        is_input = path.exists() and given.answers not in (None, "-") and path.samefile(given.answers)
        if path.exists() and (is_input or not given.overwrite) and path.read_bytes() != content:
            _say(Phrase("marking.command.exists", path=Label(str(path))), given)
            return False
    Path(given.out).mkdir(parents=True, exist_ok=True)
    for path, content in paths.items():
        path.write_bytes(content)
        _say(Phrase("marking.command.written", path=Label(str(path))), given)
    return True


def _mark(given: Namespace) -> bool:
    worksheet = worksheet_from(given)
    # If neither the command nor a file gives a seed, each call draws another.
    if given.seed is None and worksheet.seed != worksheet_from(given).seed:
        _say(Phrase("marking.command.needs_seed"), given)
        return False
    if given.blank:
        given.out = given.out or "."
        return _has_written({reports.FORM: reports.answer_form_xlsx(worksheet, given.lang)}, given)
    marks = _marked(worksheet, given)
    if doubt := checks.wrong_worksheet(marks):
        _say(doubt, given)
        if not given.same_homework:
            _say(Phrase("marking.command.refused"), given)
            return False
    _report(marks, given)
    if given.out:
        return _has_written({name: write(marks) for name, write in reports.FILES.items()}, given)
    sys.stdout.buffer.write(reports.FILES["marks.csv"](marks))
    return True


def mark(given: Namespace) -> int:
    try:
        return 0 if _mark(given) else 1
    except InputError as error:
        _say(error.phrase, given)
    except OSError as error:
        _say(Phrase("marking.labelled", label=Label(str(error.filename or "")), text=error.strerror), given)
    return 1
