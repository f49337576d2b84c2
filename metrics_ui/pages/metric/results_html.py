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
from metrics_ui.pages.metric.state import MetricPage
from metrics_ui.pages.metric.working import traceable

_MOST_EXACT = 3
_LONG_CALL_CELLS = 1_000
_LONGEST_CALL_CELLS = 100_000


def score_html(study: MetricPage, can_check: bool = True) -> str:
    working = study.working if study.is_solved and not study.hides_score else None
    values = working.derivation.worked_values if working else []
    result = working.document.result if working else None
    lines = result.lines if isinstance(result, Equations) and len(values) <= _MOST_EXACT else []
    keys = study.trace.keys if study.trace else ()

    def shown(*blocks: Block | Equation) -> Markup:
        return Markup(
            traceable("".join(block_html(block, study.lang) for block in blocks), keys, study.changed)
        )

    return render(
        "score",
        study.lang,
        metric=study.metric,
        can_check=can_check and study.metric.is_score,
        is_checking=study.check.is_open,
        is_hidden=study.is_solved and study.hides_score,
        score=", ".join([*map(score_text, values[:SHOWN_WHOLE]), *["…"] * (len(values) > SHOWN_WHOLE)]),
        names=[axis.listing(range(axis.size)) for axis in working.derivation.score.axes]
        if working and values
        else [],
        exact=shown(*lines) if len(values) == 1 or not study.metric.is_score else "",
        table=shown(result) if isinstance(result, Grid) else "",
        change=_change(study, working.derivation) if working else None,
    )


def _change(study: MetricPage, now: Derivation) -> dict[str, object] | None:
    before = study.editor.before
    if not before or not isinstance(before.value, float) or not isinstance(now.value, float):
        return None
    if not math.isfinite(now.value - before.value):
        return None
    (old,), (new,) = before.worked_values, now.worked_values
    amount: Real = new - old
    is_same = math.isclose(new, old, rel_tol=1e-12, abs_tol=1e-15)
    direction = study.metric.higher_is_better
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


def working_html(study: MetricPage) -> str:
    working = study.working
    if working is None:
        return ""
    sections = list(working.document.sections)
    place = (study.place or Place()).within(sections)
    if study.is_projecting:
        steps = section_html(up_to(sections[place.step - 1], place.revealed), place.step, study.lang)
    else:
        current = place.step if study.place else 0
        steps = "".join(
            _step_button(html, n, n == current) for n, html in enumerate(working.sections, start=1)
        )
    return render(
        "working",
        study.lang,
        study=study,
        steps=Markup(traceable(steps, study.trace.keys if study.trace else (), study.changed)),
        is_shortened=working.context.is_shortened and working.derivation.rows.size > 1,
        rows=working.derivation.rows.size,
        place=place,
        step_count=len(sections),
        is_hiding=place.revealed < len(results(sections[place.step - 1])),
    )


def lesson_html(study: MetricPage) -> str:
    editor = study.editor
    reading, cells = editor.reading, editor.view.size
    is_whole = cells <= (_LONGEST_CALL_CELLS if editor.shows_long_call else _LONG_CALL_CELLS)
    call = ""
    if study.is_solved and is_whole:
        call = sklearn_call(study.metric, *reading.as_lists())
    elif study.is_solved:
        classes = getattr(reading.true, "classes", ())
        call = bare_call(study.metric, reading.options, editor.view.width == 1, classes=classes)
    can_grow = not is_whole and cells <= _LONGEST_CALL_CELLS
    return render(
        "lesson",
        study.lang,
        metric=study.metric,
        call=call,
        is_whole=is_whole,
        can_grow=can_grow,
        can_compare=study.is_solved,
    )
