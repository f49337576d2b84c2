"""Seeded problems, marked step by step, and challenges checked live."""

from __future__ import annotations

from functools import partial

from markupsafe import Markup

from metrics_core.practice.problems import LEVELS
from metrics_core.practice.walkthroughs import challenges
from metrics_core.practice.worksheets import statement_html
from metrics_core.render.html import sections_html
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric import pictures
from metrics_ui.pages.metric.check_html import SCORES_BY_FAMILY, blank_groups, diagnosis_context
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.gauges import decimal, gauge_texts
from metrics_ui.pages.metric.state import EVENTS
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.practice.state import PracticeState


def heading_html(page: PracticeState, lang: str) -> str:
    return render("practice_heading", lang, page=page, challenges=challenges(), progress=page.progress())


def problem_html(page: PracticeState, lang: str) -> str:
    problem, is_done = page.problem, page.is_done
    derivation = problem.derivation
    review = page.attempt.review(derivation)
    verdict = review.verdict
    is_open = page.shows_working or is_done
    return render(
        "problem",
        lang,
        page=page,
        problem=problem,
        is_done=is_done,
        families=SCORES_BY_FAMILY,
        levels=LEVELS,
        progress=page.progress(),
        statement=Markup(untraceable(statement_html(problem, lang))),
        groups=blank_groups(review, page.attempt, lang),
        steps=Markup(untraceable(sections_html(derivation.document(lang)))) if is_open else "",
        **diagnosis_context(
            verdict if verdict and verdict.kind in ("found", "early") else None, lang, shows_lines=is_open
        ),
    )


def challenge_html(page: PracticeState, lang: str) -> str:
    challenge, table = page.challenge, page.table
    if challenge is None or table is None:
        return ""
    gauges = gauge_texts([goal.gauge for goal in challenge.goals], table)
    met = [goal.is_met_by(value) for goal, value in zip(challenge.goals, page.readings, strict=True)]
    return render(
        "challenge",
        lang,
        challenge=challenge,
        goals=[
            (goal.relation, decimal(goal.bound), gauge, is_met)
            for goal, gauge, is_met in zip(challenge.goals, gauges, met, strict=True)
        ],
        is_met=all(met),
        is_done=page.is_done and page.is_counted,
    )


class PracticePage(PracticeState, Page):
    name = layout = "practice"
    title, description = "practice.title", "practice.meaning"
    events = EVENTS | {"pose", "challenge", "show_working"}

    @property
    def history_key(self) -> str:
        return self.id

    def regions(self, context: Context) -> Writers:
        heading = partial(heading_html, self, context.lang)
        if (table := self.table) is None:
            return {"heading": heading, "problem": partial(problem_html, self, context.lang)}
        return {
            "heading": heading,
            "editor": partial(editor_html, table, with_options=False),
            "challenge": partial(challenge_html, self, context.lang),
            **pictures.regions(table),
        }

    def charts(self) -> Writers:
        return pictures.charts(table) if (table := self.table) else {}
