"""A problem, its blanks and its working."""

from __future__ import annotations

from collections import Counter
from functools import cache, lru_cache

from markupsafe import Markup

from metrics_core.practice.problems import LEVELS, PracticeProblem, ProblemKind, problem_kind
from metrics_core.render.composer import Composer
from metrics_core.render.html import block_html, sections_html
from metrics_core.render.writer import RenderContext
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.check_html import SCORES_BY_FAMILY, blank_groups, diagnosis_context
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.practice.solving import Solving
from metrics_ui.pages.practice.state import PracticeState


def statement_html(problem: PracticeProblem, lang: str) -> str:
    return "".join(
        block_html(block, lang) for block in Composer(lang, RenderContext()).blocks(problem.statement())
    )


def solving_context(solving: Solving, is_open: bool, lang: str) -> dict[str, object]:
    """The statement and any diagnosis, and the working if it `is_open`."""
    problem, verdict = solving.shown, solving.review.verdict
    return {
        "statement": Markup(untraceable(statement_html(problem, lang))),
        "steps": Markup(untraceable(sections_html(problem.derivation.document(lang)))) if is_open else "",
        **diagnosis_context(
            verdict if verdict and verdict.kind in ("found", "early") else None, lang, shows_lines=is_open
        ),
    }


@cache
def _offered(is_matrix: bool) -> dict[str, list[str]]:
    """The metrics of each family that have problems of this form."""
    offered = {
        family: [metric.name for metric in metrics if problem_kind(ProblemKind(metric.name, 1, is_matrix).id)]
        for family, metrics in SCORES_BY_FAMILY.items()
    }
    return {family: names for family, names in offered.items() if names}


def problem_html(page: PracticeState, lang: str) -> str:
    solving, kind = page.solving, page.problem.kind
    return render(
        "problem",
        lang,
        page=page,
        kind=kind,
        is_done=solving.is_right,
        families=_offered(kind.is_matrix),
        levels=LEVELS,
        groups=blank_groups(solving.review, solving.attempt, lang, kind.is_matrix),
        **solving_context(solving, page.shows_working or solving.is_right, lang),
    )


def progress_html(page: PracticeState, lang: str) -> str:
    return (
        _progress_table(page.problem.kind, frozenset(page.progress.counts().items()), lang)
        if page.shows_problem
        else ""
    )


@lru_cache(maxsize=64)
def _progress_table(kind: ProblemKind, counts: frozenset[tuple[str, int]], lang: str) -> str:
    """It has a button for each metric and level, which is too many to write at every keystroke."""
    families = _offered(kind.is_matrix)
    return render("progress", lang, kind=kind, families=families, levels=LEVELS, counts=Counter(dict(counts)))
