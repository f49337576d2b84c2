"""One written answer, judged as Practice judges it. What cannot be judged is left to the teacher."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from metrics_core.homework.variant import Blank, WrongAnswer
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import Answer, typed_answer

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

    `readings` are what may have been meant by an answer that is unsure.
    """

    kind: str
    causes: Sequence[WrongAnswer] = ()
    readings: Sequence[str] = ()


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


def read(text: str, has_decimal_commas: bool = False) -> Answer | Judgement:
    """The number that a cell holds, or why it is in doubt."""
    # An apostrophe keeps a spreadsheet from making a date of a fraction.
    text = text.removeprefix("'").strip()
    if not text:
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
    return unicodedata.normalize("NFKC", text).casefold().strip(" ().。")


def judge_choice(blank: Blank, text: str) -> Judgement:
    for choice in blank.choices:
        if _bare(text) in (_bare(choice.letter), _bare(choice.text)):
            if choice.is_right:
                return Judgement("right")
            return Judgement("mistake", [WrongAnswer(choice.id, 0, f"“{choice.text}”", choice.why)])
    return Judgement("no_choice" if text else "blank")


def _known_mistakes(blank: Blank, fits: Callable[[float], bool]) -> Judgement | None:
    found = [mistake for mistake in blank.wrong if fits(mistake.value)]
    if not found:
        return None
    # `rework` would keep the whole working in memory.
    causes = [replace(mistake, rework=None) for mistake in found]
    return Judgement("convention" if found[0].is_convention else "mistake", causes)


def judge_number(blank: Blank, answer: Answer, carried: Callable[[], Iterable[float]] = tuple) -> Judgement:
    """`carried` gives what the blank comes to from the student's own wrong answers to earlier parts."""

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
        return _known_mistakes(blank, is_right_for) or Judgement("wrong")
    # A lost percent sign, or a decimal point that a spreadsheet took to group thousands.
    for scale in (100, 1000) if answer.unit and (answer.value > 1) else ():
        if Answer(answer.value / scale, answer.unit / scale).is_right_for(blank.value, has_set_places=True):
            return Judgement("scaled", readings=[f"{answer.value / scale:.10g}"])
    if known := _known_mistakes(blank, is_right_for):
        return known
    is_cut = answer.is_start_of(blank.value)
    if answer.is_near(blank.value) and not (is_cut and answer.is_half_dropped_from(blank.value)):
        return Judgement("rough")
    if is_cut:
        return Judgement("truncated")
    return (
        _known_mistakes(blank, answer.is_rounding_of)
        or _known_mistakes(blank, lambda value: answer.is_distinctive and answer.is_start_of(value))
        or Judgement("wrong")
    )


def without_coincidences(blanks: Sequence[Blank], judged: Sequence[Judgement]) -> list[Judgement]:
    """The judgements of one part's blanks, with only the mistakes that were made wherever they could be.

    One count that is off by one often equals its mirror image, which does not make the matrix transposed.
    """
    if not any(judgement.causes for judgement in judged):
        return list(judged)
    avoided = {
        id
        for blank, judgement in zip(blanks, judged, strict=True)
        if judgement.kind not in UNSURE
        for id in {mistake.id for mistake in blank.wrong} - {cause.id for cause in judgement.causes}
    }
    kept = [[cause for cause in judgement.causes if cause.id not in avoided] for judgement in judged]
    return [
        replace(judgement, causes=causes) if causes or not judgement.causes else Judgement("wrong")
        for judgement, causes in zip(judged, kept, strict=True)
    ]
