"""The class's answers as a teacher typed them: a row for each student, and what each column holds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from metrics_core.inputs.errors import InputError
from metrics_core.inputs.typed import looks_numeric, tidy
from metrics_core.practice.written import folded
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.reading import cells_of, decoded

MOST_STUDENTS = 2_000
MOST_COLUMNS = 300
LARGEST_FILE = 2 * 2**20
LONGEST_CELL = 200
STUDENT, VARIANT = "student", "variant"
_MOST_TITLE_LINES = 20
_MOST_LINES = 20_000
_HEADINGS = {
    VARIANT: re.compile(
        r"(test|exam|homework)?(variant|version|variante|paper|form|set|(work)?sheet)(number|no|id)?|var|ver|"
        r"(卷别|版本|变体|试卷|题组|第几[套份]|[卷套份]号)(编号|序号|号码?)?"
    ),
    STUDENT: re.compile(
        r"(student|pupil|candidate|user|full|first|last|family|given|sur)?(name|id|number|no)|idnumber|"
        r"student(code)?|pupil|candidate|e?mail(address)?|(学生|考生)?(姓名|学号|编号)|学生|名字|(准?考证?|学籍)号"
    ),
}
_CODE_HEADING = re.compile(r"(homework|worksheet|sheet)?code|homework(id)?|作业(编号|代码|码|号)?|试卷代码")
# These describe a student without telling them from the others.
_DETAIL_HEADING = re.compile(
    r"(class|section|group|cohort|year|seat|school|department|programme|program|major)(name|number|no|id)?|"
    r"(行政|教学)?班[级号别]?|序号|座位?号|年级|专业|学院|院系|学校|小组|组别"
)
_CODE = re.compile(r"(?<![A-Za-z])[BCDFGHJKLMNPQRSTVWXZ]{5}(?![A-Za-z])")
# 2b.3, Q2(b) 3, or 第2题（b）, and then perhaps some words about it.
_LABEL = re.compile(
    r"(?:q|question|problem|part|第|题目?|问题)? ?(\d{1,2})(?:\.0$)?题?"
    r"(?:[ ._-]?\(?([a-z])(?![a-z\d]{2})\)?)?(?:[ ._-]?\(?(\d{1,2})\)?)?(?:$|[ :]+\D.*|\(\D.*)"
)
_VARIANT_NUMBER = re.compile(
    r"(?:v|var|variant|version|no\.?|#|第|变体|版本|卷号?)?[ :]*(\d{1,4})(?:[.,]0+)? ?(?:[版套份卷]|号卷?)?"
)


@dataclass(frozen=True, slots=True)
class AnswerSheet:
    """`lines` are the rows' numbers in the file. `header` is all blank if it has none."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    # Whatever stands above the header.
    title: str = ""
    # The workbook's other sheets that look like answers too.
    other_sheets: Sequence[str] = ()
    # How a text file's bytes were read, if some names depend on that.
    encoding: str = ""


def codes_in(text: str) -> list[str]:
    """The worksheet codes that a text names."""
    return _CODE.findall(unicodedata.normalize("NFKC", text))


def _bare(heading: str) -> str:
    return re.sub(r"\(.*|[\W_]", "", folded(_CODE.sub("", heading)))


def _role_named(heading: str) -> str:
    bare = _bare(heading)
    if role := next((role for role, pattern in _HEADINGS.items() if pattern.fullmatch(bare)), ""):
        return role
    found = _LABEL.fullmatch(folded(heading))
    return f"{int(found[1])}{found[2] or ''}{f'.{int(found[3])}' if found[3] else ''}" if found else ""


def variant_number(text: str) -> int | None:
    found = _VARIANT_NUMBER.fullmatch(folded(_CODE.sub("", text)).strip(" -·"))
    return int(found[1]) if found else None


def _header_line(rows: Sequence[Sequence[str]]) -> int | None:
    for number, row in enumerate(rows[:_MOST_TITLE_LINES]):
        # A row of answers has plain numbers too.
        named = [role for text in row if not looks_numeric(text) and (role := _role_named(text))]
        is_title = "" in row and sum(map(bool, row)) * 2 <= len(row)
        if not is_title and (VARIANT in named or STUDENT in named or len(named) * 2 > len(row)):
            return number
    return 0 if rows and not any(map(looks_numeric, rows[0])) and len(rows) > 1 else None


def _sheet(columns: Sequence[Column]) -> AnswerSheet:
    if len(columns) > MOST_COLUMNS:
        raise InputError("answers.many_columns", "answers", limit=MOST_COLUMNS)
    too_many = InputError("answers.many_students", "answers", limit=f"{MOST_STUDENTS:,}")
    if columns and len(columns[0]) > _MOST_LINES:
        raise too_many
    numbered = []
    for line, cells in enumerate(zip(*columns, strict=True), start=1):
        if any(cells) and any(row := [tidy(cell)[:LONGEST_CELL] for cell in cells]):
            numbered.append((line, row))
        if len(numbered) > MOST_STUDENTS + _MOST_TITLE_LINES:
            raise too_many
    used = [n for n in range(len(columns)) if any(row[n] for _, row in numbered)]
    rows = [[row[n] for n in used] for _, row in numbered]
    at = _header_line(rows)
    header, first = ([""] * len(used), 0) if at is None else (rows[at], at + 1)
    # Two classes' lists may have been pasted one under the other.
    kept = [n for n in range(first, len(rows)) if rows[n] != header]
    if len(kept) > MOST_STUDENTS:
        raise too_many
    title = " ".join(text for row in rows[: at or 0] for text in row if text)[:LONGEST_CELL]
    return AnswerSheet(header, [rows[n] for n in kept], [numbered[n][0] for n in kept], title)


def read_answers(
    content: bytes | str, sheet_name: str | None = None, encoding: str | None = None
) -> AnswerSheet:
    """A file's or a paste's answers. Every cell stays text, so 007 keeps its zeros. Raises `InputError`."""
    if len(content) > LARGEST_FILE:
        raise InputError("answers.large", "answers", limit=LARGEST_FILE >> 20)
    used = ""
    if isinstance(content, bytes) and file_format(content) == "text" and content.strip():
        content, used = decoded(content, encoding)
        if not encoding and (used.startswith("utf") or content.isascii()):
            used = ""
    try:
        sheets = cells_of(content)
    except InputError as error:
        # The reader's own message asks for predictions.
        raise InputError("answers.none", "answers") if error.id == "table.empty" else error from None
    found = {name: _sheet(cells) for name, cells in sheets if sheet_name in (None, name)}
    if not found and sheet_name is not None:
        raise InputError("answers.no_such_sheet", "answers", name=sheet_name)
    filled = {name: sheet for name, sheet in found.items() if sheet.rows and len(sheet.header) > 1}
    if not filled:
        is_narrow = any(sheet.rows for sheet in found.values())
        raise InputError("answers.one_column" if is_narrow else "answers.none", "answers")
    headed = [name for name, sheet in filled.items() if VARIANT in map(_role_named, sheet.header)]
    first, *others = headed or filled
    return replace(filled[first], other_sheets=others, encoding=used)


def holds_codes(sheet: AnswerSheet, column: int) -> bool:
    """Whether a column names the homework. Under a heading such as "Worksheet", only its cells can tell."""
    heading, cells = sheet.header[column], {row[column] for row in sheet.rows} - {""}
    if _role_named(heading) == VARIANT:
        return bool(cells) and all(_CODE.fullmatch(folded(cell).upper()) for cell in cells)
    return bool(_CODE_HEADING.fullmatch(_bare(heading)))


def is_detail(heading: str) -> bool:
    """Whether a heading is one such as "Class" or "Seat"."""
    return bool(_DETAIL_HEADING.fullmatch(_bare(heading)))


def identifying_columns(sheet: AnswerSheet, roles: Sequence[str]) -> list[int]:
    """The columns to copy into the marks: the student's, their details, and others before the answers."""
    first_answer = next((n for n, role in enumerate(roles) if role not in ("", STUDENT, VARIANT)), 0)
    return [
        n
        for n, role in enumerate(roles)
        if role == STUDENT
        or (not role and (n < first_answer or is_detail(sheet.header[n])) and not holds_codes(sheet, n))
    ]


def column_roles(sheet: AnswerSheet, labels: Sequence[str], chosen: Mapping[int, str]) -> list[str]:
    """What each column holds: the student, the variant, the answers to a blank, or "" for nothing.

    The teacher's `chosen` roles come first. Only the student can have several columns.
    """
    named = ["" if holds_codes(sheet, n) else _role_named(heading) for n, heading in enumerate(sheet.header)]
    if not any(sheet.header) and len(named) == len(labels) + 2:
        named = [STUDENT, VARIANT, *labels]
    first = next((n for n, heading in enumerate(sheet.header) if not is_detail(heading)), 0)
    for column in first, 0:
        if STUDENT not in named and not named[column] and not holds_codes(sheet, column):
            named[column] = STUDENT
    roles, free = [""] * len(named), {VARIANT, *labels}
    for column, role in [*reversed([*chosen.items()]), *[p for p in enumerate(named) if p[0] not in chosen]]:
        if role == STUDENT or role in free:
            roles[column] = role
            free.discard(role)
    return roles
