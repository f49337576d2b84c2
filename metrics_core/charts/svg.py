"""A picture as SVG, for files. It needs no Vega, so the static site writes the same files as the server."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby
from typing import Any

from metrics_core.charts.layout import BOTTOM, RIGHT, TOP, layout
from metrics_core.charts.marks import TEXT_SIZE, Picture, fitted, text_width
from metrics_core.charts.palette import PAPER, colours
from metrics_core.locales import plain

WIDTH = 480
_MARGIN, _LINE = 16, 20
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MUTED, _RULE, _CARD = "var(--muted)", "var(--rule)", "var(--card)"
# The corners of each shape of dot, in radii.
_CORNERS = {
    "square": "-1,-1 1,-1 1,1 -1,1",
    "diamond": "-1,0 0,-1 1,0 0,1",
    "triangle-up": "0,-.87 1,.87 -1,.87",
    "triangle-down": "0,.87 1,-.87 -1,-.87",
    "cross": "-1,-.4 -.4,-.4 -.4,-1 .4,-1 .4,-.4 1,-.4 1,.4 .4,.4 .4,1 -.4,1 -.4,.4 -1,.4",
}

Mark = dict[str, Any]


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _element(name: str, content: str = "", **attributes: object) -> str:
    written = "".join(
        f' {key.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>"


def _text(x: float, y: float, text: str, fill: str, align: str = "center", **more: object) -> str:
    return _element(
        "text", _escaped(text), x=x, y=y, dy="0.35em", fill=fill, text_anchor=_ANCHORS[align], **more
    )


def _ticks(low: float, high: float) -> list[float]:
    """About five round values."""
    rough = (high - low) / 5
    if not 1e-300 < rough < math.inf:
        return [low]
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * min((1, 2, 5, 10), key=lambda unit: abs(math.log(unit * power / rough)))
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _tick_text(value: float) -> str:
    """In the forms that the chart's axes use."""
    if abs(value) < 1e7:
        return f"{value:z,.12g}".replace("-", "−")
    digits, _, exponent = f"{value:.8e}".partition("e")
    return f"{digits.rstrip('0').rstrip('.')}e+{int(exponent)}".replace("-", "−")


def _scale(span: tuple[float, float], start: float, end: float) -> Callable[[float], float]:
    low, high = span
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high != low else 0.5)


class _Plot:
    """It places marks as the chart in chart.py does."""

    def __init__(self, picture: Picture) -> None:
        self.picture, laid_out = picture, layout(picture)
        self.height, self.spans = laid_out["height"], (laid_out["x"]["span"], laid_out["y"]["span"])
        across, up = WIDTH - laid_out["left"] - RIGHT, self.height - TOP - BOTTOM
        tall = min(up, across / picture.aspect) if picture.aspect else up
        wide = tall * picture.aspect if picture.aspect else across
        self.left, self.top = laid_out["left"] + (across - wide) / 2, TOP + (up - tall) / 2
        self.right, self.bottom = self.left + wide, self.top + tall
        self.x = _scale(self.spans[0], self.left, self.right)
        self.y = _scale(self.spans[1], self.bottom, self.top)

    def axes(self) -> Iterator[str]:
        left, right, top, bottom = self.left, self.right, self.top, self.bottom
        if (title := self.picture.x_title) is not None:
            yield _element("line", x1=left, x2=right, y1=bottom, y2=bottom, stroke=_RULE)
            ticks = self.picture.x_ticks or _ticks(*self.spans[0])
            is_crowded = sum(text_width(_tick_text(tick)) for tick in ticks) * 1.3 > right - left
            for tick in ticks[:: 1 + is_crowded]:
                yield _text(self.x(tick), bottom + 13, _tick_text(tick), _MUTED, font_size=13)
            yield _text((left + right) / 2, bottom + 32, title, _MUTED, font_size=13)
        if (title := self.picture.y_title) is not None:
            yield _element("line", x1=left, x2=left, y1=top, y2=bottom, stroke=_RULE)
            ticks = self.picture.y_ticks or _ticks(*sorted(self.spans[1]))
            for tick in ticks:
                if not self.picture.aspect:
                    yield _element("line", x1=left, x2=right, y1=self.y(tick), y2=self.y(tick), stroke=_RULE)
                yield _text(left - 7, self.y(tick), _tick_text(tick), _MUTED, "right", font_size=13)
            x = max(8, left - 20 - max(text_width(_tick_text(tick), 13) for tick in ticks))
            turned = f"translate({x:.1f} {(top + bottom) / 2:.1f}) rotate(-90)"
            yield _text(0, 0, title, _MUTED, font_size=13, transform=turned)

    def marks(self) -> Iterator[str]:
        marks = self.picture.marks
        for kind in "shade", "box", "square", "rule", "curve", "dot", "text", "tag":
            own = [mark for mark in marks if mark["kind"] == kind and mark["opacity"]]
            if kind in ("shade", "curve"):
                for _, points in groupby(own, lambda mark: (mark["colour"], mark.get("text"))):
                    yield self._joined(list(points))
            else:
                yield from map(self._single, own)

    def _joined(self, marks: list[Mark]) -> str:
        first, points = marks[0], [(mark["x"], mark["y"]) for mark in marks]
        if first["kind"] == "shade":
            points += [(points[-1][0], 0), (points[0][0], 0)]
        placed = " ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in points)
        if first["kind"] == "shade":
            return _element("polygon", points=placed, fill=first["colour"], opacity=first["opacity"])
        return _element("polyline", points=placed, fill="none", stroke_linejoin="round", **_stroke(first, 3))

    def _single(self, mark: Mark) -> str:
        kind, x, y = mark["kind"], self.x(mark["x"]), self.y(mark["y"])
        paint = {"fill": mark["colour"], "opacity": mark["opacity"]}
        if kind == "rule":
            return _element(
                "line", x1=x, y1=y, x2=self.x(mark["x2"]), y2=self.y(mark["y2"]), **_stroke(mark, 2)
            )
        if kind in ("box", "square"):
            height = abs(self.y(mark["y2"]) - y)
            x, x2 = (x, self.x(mark["x2"])) if kind == "box" else (x - height / 2, x + height / 2)
            top = min(y, self.y(mark["y2"]))
            return _element("rect", x=min(x, x2), y=top, width=abs(x2 - x), height=height, rx=2, **paint)
        if kind == "dot":
            radius = math.sqrt(mark["size"]) / 2
            if mark["text"] == "circle":
                return _element("circle", cx=x, cy=y, r=radius, stroke=_CARD, **paint)
            placed = f"translate({x:.1f} {y:.1f}) scale({radius:.1f})"
            return _element("polygon", points=_CORNERS[mark["text"]], transform=placed, **paint)
        text, style = mark["text"], {"font_size": mark["size"], "opacity": mark["opacity"]}
        if kind == "tag":
            style |= {"font_weight": 600, "stroke": _CARD, "stroke_width": 5, "paint_order": "stroke"}
        elif mark["room"]:
            text = fitted(text, abs(self.x(mark["x"] + mark["room"]) - x), mark["size"])
        return _text(x + mark["dx"], y + mark["dy"], text, mark["colour"], mark["align"], **style)

    def tips(self) -> Iterator[str]:
        """A browser shows an element's title under the pointer. Points lie on top of boxes."""
        for x, y, x2, y2, tip, _, drag in sorted(self.picture.targets, key=lambda target: target.x2 is None):
            title = _element("title", _escaped(tip))
            if x2 is None or y2 is None:
                yield _element("circle", title, cx=self.x(x), cy=self.y(y), r=10, fill_opacity=0)
            elif tip and not drag:
                (left, right), (top, bottom) = sorted(map(self.x, (x, x2))), sorted(map(self.y, (y, y2)))
                yield _element(
                    "rect", title, x=left, y=top, width=right - left, height=bottom - top, fill_opacity=0
                )

    def drawn(self) -> str:
        return "".join([*self.axes(), *self.marks(), *self.tips()])


def _stroke(mark: Mark, width: int) -> dict[str, Any]:
    dashes = mark["size"] or None
    return {
        "stroke": mark["colour"],
        "stroke_width": width,
        "stroke_dasharray": dashes,
        "opacity": mark["opacity"],
    }


def inline_svg(picture: Picture, lang: str) -> str:
    """The plot alone, in the colours of the page around it."""
    plot, label = _Plot(picture), _escaped(plain(picture.title, lang))
    return _element("svg", plot.drawn(), viewBox=f"0 0 {WIDTH} {plot.height}", role="img", aria_label=label)


def wrapped(text: str) -> list[str]:
    letters = int(len(text) * (WIDTH - 2 * _MARGIN) / max(text_width(text), 1))
    # Chinese breaks anywhere, and its few spaces would leave short lines.
    is_chinese = text_width(text) > 0.7 * TEXT_SIZE * len(text)
    return textwrap.wrap(text.replace(" ", "\xa0") if is_chinese else text, max(letters, 1))


def svg_file(picture: Picture, lang: str) -> str:
    """A file that stands alone, with the title, the caption and the legend."""
    plot, y = _Plot(picture), _MARGIN + 8
    title = fitted(plain(picture.title, lang), WIDTH, 16)
    parts = [_text(_MARGIN, y, title, "var(--ink)", "left", font_size=16, font_weight=700)]
    for line in wrapped(" ".join(plain(phrase, lang) for phrase in (picture.caption, *picture.notes))):
        parts.append(_text(_MARGIN, y := y + _LINE, line, _MUTED, "left"))
    x = math.inf
    for sign, tone, name in picture.legend:
        entry = fitted(f"{sign} {name}", WIDTH)
        if x + text_width(entry) > WIDTH:
            x, y = _MARGIN, y + _LINE
        parts.append(_text(x, y, entry, f"var(--{tone})", "left"))
        x += 1.15 * text_width(entry) + _LINE
    width, height = WIDTH + 2 * _MARGIN, y + plot.height + 2 * _MARGIN
    parts.append(_element("g", plot.drawn(), transform=f"translate({_MARGIN} {y + _MARGIN})"))
    # A user's text cannot match this, because its quotation marks are escaped.
    body = re.sub(r'"(var\(--\w+\))"', lambda match: f'"{colours()[match[1]]}"', "".join(parts))
    return _element(
        "svg",
        _element("rect", width=width, height=height, fill=PAPER) + body,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family="'Source Sans 3', Helvetica, Arial, sans-serif",
        font_size=TEXT_SIZE,
    )
