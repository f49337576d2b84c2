"""One written answer, judged as Practice judges it. What cannot be judged is left to the teacher."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from itertools import islice

from metrics_core.homework.variant import Blank, Choice, WrongAnswer
from metrics_core.inputs.typed import TypingError
from metrics_core.metrics.mistakes import PERCENTAGE
from metrics_core.practice.answers import Answer, typed_answer
from metrics_core.practice.written import chosen_letter, folded, is_no_answer

RIGHT = ("right", "early")
# The share of the marks that these get, unless the teacher chooses another.
CREDITS = {"carried": 1.0, "rough": 0.0, "truncated": 0.0, "convention": 0.0}
# These get no mark until the teacher has seen them.
UNSURE = ("blank", "unreadable", "comma", "date", "scaled", "no_choice", "no_count")

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = re.compile(rf"({'|'.join(_MONTHS)})[a-z]*\.?")
_TIME = r"(?:[ t]0?0:00(?::00)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.年](\d\d?)[-/.月](\d\d?)日?{_TIME}", re.ASCII)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d|\d{{4}}){_TIME}", re.ASCII)
_NO_YEAR = re.compile(r"(\d\d?)[-. 月]+(\d\d?)日?(?:[-, ]+\d{2,4})?", re.ASCII)
# A spreadsheet's numbers for the days from 1982 to 2064.
_DAY_NUMBERS = range(30_000, 60_000)


@dataclass(frozen=True, slots=True)
class Judgement:
    """`kind` is in `RIGHT`, `CREDITS` or `UNSURE`, or is mistake or wrong.

    The `causes` of a rough answer are mistakes that happen to give the same digits.
    `readings` are what may have been meant by an answer that is unsure.
    """

    kind: str
    causes: Sequence[WrongAnswer] = ()
    readings: Sequence[str] = ()

    @property
    def is_explained(self) -> bool:
        """Whether the first of the `causes` is taken for the reason."""
        return bool(self.causes) and self.kind != "rough"


def _fractions_behind(text: str) -> list[str]:
    """The fractions that a spreadsheet would have turned into this date, if it is one."""
    text = text.lower()
    if found := _YEAR_FIRST.fullmatch(text):
        year, first, second = map(int, found.groups())
    elif text.isascii() and text.isdecimal() and len(text) == 5 and int(text) in _DAY_NUMBERS:
        day = date(1899, 12, 30) + timedelta(int(text))
        year, first, second = day.year, day.month, day.day
    else:
        numbered = _MONTH.sub(lambda month: str(_MONTHS.index(month[1]) + 1), text)
        is_named = numbered != text or "月" in text
        if not (found := (_NO_YEAR if is_named else _YEAR_LAST).fullmatch(numbered)):
            return []
        year, first, second = 0, int(found[1]), int(found[2])
    # 7/40 becomes the first of July 1940.
    pairs = [(first, year % 100)] if year and second == 1 else []
    pairs += sorted({(first, second), (second, first)})
    return [f"{top}/{bottom}" for top, bottom in pairs if bottom]


@lru_cache(maxsize=4096)
def read(text: str, has_decimal_commas: bool = False) -> Answer | Judgement:
    """The number that a cell holds, or why it is in doubt."""
    # An apostrophe keeps a spreadsheet from making a date of a fraction.
    text = text.removeprefix("'").strip()
    if is_no_answer(text):
        return Judgement("blank")
    if fractions := _fractions_behind(text):
        return Judgement("date", readings=fractions)
    try:
        return typed_answer(text)
    except TypingError as error:
        if error.id == "comma" and has_decimal_commas:
            return typed_answer(error.readings[1])
        return Judgement("comma" if error.id == "comma" else "unreadable", readings=error.readings[::-1])


def _bare(text: str) -> str:
    return folded(text).strip(" ().。")


def _chosen(choices: Sequence[Choice], text: str) -> Choice | None:
    """The choice that is named by its letter, its words or both."""
    letter, words = chosen_letter(text)
    lettered = [each for each in choices if each.letter == letter and _bare(words) in ("", _bare(each.text))]
    worded = (each for each in choices if _bare(each.text) == _bare(text))
    return lettered[0] if lettered else next(worded, None)


def judge_choice(blank: Blank, text: str) -> Judgement:
    if not (choice := _chosen(blank.choices, text) if text else None):
        return Judgement("blank" if is_no_answer(text) else "no_choice")
    if choice.is_right:
        return Judgement("right")
    return Judgement("mistake", [WrongAnswer(choice.id, 0, f"“{choice.text}”", choice.why)])


def _caused_by(causes: Sequence[WrongAnswer]) -> Judgement:
    if not causes:
        return Judgement("wrong")
    return Judgement("convention" if causes[0].is_convention else "mistake", causes)


def judge_number(
    blank: Blank, answer: Answer, carried: Callable[[], Iterable[float]] = tuple, is_alone: bool = True
) -> Judgement:
    """`carried` gives what the blank comes to from the student's own wrong answers to earlier parts.

    A blank that is alone in its part gets only its likeliest cause, since no other can rule that out.
    """

    def known_mistakes(fits: Callable[[float], bool]) -> Judgement | None:
        found = islice((each for each in blank.each_wrong() if fits(each.value)), 1 if is_alone else None)
        # `rework` would keep the whole working in memory.
        causes = [replace(mistake, rework=None) for mistake in found]
        return _caused_by(causes) if causes else None

    def is_right_for(value: float) -> bool:
        return answer.equals(value) if blank.is_count else answer.is_right_for(value, has_set_places=True)

    if is_right_for(blank.value):
        return Judgement("right")
    if blank.is_count and (answer.value < 0 or not answer.value.is_integer()):
        return Judgement("no_count")
    if any(map(is_right_for, blank.early)):
        return Judgement("early")
    if any(map(is_right_for, carried())):
        return Judgement("carried")
    if blank.is_count:
        return known_mistakes(is_right_for) or Judgement("wrong")
    known, is_cut = known_mistakes(is_right_for), answer.is_start_of(blank.value)
    if answer.is_near(blank.value) and not (is_cut and answer.is_half_dropped_from(blank.value)):
        return Judgement("rough", known.causes if known else ())
    # Whether 66.7 has only lost its percent sign is for the teacher to say.
    if known and known.causes[0].id != PERCENTAGE.id:
        return known
    # A lost percent sign, or a decimal point that a spreadsheet took to group thousands.
    for scale in (100, 1000) if answer.unit and (answer.value > 1) else ():
        if Answer(answer.value / scale, answer.unit / scale).is_right_for(blank.value, has_set_places=True):
            return Judgement("scaled", readings=[f"{answer.value / scale:.10g}"])
    if is_cut:
        return Judgement("truncated")
    return (
        known_mistakes(answer.is_rounding_of)
        or (known_mistakes(answer.is_start_of) if answer.is_distinctive else None)
        or Judgement("wrong")
    )


def without_coincidences(blanks: Sequence[Blank], judged: Sequence[Judgement]) -> list[Judgement]:
    """The judgements of one part's blanks, with only the mistakes that were made wherever they could be.

    One count that is off by one often equals its mirror image, which does not make the matrix transposed.
    """

    def is_made_throughout(id: str) -> bool:
        return not any(
            judgement.kind not in UNSURE
            and all(cause.id != id for cause in judgement.causes)
            and any(mistake.id == id for mistake in blank.each_wrong())
            for blank, judgement in zip(blanks, judged, strict=True)
        )

    made = set(filter(is_made_throughout, {cause.id for judgement in judged for cause in judgement.causes}))
    return [
        _with_causes(each, [cause for cause in each.causes if cause.id in made]) if each.causes else each
        for each in judged
    ]


def _with_causes(judgement: Judgement, causes: Sequence[WrongAnswer]) -> Judgement:
    return Judgement("rough", causes) if judgement.kind == "rough" else _caused_by(causes)
