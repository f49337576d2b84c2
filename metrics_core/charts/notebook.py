"""A picture as an ordinary Altair chart, with its data inside it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import altair as alt

from metrics_core.charts.chart import TICK_TEXT, layers
from metrics_core.charts.figures import pictures_of
from metrics_core.charts.layout import layout
from metrics_core.charts.marks import Picture
from metrics_core.charts.palette import PAPER, colours
from metrics_core.charts.svg import wrapped
from metrics_core.derivation import Derivation
from metrics_core.locales import plain

_WIDTH = 380
# Altair adds the axes around the size that it is given.
_MARGINS = 30


class Charts(list[alt.LayerChart]):
    """A list that Jupyter shows as its charts, side by side."""

    def _repr_mimebundle_(self, *_: Any, **__: Any) -> Any:
        if not self:
            return None
        return alt.hconcat(*self).resolve_scale(stroke="independent")._repr_mimebundle_()


def altair_charts(derivation: Derivation, lang: str, row: int | None) -> Charts:
    return Charts(altair_chart(picture, lang) for picture in pictures_of(derivation, lang, row))


def _tips(picture: Picture) -> Iterator[dict[str, Any]]:
    """Unseen marks that have a tooltip."""
    for x, y, x2, y2, tip, _, drag in picture.targets:
        mark = {"x": float(x), "y": float(y), "colour": PAPER, "text": tip.replace("\n", " · ")}
        if x2 is None or y2 is None:
            yield mark | {"kind": "point"}
        elif not drag:
            yield mark | {"kind": "area", "x2": float(x2), "y2": float(y2)}


def _tip_layers() -> list[alt.Chart]:
    unseen = alt.Chart().encode(tooltip="text:N")
    return [
        unseen.mark_rect(fillOpacity=0).encode(x2="x2:Q", y2="y2:Q").transform_filter("datum.kind == 'area'"),
        unseen.mark_circle(fillOpacity=0, size=400).transform_filter("datum.kind == 'point'"),
    ]


def _legend(picture: Picture) -> alt.Chart:
    """The marks carry their own colours, so the legend has a scale of its own."""
    names = [name for _, _, name in picture.legend]
    scale = alt.Scale(domain=names, range=[colours()[f"var(--{tone})"] for _, tone, _ in picture.legend])
    legend = alt.Legend(
        title=None,
        orient="bottom",
        offset=12 if picture.x_title else 44,
        symbolType="stroke",
        symbolStrokeWidth=8,
        symbolSize=80,
    )
    chart: alt.Chart = alt.Chart(alt.InlineData(values=[{"name": name} for name in names])).mark_point(size=0)
    return chart.encode(stroke=alt.Stroke("name:N", scale=scale, legend=legend))


def _along(axis: dict[str, Any], has_grid: bool) -> dict[str, Any]:
    drawn = alt.Axis(title=axis["title"], grid=has_grid, tickCount=5, labelExpr=TICK_TEXT, labelFontSize=12)
    if axis["ticks"]:
        drawn["values"] = axis["ticks"]
    scale = alt.Scale(domain=list(axis["span"]), zero=False, nice=False)
    return {"scale": scale, "axis": None if axis["title"] is None else drawn}


def altair_chart(picture: Picture, lang: str) -> alt.LayerChart:
    laid_out, palette = layout(picture), colours()
    marks = [mark | {"colour": palette[mark["colour"]]} for mark in picture.marks]
    height = laid_out["height"] - _MARGINS
    width = round(height * picture.aspect) if picture.aspect else _WIDTH
    spans = [laid_out[name]["span"] for name in "xy"]
    units = [
        min(size / (high - low or 1), 1e300) for size, (low, high) in zip((width, height), spans, strict=True)
    ]
    plot = alt.layer(*layers(PAPER, 1, *units), *_tip_layers()).encode(
        x=alt.X("x:Q", **_along(laid_out["x"], False)),
        y=alt.Y("y:Q", **_along(laid_out["y"], not picture.aspect)),
        color=alt.Color("colour:N", scale=None),
    )
    subtitle = wrapped(" ".join(plain(phrase, lang) for phrase in (picture.caption, *picture.notes)))
    return alt.LayerChart(
        layer=[plot, *([_legend(picture)] if picture.legend else [])],
        data=alt.InlineData(values=[*marks, *_tips(picture)]),
        title=alt.Title(plain(picture.title, lang), subtitle=subtitle, anchor="start", offset=14),
        width=width,
        height=height,
        view=alt.ViewBackground(stroke=None),
    )
