"""The definition, the score, the steps and the lesson."""

from __future__ import annotations

import numpy as np
from markupsafe import Markup, escape

from metrics_core.engine import Axis
from metrics_core.locales import Phrase
from metrics_core.render.document import Grid
from metrics_core.render.html import block_html, section_html
from metrics_core.snippet import bare_call
from metrics_ui.pages.definition_html import definition_parts, headline_html
from metrics_ui.pages.markup import prose, render_cached
from metrics_ui.pages.metric.projector import Place, presses, up_to
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import Working, differing, traceable
from metrics_ui.pages.term_links import with_term_links

_MOST_EXACT = 3
_COMPARED_KINDS = ("classes", "groups", "scores", "numbers", "curve", "relevance", "points")
_LONG_SCORE = 14
_LONG_CALL_CELLS = 1_000
_LONGEST_CALL_CELLS = 100_000


def definition_html(state: MetricState) -> str:
    """The general formula and its symbols. The projector has room for the formula alone, beside the score."""
    if state.is_projecting or not (working := state.working):
        return ""
    formulas, symbols = definition_parts(working.derivation, state.lang)
    slots = {"formulas": formulas, "symbols": symbols}
    return render_cached("definition", state.lang, slots, is_score=state.metric.is_score)


def score_html(state: MetricState, can_check: bool = True) -> str:
    metric, is_solved = state.metric, state.is_solved
    is_hidden = is_solved and state.hides_score
    slots = dict.fromkeys(("score", "names", "exact", "table", "amount", "comparison"), "")
    if is_hidden and (working := state.working):
        slots["exact"] = headline_html(working.derivation, state.lang)
    change = ""
    if is_solved and not is_hidden and (working := state.working):
        slots |= _result(state, working)
        if found := state.headline.change:
            change, slots["amount"], before = found
            slots["comparison"] = prose(Phrase(f"page.change.{change}", before=before), state.lang)
    return render_cached(
        "score",
        state.lang,
        slots,
        metric=metric.name,
        is_score=metric.is_score,
        higher_is_better=metric.higher_is_better,
        can_check=can_check and metric.is_score,
        is_checking=state.check.is_open,
        is_hidden=is_hidden,
        is_long=len(slots["score"]) > _LONG_SCORE,
        change=change,
    )


def summary_html(state: MetricState) -> str:
    """The score in one line, which a narrow screen keeps in view above the table."""
    if not state.metric.is_score or state.editor.shown.question:
        return ""
    score, _, name, change = state.headline
    is_hidden = score and state.hides_score
    amount = change.amount if change and change.verdict != "same" and not is_hidden else ""
    slots = {"name": name, "score": "?" if is_hidden else score or "—", "amount": amount}
    return render_cached("summary", state.lang, slots)


def _scored(axis: Axis) -> object:
    """The one class of a binary score is named as positive, since specificity is not measured on it."""
    if axis.kind == "class" and not axis.letter:
        return Phrase("page.positive_class", name=axis.title(0))
    return axis.listing(range(axis.size))


def _result(state: MetricState, working: Working) -> dict[str, str]:
    """The score with the names of its classes or outputs, and the exact value or the returned table."""
    values, result = working.derivation.worked_values, working.result
    axes = working.derivation.score.axes if values else ()
    score, variant, *_ = state.headline
    names = f" · {escape(variant)}" if variant else ""
    names += "".join([f" · {prose(_scored(axis), state.lang)}" for axis in axes])
    slots = {"score": score, "names": Markup(names)}
    changed = differing(working.result_values, state.values_before)
    if isinstance(result, Grid):
        slots["table"] = _marked(block_html(result, state.lang), state, changed)
    elif len(values) <= (1 if state.metric.is_score else _MOST_EXACT):
        lines = [block_html(line, state.lang) for line in (working.statistic, *result.lines) if line]
        slots["exact"] = _marked("".join(lines), state, changed)
    return slots


def _marked(html: str, state: MetricState, changed: set[str]) -> Markup:
    trace = state.trace
    return Markup(traceable(html, trace.keys if trace else (), changed))


def _step_button(html: str, number: int, is_current: bool) -> str:
    """A step's number as a button, which puts the step in the address."""
    button = (
        f'<button type="button" class="number" aria-pressed="{str(is_current).lower()}" '
        f"""data-send='{{"do":"step","step":{number}}}'>{number}</button>"""
    )
    return html.replace(f'<span class="number">{number}</span>', button, 1)


def working_html(state: MetricState) -> str:
    working = state.working
    if working is None:
        return ""
    step_count, is_hiding = len(working.derivation.steps), False
    if state.is_projecting:
        sections = working.document.sections
        place = (state.place or Place()).within(sections)
        section = sections[place.step - 1]
        steps = section_html(up_to(section, place.revealed), place.step, state.lang)
        is_hiding = place.revealed < presses(section)
    else:
        place = Place(min(max(state.place.step, 1), step_count) if state.place else 0)
        steps = "".join(
            [_step_button(html, n, n == place.step) for n, html in enumerate(working.sections, start=1)]
        )
        steps = with_term_links(steps, state.lang)
    rows = working.derivation.rows.size
    return render_cached(
        "working",
        state.lang,
        {
            "steps": _marked(steps, state, state.changed),
            "focus_text": state.editor.focus_text,
            "outline": "" if state.is_projecting else working.outline,
        },
        is_solved=state.is_solved,
        is_shortened=working.context.is_shortened and rows > 1 and state.metric.inputs.kind != "mask",
        rows=rows,
        is_projecting=state.is_projecting,
        current=place.step,
        revealed=place.revealed,
        step_count=step_count,
        is_hiding=is_hiding,
    )


def lesson_html(state: MetricState) -> str:
    editor = state.editor
    reading = editor.reading
    cells = 2 * np.size(reading.true) if state.metric.inputs.kind == "mask" else editor.view.size
    is_whole = reading.counts is not None or cells <= (
        _LONGEST_CALL_CELLS if editor.shows_long_call else _LONG_CALL_CELLS
    )
    call = ""
    # No library has a metric that a teacher wrote.
    has_call = state.is_solved and state.metric.generator is None
    if has_call and is_whole:
        call = reading.code(state.metric)
    elif has_call:
        classes = getattr(reading.true, "classes", ())
        call = bare_call(state.metric, reading.options, editor.view.width == 1, classes=classes)
    can_grow = not is_whole and cells <= _LONGEST_CALL_CELLS
    return render_cached(
        "lesson",
        state.lang,
        {"call": call},
        with_term_links,
        metric=state.metric.name,
        practised_as=state.metric.practised_as,
        is_whole=is_whole,
        can_grow=can_grow,
        can_compare=state.is_solved and state.metric.inputs.kind in _COMPARED_KINDS,
        call_title="app.call_in_python" if state.metric.program else "app.call",
    )
