"""The parts of a metric's page around the grid: heading, score, steps and lesson."""

from __future__ import annotations

import numpy as np
from markupsafe import Markup

from metrics_core import Derivation
from metrics_core.render.equations import equation
from metrics_core.render.html import sections_html
from metrics_core.render.mathml import equation_html
from metrics_core.render.numerals import score_text
from metrics_core.render.pen import SHOWN_WHOLE, Desk
from metrics_core.snippet import sklearn_call
from metrics_ui.markup import render
from metrics_ui.sheet.workspace import Workspace

_LONG_CALL_CELLS = 1_000


def heading_html(workspace: Workspace, lang: str) -> str:
    return render(
        "heading", lang, metric=workspace.metric, workspace=workspace, is_edited=workspace.is_edited
    )


def score_html(workspace: Workspace, lang: str) -> str:
    derivation = workspace.reading.derivation
    values = [] if derivation is None else np.ravel(derivation.value).tolist()
    return render(
        "score",
        lang,
        metric=workspace.metric,
        score=", ".join([*map(score_text, values[:SHOWN_WHOLE]), *["…"] * (len(values) > SHOWN_WHOLE)]),
        names=[] if derivation is None else _names(derivation),
        exact=Markup(_exact_form(derivation, lang)) if derivation and len(values) == 1 else "",
    )


def _names(derivation: Derivation) -> list[object]:
    """Whose values they are, when the score is for one class or for several."""
    axes = derivation.score.axes
    return [axes[0].listing(range(axes[0].size))] if axes else []


def _exact_form(derivation: Derivation, lang: str) -> str:
    return equation_html(equation(derivation.cells[0], Desk(), with_working=False), lang)


def working_html(workspace: Workspace, lang: str) -> str:
    is_current = workspace.reading.derivation is not None
    derivation = workspace.last_solved
    if derivation is None:
        return ""
    composer = derivation.composer(lang, workspace.focus_row(derivation.rows.size))
    document = composer.document(derivation.metric, derivation.score, derivation.steps)
    return render(
        "working",
        lang,
        steps=Markup(sections_html(document)),
        is_current=is_current,
        is_shortened=composer.desk.is_shortened and derivation.rows.size > 1,
        focus=workspace.focus_text,
        rows=derivation.rows.size,
    )


def lesson_html(workspace: Workspace, lang: str) -> str:
    metric, sheet, reading = workspace.metric, workspace.sheet, workspace.reading
    is_withheld = sheet.height * len(sheet.columns) > _LONG_CALL_CELLS and not workspace.shows_long_call
    is_shown = reading.derivation is not None and not is_withheld
    call = sklearn_call(metric, reading.true, reading.predicted, reading.options) if is_shown else ""
    return render("lesson", lang, metric=metric, call=call, is_solved=reading.derivation is not None)
