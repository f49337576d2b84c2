"""A picture as an ordinary Altair chart, with its data inside it."""

from __future__ import annotations

import altair as alt

from metrics_core.charts.chart import TICK_TEXT, layers
from metrics_core.charts.drawing import BOTTOM, TOP, layout
from metrics_core.charts.marks import Picture
from metrics_core.charts.palette import PAPER, colours
from metrics_core.locales import plain

_WIDTH = 440


def _tips() -> list[alt.Chart]:
    unseen = alt.Chart().encode(tooltip="text:N")
    return [
        unseen.mark_rect(fillOpacity=0).encode(x2="x2:Q", y2="y2:Q").transform_filter("datum.kind == 'area'"),
        unseen.mark_circle(fillOpacity=0, size=400).transform_filter("datum.kind == 'point'"),
    ]


def altair_chart(picture: Picture, lang: str) -> alt.LayerChart:
    laid_out, palette = layout(picture), colours()
    values = [mark | {"colour": palette[mark["colour"]]} for mark in picture.marks]
    for x, y, x2, y2, tip, _, drag in picture.targets:
        if tip and (x2 is None or not drag):
            place = (
                {"kind": "point"}
                if x2 is None or y2 is None
                else {"kind": "area", "x2": float(x2), "y2": float(y2)}
            )
            values.append(
                {**place, "x": float(x), "y": float(y), "colour": PAPER, "text": tip.replace("\n", " · ")}
            )

    def along(name: str) -> dict[str, object]:
        title, has_grid = laid_out[name]["title"], name == "y" and not picture.aspect
        axis = alt.Axis(
            title=title, grid=has_grid, tickCount=5, labelExpr=TICK_TEXT, labelFontSize=12, titleFontSize=13
        )
        scale = alt.Scale(domain=list(laid_out[name]["span"]), zero=False, nice=False)
        return {"scale": scale, "axis": None if title is None else axis}

    height = laid_out["height"] - TOP - BOTTOM + 40
    subtitle = [plain(phrase, lang) for phrase in (picture.caption, *picture.notes)]
    title = alt.Title(plain(picture.title, lang), subtitle=subtitle, anchor="start", offset=14)
    # The marks carry their own colours, so the legend is a scale of its own.
    key = [{"kind": "key", "name": name} for _, _, name in picture.legend]
    tones = [palette[f"var(--{tone})"] for _, tone, _ in picture.legend]
    scale = alt.Scale(domain=[entry["name"] for entry in key], range=tones)
    legend = alt.Chart().mark_point(size=0).encode(stroke=alt.Stroke("name:N", scale=scale, title=None))
    plot = alt.layer(*layers(PAPER), *_tips()).encode(
        x=alt.X("x:Q", **along("x")), y=alt.Y("y:Q", **along("y")), color=alt.Color("colour:N", scale=None)
    )
    keyed = [legend.transform_filter("datum.kind == 'key'")] if key else []
    chart = alt.layer(plot, *keyed, data=alt.InlineData(values=[*values, *key]))
    return (
        chart.properties(
            title=title, width=round(height * picture.aspect) if picture.aspect else _WIDTH, height=height
        )
        .add_params(alt.param(name="zoom", value=1))
        .configure_view(stroke=None)
        .configure_legend(
            orient="bottom", symbolType="stroke", symbolStrokeWidth=6, symbolSize=100, labelLimit=400
        )
    )
