"""The students' sheets: an even number of A4 pages for each variant, each with its number and a name line."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from pathlib import Path

from metrics_core.homework.paper import (
    LAYOUTS,
    LINE,
    WIDTH,
    Layout,
    Piece,
    joined,
    lines_of,
    paginate,
    statement_piece,
    table_piece,
    width_of,
)
from metrics_core.homework.variant import Part, Problem, Step, Variant
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import Phrase, plain
from metrics_core.render import html
from metrics_core.render.mathml import mathml

_PAGE = "@page{size:A4;margin:12mm 14mm}"
_LABEL, _BOX, _BOX_HEIGHT = 2.5, 6.5, 1.9
_PREVIEW_WIDTH = 39
_SMALL = 0.85
_FILL = 4.9


@cache
def stylesheet() -> str:
    return Path(__file__).with_name("paper.css").read_text(encoding="utf-8")


def document(title: str, body: str, lang: str) -> bytes:
    return html.page(title, html.styled(body, lang, stylesheet() + _PAGE), lang).encode()


@lru_cache(maxsize=256)
def say(key: str, lang: str, **facts: object) -> str:
    """As HTML."""
    return escape(plain(Phrase(f"homework.sheet.{key}", **facts), lang))


def marks_html(marks: float, lang: str) -> str:
    return say("mark" if marks == 1 else "marks", lang, count=f"{marks:.4g}")


def _steps(steps: Sequence[Step], width: float, lang: str) -> Piece:
    """Two to a row, unless one has many blanks."""
    parts, rows, is_open = [], list[float](), False
    for step in steps:
        question = html.prose_html(step.question, lang)
        names = [f"<math>{mathml(symbol, lang)}</math>" for symbol in step.symbols]
        blanks = [0.8 * width_of(name) + _FILL for name in names]
        is_wide = len(names) > 2 or len(steps) == 1
        room = (width if is_wide else width / 2 - 0.5) / _SMALL
        lines = lines_of(question, room)
        used, filled = width_of(question) - (lines - 1) * (room - 2.5), 0
        for place, blank in enumerate(blanks):
            is_new_line = used + blank > room
            lines, used = lines + is_new_line, blank if is_new_line else used + blank
            filled += is_new_line or not place
        height = _SMALL * (LINE * lines + 0.4 * filled + 0.3)
        if is_open and not is_wide:
            rows[-1], is_open = max(rows[-1], height), False
        else:
            rows, is_open = [*rows, height], not is_wide
        fills = "".join([f' <span class="fill">{name} = <i></i></span>' for name in names])
        parts.append(f"<div{' class=wide' if is_wide else ''}>{question}{fills}</div>")
    return Piece(f'<div class="steps">{"".join(parts)}</div>' if parts else "", sum(rows))


def _choices(part: Part, width: float) -> Piece:
    items = [f"<b>{choice.letter}.</b> {escape(choice.text)}" for choice in part.blanks[0].choices]
    lines, used = 0, math.inf
    for item in items:
        size = width_of(item) + 1.5
        is_new_line = used + size > width
        lines, used = lines + is_new_line * lines_of(item, width - 1.5), size if is_new_line else used + size
    return Piece("".join([f'<span class="choice">{item}</span>' for item in items]), LINE * lines)


def _entries(part: Part, width: float) -> Piece:
    """An empty table to fill in."""
    grid, blanks = part.grid, iter(part.blanks)
    assert grid
    columns, rows = [list(map(escape, side)) for side in (grid.columns, grid.rows)]
    head = "".join([f'<th scope="col">{text}</th>' for text in (escape(grid.corner), *columns)])
    body = "".join(
        [
            f'<tr><th scope="row">{row}</th>'
            + "".join([f"<td><small>{next(blanks).label}</small></td>" for _ in columns])
            + "</tr>"
            for row in rows
        ]
    )
    each = min(7, width / (len(columns) + 1) - 1)
    side = max(width - (each + 1) * len(columns) - 1, each)
    height = LINE * max(lines_of(text, each) for text in columns)
    height += sum(max(2.05, LINE * lines_of(text, side) + 0.2) for text in rows)
    return Piece(
        f'<div class="table"><table class="entries"><tr>{head}</tr>{body}</table></div>', height + 0.9
    )


def _part(part: Part, is_alone: bool, is_exam: bool, page: float) -> Piece:
    lang, width = part.lang, page - _LABEL - (0 if part.grid else _BOX)
    prompt = html.prose_html(part.prompt, lang)
    if not is_alone:
        prompt += f' <span class="marks">[{marks_html(part.marks, lang)}]</span>'
    if part.grid:
        rest = _entries(part, width)
    elif part.blanks[0].choices:
        rest = _choices(part, width)
    else:
        rest = _steps(() if is_exam else part.find_steps(), width, lang)
    if part.table:
        rest = joined([table_piece(part.table, width, lang), rest])
    box = "" if part.grid else '<span class="box"></span>'
    height = max(LINE * lines_of(prompt, width) + 0.25 + rest.height, _BOX_HEIGHT) + 0.3
    return Piece(
        f'<div class="ask"><b>{part.label}</b><div><p>{prompt}</p>{rest.html}</div>{box}</div>', height
    )


def _heading(problem: Problem, is_continued: bool = False) -> str:
    lang = problem.lang
    name = say("continued" if is_continued else "problem", lang, number=problem.number)
    title = f" · {escape(problem.title)}" if problem.title else ""
    return f'<h2><span>{name}{title}</span><span class="marks">{marks_html(problem.marks, lang)}</span></h2>'


def problem_pieces(problem: Problem, is_exam: bool, page: float = WIDTH) -> list[Piece]:
    """The statement with the first part, and then each other part."""
    heading = _heading(problem)
    story = [escape(line) for line in problem.story.splitlines() if line.strip()]
    statement = statement_piece(story, problem.statement, page, problem.lang)
    first, *rest = [_part(part, len(problem.parts) == 1, is_exam, page) for part in problem.parts]
    top = Piece(heading, LINE * lines_of(heading, page - 4) + 0.9)
    return [joined([top, statement, first]), *rest]


def problem_html(problem: Problem, is_exam: bool) -> str:
    """A problem as it is printed, for a preview."""
    return f'<section class="task">{joined(problem_pieces(problem, is_exam, _PREVIEW_WIDTH)).html}</section>'


def title_of(worksheet: Worksheet, lang: str) -> str:
    return worksheet.title or plain(Phrase("homework.sheet.title"), lang)


class SheetWriter:
    def __init__(self, worksheet: Worksheet, lang: str) -> None:
        self._worksheet, self._lang, self._variants = worksheet, lang, list[str]()
        self._layouts: Sequence[Layout] = LAYOUTS
        self._name_line = "".join(f"{say(key, lang)}<i></i>" for key in ("name", "student_id", "class"))

    def add(self, variant: Variant) -> None:
        worksheet, lang = self._worksheet, self._lang
        pages, layout = paginate(
            lambda page: [problem_pieces(problem, worksheet.is_exam, page) for problem in variant.problems],
            self._layouts,
        )
        if variant.number == 1:
            # What did not fit the first variant will seldom fit another, and is not tried again.
            self._layouts = LAYOUTS[LAYOUTS.index(layout) :]
        header = (
            f"<header><h1>{escape(title_of(worksheet, lang))}</h1>"
            f"<b>{say('variant', lang, number=variant.number)}</b>"
            f'<span class="name">{self._name_line}</span></header>'
        )
        written = []
        for number, page in enumerate(pages, start=1):
            tasks = [
                (_heading(variant.problems[place], True) if is_continued else "") + joined(run).html
                for place, is_continued, run in page
            ]
            body = "".join(
                [f'<section class="task">{task}</section>' for task in tasks or [say("room", lang)]]
            )
            where = say("page", lang, code=worksheet.code, number=number, count=len(pages))
            total = say("total", lang, count=f"{variant.marks:.4g}")
            rubric = (
                f'<div class="rubric"><span>{say("places", lang)} {total}</span><span>{where}</span></div>'
            )
            style = f"font-size:{layout.scale}em"
            written.append(
                f'<div class="page">{header}{rubric}<div class="problems" style="{style}">{body}</div></div>'
            )
        self._variants.append("".join(written))

    def finish(self) -> bytes:
        body = f'<div class="paper">{"".join(self._variants)}</div>'
        return document(title_of(self._worksheet, self._lang), body, self._lang)
