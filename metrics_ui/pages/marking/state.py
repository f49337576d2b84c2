"""The Marking page for one visitor. Nothing of it goes into the address."""

from __future__ import annotations

import time
from base64 import b64encode
from collections.abc import Callable, Iterator

from metrics_core import InputError
from metrics_core.homework.marking.answer_sheet import LONGEST_CELL, AnswerSheet, read_answers
from metrics_core.homework.marking.checks import wrong_worksheet
from metrics_core.homework.marking.judging import CREDITS
from metrics_core.homework.marking.marker import Marker
from metrics_core.homework.marking.marks import ClassMarks, Decisions, has_decimal_commas
from metrics_core.homework.marking.reports import FILES, FORM, answer_form_xlsx
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import Phrase
from metrics_ui.pages.marking.stored import SHARES, packed, unpacked
from metrics_ui.table.problems import Event
from metrics_ui.table.source import Source

# How many more items a list shows at a time.
BATCH = {"checks": 15, "students": 40}
_SECONDS_AN_ANSWER = 0.15


class MarkingState:
    lang = "en"

    def __init__(self, worksheet: Callable[[], Worksheet]) -> None:
        """`worksheet` gives the homework on the Worksheets page, or raises `InputError`."""
        self.worksheet = worksheet
        self.sheet: AnswerSheet | None = None
        self.decisions = Decisions()
        # The answers that the present ones replaced.
        self.earlier: tuple[AnswerSheet, Decisions] | None = None
        self.complaint: Phrase | None = None
        # The bytes of the answers, while they may have to be read in another encoding.
        self.file: bytes | None = None
        self.is_replacing = False
        self.shown = dict(BATCH)
        self.open_student: int | None = None
        self.open_mistake: tuple[str, str] | None = None
        # The last finished marks, which stay in view while `job` works out the next.
        self.marks: ClassMarks | None = None
        self.job: tuple[ClassMarks, Iterator[None]] | None = None
        self._marker: Marker | None = None

    @property
    def doubt(self) -> Phrase | None:
        """Why the marks are held back: the answers seem to be for another worksheet."""
        if self.marks is None or self.decisions.confirmed == self.marks.marker.worksheet.code:
            return None
        return wrong_worksheet(self.marks)

    def _begin(self) -> None:
        if self.sheet and self._marker:
            marks = ClassMarks(self._marker, self.sheet, self.decisions)
            self.job = marks, marks.work()

    def work(self, seconds: float = _SECONDS_AN_ANSWER) -> bool:
        if self.sheet is None:
            return False
        try:
            worksheet = self.worksheet()
            if not self._marker or (self._marker.worksheet, self._marker.lang) != (worksheet, self.lang):
                self.marks, self._marker = None, Marker(worksheet, self.lang, has_decimal_commas(self.sheet))
                self._begin()
            deadline = time.monotonic() + seconds
            if self.job and all(time.monotonic() < deadline for _ in self.job[1]):
                self.marks, self.job = self.job[0], None
        except InputError:
            self.rest()
        return self.job is not None

    def rest(self) -> None:
        self.marks = self.job = self._marker = None

    def _show(self, sheet: AnswerSheet | None, decisions: Decisions) -> None:
        self.earlier = (self.sheet, self.decisions) if self.sheet and sheet else None
        self.sheet, self.decisions, self.shown = sheet, decisions, dict(BATCH)
        self.open_student = self.open_mistake = self.complaint = self.file = None
        self.is_replacing = False
        self.rest()

    def _read(self, content: bytes | str, encoding: str | None = None) -> None:
        try:
            sheet = read_answers(content, encoding=encoding)
        except InputError as error:
            self.complaint = error.phrase
            return
        was = self.sheet
        if encoding and was and (was.lines, len(was.header)) == (sheet.lines, len(sheet.header)):
            self.sheet, self.complaint = sheet, None
            self._begin()
        else:
            self._show(sheet, Decisions(credits=dict(self.decisions.credits)))
        self.file = content if sheet.encoding and isinstance(content, bytes) else None

    def take_files(self, purpose: str, sources: list[Source]) -> None:
        self._read(sources[0].content)

    def saved(self) -> object:
        # An empty entry overwrites the answers that the tab was keeping.
        return packed(self.sheet, self.decisions) if self.sheet else {}

    def resume(self, kept: object) -> None:
        if found := unpacked(kept):
            self._show(*found)

    def file_for(self, event: Event) -> dict[str, str] | None:
        name = event.get("name")
        try:
            if name == FORM:
                content = answer_form_xlsx(self.worksheet(), self.lang)
            elif name in FILES and not self.work(seconds=float("inf")) and self.marks and not self.doubt:
                content = FILES[name](self.marks)
            else:
                return None
        except InputError:
            return None
        return {"name": f"{self.worksheet().code}-{name}", "base64": b64encode(content).decode()}

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "paste_answers", "text": str(text)}:
                self._read(text)
            case {"do": "answers", "what": "encoding", "text": str(encoding)} if self.file:
                self._read(self.file, encoding)
            case {"do": "answers", "what": "replace"}:
                self.is_replacing, self.complaint = not self.is_replacing, None
            case {"do": "answers", "what": "forget"}:
                self._show(None, Decisions())
            case {"do": "answers", "what": "restore"} if self.earlier:
                self._show(*self.earlier)
            case {"do": "show", "more": str(name)} if name in BATCH:
                self.shown[name] += BATCH[name]
            case {"do": "show", "student": int(row)}:
                self.open_student = None if row == self.open_student else row
            case {"do": "show", "part": str(label), "mistake": str(id)}:
                self.open_mistake = None if (label, id) == self.open_mistake else (label, id)
            case {"do": "decide"} if self.sheet:
                self._decide(event, self.sheet)
                self._begin()

    def _decide(self, event: Event, sheet: AnswerSheet) -> None:
        decisions = self.decisions
        match event:
            case {"row": int(row)} if 0 <= row < len(sheet.rows):
                self._decide_row(event, row)
            case {"column": int(column), "text": str(role)} if 0 <= column < len(sheet.header):
                # The latest choice goes last, where it wins over another column with the same role.
                decisions.roles.pop(column, None)
                decisions.roles[column] = role[:LONGEST_CELL]
            case {"credit": str(kind), "text": str(share)} if kind in CREDITS and share in SHARES:
                decisions.credits[kind] = SHARES[share]
            case {"what": "zero_blanks", "text": str(text)}:
                decisions.blanks_get_zero = text == "True"
            case {"what": "confirm", "code": str(code)}:
                decisions.confirmed = code[:LONGEST_CELL]

    def _decide_row(self, event: Event, row: int) -> None:
        decisions = self.decisions
        match event:
            case {"mend": str(role), "text": str(text)}:
                decisions.mended[row, role[:LONGEST_CELL]] = text[:LONGEST_CELL]
            case {"mark": str(label), "text": str(text)}:
                decisions.given[row, label[:LONGEST_CELL]] = text[:LONGEST_CELL]
            case {"accept": str(query)}:
                decisions.accepted.add((row, query[:LONGEST_CELL]))
            case {"left_out": True}:
                decisions.left_out.add(row)
            case {"left_out": False}:
                decisions.left_out.discard(row)
