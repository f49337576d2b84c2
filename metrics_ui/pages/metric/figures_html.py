"""The words and controls around the charts."""

from __future__ import annotations

from markupsafe import Markup

from metrics_core.charts.cut import RATES
from metrics_core.charts.figures import legend_html
from metrics_core.charts.marks import Picture, short
from metrics_core.engine import Cell
from metrics_core.render.equations import equation
from metrics_core.render.html import prose_html
from metrics_core.render.mathml import equation_html
from metrics_ui.pages.markup import prose, render, render_cached
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.metric.working import traceable
from metrics_ui.table.options import cell_text

_MOST_OFFERED = 200


def caption_html(picture: Picture, lang: str, number: int = 0) -> str:
    names, chosen = [], ""
    if picture.choice:
        axis, position = picture.choice
        chosen = axis.name(position)
        names = [axis.name(p) for p in sorted({*range(min(axis.size, _MOST_OFFERED)), position})]
    notes = "".join([f" <i>{prose(note, lang)}</i>" for note in picture.notes])
    return render_cached(
        "caption",
        lang,
        {
            "title": prose(picture.title, lang),
            "text": prose(picture.caption, lang),
            "notes": Markup(notes),
            "legend": Markup(legend_html(picture)),
        },
        number=number,
        names=tuple(names),
        chosen=chosen,
        is_row=bool(picture.choice and picture.choice[0].kind == "row"),
    )


def slider_html(state: MetricState) -> str:
    if (slider := state.slider) is None:
        return ""
    titles = state.editor.view.titles
    return render(
        "slider",
        state.lang,
        slider=slider,
        value=cell_text(slider.stops[slider.position].value),
        rows=state.editor.view.used_height,
        columns={place: " ".join(titles[place]).strip() for place in sorted(slider.places)},
        known=sum(stop.score is not None for stop in slider.stops),
        is_rebalanced=slider.is_rebalanced,
    )


def threshold_html(state: MetricState) -> str:
    """The slider, with the confusion matrix and the curve's two coordinates at its threshold."""
    working, cut = state.working, state.cut
    if not working or not cut:
        return ""
    sweep, keys = cut.sweep, state.trace.keys if state.trace else ()
    slots: dict[str, str] = {"level": short(sweep.thresholds.number(cut.at), 6), "stop": str(cut.stop)}
    for name in "tp", "fp", "fn", "tn":
        count = working.composer.prose(Cell(getattr(sweep, name), cut.at))
        slots[name] = Markup(traceable(prose_html(count, state.lang), keys))
    rates = [
        equation_html(equation(Cell(getattr(sweep, name), cut.at), working.context), state.lang)
        for name in RATES[state.metric.pictures[-1]]
    ]
    slots["rates"] = Markup(traceable("".join(rates), keys))
    return render_cached("threshold", state.lang, slots, last_stop=len(cut.stops) - 1)
