"""How the class did on each part, and its commonest mistakes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from metrics_core.homework.marking.judging import RIGHT, UNSURE, Judgement
from metrics_core.homework.marking.marks import ClassMarks, Result, Script
from metrics_core.homework.variant import Part, Problem, Variant, WrongAnswer
from metrics_core.locales import lookup


@dataclass(frozen=True, slots=True)
class CommonMistake:
    """The students who made one mistake in one part. `example` is the first one's answer."""

    cause: WrongAnswer
    example: Result
    scripts: list[Script] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class PartSummary:
    """`part` is the first variant's, and the commonest of the `mistakes` is first."""

    part: Part
    answered: int
    right: int
    mistakes: Sequence[CommonMistake]


def third_person(title: str, lang: str) -> str:
    """A mistake's title, which speaks to one student, as it is said to their teacher."""
    # A choice is quoted in the teacher's own words.
    for pattern, words in () if title.startswith("“") else lookup("marking.third_person", lang):
        title = re.sub(pattern, words, title)
    return title[:1].upper() + title[1:]


def by_part(variant: Variant, results: Sequence[Result]) -> Iterator[tuple[Part, Sequence[Result]]]:
    start = 0
    for part in variant.parts:
        yield part, results[start : start + len(part.blanks)]
        start += len(part.blanks)


def part_labelled(variant: Variant, label: str) -> tuple[Problem, Part]:
    return next(
        (problem, part) for problem in variant.problems for part in problem.parts if part.label == label
    )


def part_mark(results: Sequence[Result]) -> float | None:
    marks = [result.mark for result in results if result.mark is not None]
    return sum(marks) if marks and len(marks) == len(results) else None


def part_judgement(results: Sequence[Result]) -> tuple[Judgement, Result]:
    """A part's judgement as a whole, and the answer that shows it.

    A mistake is named only if it explains every wrong answer of the part.
    """
    wrong = [result for result in results if result.judgement.kind not in (*RIGHT, *UNSURE)]
    if not wrong:
        shown = next((r for r in results if r.judgement.kind != "right"), results[0])
        return shown.judgement, shown
    # A mistake that runs through a part may leave one of its numbers nearly right.
    shown = next((result for result in wrong if result.judgement.kind != "rough"), wrong[0])
    judgement = shown.judgement
    others = [{cause.id for cause in result.judgement.causes} for result in wrong]
    shared = [cause for cause in judgement.causes if all(cause.id in ids for ids in others)]
    are_alike = all(result.judgement.kind == judgement.kind for result in wrong)
    if shared or (are_alike and not judgement.is_explained):
        return Judgement(judgement.kind, shared), shown
    return Judgement("wrong"), shown


def summaries(marks: ClassMarks) -> list[PartSummary]:
    first, lang = marks.marker.first, marks.marker.lang
    scripts = [script for script in marks.scripts if script.results]
    split = [[results for _, results in by_part(first, script.results)] for script in scripts]
    found = []
    for place, part in enumerate(first.parts):
        answered = right = 0
        mistakes: dict[str, CommonMistake] = {}
        for script, parts in zip(scripts, split, strict=True):
            kinds = {result.judgement.kind for result in parts[place]}
            answered += not kinds.issubset(UNSURE)
            right += kinds.issubset(RIGHT)
            judgement, example = part_judgement(parts[place])
            if (kind := judgement.kind) not in (*RIGHT, *UNSURE):
                unexplained = WrongAnswer(kind, 0, lookup(f"marking.kind.{kind}", lang), "")
                cause = judgement.causes[0] if judgement.is_explained else unexplained
                mistakes.setdefault(cause.id, CommonMistake(cause, example)).scripts.append(script)
        ranked = sorted(mistakes.values(), key=lambda each: (each.cause.id == "wrong", -len(each.scripts)))
        found.append(PartSummary(part, answered, right, ranked))
    return found
