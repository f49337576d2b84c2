"""Marks for a class's answers on paper, with whatever the teacher must check first."""

from __future__ import annotations

from functools import partial

from markupsafe import Markup

from metrics_core import InputError
from metrics_core.homework.marking import checks
from metrics_core.homework.marking.answer_sheet import LARGEST_FILE, STUDENT, VARIANT
from metrics_core.homework.marking.marks import ClassMarks, Result, Script
from metrics_core.homework.marking.reports import FILES, FORM, answer_form
from metrics_core.homework.marking.summary import (
    CommonMistake,
    by_part,
    part_labelled,
    part_mark,
    summaries,
    third_person,
)
from metrics_core.homework.online import advice, problem_name
from metrics_core.locales import Phrase, labels, plain
from metrics_core.practice.diagnosis import Verdict
from metrics_core.practice.written import is_no_answer
from metrics_core.render.html import sections_html
from metrics_core.tables import limits
from metrics_core.tables.reading import ENCODINGS
from metrics_ui.pages.marking.state import MarkingState
from metrics_ui.pages.marking.stored import SHARES
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.check_html import diagnosis_context
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.page import Context, Page, Writers


def _name(script: Script, lang: str) -> str:
    return script.name or plain(Phrase("marking.row", number=script.line), lang)


def _heading_html(page: MarkingState, context: Context) -> str:
    worksheet, first, form, fault = None, None, "", None
    try:
        worksheet = page.worksheet()
        first = page.marks.marker.first if page.marks else worksheet.variant(1, page.lang)
        form = "\t".join(answer_form(first, worksheet.code, page.lang))
    except InputError as error:
        fault = error.phrase
    return render(
        "marking",
        page.lang,
        page=page,
        worksheet=worksheet,
        first=first,
        form=form,
        fault=fault,
        problem_name=problem_name,
        encodings=ENCODINGS,
        form_name=FORM,
        host=context.host,
        largest=LARGEST_FILE,
        largest_upload=limits.LARGEST_FILE,
        mark_text=checks.mark_text,
    )


def _to_check(marks: ClassMarks) -> list[tuple[Script, Result | None]]:
    """Students' queries, then their answers, with the blank ones last. A mended one stays listed."""
    decisions = marks.decisions
    touched = decisions.mended.keys() | decisions.given.keys()
    students: list[tuple[Script, Result | None]] = [
        (script, None)
        for script in marks.scripts
        if script.queries or {(script.row, STUDENT), (script.row, VARIANT)} & touched
    ]
    answers = [
        (script, result)
        for script in marks.scripts
        if not script.may_be_absent
        for result in script.results
        if (script.row, result.blank.label) in touched
        or (result.mark is None and result.blank.label not in marks.missing)
    ]
    answers.sort(key=lambda item: is_no_answer(marks.written(item[0].row, item[1].blank.label)))
    return [*students, *answers]


def _opened(mistake: CommonMistake, label: str, marks: ClassMarks) -> dict[str, object]:
    """A mistake on the variant of the first student who made it."""
    lang, variant = marks.marker.lang, marks.marker.variant(mistake.scripts[0].variant or 1)
    problem, part = part_labelled(variant, label)
    blank = next(blank for blank in part.blanks if blank.label == mistake.example.blank.label)
    cause = mistake.cause
    made = next((each for each in blank.wrong if (each.id, each.value) == (cause.id, cause.value)), None)
    finding = made and made.finding
    steps = ""
    if derivation := part.derivation:
        steps = sections_html(
            derivation.composer(lang).document(derivation.metric, derivation.answer, derivation.steps)
        )
    return {
        "variant": variant.number,
        "statement": Markup(problem.plain_html),
        "part": part,
        "part_table": Markup(part.table_html),
        "advice": advice(cause, lang),
        "steps": Markup(untraceable(steps)),
        "names": labels([_name(script, lang) for script in mistake.scripts]),
        **diagnosis_context(Verdict("found", [finding] if finding else []), lang),
    }


def _report_html(page: MarkingState, template: str) -> str:
    marks = page.marks
    if marks is None or (template != "marking_checks" and page.doubt):
        return ""
    return render(
        template,
        page.lang,
        page=page,
        marks=marks,
        checks=checks,
        files=FILES,
        shares=SHARES,
        name_of=partial(_name, lang=page.lang),
        third_person=partial(third_person, lang=page.lang),
        to_check=partial(_to_check, marks),
        summaries=partial(summaries, marks),
        opened=partial(_opened, marks=marks),
        part_marks=lambda script: [
            (part, part_mark(each)) for part, each in by_part(marks.marker.first, script.results)
        ],
    )


class MarkingPage(MarkingState, Page):
    name = layout = "marking"
    title, description = "marking.title", "marking.meaning"
    events = frozenset({"paste_answers", "answers", "show", "decide"})

    def regions(self, context: Context) -> Writers:
        reports = {
            name: partial(_report_html, self, f"marking_{name}") for name in ("checks", "marks", "mistakes")
        }
        return {"marking": partial(_heading_html, self, context), **reports}
