"""A worksheet as a QTI 1.2 package for Canvas: one quiz, with a group of variants for each problem.

Canvas draws from each group apart, so a problem's parts stay together only within one question.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from itertools import count

from metrics_core.homework.archives import xml_bytes, zipped
from metrics_core.homework.online import (
    intervals,
    letter_of,
    mistakes_text,
    problem_name,
    question_html,
    say,
    working_html,
)
from metrics_core.homework.variant import Blank, Part, Problem, Variant, WrongAnswer
from metrics_core.homework.worksheet import Worksheet
from metrics_core.practice.answers import PLACES_ASKED

# What starts a blank, TeX or a template. Canvas decodes entities first, so a word joiner follows instead.
_SYNTAX = re.compile(r"\[(?=blank)|\\(?=[(\[b])|\$(?=\$)|\{(?=\{)")
_LONGEST_TITLE = 100
_RESPONSE = 'respident="response1"'
_FULL_MARKS = '<setvar action="Set" varname="SCORE">100</setvar>'


def _inert(html: str) -> str:
    return _SYNTAX.sub("\\g<0>\u2060", html)


def _title(text: str) -> str:
    return escape(" ".join(text.split())[:_LONGEST_TITLE])


def _html(html: str) -> str:
    return (
        f'<material><mattext texttype="text/html">{escape(f"<div>{html}</div>", False)}</mattext></material>'
    )


def _plain(text: str) -> str:
    return f'<material><mattext texttype="text/plain">{escape(text, False)}</mattext></material>'


def _feedback(id: str, html: str) -> str:
    return f'<itemfeedback ident="{id}"><flow_mat>{_html(_inert(html))}</flow_mat></itemfeedback>'


def _condition(test: str, action: str, is_last: bool = False) -> str:
    goes_on = "No" if is_last else "Yes"
    return f'<respcondition continue="{goes_on}"><conditionvar>{test}</conditionvar>{action}</respcondition>'


def _shows(id: str) -> str:
    return f'<displayfeedback feedbacktype="Response" linkrefid="{id}"/>'


def _metadata(**fields: object) -> str:
    entries = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{entries}</qtimetadata>"


def spellings(blank: Blank) -> list[str]:
    """The texts that a blank accepts. Canvas compares them letter by letter."""
    if blank.choices or blank.is_count:
        return [blank.text]
    texts = [interval.centre for interval in intervals(blank, with_mistakes=False)]
    texts += [f"{blank.value:z.{places}f}" for places in (PLACES_ASKED + 1, PLACES_ASKED + 2)]
    found = []
    for text in texts:
        while text.endswith("0") and "." in text:
            found.append(text)
            text = text[:-1]
        found.append(text.removesuffix("."))
    short = [text for text in found if len(text.partition(".")[2]) <= PLACES_ASKED]
    found = [text for text in found if text in short or not text.endswith("0")]
    found += [text.replace("0.", ".") for text in short if text.startswith(("0.", "-0."))]
    return list(dict.fromkeys(found + [text.replace(".", ",") for text in short]))


def _name_of(blank: Blank) -> str:
    return f"blank_{blank.label.replace('.', '_')}"


def _blank_field(blank: Blank, lang: str) -> str:
    listed = "".join(f"{choice.letter}. {escape(choice.text, False)}<br>" for choice in blank.choices)
    return f"{_inert(listed)}{say('letter', lang) if listed else ''} [{_name_of(blank)}]".lstrip()


def _mistakes_html(part: Part) -> str:
    """Canvas would give full marks to any answer that has feedback, so the mistakes are listed for all."""
    lines = []
    for blank in part.blanks:
        name = f"{escape(blank.name, False)} = " if len(part.blanks) > 1 else ""
        sharing: dict[str, list[WrongAnswer]] = {}
        for mistake in blank.wrong:
            sharing.setdefault(blank.written(mistake.value), []).append(mistake)
        lines += [f"{name}{value}: {mistakes_text(each, part.lang)}" for value, each in sharing.items()]
        lines += [f"{c.letter}: {escape(c.why, False)}" for c in blank.choices if c.why and not c.is_right]
    items = "".join(f"<li>{line}</li>" for line in lines)
    return items and f"<p>{letter_of(part)}{say('if_given', part.lang)}</p><ul>{items}</ul>"


def _numerical(blank: Blank) -> tuple[str, str]:
    conditions = []
    for interval in intervals(blank, with_mistakes=False):
        centre, tolerance = float(interval.centre), float(interval.tolerance)
        test = (
            f"<or><varequal {_RESPONSE}>{interval.centre}</varequal><and>"
            f"<vargte {_RESPONSE}>{centre - tolerance:.6f}</vargte>"
            f"<varlte {_RESPONSE}>{centre + tolerance:.6f}</varlte></and></or>"
        )
        conditions.append(_condition(test, _FULL_MARKS, is_last=True))
    field = '<render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>'
    return f'<response_str ident="response1" rcardinality="Single">{field}</response_str>', "".join(
        conditions
    )


def _multiple_choice(blank: Blank) -> tuple[str, str, str]:
    labels, conditions, feedback, scoring = "", "", "", ""
    for id, choice in enumerate(blank.choices, start=1):
        labels += f'<response_label ident="{id}">{_plain(_inert(choice.text))}</response_label>'
        test = f"<varequal {_RESPONSE}>{id}</varequal>"
        if choice.why:
            conditions += _condition(test, _shows(f"{id}_fb"))
            feedback += _feedback(f"{id}_fb", escape(choice.why, False))
        if choice.is_right:
            scoring = _condition(test, _FULL_MARKS, is_last=True)
    choices = f"<render_choice>{labels}</render_choice>"
    return (
        f'<response_lid ident="response1" rcardinality="Single">{choices}</response_lid>',
        conditions + scoring,
        feedback,
    )


def _multiple_blanks(blanks: Sequence[Blank]) -> tuple[str, str]:
    responses, conditions, ids = [], [], count(1)
    adds_share = f'<setvar varname="SCORE" action="Add">{100 / len(blanks):.2f}</setvar>'
    for blank in blanks:
        name, accepted = _name_of(blank), dict(zip(spellings(blank), ids, strict=False))
        labels = [
            f'<response_label ident="{id}">{_plain(text)}</response_label>' for text, id in accepted.items()
        ]
        responses.append(
            f'<response_lid ident="response_{name}">{_plain(name)}'
            f"<render_choice>{''.join(labels)}</render_choice></response_lid>"
        )
        tests = [f'<varequal respident="response_{name}">{id}</varequal>' for id in accepted.values()]
        conditions.append(
            _condition(tests[0] if len(tests) == 1 else f"<or>{''.join(tests)}</or>", adds_share)
        )
    return "".join(responses), "".join(conditions)


def _item(problem: Problem, id: str, title: str) -> str:
    blanks, feedback = [blank for part in problem.parts for blank in part.blanks], ""
    if len(blanks) > 1:
        kind, (responses, conditions) = "fill_in_multiple_blanks", _multiple_blanks(blanks)
    elif blanks[0].choices:
        kind, (responses, conditions, feedback) = "multiple_choice", _multiple_choice(blanks[0])
    else:
        kind, (responses, conditions) = "numerical", _numerical(blanks[0])

    def field(blank: Blank) -> str:
        return _blank_field(blank, problem.lang) if len(blanks) > 1 else ""

    feedback += _feedback("general_fb", "".join(map(working_html, problem.parts)))
    conditions = _condition("<other/>", _shows("general_fb")) + conditions
    if kind != "multiple_choice" and (mistakes := "".join(map(_mistakes_html, problem.parts))):
        feedback += _feedback("general_incorrect_fb", mistakes)
        # Canvas knows it by its name. After several blanks, every answer would reach such a condition.
        conditions += _condition("<other/>", _shows("general_incorrect_fb")) if len(blanks) == 1 else ""
    metadata = _metadata(question_type=f"{kind}_question", points_possible=f"{problem.marks:g}")
    score = '<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
    return (
        f'<item ident="{id}" title="{title}"><itemmetadata>{metadata}</itemmetadata>\n<presentation>'
        f"{_html(question_html(problem, field, _inert, shows_marks=False))}{responses}</presentation>\n"
        f"<resprocessing>{score}{conditions}</resprocessing>\n{feedback}</item>"
    )


def _manifest(id: str) -> str:
    return (
        f'<manifest identifier="{id}_package" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">'
        "<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>"
        f'<organizations/><resources><resource identifier="{id}" type="imsqti_xmlv1p2">'
        f'<file href="{id}/{id}.xml"/><dependency identifierref="{id}_meta"/></resource>'
        f'<resource identifier="{id}_meta" href="{id}/assessment_meta.xml" '
        'type="associatedcontent/imscc_xmlv1p1/learning-application-resource">'
        f'<file href="{id}/assessment_meta.xml"/></resource></resources></manifest>'
    )


class QtiWriter:
    """Takes the variants in turn, and gives the bytes of the zip file."""

    def __init__(self, worksheet: Worksheet, lang: str) -> None:
        self._id = f"worked_metrics_{worksheet.code}_{lang}"
        self._title = _title(f"{worksheet.title[:80] or 'Worked Metrics'} {worksheet.code}")
        self._groups: dict[int, list[str]] = {}
        self._marks = 0.0

    def add(self, variant: Variant) -> None:
        self._marks = variant.marks
        for problem in variant.problems:
            id, title = f"{self._id}_{problem.number}", _title(problem_name(problem))
            if problem.number not in self._groups:
                self._groups[problem.number] = [
                    f'<section ident="{id}" title="{title}"><selection_ordering><selection>'
                    "<selection_number>1</selection_number><selection_extension>"
                    f"<points_per_item>{problem.marks:g}</points_per_item>"
                    "</selection_extension></selection></selection_ordering>"
                ]
            item = _item(problem, f"{id}_{variant.number}", f"{title} ({variant.number})")
            self._groups[problem.number].append(item)

    def finish(self) -> bytes:
        id, groups = self._id, "".join("\n".join([*group, "</section>\n"]) for group in self._groups.values())
        files = {
            "imsmanifest.xml": _manifest(id),
            f"{id}/{id}.xml": '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
            f'<assessment ident="{id}" title="{self._title}">{_metadata(cc_maxattempts=1)}'
            f'<section ident="root_section">\n{groups}</section></assessment></questestinterop>',
            f"{id}/assessment_meta.xml": f'<quiz identifier="{id}" '
            f'xmlns="http://canvas.instructure.com/xsd/cccv1p0"><title>{self._title}</title>'
            f"<quiz_type>assignment</quiz_type><points_possible>{self._marks:g}</points_possible>"
            "<allowed_attempts>1</allowed_attempts><shuffle_answers>false</shuffle_answers></quiz>",
        }
        return zipped({name: xml_bytes(text) for name, text in files.items()})
