"""A worksheet in Moodle XML: a Cloze question for each variant of each problem."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache
from html import escape

from metrics_core.homework.archives import xml_bytes
from metrics_core.homework.online import (
    intervals,
    marks_text,
    mistakes_text,
    problem_name,
    question_html,
    say,
    working_html,
)
from metrics_core.homework.variant import Blank, Problem, Variant
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import lookup

# These delimit Cloze fields, and what Moodle's filters take for TeX, emoticons, links and file names.
_SYNTAX = [(sign, f"&#{ord(sign)};") for sign in "{}~\\$()[:|@"]
# A name cannot hold entities. A slash would part a category's path, and tags are stripped.
_IN_NAMES = str.maketrans("/<>{}", "／＜＞｛｝")
_LONGEST_NAME = 100


def _inert(html: str) -> str:
    for sign, entity in _SYNTAX:
        if sign in html:
            html = html.replace(sign, entity)
    return html


@lru_cache(maxsize=512)
def _in_field(html: str) -> str:
    """The importer decodes the entities of a field once, before it is shown as HTML."""
    return _inert(html.replace("#", "&#35;")).replace("&", "&amp;")


def _name(text: str) -> str:
    return escape(" ".join(text.split())[:_LONGEST_NAME].translate(_IN_NAMES), False)


def _weights(problem: Problem) -> dict[str, int]:
    """Whole numbers in the proportions of the blanks' marks, since Cloze takes no others."""
    shares = {
        blank.label: Fraction(blank.marks).limit_denominator(1000)
        for part in problem.parts
        for blank in part.blanks
    }
    scale = math.lcm(*[share.denominator for share in shares.values()])
    return {label: int(share * scale) for label, share in shares.items()}


def _field(blank: Blank, weight: int, lang: str) -> str:
    if blank.choices:
        options = [
            f"%{100 * choice.is_right}%{_in_field(escape(choice.text, False))}"
            f"#{_in_field(escape(choice.why, False))}"
            for choice in blank.choices
        ]
        return f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}"
    options = []
    for interval in intervals(blank):
        if interval.mistakes:
            share, feedback = 0, mistakes_text(interval.mistakes, lang)
        else:
            share, feedback = 100, lookup(f"check.verdict.{'early' if interval.is_early else 'right'}", lang)
        options.append(f"%{share}%{interval.centre}:{interval.tolerance}#{_in_field(feedback)}")
    return f"{{{weight}:NUMERICAL:{'~'.join(options)}~%0%*#{_in_field(say('unknown', lang))}}}"


def _html_element(tag: str, html: str) -> str:
    return f'<{tag} format="html"><text><![CDATA[{html}]]></text></{tag}>'


class MoodleWriter:
    """Takes the variants in turn. A problem's variants share a category, for a quiz to draw from."""

    def __init__(self, worksheet: Worksheet, lang: str) -> None:
        self._lang, self._root = lang, _name(f"{worksheet.title[:80] or 'Worked Metrics'} {worksheet.code}")
        self._categories: dict[int, list[str]] = {}
        self._weights: dict[str, int] = {}

    def add(self, variant: Variant) -> None:
        for problem in variant.problems:
            title = _name(problem_name(problem))
            if problem.number not in self._categories:
                path = f"$course$/top/{self._root}/{title} ({marks_text(problem.marks, self._lang)})"
                category = f'<question type="category"><category><text>{path}</text></category></question>'
                self._categories[problem.number] = [category]
                self._weights |= _weights(problem)
            self._categories[problem.number].append(self._question(problem, f"{title} ({variant.number})"))

    def _question(self, problem: Problem, name: str) -> str:
        def field(blank: Blank) -> str:
            return _field(blank, self._weights[blank.label], self._lang)

        text = question_html(problem, field, _inert, shows_marks=len(problem.parts) > 1)
        working = _inert("".join(map(working_html, problem.parts)))
        return (
            f'<question type="cloze"><name><text>{name}</text></name>\n'
            f"{_html_element('questiontext', text)}\n{_html_element('generalfeedback', working)}\n</question>"
        )

    def finish(self) -> bytes:
        questions = [question for category in self._categories.values() for question in category]
        return xml_bytes("\n".join(["<quiz>", *questions, "</quiz>"]))
