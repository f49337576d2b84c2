"""Blanks, diagnoses, problems, challenges, walkthroughs and worksheets."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from metrics_core import Finding, InputError
from metrics_core.engine import Cell
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.notation import Math, Number
from metrics_core.locales import Phrase, plain
from metrics_core.practice.diagnosis import Verdict
from metrics_core.practice.problems import LEVELS
from metrics_core.practice.questions import questions
from metrics_core.practice.walkthroughs import Gauge, challenges, guide, walkthroughs
from metrics_core.practice.worksheets import statement_html
from metrics_core.registry import FAMILIES
from metrics_core.render.equations import Equation, equation
from metrics_core.render.html import sections_html
from metrics_core.render.mathml import equation_html, mathml
from metrics_core.render.numerals import rounded, score_text
from metrics_core.render.text import math_text
from metrics_core.render.writer import SHOWN_WHOLE, RenderContext, Writer
from metrics_core.snippet import literal
from metrics_ui.pages.learn.state import LearnState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.attempt import Attempt, Review
from metrics_ui.pages.metric.gauges import reading_of
from metrics_ui.pages.metric.projector import as_question
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.practice.state import PracticeState
from metrics_ui.pages.worksheets.state import FILES, WorksheetState

_SCORES_BY_FAMILY = {name: [m for m in metrics if m.is_score] for name, metrics in FAMILIES.items()}


def _line(cell: Cell, lang: str) -> Markup:
    return Markup(untraceable(equation_html(equation(cell, RenderContext()), lang)))


def _name(cell: Cell) -> Math:
    return Writer(RenderContext(), symbolic=True).operand(cell.quantity, cell.at)


def _blanks(review: Review, attempt: Attempt, lang: str, has_counts: bool = False) -> list[dict[str, object]]:
    asked = questions(review.exercise, weights_are_counts=has_counts)
    return [
        {
            "meaning": asked[number],
            "hint": _hint(group.cells[0], lang) if number in attempt.hinted else "",
            "blanks": [
                (
                    c.key,
                    Markup(mathml(_name(c), lang)),
                    math_text(_name(c), lang),
                    attempt.typed.get(c.key, ""),
                    review.marks[c.key],
                )
                for c in group.cells
            ],
        }
        for number, group in enumerate(review.exercise.groups)
    ]


def _hint(cell: Cell, lang: str) -> Markup:
    """The first blank's line, up to its result."""
    line = as_question(equation(cell, RenderContext()))
    assert isinstance(line, Equation)
    html = Markup(untraceable(equation_html(line, lang)))
    if isinstance(cell.quantity, Apply) and cell.quantity.rule.on_fractions is None:
        return html + Markup('<p class="hint">{}</p>').format(
            plain(Phrase("quantities.combined.brackets", each=""), lang)
        )
    return html


def _finding(finding: Finding, lang: str) -> dict[str, object]:
    departure = finding.departure()
    step = finding.right.steps[departure.step - 1]
    return {
        "finding": finding,
        "value": score_text(finding.value),
        "step": departure.step,
        "title": Phrase(f"{step.id}.title", **step.facts),
        "right": _line(departure.right, lang),
        "wrong": _line(departure.wrong, lang),
    }


def _diagnosis(verdict: Verdict | None, lang: str, shows_lines: bool = True) -> dict[str, object]:
    return {
        "verdict": verdict,
        "findings": [_finding(f, lang) for f in verdict.findings] if verdict else [],
        "shows_lines": shows_lines,
    }


def check_html(state: MetricState) -> str:
    check, derivation = state.check, state.editor.reading.derivation
    if not check.is_open or derivation is None or not derivation.is_score or state.is_projecting:
        return ""
    cells = derivation.cells[:SHOWN_WHOLE]
    position = min(max(check.position, 0), len(cells) - 1)
    review, has_counts = check.review(derivation, position), bool(state.editor.dataset.counts)
    return render(
        "check",
        state.lang,
        check=check,
        key=cells[position].key,
        names=[math_text(_name(cell), state.lang) for cell in cells],
        position=position,
        groups=_blanks(review, check, state.lang, has_counts) if check.shows_steps else [],
        **_diagnosis(review.verdict, state.lang),
    )


def practice_heading_html(page: PracticeState, lang: str) -> str:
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
        families=_SCORES_BY_FAMILY,
        levels=LEVELS,
        progress=page.progress(),
        statement=Markup(untraceable(statement_html(problem, lang))),
        groups=_blanks(review, page.attempt, lang),
        steps=Markup(untraceable(sections_html(derivation.document(lang)))) if is_open else "",
        **_diagnosis(
            verdict if verdict and verdict.kind in ("found", "early") else None, lang, shows_lines=is_open
        ),
    )


def _gauges(gauges: Sequence[Gauge], state: MetricState) -> list[tuple[str, str, str]]:
    """Each score's metric, options and present value."""
    return [
        (
            gauge.metric.name,
            ", ".join(f"{name}={literal(value)}" for name, value in gauge.options.items()),
            score_text(reading_of(gauge, state)).replace("NaN", "—"),
        )
        for gauge in gauges
    ]


def challenge_html(page: PracticeState, lang: str) -> str:
    challenge, state = page.challenge, page.table
    if challenge is None or state is None:
        return ""
    gauges = _gauges([goal.gauge for goal in challenge.goals], state)
    met = [goal.is_met_by(value) for goal, value in zip(challenge.goals, page.readings, strict=True)]
    return render(
        "challenge",
        lang,
        challenge=challenge,
        goals=[
            (goal.relation, _decimal(goal.bound), gauge, is_met)
            for goal, gauge, is_met in zip(challenge.goals, gauges, met, strict=True)
        ],
        is_met=all(met),
        is_done=page.is_done and page.is_counted,
    )


def learn_heading_html(page: LearnState, lang: str) -> str:
    ids = list(walkthroughs())
    following = ids[ids.index(page.walk) + 1 :][:1] if page.walk else []
    return render("learn", lang, page=page, walkthroughs=ids, guide=guide(), following=following)


def stop_html(page: LearnState, lang: str) -> str:
    stop, state = page.stop, page.table
    if stop is None or state is None:
        return ""
    facts = {name: _decimal(stop.value(name)) for name in stop.facts}
    return render(
        "stop",
        lang,
        page=page,
        stop=stop,
        facts=facts,
        gauges=_gauges(stop.gauges, state),
        is_edited=state.editor.is_edited,
    )


def _decimal(value: float) -> Number:
    """A computed number as prose shows it, without trailing zeros if it is exact."""
    is_short = abs(value - round(value, 4)) < 1e-12 and abs(value) < 1e9
    return Number(f"{round(value, 4):zg}" if is_short else rounded(value))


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
        families=_SCORES_BY_FAMILY,
        levels=LEVELS,
        files=FILES,
        complaint=complaint,
        statements=statements,
    )
