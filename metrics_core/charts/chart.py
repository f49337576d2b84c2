"""The one Altair chart that draws any picture. It never changes: marks, titles and size are a parameter."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

import altair as alt

from metrics_core.charts.drawing import drawing
from metrics_core.charts.layout import BOTTOM, FIELDS, RIGHT, TOP
from metrics_core.charts.marks import Picture

_IS_EXTREME = "abs(datum.value) >= 1e7 || (datum.value && abs(datum.value) < 1e-3)"
TICK_TEXT = f"format(datum.value, {_IS_EXTREME} ? '.8~e' : ',.12~r')"
# The edges of the plot, in pixels. `picture.aspect` may leave part of that room unused.
_EDGES = {
    "zoom": "picture.zoom",
    "height": "picture.height * zoom",
    "across": f"width - (picture.left + {RIGHT}) * zoom",
    "up": f"height - {TOP + BOTTOM} * zoom",
    "tall": "picture.aspect ? min(up, across / picture.aspect) : up",
    "wide": "picture.aspect ? tall * picture.aspect : across",
    "left": "picture.left * zoom + (across - wide) / 2",
    "right": "left + wide",
    "bottom": f"height - {BOTTOM} * zoom - (up - tall) / 2",
    "x_unit": "wide / (span(picture.x.span) || 1)",
    "y_unit": "tall / (span(picture.y.span) || 1)",
}


def _scale(name: str, *ends: str) -> alt.Scale:
    span = alt.ExprRef(f"picture.{name}.span")
    return alt.Scale(domain=span, range=[alt.ExprRef(end) for end in ends], zero=False, nice=False)


def _axis(title: str, offset: str, **more: Any) -> alt.Axis:
    """Without a title it draws nothing."""
    text_size, ticks = alt.ExprRef("13 * zoom"), title.replace(".title", ".ticks")
    axis = alt.Axis(
        domainOpacity=alt.ExprRef(f"isValid({title}) ? 1 : 0"),
        offset=alt.ExprRef(offset),
        tickCount=5,
        labelExpr=TICK_TEXT,
        labelFontSize=text_size,
        titleFontSize=text_size,
        titlePadding=5,
        titleFontWeight="normal",
        labelColor="var(--muted)",
        titleColor="var(--muted)",
        gridColor="var(--rule)",
        domainColor="var(--rule)",
        tickColor="var(--rule)",
        **more,
    )
    # Vega-Lite takes expressions for these two as well, though its schema does not say so.
    axis["title"], axis["values"] = alt.ExprRef(title), alt.ExprRef(f"isValid({title}) ? {ticks} : []")
    return axis


def layers(paper: str, zoom: object, x_unit: object, y_unit: object) -> list[alt.Chart]:
    """A layer for each kind of mark, from the back to the front.

    `zoom`, and the pixels in a unit of each axis, are numbers or expressions.
    """
    faded = alt.Chart().encode(opacity=alt.Opacity("opacity:Q", scale=None))
    dashes = alt.ExprRef(f"[datum.size * {zoom}, datum.size * {zoom}]")
    lettering: dict[str, Any] = {
        "align": alt.ExprRef("datum.align"),
        **{name: alt.ExprRef(f"datum.{name} * {zoom}") for name in ("dx", "dy")},
        "fontSize": alt.ExprRef(f"datum.size * {zoom}"),
    }
    bold: dict[str, Any] = lettering | {"fontWeight": 600}
    kinds = [
        ("shade", faded.mark_area(order=False).encode(y2="y2:Q")),
        ("box", faded.mark_rect(cornerRadius=2).encode(x2="x2:Q", y2="y2:Q")),
        # As wide in pixels as it is tall, whatever the width of the screen.
        (
            "square",
            faded.mark_rect(width=alt.ExprRef(f"abs(datum.y2 - datum.y) * {y_unit}")).encode(y2="y2:Q"),
        ),
        (
            "rule",
            faded.mark_rule(strokeWidth=alt.ExprRef(f"2 * {zoom}"), strokeDash=dashes).encode(
                x2="x2:Q", y2="y2:Q"
            ),
        ),
        (
            "curve",
            alt.Chart()
            .mark_line(
                order=False,
                strokeJoin="round",
                strokeWidth=alt.ExprRef(f"3 * {zoom}"),
                strokeDash=dashes,
                opacity=alt.ExprRef("datum.opacity"),
            )
            .encode(detail="text:N"),
        ),
        (
            "tag",
            faded.mark_text(
                **bold, stroke=paper, strokeWidth=alt.ExprRef(f"6 * {zoom}"), strokeJoin="round"
            ).encode(text="text:N"),
        ),
        (
            "dot",
            faded.mark_point(
                filled=True, size=alt.ExprRef(f"datum.size * {zoom} * {zoom}"), stroke=paper, strokeWidth=1
            ).encode(shape=alt.Shape("text:N", scale=None)),
        ),
        (
            "text",
            faded.mark_text(**lettering, limit=alt.ExprRef(f"datum.room * {x_unit}")).encode(text="text:N"),
        ),
        ("tag", faded.mark_text(**bold).encode(text="text:N")),
    ]
    return [layer.transform_filter(f"datum.kind == '{kind}'") for kind, layer in kinds]


@cache
def _any_chart() -> dict[str, Any]:
    across, up = _scale("x", "left", "right"), _scale("y", "bottom", "bottom - tall")
    grid = alt.ExprRef("picture.aspect ? 0 : 1")
    spec: dict[str, Any] = (
        alt.layer(
            *layers("var(--card)", "zoom", "x_unit", "y_unit"),
            data=alt.SequenceGenerator(alt.SequenceParams(start=0, stop=1)),
        )
        .transform_calculate(**{name: f"picture.marks.{name}" for name in FIELDS})
        .transform_flatten(list(FIELDS))
        .encode(
            x=alt.X("x:Q", scale=across, axis=_axis("picture.x.title", "bottom - height", grid=False)),
            y=alt.Y("y:Q", scale=up, axis=_axis("picture.y.title", "-left", gridOpacity=grid)),
            color=alt.Color("colour:N", scale=None),
        )
        .properties(
            autosize="none",
            padding=dict.fromkeys(("left", "right", "top", "bottom"), 0),
            background="transparent",
            width=400,
        )
        .to_dict(validate=False)
    )
    return spec | {
        "config": {
            "view": {"stroke": None},
            "aria": False,
            "font": "'Worked Sans', sans-serif",
            "mark": {"tooltip": None},
        }
    }


def chart() -> dict[str, Any]:
    """A Vega-Lite specification whose parameter `picture` takes any drawing; see static/charts.js.

    Colours are CSS variables, so they follow the theme.
    """
    blank = {"name": "picture", "value": json.loads(drawing(Picture("")))}
    return _any_chart() | {"params": [blank, *[{"name": n, "expr": expr} for n, expr in _EDGES.items()]]}
