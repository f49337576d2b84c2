"""Problems marked step by step, concept questions, quizzes, challenges, and mistakes to redo."""

from __future__ import annotations

from functools import partial

from metrics_core.engine.notation import Number
from metrics_core.practice.challenges import challenges
from metrics_core.render.numerals import rounded
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric import pictures
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.state import EVENTS
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.practice.problem_html import problem_html, progress_html
from metrics_ui.pages.practice.questions_html import questions_html
from metrics_ui.pages.practice.rounds import EVENTS as ROUND_EVENTS
from metrics_ui.pages.practice.state import SECTIONS, PracticeState


def _decimal(value: float) -> Number:
    """A computed number as prose shows it, without trailing zeros if it is exact."""
    is_short = abs(value - round(value, 4)) < 1e-12 and abs(value) < 1e9
    return Number(f"{round(value, 4):zg}" if is_short else rounded(value))


def heading_html(page: PracticeState, lang: str) -> str:
    return render("practice_heading", lang, page=page, sections=SECTIONS, challenges=challenges())


def challenge_html(page: PracticeState, lang: str) -> str:
    challenge, table, met = page.challenge, page.table, page.goals_met
    if challenge is None or table is None:
        return ""
    return render(
        "challenge",
        lang,
        challenge=challenge,
        goals=[
            (goal.relation, _decimal(goal.bound), gauge, is_met)
            for goal, gauge, is_met in zip(challenge.goals, table.gauge_texts(), met, strict=True)
        ],
        is_met=all(met),
        is_done=page.is_done and f"challenge.{challenge.id}" in page.progress,
    )


class PracticePage(PracticeState, Page):
    name = layout = "practice"
    title, description = "practice.title", "practice.meaning"
    events = EVENTS | ROUND_EVENTS | {"pose", "challenge", "show_working", "redo_mistakes", "forget_mistake"}

    @property
    def history_key(self) -> str:
        return "/".join(self.to_url().values())

    def regions(self, context: Context) -> Writers:
        heading = partial(heading_html, self, context.lang)
        if (table := self.table) is None:
            body = problem_html if self.shows_problem else questions_html
            progress = partial(progress_html, self, context.lang)
            return {"heading": heading, "problem": partial(body, self, context.lang), "progress": progress}
        return {
            "heading": heading,
            "editor": partial(editor_html, table, with_options=False),
            "challenge": partial(challenge_html, self, context.lang),
            **pictures.regions(table),
        }

    def charts(self) -> Writers:
        return pictures.charts(table) if (table := self.table) else {}
