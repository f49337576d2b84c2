"""Printable problems for a class, their key, and Moodle questions."""

from __future__ import annotations

from functools import partial

from markupsafe import Markup

from metrics_core import InputError
from metrics_core.practice.problems import LEVELS
from metrics_core.practice.worksheets import statement_html
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.check_html import SCORES_BY_FAMILY
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.worksheets.state import FILES, WorksheetState


def worksheets_html(page: WorksheetState, lang: str) -> str:
    problems, complaint = [], None
    try:
        problems = list(next(iter(page.worksheet())))
    except InputError as error:
        complaint = error.phrase
    statements = [Markup(untraceable(statement_html(problem, lang))) for problem in problems]
    return render(
        "worksheets",
        lang,
        page=page,
        families=SCORES_BY_FAMILY,
        levels=LEVELS,
        files=FILES,
        complaint=complaint,
        statements=statements,
    )


class WorksheetPage(WorksheetState, Page):
    name = layout = "worksheets"
    title, description = "practice.worksheets.title", "practice.worksheets.meaning"
    events = frozenset({"include", "setting", "new_seed"})

    def regions(self, context: Context) -> Writers:
        return {"worksheets": partial(worksheets_html, self, context.lang)}
