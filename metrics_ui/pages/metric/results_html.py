"""The score, the steps and the lesson."""

from __future__ import annotations

import math

from markupsafe import Markup

from metrics_core import Derivation
from metrics_core.engine.exact import Real
from metrics_core.render.document import Block, Equations, Grid
from metrics_core.render.equations import Equation
from metrics_core.render.html import block_html, section_html
from metrics_core.render.numerals import score_text
from metrics_core.render.writer import SHOWN_WHOLE
from metrics_core.snippet import bare_call, sklearn_call
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.projector import Place, results, up_to
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import traceable

_MOST_EXACT = 3
_LONG_CALL_CELLS = 1_000
_LONGEST_CALL_CELLS = 100_000


def score_html(state: MetricState, can_check: bool = True) -> str:
    working = state.working if state.is_solved and not state.hides_score else None
    values = working.derivation.worked_values if working else []
    result = working.document.result if working else None
    lines = result.lines if isinstance(result, Equations) and len(values) <= _MOST_EXACT else []
    keys = state.trace.keys if state.trace else ()

    def shown(*blocks: Block | Equation) -> Markup:
        return Markup(
            traceable("".join(block_html(block, state.lang) for block in blocks), keys, state.changed)
        )

    return render(
        "score",
        state.lang,
        metric=state.metric,
        can_check=can_check and state.metric.is_score,
        is_checking=state.check.is_open,
        is_hidden=state.is_solved and state.hides_score,
        score=", ".join([*map(score_text, values[:SHOWN_WHOLE]), *["…"] * (len(values) > SHOWN_WHOLE)]),
        names=[axis.listing(range(axis.size)) for axis in working.derivation.score.axes]
        if working and values
        else [],
        exact=shown(*lines) if len(values) == 1 or not state.metric.is_score else "",
        table=shown(result) if isinstance(result, Grid) else "",
        change=_change(state, working.derivation) if working else None,
    )


def _change(state: MetricState, now: Derivation) -> dict[str, object] | None:
    before = state.editor.before
    if not before or not isinstance(before.value, float) or not isinstance(now.value, float):
        return None
    if not math.isfinite(now.value - before.value):
        return None
    (old,), (new,) = before.worked_values, now.worked_values
    amount: Real = new - old
    is_same = math.isclose(new, old, rel_tol=1e-12, abs_tol=1e-15)
    direction = state.metric.higher_is_better
    verdict = "moved" if direction is None else "better" if (amount > 0) == direction else "worse"
    return {
        "kind": "same" if is_same else verdict,
        "amount": f"{'▲ +' if amount > 0 else '▼ −'}{score_text(max(amount, -amount))}",
        "before": score_text(old),
    }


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
    sections = list(working.document.sections)
    place = (state.place or Place()).within(sections)
    if state.is_projecting:
        steps = section_html(up_to(sections[place.step - 1], place.revealed), place.step, state.lang)
    else:
        current = place.step if state.place else 0
        steps = "".join(
            _step_button(html, n, n == current) for n, html in enumerate(working.sections, start=1)
        )
    return render(
        "working",
        state.lang,
        state=state,
        steps=Markup(traceable(steps, state.trace.keys if state.trace else (), state.changed)),
        is_shortened=working.context.is_shortened and working.derivation.rows.size > 1,
        rows=working.derivation.rows.size,
        place=place,
        step_count=len(sections),
        is_hiding=place.revealed < len(results(sections[place.step - 1])),
    )


def lesson_html(state: MetricState) -> str:
    editor = state.editor
    reading, cells = editor.reading, editor.view.size
    is_whole = cells <= (_LONGEST_CALL_CELLS if editor.shows_long_call else _LONG_CALL_CELLS)
    call = ""
    if state.is_solved and is_whole:
        call = sklearn_call(state.metric, *reading.as_lists())
    elif state.is_solved:
        classes = getattr(reading.true, "classes", ())
        call = bare_call(state.metric, reading.options, editor.view.width == 1, classes=classes)
    can_grow = not is_whole and cells <= _LONGEST_CALL_CELLS
    return render(
        "lesson",
        state.lang,
        metric=state.metric,
        call=call,
        is_whole=is_whole,
        can_grow=can_grow,
        can_compare=state.is_solved,
    )
