"""The words and controls around the charts."""

from __future__ import annotations

import json
from collections.abc import Sequence

from markupsafe import Markup

from metrics_core.charts.figures import legend_html
from metrics_core.charts.marks import Picture
from metrics_ui.pages.markup import prose, render, render_cached
from metrics_ui.pages.metric.rows_html import row_noun
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.options import cell_text

_MOST_OFFERED = 200


def caption_html(picture: Picture, lang: str, number: int = 0) -> str:
    names: list[str] = []
    values: Sequence[object] = ()
    chosen, aims = "", False
    if picture.choice:
        axis, position = picture.choice
        chosen = axis.name(position)
        offered = sorted({*range(min(axis.size, _MOST_OFFERED)), position})
        names, aims = list(map(axis.name, offered)), axis.kind in ("row", "image")
        # An image is brought into view by aiming at one of its boxes.
        values = (axis.rows()[offered] + 1).tolist() if axis.rows and aims else names
    can_drag = "drag" in [target.drag["do"] for target in picture.targets if target.drag]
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
        dragged=("point" if picture.id == "strips" else "prediction") if can_drag else "",
        movable=tuple([(name, tone, json.dumps(event)) for name, tone, event in picture.movable]),
        names=tuple(zip(names, values, strict=True)),
        aims=aims,
        chosen=chosen,
        noun=picture.choice[0].noun if picture.choice and picture.choice[0].kind == "row" else "",
    )


def slider_html(state: MetricState) -> str:
    if (slider := state.slider) is None:
        return ""
    titles = state.editor.view.titles
    return render(
        "slider",
        state.lang,
        slider=slider,
        noun=row_noun(state.metric),
        value=cell_text(slider.stops[slider.position].value),
        rows=state.editor.view.used_height,
        columns={place: " ".join(titles[place]).strip() for place in sorted(slider.places)},
        known=sum(stop.score is not None for stop in slider.stops),
        is_rebalanced=slider.is_rebalanced,
    )
