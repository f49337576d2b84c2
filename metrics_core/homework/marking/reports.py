"""The files of marking: a sheet to fill in, the marks, each student's feedback and the class's mistakes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape

from metrics_core.homework.marking.checks import mark_text, things_to_check
from metrics_core.homework.marking.judging import RIGHT, UNSURE
from metrics_core.homework.marking.marker import Marker
from metrics_core.homework.marking.marks import ClassMarks, Result, Script
from metrics_core.homework.marking.spreadsheets import Rows, csv_bytes, xlsx_bytes
from metrics_core.homework.marking.summary import (
    CommonMistake,
    by_part,
    part_judgement,
    part_labelled,
    part_mark,
    summaries,
    third_person,
)
from metrics_core.homework.online import advice, working_html
from metrics_core.homework.variant import Part, Variant
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.render import html

_STYLE = """
.script + .script { break-before: page; margin-top: 4em; }
.script h1 { margin: 0; font-size: 1.3em; }
.working table.marked { width: 100%; border-collapse: collapse; font-size: 0.92em; }
.working .marked :is(th, td) {
  padding: 0.25em 0.5em; text-align: left; vertical-align: top; white-space: normal;
}
.working .marked :is(th, td.short) { white-space: nowrap; }
@media print { .script { font-size: 10pt; line-height: 1.35; } }
.marked tbody { break-inside: avoid; border-top: 1px solid var(--muted); }
.marked .solution { font-size: 0.92em; color: var(--muted); }
details { margin: 0.4em 0; } details details, .example { margin-left: 1.2em; }
"""
_MOST_MISTAKES = 5
FORM = "answer-sheet.xlsx"


def _say(key: str, lang: str, **facts: object) -> str:
    return plain(Phrase(f"marking.{key}", **facts), lang)


def answer_form(variant: Variant, code: str, lang: str) -> list[str]:
    """The header of a sheet to fill in. It names the worksheet, so that it is not marked against another."""
    return [
        _say("student", lang),
        f"{_say('variant', lang)} ({code})",
        *[blank.label for blank in variant.blanks],
    ]


def answer_form_xlsx(worksheet: Worksheet, lang: str) -> bytes:
    header = answer_form(worksheet.variant(1, lang), worksheet.code, lang)
    return xlsx_bytes([header], worksheet.code, is_form=True)


def _identity(marks: ClassMarks, names: Sequence[str], cells: Sequence[str]) -> list[str]:
    """A row's identifying cells, with its `names` as the teacher has left them."""
    mended = dict(zip(marks.name_columns, names, strict=False))
    kept = [mended.get(n, cells[n]) for n in marks.kept_columns]
    return kept if mended else [*names, *kept]


def marks_table(marks: ClassMarks) -> Rows:
    """A part that still has to be checked is left empty, and the last column says why."""
    first, lang = marks.marker.first, marks.marker.lang
    sheet, words = marks.sheet, lookup("marking.headings", lang)
    headings = _identity(marks, [sheet.header[n] for n in marks.name_columns] or [""], sheet.header)
    totals = [words[key] for key in ("total", "out_of", "to_check")]
    rows: list[Sequence[str | float | None]] = [
        [
            *[text or words["student"] for text in headings],
            words["variant"],
            *[part.label for part in first.parts],
            *totals,
        ]
    ]
    for script in marks.scripts:
        numbers = [
            *[part_mark(results) for _, results in by_part(first, script.results)],
            script.total,
            first.marks,
        ]
        rounded = [None if number is None else float(mark_text(number)) for number in numbers]
        notes = " ".join(plain(note, lang) for note in things_to_check(script, marks))
        who = _identity(marks, script.names, sheet.rows[script.row])
        rows.append([*who, script.variant or script.variant_text, *rounded, notes])
    return rows


def _comment(results: Sequence[Result], lang: str) -> str:
    """What a student is told about one part, as HTML."""
    judgement, result = part_judgement(results)
    kind, causes, said = judgement.kind, judgement.causes, []
    if kind in UNSURE:
        if kind == "blank" or result.mark is None:
            said.append(_say("feedback.blank" if kind == "blank" else "feedback.pending", lang))
    elif causes and result.blank.choices:
        said.append(escape(causes[0].text))
    elif judgement.is_explained:
        title, text = escape(causes[0].title), escape(advice(causes[0], lang))
        said += _say("feedback.likely", lang), f"<b>{title}</b>", text
    elif kind != "right":
        said.append(_say(f"feedback.{kind}", lang))
        if causes:
            said += _say("coincidence", lang), escape(third_person(causes[0].title, lang))
    if any(each.is_teachers and each.mark is not None for each in results):
        said.append(_say("feedback.teachers", lang))
    return " ".join(said)


def _part_rows(part: Part, results: Sequence[Result]) -> str:
    lang, mark = part.lang, part_mark(results)
    given, right = [
        escape(", ".join(texts)) for texts in zip(*[(r.text or "—", r.right) for r in results], strict=True)
    ]
    is_right = all(result.judgement.kind in RIGHT for result in results)
    rows = (
        f"<tr><th>{part.label}</th><td>{escape(part.title)}</td><td>{given}</td><td>{right}</td>"
        f'<td class="short">{"?" if mark is None else mark_text(mark)} / {mark_text(part.marks)}</td></tr>'
    )
    notes = [_comment(results, lang)]
    if not is_right:
        notes.append(f'<span class="solution">{_say("feedback.solution", lang)} {part.working_html}</span>')
    said = "<br>".join(filter(None, notes))
    return f"<tbody>{rows}{said and f'<tr><td></td><td colspan=4>{said}</td></tr>'}</tbody>"


def _marked_html(script: Script, marker: Marker) -> str:
    if script.may_be_absent:
        return f"<p>{_say('feedback.no_answers', marker.lang)}</p>"
    if not script.variant or not script.results:
        return f"<p>{_say('feedback.unmarked', marker.lang)}</p>"
    lang, worksheet, variant = marker.lang, marker.worksheet, marker.variant(script.variant)
    facts = {"total": mark_text(script.total or 0), "most": mark_text(variant.marks)}
    total = _say("feedback.total" if script.is_settled else "feedback.total_so_far", lang, **facts)
    about = escape(worksheet.title), _say("feedback.about", lang, code=worksheet.code, variant=variant.number)
    head = "".join(f"<th>{_say(key, lang)}</th>" for key in ("feedback.answer", "right_answer", "mark"))
    rows = "".join([_part_rows(*each) for each in by_part(variant, script.results)])
    return (
        f'<p>{" · ".join(filter(None, about))} <b>{total}</b></p><table class="marked">'
        f'<thead><tr><th colspan="2">{_say("part", lang)}</th>{head}</tr></thead>{rows}</table>'
    )


def feedback_html(marks: ClassMarks) -> str:
    """A page for each student, in the order of the answers."""
    lang, pages = marks.marker.lang, {}
    for script in sorted(marks.scripts, key=lambda script: script.variant or 0):
        name = f"<h1><bdi>{escape(script.name or _say('row', lang, number=script.line))}</bdi></h1>"
        pages[script.row] = f'<article class="script">{name}{_marked_html(script, marks.marker)}</article>'
    body = "".join(pages[row] for row in sorted(pages))
    return html.page(_say("feedback.title", lang), html.styled(body, lang, _STYLE), lang)


def _example_html(mistake: CommonMistake, label: str, marks: ClassMarks) -> str:
    lang, number = marks.marker.lang, mistake.scripts[0].variant or 1
    variant = marks.marker.variant(number)
    problem, part = part_labelled(variant, label)
    example = mistake.example
    given = _say(
        "example", lang, variant=number, label=example.blank.label, given=example.text, right=example.right
    )
    return (
        f'<div class="example"><p>{escape(advice(mistake.cause, lang))}</p><p>{escape(given)}</p>'
        f"{problem.plain_html}<p>{escape(part.prompt_text)}</p>{part.table_html}{working_html(part)}</div>"
    )


def mistakes_html(marks: ClassMarks) -> str:
    """The commonest mistakes of each part, with no names, to go through with the class."""
    lang, sections = marks.marker.lang, []
    for each in summaries(marks):
        sections.append(
            f"<h2>{each.part.label} {escape(each.part.title)}</h2>"
            f"<p>{_say('right_of', lang, right=each.right, answered=each.answered)}</p>"
        )
        sections += [
            f"<details><summary><b>{_say('times', lang, count=len(mistake.scripts))}</b> "
            f"{escape(third_person(mistake.cause.title, lang))}</summary>"
            f"{_example_html(mistake, each.part.label, marks)}</details>"
            for mistake in each.mistakes[:_MOST_MISTAKES]
        ]
    title = _say("mistakes", lang)
    return html.page(title, html.styled(f"<h1>{title}</h1>{''.join(sections)}", lang, _STYLE), lang)


FILES: dict[str, Callable[[ClassMarks], bytes]] = {
    "marks.csv": lambda marks: csv_bytes(marks_table(marks)),
    "marks.xlsx": lambda marks: xlsx_bytes(marks_table(marks), marks.marker.worksheet.code),
    "feedback.html": lambda marks: feedback_html(marks).encode(errors="replace"),
    "mistakes.html": lambda marks: mistakes_html(marks).encode(errors="replace"),
}
