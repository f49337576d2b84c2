"""The one Altair chart that draws any picture's marks. It is built once, and only its data changes."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import altair as alt
import pyarrow as pa

from metrics_ui.pictures.marks import Picture

_NUMBERS = ("x", "y", "x2", "y2", "opacity", "size", "dx", "dy")
_MARK = pa.struct(
    [(name, pa.float64()) for name in _NUMBERS]
    + [(name, pa.string()) for name in ("kind", "colour", "text", "align")]
)
_IS_EXTREME = "abs(datum.value) >= 1e5 || (datum.value && abs(datum.value) < 1e-3)"
_TICK_TEXT = f"format(datum.value, {_IS_EXTREME} ? '.3~e' : '~f')"
_SIDE = "abs(scale('y', datum.y) - scale('y', datum.y2))"


def _axis(title: str | None, has_grid: bool, scale: float) -> alt.Axis | None:
    if title is None:
        return None
    return alt.Axis(
        title=title,
        grid=has_grid,
        tickCount=5,
        labelExpr=_TICK_TEXT,
        labelFontSize=12 * scale,
        titleFontSize=12 * scale,
        titlePadding=3,
        titleFontWeight="normal",
        labelColor="var(--muted)",
        titleColor="var(--muted)",
        gridColor="var(--rule)",
        domainColor="var(--rule)",
        tickColor="var(--rule)",
    )


@cache
def _layers(scale: float) -> dict[str, dict[str, Any]]:
    faded = alt.Chart().encode(opacity=alt.Opacity("opacity:Q", scale=None))
    layers = {
        "shade": faded.mark_area(order=False).encode(y2="y2:Q"),
        "box": faded.mark_rect().encode(x2="x2:Q", y2="y2:Q"),
        # As wide in pixels as it is tall, whatever the width of the screen.
        "square": faded.mark_rect(width=alt.ExprRef(_SIDE)).encode(y2="y2:Q"),
        "rule": faded.mark_rule(strokeWidth=2, strokeDash=alt.ExprRef("[datum.size, datum.size]")).encode(
            x2="x2:Q", y2="y2:Q"
        ),
        "curve": alt.Chart().mark_line(strokeWidth=2),
        "dot": faded.mark_point(filled=True).encode(
            shape=alt.Shape("text:N", scale=None), size=alt.Size("size:Q", scale=None)
        ),
        "text": faded.mark_text(
            fontSize=13 * scale,
            align=alt.ExprRef("datum.align"),
            dx=alt.ExprRef(f"datum.dx * {scale}"),
            dy=alt.ExprRef(f"datum.dy * {scale}"),
        ).encode(text="text:N"),
    }
    filtered = [layer.transform_filter(f"datum.kind == '{kind}'") for kind, layer in layers.items()]
    spec = alt.layer(*filtered, data=alt.NamedData("marks")).to_dict(validate=False)
    return dict(zip(layers, spec["layer"], strict=True))


@lru_cache(maxsize=256)
def _frame(
    x_title: str | None, y_title: str | None, left_margin: int, aspect: float | None, scale: float
) -> dict[str, Any]:
    across = up = alt.Scale(zero=False, nice=False)
    if aspect:
        tall = f"min(height, width / {aspect})"
        across = alt.Scale(zero=False, nice=False, range=[0, alt.ExprRef(f"{tall} * {aspect}")])
        up = alt.Scale(zero=False, nice=False, range=[alt.ExprRef("height"), alt.ExprRef(f"height - {tall}")])
    margins = {"left": left_margin, "right": 10, "top": 16, "bottom": 36}
    frame = (
        alt.LayerChart(data=alt.NamedData("marks"))
        .encode(
            x=alt.X("x:Q", scale=across, axis=_axis(x_title, has_grid=False, scale=scale)),
            y=alt.Y("y:Q", scale=up, axis=_axis(y_title, has_grid=not aspect, scale=scale)),
            color=alt.Color("colour:N", scale=None),
        )
        .properties(
            autosize=alt.AutoSizeParams(type="none", contains="padding"),
            padding={side: scale * room for side, room in margins.items()},
            background="transparent",
            usermeta={"embedOptions": {"renderer": "svg", "actions": False}},
        )
    )
    spec: dict[str, Any] = frame.to_dict(validate=False)
    return spec | {
        "config": {"view": {"stroke": None}, "aria": False, "font": "inherit", "mark": {"tooltip": None}}
    }


def chart(picture: Picture, scale: float = 1) -> dict[str, Any]:
    """A Vega-Lite specification with its data, and with its text and margins enlarged by `scale`.

    Colours are CSS variables, so they follow the theme.
    """
    kinds = {mark["kind"] for mark in picture.marks}
    marks = pa.RecordBatch.from_struct_array(pa.array(picture.marks, _MARK, from_pandas=False))
    return _frame(picture.x_title, picture.y_title, picture.left_margin, picture.aspect, scale) | {
        "layer": [layer for kind, layer in _layers(scale).items() if kind in kinds],
        "datasets": {"marks": pa.Table.from_batches([marks])},
    }
