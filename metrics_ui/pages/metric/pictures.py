"""The charts beside a table, with their captions. The names are those of templates/layouts/pictures.html."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from markupsafe import escape

from metrics_core.charts.drawing import drawing
from metrics_core.charts.marks import Picture
from metrics_core.charts.svg import svg_file
from metrics_ui.pages.metric.figures_html import caption_html
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.threshold_html import threshold_html
from metrics_ui.pages.page import Writers

MOST_PICTURES = 2
_PROJECTED_ZOOM = 1.45


def _is_shown(state: MetricState) -> bool:
    return not state.editor.shown.question


def _zoomed(picture: Picture, state: MetricState) -> str:
    return drawing(picture, _PROJECTED_ZOOM if state.is_projecting else 1)


def _caption(state: MetricState, number: int) -> str:
    if not _is_shown(state):
        return ""
    if number < len(pictures := state.pictures):
        return caption_html(pictures[number], state.lang, number)
    # Their space is kept while the table has a problem, so that the steps do not jump.
    return "" if number or not state.metric.pictures else '<div class="caption"></div>'


def _drawing(state: MetricState, number: int) -> str:
    pictures = state.pictures if _is_shown(state) else []
    return _zoomed(pictures[number], state) if number < len(pictures) else ""


def _score(state: MetricState) -> str:
    """An enlarged picture covers the page, so it repeats the score."""
    derivation = state.editor.reading.derivation
    if derivation is None or not derivation.is_score or len(derivation.cells) > 1 or state.hides_score:
        return ""
    return str(escape(f"{state.headline.name} {state.headline.score}"))


def regions(state: MetricState) -> Writers:
    captions: Writers = {f"caption{n}": partial(_caption, state, n) for n in range(MOST_PICTURES)}
    return {
        **captions,
        "picture_score": partial(_score, state),
        "threshold": lambda: threshold_html(state) if _is_shown(state) else "",
    }


def charts(state: MetricState) -> Writers:
    return {f"picture{n}": partial(_drawing, state, n) for n in range(MOST_PICTURES)}


def picture_file(pictures: Sequence[Picture], number: int, format: str, lang: str) -> dict[str, str] | None:
    """A file's name and its SVG, which the browser turns into a PNG if the name asks for one."""
    if not 0 <= number < len(pictures):
        return None
    return {"name": f"{pictures[number].id}.{format}", "text": svg_file(pictures[number], lang)}


def slider_drawing(state: MetricState) -> str:
    if (slider := state.slider) is None or state.hides_score:
        return ""
    return _zoomed(slider.picture(state.lang, state.metric.inputs.predicted), state)
