"""A class's marks: each student's answers judged, with the teacher's own decisions laid over them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from metrics_core.homework.marking.answer_sheet import (
    STUDENT,
    VARIANT,
    AnswerSheet,
    column_roles,
    identifying_columns,
    variant_number,
)
from metrics_core.homework.marking.judging import CREDITS, RIGHT, UNSURE, Judgement
from metrics_core.homework.marking.marker import Answers, Marker
from metrics_core.homework.variant import Blank
from metrics_core.inputs.typed import TypingError, parse_number
from metrics_core.practice.written import folded

_UNREAD = ("unreadable", "no_choice")
_DECIMAL_COMMA = re.compile(r"[-−]?(0,\d+|\d+,(\d\d?|\d{4,})) ?%?")


@dataclass
class Decisions:
    """What the teacher has decided. Rows count from 0, and a role is as `column_roles` gives it."""

    roles: dict[int, str] = field(default_factory=dict)
    # By row and role: the text that replaces a cell's, and the mark typed for an answer.
    mended: dict[tuple[int, str], str] = field(default_factory=dict)
    given: dict[tuple[int, str], str] = field(default_factory=dict)
    left_out: set[int] = field(default_factory=set)
    # By row and kind: the queries about a student that are to stand as they are.
    accepted: set[tuple[int, str]] = field(default_factory=set)
    credits: dict[str, float] = field(default_factory=CREDITS.copy)
    blanks_get_zero: bool = False
    # The code of a worksheet that is to be marked against, although the answers seem not to fit it.
    confirmed: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    """`mark` is None until the teacher has decided it. `blank` is the first variant's."""

    blank: Blank
    text: str
    right: str
    judgement: Judgement
    mark: float | None
    is_teachers: bool = False


@dataclass(frozen=True, slots=True)
class Script:
    """One student's paper. It has no results while its variant is in doubt.

    `queries` are among no_name, duplicate, no_variant, unknown_variant, other_variant and no_answers.
    """

    row: int
    line: int
    names: Sequence[str]
    variant_text: str
    variant: int | None
    results: Sequence[Result]
    queries: Sequence[str]
    likelier_variant: int | None

    @property
    def name(self) -> str:
        return " ".join(filter(None, self.names))

    @property
    def may_be_absent(self) -> bool:
        """Then one query stands for all the blanks, and there is no total."""
        return "no_answers" in self.queries

    @property
    def total(self) -> float | None:
        """The marks so far, or None while no answer has one."""
        marks = [result.mark for result in self.results if result.mark is not None]
        return sum(marks) if marks and not self.may_be_absent else None

    @property
    def is_settled(self) -> bool:
        return not self.queries and all(result.mark is not None for result in self.results)


def has_decimal_commas(sheet: AnswerSheet) -> bool:
    """Whether some answer, such as 0,25, shows that 1,250 is not a thousand and more."""
    return any("," in text and _DECIMAL_COMMA.fullmatch(text) for row in sheet.rows for text in row)


def typed_mark(text: str, most: float) -> float | None:
    try:
        mark = float(parse_number(text))
    except TypingError:
        return None
    # The most is printed to two places.
    return min(mark, most) if 0 <= mark <= most + 0.005 else None


def _same_person(names: Sequence[str]) -> str:
    return folded("".join(names)).replace(" ", "")


class ClassMarks:
    """`scripts` is filled in by running through `work()`."""

    def __init__(self, marker: Marker, sheet: AnswerSheet, decisions: Decisions) -> None:
        self.marker, self.sheet, self.decisions = marker, sheet, decisions
        self.roles = column_roles(sheet, marker.labels, decisions.roles)
        self._columns = {role: column for column, role in enumerate(self.roles)}
        self.name_columns = [column for column, role in enumerate(self.roles) if role == STUDENT]
        self.kept_columns = identifying_columns(sheet, self.roles)
        self.missing = [label for label in marker.labels if label not in self._columns]
        self.rows = [row for row in range(len(sheet.rows)) if row not in decisions.left_out]
        self.scripts: list[Script] = []
        # Students, for a progress bar.
        self.done = 0

    def written(self, row: int, role: str) -> str:
        """A cell's text in the file. The student's is that of their first column."""
        column = next(iter(self.name_columns), None) if role == STUDENT else self._columns.get(role)
        return "" if column is None else self.sheet.rows[row][column]

    def cell(self, row: int, role: str) -> str:
        """A cell's text as the teacher has left it."""
        return self.decisions.mended.get((row, role), self.written(row, role))

    @property
    def blank_count(self) -> int:
        results = [result for script in self.scripts if not script.may_be_absent for result in script.results]
        return sum(each.judgement.kind == "blank" and each.blank.label in self._columns for each in results)

    @property
    def average(self) -> float | None:
        """Of the settled totals only, since the others may still rise."""
        totals = [script.total for script in self.scripts if script.is_settled and script.total is not None]
        return fmean(totals) if totals else None

    def _names(self, row: int) -> list[str]:
        return [self.cell(row, STUDENT).strip(), *[self.sheet.rows[row][n] for n in self.name_columns[1:]]]

    def _has_no_answers(self, row: int, number: int, answers: Answers) -> bool:
        """Whether the file has nothing, or only a note such as "absent", and the teacher has not begun."""
        labels, decisions = self.marker.labels, self.decisions
        if len(self.missing) == len(labels) or any(map(str.isnumeric, "".join(answers))):
            return False
        if any((row, label) in decisions.mended or (row, label) in decisions.given for label in labels):
            return False
        notes = {judgement.kind for judgement in self.marker.judged(number, answers)} - {"blank"}
        return notes.issubset(_UNREAD) if notes else not any(answers)

    def _variant(self, row: int) -> int | None:
        text, count = self.cell(row, VARIANT).strip(), self.marker.worksheet.count
        number = variant_number(text) if text or count > 1 else 1
        return number if number and number <= count else None

    def work(self) -> Iterator[None]:
        """Marks the class one variant at a time, and pauses after each."""
        marker = self.marker
        papers = {
            row: (self._variant(row), tuple([self.cell(row, label).strip() for label in marker.labels]))
            for row in self.rows
        }
        for number, answers in sorted([(n, answers) for n, answers in papers.values() if n]):
            self.done += 1
            if not marker.has_judged(number, answers):
                marker.judged(number, answers)
                yield
        doubted = {row for row, paper in papers.items() if marker.may_be_misfiled(*paper)}
        for number in range(1, marker.worksheet.count + 1) if doubted else ():
            if number not in marker.keys:
                marker.variant(number)
                yield
        people = Counter(_same_person(self._names(row)) for row in self.rows)
        self.scripts = [
            self._script(row, *paper, people, marker.likelier_variant(*paper) if row in doubted else None)
            for row, paper in papers.items()
        ]

    def _script(
        self, row: int, number: int | None, answers: Answers, people: Counter[str], likelier: int | None
    ) -> Script:
        names, text, queries = self._names(row), self.cell(row, VARIANT).strip(), []
        if not any(names):
            queries.append("no_name")
        elif people[_same_person(names)] > 1:
            queries.append("duplicate")
        if number and likelier:
            queries.append("other_variant")
        elif number and self._has_no_answers(row, number, answers):
            queries.append("no_answers")
        queries = [query for query in queries if (row, query) not in self.decisions.accepted]
        results = []
        if not number:
            queries.append("unknown_variant" if text else "no_variant")
        elif "other_variant" not in queries:
            judged = self.marker.judged(number, answers)
            each = zip(self.marker.blanks, answers, self.marker.keys[number], judged, strict=True)
            # An absence is not given 0 along with the blanks of those who were there.
            is_zero = self.decisions.blanks_get_zero and "no_answers" not in queries
            is_zero |= (row, "no_answers") in self.decisions.accepted
            results = [self._result(row, *answer, is_zero) for answer in each]
        return Script(row, self.sheet.lines[row], names, text, number, results, queries, likelier)

    def _result(
        self, row: int, blank: Blank, text: str, right: str, judgement: Judgement, blanks_get_zero: bool
    ) -> Result:
        decisions, kind = self.decisions, judgement.kind
        if typed := decisions.given.get((row, blank.label), "").strip():
            return Result(blank, text, right, judgement, typed_mark(typed, blank.marks), is_teachers=True)
        is_given_zero = (row, "no_answers") in decisions.accepted
        if kind in _UNREAD and is_given_zero and (row, blank.label) not in decisions.mended:
            judgement, kind = Judgement("blank"), "blank"
        if kind in UNSURE:
            is_zero = kind == "blank" and blanks_get_zero and blank.label in self._columns
            return Result(blank, text, right, judgement, 0 if is_zero else None)
        share = 1 if kind in RIGHT else decisions.credits.get(kind, 0)
        return Result(blank, text, right, judgement, share * blank.marks)
