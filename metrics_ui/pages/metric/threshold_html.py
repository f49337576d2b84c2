"""The threshold's controls, with the counts and rates at it and the break-even point."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from metrics_core.charts.marks import fitted, short
from metrics_core.charts.operating_point import BreakEven, OperatingPoint
from metrics_core.engine import Cell
from metrics_core.locales import Phrase
from metrics_core.render.composer import Composer
from metrics_core.render.equations import equation
from metrics_core.render.html import prose_html
from metrics_core.render.mathml import equation_html
from metrics_core.render.writer import RenderContext
from metrics_ui.pages.markup import prose, render_cached
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import traceable, untraceable

F1_RATES = ("precision", "recall", "f1")
# The rates that are worked under each kind of curve.
_WORKED = {
    "roc": ("tpr", "fpr"),
    "pr": F1_RATES,
    "det": ("fnr", "fpr"),
    "mistakes": (),
    "separation.cumulative": ("tpr", "fpr"),
}
_LONG_LEVEL = 7
_WIDEST_NAME = 100


def lines_html(cells: Sequence[Cell], composer: Composer) -> str:
    return "".join([equation_html(equation(cell, composer.context), composer.lang) for cell in cells])


def counts_html(point: OperatingPoint, composer: Composer) -> dict[str, str]:
    return {
        name: prose_html(composer.prose(point.cell(name)), composer.lang) for name in ("tp", "fp", "fn", "tn")
    }


def break_even_summary(even: BreakEven) -> Phrase:
    value = short(even.value)
    relation = "=" if float(value.replace("−", "-").replace(",", "")) == round(even.value, 12) else "≈"
    return Phrase("pictures.break_even.title", value=f"{relation} {value}")


def break_even_html(even: BreakEven, lang: str) -> str:
    """Its working. The numbers belong to thresholds other than the one in view, so they are not traced."""
    composer, point, before = Composer(lang, RenderContext()), even.point, even.before
    words = [Phrase("pictures.break_even.why", total=even.total)]
    if before:
        words.append(Phrase("pictures.break_even.between", high=before.text, low=point.text))
        cells = [before.cell("predicted"), point.cell("predicted"), even.cell]
    else:
        words.append(Phrase("pictures.break_even.at", level=point.text))
        cells = [point.cell("precision"), point.cell("recall")]
    text = prose_html(composer.prose(tuple(words)), lang)
    return untraceable(f'<p>{text}</p><div class="rates">{lines_html(cells, composer)}</div>')


def threshold_html(state: MetricState) -> str:
    working, cut, figures, lang = state.working, state.cut, state.figures, state.lang
    if not working or not cut:
        return ""
    curve, point, keys = state.metric.pictures[-1], cut.point, state.trace.keys if state.trace else ()
    last = {cut.counts.axis: cut.counts.axis.size - 1}
    awaited = [Cell(getattr(cut.counts, name), last).key for name in ("fp", *_WORKED[curve][:2])]
    if state.is_projecting and (state.hides_score or not all(map(state.is_revealed, awaited))):
        return ""
    even = cut.break_even if curve in ("roc", "pr") else None
    is_open = bool(even) and figures.shows_break_even
    rates = (*_WORKED[curve], *(F1_RATES if is_open and curve == "roc" else ()))
    html = counts_html(point, working.composer) | {
        "rates": lines_html([*map(point.cell, rates)], working.composer)
    }
    level = point.text if figures.typed.text is None else figures.typed.text
    problem = figures.typed.problem
    slots: dict[str, str] = {name: Markup(traceable(text, keys)) for name, text in html.items()} | {
        "level": level,
        "positive": fitted(cut.positive, _WIDEST_NAME),
        "stop": str(cut.stop),
        "problem": prose(problem, lang) if problem else "",
        "break_even": prose(break_even_summary(even), lang) if even else "",
        "break_even_working": Markup(break_even_html(even, lang)) if even and is_open else "",
    }
    return render_cached(
        "threshold",
        lang,
        slots,
        last_stop=len(cut.stops) - 1,
        is_long=len(level) > _LONG_LEVEL,
        has_no_precision="precision" in rates and not cut.position,
    )
