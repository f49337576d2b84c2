"""A derivation's pictures away from the app: in an HTML file, or in a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Any

from metrics_core.charts.drawers import draw
from metrics_core.charts.marks import Picture
from metrics_core.charts.scene import Scene
from metrics_core.charts.svg import inline_svg
from metrics_core.derivation import Derivation
from metrics_core.metrics.labels.averaging import Ratios
from metrics_core.metrics.labels.confusion import Confusion
from metrics_core.metrics.regression.deviance import Deviances
from metrics_core.registry import METRICS, record_of
from metrics_core.render.composer import Composer
from metrics_core.render.html import prose_html
from metrics_core.render.writer import RenderContext

_STYLE = (
    "<style>.working .figures{display:flex;flex-wrap:wrap;gap:1em;margin:1em 0;"
    "--ink:CanvasText;--card:Canvas}"
    ".working figure{flex:1 1 18em;max-width:32em;margin:0;display:flex;flex-direction:column;"
    "justify-content:space-between;break-inside:avoid}"
    ".working figcaption{font-size:.9em;line-height:1.3}.working figcaption b{display:block}"
    ".working figcaption small{margin-right:1em;font-size:1em}</style>"
)


def _options(derivation: Derivation) -> dict[str, Any]:
    """The options that shape a picture. Most are read back from the graph."""
    options = dict(derivation.options)
    for name in "alpha", "beta":
        if name not in options and (given := derivation.quantity(name)):
            options[name] = given.number({})
    basis = derivation.basis
    if isinstance(basis, Deviances) and "power" in METRICS[derivation.metric].defaults:
        options["power"] = basis.power.value
    elif isinstance(basis, Confusion):
        options["labels"] = basis.names
    elif isinstance(basis, Ratios) and (axis := basis.outcomes.axis) and "average" not in options:
        options["labels"] = list(map(axis.name, range(axis.size))) if axis.kind == "class" else None
    return options


def pictures_of(derivation: Derivation, lang: str = "en", row: int | None = None) -> list[Picture]:
    """Nothing for a function that has no page. A picture of one sample shows `row`, counted from 1."""
    metric = record_of(derivation)
    if metric is None or not derivation.inputs:
        return []
    return draw(Scene(metric, derivation, _options(derivation), lang, row=(row or 1) - 1))


def legend_html(picture: Picture) -> str:
    return " ".join(
        f'<small style="color:var(--{tone})">{sign}&nbsp;<bdi>{escape(name)}</bdi></small>'
        for sign, tone, name in picture.legend
    )


def figures_html(pictures: Sequence[Picture], lang: str) -> str:
    """Figures with their own styles, to sit inside a working."""
    composer, figures = Composer(lang, RenderContext()), []
    for picture in pictures:
        phrases = picture.title, picture.caption, *picture.notes
        title, *words = [prose_html(composer.prose(phrase), lang) for phrase in phrases]
        caption = f"<b>{title}</b> {' '.join(words)}<div>{legend_html(picture)}</div>"
        figures.append(f"<figure><figcaption>{caption}</figcaption>{inline_svg(picture, lang)}</figure>")
    return f'{_STYLE}<div class="figures">{"".join(figures)}</div>' if figures else ""
