"""What the questions for Moodle and for Canvas share: their text, and the numbers that they recognise."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from metrics_core.homework.variant import Blank, Part, Problem, WrongAnswer, answer_text
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.practice.answers import PLACES_ASKED, Answer, finest_unit

# Just under half of the last place, so that neighbouring answers share no number.
_TOLERANCE = "0.000499"


@dataclass(frozen=True, slots=True)
class Interval:
    """Numbers that get the same mark and feedback. They are right unless there are `mistakes`."""

    centre: str
    tolerance: str
    is_early: bool = False
    mistakes: Sequence[WrongAnswer] = ()


def say(key: str, lang: str, **facts: object) -> str:
    return plain(Phrase(f"online.{key}", **facts), lang)


def _roundings(blank: Blank, value: float) -> Iterator[tuple[str, str]]:
    """The centre and tolerance of each way to write a value that Practice accepts."""
    if blank.is_count:
        yield blank.written(value), "0"
        return
    yield answer_text(value), _TOLERANCE
    if (finer := f"{value:.{PLACES_ASKED + 1}f}").endswith("5"):
        # It lies between two intervals, and a tie may be rounded to even.
        yield finer, "0"
        if Answer(float(finer[:-1]), 10.0**-PLACES_ASKED).is_right_for(value, True):
            yield finer[:-1], _TOLERANCE
    if abs(value) >= 10:
        unit = finest_unit(value)
        yield answer_text(math.copysign(math.floor(abs(value) / unit + 0.5 + 1e-7) * unit, value)), "0"


def intervals(blank: Blank, with_mistakes: bool = True) -> list[Interval]:
    """The right answers and then the mistakes'. No two overlap, so their order decides nothing."""
    wanted = [Interval(*each) for each in _roundings(blank, blank.value)]
    wanted += [Interval(answer_text(value), _TOLERANCE, is_early=True) for value in blank.early]
    sharing: dict[tuple[str, str], list[WrongAnswer]] = {}
    for mistake in blank.wrong if with_mistakes else ():
        for rounding in _roundings(blank, mistake.value):
            if all(mistake.id != other.id for other in sharing.setdefault(rounding, [])):
                sharing[rounding].append(mistake)
    # A single number gives way to a mistake's whole interval.
    for rounding in sorted(sharing, key=lambda rounding: rounding[1] == "0"):
        wanted.append(Interval(*rounding, mistakes=sharing[rounding]))
    # Two that overlap have the same centre, since all lie on the thousandths or halfway between them.
    first: dict[float, Interval] = {}
    for interval in wanted:
        first.setdefault(float(interval.centre), interval)
    return list(first.values())


def advice(mistake: WrongAnswer, lang: str) -> str:
    """A convention's own text tells a learner how to choose it in the app, which a student cannot do here."""
    return say("convention", lang) if mistake.is_convention else mistake.text


def mistakes_text(mistakes: Sequence[WrongAnswer], lang: str) -> str:
    """The likeliest one's title and advice, and the others' titles, as HTML."""
    first, *others = [escape(each.title, False) for each in mistakes]
    said = f"<b>{first}</b> {escape(advice(mistakes[0], lang), False)}"
    return f"{said}<br>{say('also', lang)} {' '.join(others)}" if others else said


def marks_text(marks: float, lang: str) -> str:
    return say("mark" if marks == 1 else "marks", lang, marks=f"{marks:g}")


def problem_name(problem: Problem) -> str:
    """Its number, and its title or else what its parts ask for."""
    asked = lookup("words.comma", problem.lang).join(dict.fromkeys(part.title for part in problem.parts))
    return f"{problem.number}. {problem.title or asked}"


def letter_of(part: Part) -> str:
    """The (b) of part 2b. A quiz numbers its questions itself."""
    letter = part.label.lstrip("0123456789")
    return letter and f"<b>({letter})</b> "


def _fields_html(part: Part, fields: Sequence[str], text: Callable[[str], str]) -> str:
    if grid := part.grid:
        width = len(grid.columns)
        head = "".join(f'<th scope="col">{text(name)}</th>' for name in (grid.corner, *grid.columns))
        rows = "".join(
            f'<tr><th scope="row">{text(name)}</th>'
            f"<td>{'</td><td>'.join(fields[n * width : (n + 1) * width])}</td></tr>"
            for n, name in enumerate(grid.rows)
        )
        return f'<table border="1" cellpadding="4"><tr>{head}</tr>{rows}</table>'
    return "".join(
        f"<div>{text(blank.name)} = {field}</div>" if len(fields) > 1 else f"<div>{field}</div>"
        for blank, field in zip(part.blanks, fields, strict=True)
    )


def question_html(
    problem: Problem, field: Callable[[Blank], str], inert: Callable[[str], str], shows_marks: bool
) -> str:
    """A problem with a `field` for each blank. `inert` keeps HTML from being read as the quiz's syntax."""
    pieces = [inert(problem.plain_html)]
    for part in problem.parts:
        marks = f" <i>[{marks_text(part.marks, problem.lang)}]</i>" if shows_marks else ""
        prompt = f"<p>{letter_of(part)}{escape(part.prompt_text, False)}{marks}</p>"
        pieces.append(inert(prompt + part.table_html))
        fields = [field(blank) for blank in part.blanks]
        if any(fields):
            pieces.append(_fields_html(part, fields, lambda text: inert(escape(text, False))))
    if any(not (blank.is_count or blank.choices) for part in problem.parts for blank in part.blanks):
        pieces.append(f"<p>{say('decimal', problem.lang)}</p>")
    return "".join(pieces)


def working_html(part: Part) -> str:
    return f"<p>{letter_of(part)}{part.working_html}</p>"
