"""Check my answer, with the blanks and diagnoses that practice shows too."""

from __future__ import annotations

from markupsafe import Markup

from metrics_core import Finding
from metrics_core.engine import Cell, Fold
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.choices import Choice
from metrics_core.engine.notation import PRIME, Math
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.practice.diagnosis import Verdict
from metrics_core.practice.questions import questions
from metrics_core.practice.wrong_line import wrong_line
from metrics_core.registry import FAMILIES
from metrics_core.render.equations import Equation, equation
from metrics_core.render.mathml import equation_html, mathml
from metrics_core.render.numerals import score_text
from metrics_core.render.text import math_text
from metrics_core.render.writer import SHOWN_WHOLE, RenderContext, Writer
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.attempt import INTERVAL, Attempt, Review, is_interval
from metrics_ui.pages.metric.projector import as_question
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import untraceable

SCORES_BY_FAMILY = {name: [m for m in metrics if m.is_score] for name, metrics in FAMILIES.items()}
_MOST_FINDINGS = 4


def _line(line: Equation, lang: str) -> Markup:
    html = Markup(untraceable(equation_html(line, lang)))
    if any(PRIME in math_text(side, lang) for side in line.sides):
        html += Markup('<p class="hint">{}</p>').format(plain(Phrase("check.primed"), lang))
    return html


def _name(cell: Cell) -> Math:
    return Writer(RenderContext(), symbolic=True).operand(cell.quantity, cell.at)


def blank_groups(
    review: Review, attempt: Attempt, lang: str, has_counts: bool = False
) -> list[dict[str, object]]:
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
    whole = equation(cell, RenderContext())
    line = as_question(whole)
    assert isinstance(line, Equation)
    # A count of nothing, or a value set by convention, has only a name and a result.
    if whole.result_from <= 1:
        if words := _words_in_place_of_line(cell):
            return Markup('<p class="hint">{}</p>').format(plain(words, lang))
        line = whole
    html = Markup(untraceable(equation_html(line, lang)))
    if isinstance(cell.quantity, Apply) and cell.quantity.rule.on_fractions is None:
        return html + Markup('<p class="hint">{}</p>').format(
            plain(Phrase("quantities.combined.brackets", each=""), lang)
        )
    return html


def _words_in_place_of_line(cell: Cell) -> Phrase | None:
    symbol = cell.quantity.symbol
    if symbol and symbol.id in lookup("blanks.hint", "en"):
        return Phrase(f"blanks.hint.{symbol.id}")
    while isinstance(cell.quantity, Choice):
        cell = cell.quantity.chosen(cell.at)
    is_empty_count = isinstance(cell.quantity, Fold) and not cell.quantity.number(cell.at)
    return Phrase("blanks.hint.count") if is_empty_count else None


def _finding(finding: Finding, lang: str) -> dict[str, object]:
    departure = finding.departure()
    step = finding.right.steps[departure.step - 1]
    return {
        "finding": finding,
        "value": score_text(finding.value),
        "step": departure.step,
        "title": Phrase(f"{step.id}.title", **step.facts),
        "right": _line(equation(departure.right, RenderContext()), lang),
        "wrong": _line(wrong_line(finding), lang),
    }


def diagnosis_context(verdict: Verdict | None, lang: str, shows_lines: bool = True) -> dict[str, object]:
    return {
        "verdict": verdict,
        "findings": [_finding(f, lang) for f in verdict.findings[:_MOST_FINDINGS]] if verdict else [],
        "shows_lines": shows_lines,
    }


def check_html(state: MetricState) -> str:
    check, derivation = state.check, state.editor.reading.derivation
    if not check.is_open or derivation is None or not derivation.is_score or state.is_projecting:
        return ""
    cells = derivation.cells[:SHOWN_WHOLE]
    position = min(max(check.position, 0), len(cells) - 1)
    review, has_counts = check.review(derivation, position), bool(state.editor.dataset.counts)
    kind = "interval" if is_interval(derivation) else "test" if derivation.statistic else "score"
    return render(
        "check",
        state.lang,
        check=check,
        key=INTERVAL if kind == "interval" else cells[position].key,
        kind=kind,
        ends=review.ends,
        names=[math_text(_name(cell), state.lang) for cell in cells if kind != "interval"],
        position=position,
        groups=blank_groups(review, check, state.lang, has_counts) if check.shows_steps else [],
        **diagnosis_context(review.verdict, state.lang),
    )
