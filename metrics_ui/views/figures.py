"""The words and controls around the charts."""

from __future__ import annotations

from metrics_core.locales import Phrase
from metrics_ui.pictures.marks import Picture
from metrics_ui.sheet.model import cell_text
from metrics_ui.sheet.problems import column_titles
from metrics_ui.study.slider import Slider
from metrics_ui.study.state import Study
from metrics_ui.views.markup import render

_MOST_OFFERED = 200


def caption_html(picture: Picture, lang: str) -> str:
    names, chosen = [], ""
    if picture.choice:
        axis, position = picture.choice
        chosen = axis.name(position)
        names = [axis.name(p) for p in sorted({*range(min(axis.size, _MOST_OFFERED)), position})]
    title, text = [Phrase(f"pictures.{picture.id}.{part}", **picture.facts) for part in ("title", "text")]
    return render("caption", lang, title=title, text=text, notes=picture.notes, names=names, chosen=chosen)


def slider_html(study: Study, slider: Slider) -> str:
    titles = column_titles(study.metric, study.workspace.sheet)
    return render(
        "slider",
        study.lang,
        slider=slider,
        value=cell_text(slider.stops[slider.position].value),
        rows=study.workspace.sheet.used_height,
        columns={place: " ".join(titles[place]).strip() for place in sorted(slider.places)},
        is_rebalanced=study.metric.inputs.predicted == "y_proba" and len(slider.places) > 1,
    )
