"""A picture, which is plain marks on two axes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import isfinite, nan
from typing import Any, NamedTuple, Protocol

import numpy as np

from metrics_core.engine import Array, Axis, Cell
from metrics_core.locales import Phrase, plain

# With more samples than this, a picture shows totals in place of a mark for each.
MOST_MARKS = 24
DIMMED = 0.22

# The fields of each kind of mark, after its x, y, colour and opacity. The chart has a layer for each kind,
# so their order is free, and this one leaves the fewest gaps in a drawing's columns.
KINDS = {
    "text": ("text", "size", "align", "dx", "dy", "room"),
    "tag": ("text", "size", "align", "dx", "dy"),
    "dot": ("text", "size"),
    "curve": ("text", "size"),
    "rule": ("x2", "y2", "size"),
    "box": ("x2", "y2"),
    "square": ("y2",),
    "shade": ("y2",),
}
COMMON_FIELDS = ("x", "y", "colour", "opacity")

TEXT_SIZE = 14
_SMALLEST_TEXT = 11
# In pixels.
_WIDEST_NAME, _NARROWEST_PLOT = 116, 230
LONGEST_NAME = 60

Event = dict[str, Any]


def short(value: float, digits: int = 4) -> str:
    """A value as a picture labels it, rounded half up as the working is."""
    value *= 1 + 1e-13
    return (
        (f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e7 else f"{value:z.{digits}g}")
        .replace("-", "−")
        .replace("inf", "∞")
        .replace("nan", "NaN")
    )


def clipped(name: str, room: int) -> str:
    return name if len(name) <= room else name[: max(1, room - 1)] + "…"


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    """An estimate in pixels. A Chinese character is as wide as it is tall."""
    if text.isascii():
        return size * 0.5 * len(text)
    return size * sum(1 if letter > "\u2e7f" else 0.5 for letter in text)


def fitted(text: str, width: float, size: float = TEXT_SIZE) -> str:
    """The text, cut short if it is wider than so many pixels."""
    if text_width(text, size) <= width:
        return text
    text = text[: int(2 * width / size)]
    while len(text) > 1 and text_width(f"{text}…", size) > width:
        text = text[:-1]
    return f"{text}…"


@lru_cache(maxsize=2048)
def word(key: str, lang: str, **facts: object) -> str:
    """Facts are cached, so they must not be a user's text."""
    return plain(Phrase(f"pictures.words.{key}", **facts), lang)


def traced(cell: Cell) -> Event:
    """What a click sends to trace a number of the working."""
    return {"do": "trace", "cell": cell.key, "depth": 0}


class SampleTips(Protocol):
    def sample_tip(self, row: int) -> str: ...


class Target(NamedTuple):
    """A point, or a box if it has a second corner, that answers to the pointer. See static/pointing.js."""

    x: float
    y: float
    x2: float | None
    y2: float | None
    tip: str
    # The event of a click, and that of a drag. A drag names its `axis`, and gains the pointer's `x` and `y`
    # and their `start`. One that names a `cursor` has hold of an object, so a finger on it does not scroll.
    send: Event | None
    drag: Event | None


@dataclass(slots=True)
class Picture:
    """Marks on two axes. `id` is the key of its title and caption. An axis without a title is not drawn."""

    id: str
    x_title: str | None = None
    y_title: str | None = None
    facts: dict[str, object] = field(default_factory=dict)
    notes: list[Phrase] = field(default_factory=list)
    # The axis that the reader can choose along, and the position in view.
    choice: tuple[Axis, int] | None = None
    left_margin: int = 54
    is_tall: bool = False
    # How many times as wide as tall it must be drawn, if its shape matters.
    aspect: float | None = None
    # As in an image.
    is_y_down: bool = False
    # Where each axis is labelled, if not at round numbers.
    x_ticks: list[float] | None = None
    y_ticks: list[float] | None = None
    # The marks of each kind, as tuples of their fields.
    layers: defaultdict[str, list[tuple[Any, ...]]] = field(default_factory=lambda: defaultdict(list))
    targets: list[Target] = field(default_factory=list)
    # Each entry's sign, tone and name.
    legend: list[tuple[str, str, str]] = field(default_factory=list)
    # What the arrow keys can move: each thing's name, tone and event. The event gains `arrow` and `shift`.
    movable: list[tuple[str, str, Event]] = field(default_factory=list)

    @property
    def title(self) -> Phrase:
        return Phrase(f"pictures.{self.id}.title", **self.facts)

    @property
    def caption(self) -> Phrase:
        return Phrase(f"pictures.{self.id}.text", **self.facts)

    @property
    def marks(self) -> list[dict[str, Any]]:
        """Every mark, with its fields by name."""
        return [
            dict(zip(("kind", *COMMON_FIELDS, *KINDS[kind]), (kind, *mark), strict=True))
            for kind, marks in self.layers.items()
            for mark in marks
        ]

    def _add(self, kind: str, x: float, y: float, tone: str, opacity: float, *more: object) -> None:
        """Add a mark, unless it has no finite place."""
        if isfinite(x) and isfinite(y) and isfinite(opacity):
            self.layers[kind].append((float(x), float(y), f"var(--{tone})", opacity, *more))

    def extent(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """Stretch the axes to these limits, whether or not a mark reaches them."""
        for corner in zip(x, y, strict=True):
            self.dot(*corner, "muted", opacity=0, size=0)

    def box(self, x: tuple[float, float], y: tuple[float, float], tone: str, opacity: float = 1) -> None:
        if isfinite(x[1]) and isfinite(y[1]):
            self._add("box", x[0], y[0], tone, opacity, float(x[1]), float(y[1]))

    def square(self, x: float, y: tuple[float, float], tone: str, opacity: float) -> None:
        """A box that is as wide on the screen as it is tall."""
        if isfinite(y[1]):
            self._add("square", x, y[0], tone, opacity, float(y[1]))

    def rule(
        self, x: tuple[float, float], y: tuple[float, float], tone: str, opacity: float = 1, dash: int = 0
    ) -> None:
        if isfinite(x[1]) and isfinite(y[1]):
            self._add("rule", x[0], y[0], tone, opacity, float(x[1]), float(y[1]), dash)

    def dot(
        self, x: float, y: float, tone: str, opacity: float = 1, shape: str = "circle", size: float = 130
    ) -> None:
        self._add("dot", x, y, tone, opacity, shape, size)

    def shade(self, xs: Array, ys: Array, tone: str, opacity: float = 0.18) -> None:
        """Fill between 0 and a line that runs from left to right."""
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            self._add("shade", x, y, tone, opacity, 0.0)

    def curve(self, xs: Array, ys: Array, tone: str, opacity: float = 1, dash: int = 0) -> None:
        """Straight lines from each point to the next, in whatever direction."""
        marks, colour = self.layers["curve"], f"var(--{tone})"
        # The chart joins the points that share a name.
        name = str(len(marks))
        marks += [
            (x, y, colour, opacity, name, dash)
            for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
            if isfinite(x) and isfinite(y)
        ]

    def text(
        self,
        x: float,
        y: float,
        text: str,
        tone: str = "ink",
        opacity: float = 1,
        align: str = "center",
        dx: float = 0,
        dy: float = 0,
        size: float = TEXT_SIZE,
        room: float = 0,
    ) -> None:
        """Text that is wider than `room`, in the units of x, is cut short."""
        self._add("text", x, y, tone, opacity, text, size, align, dx, dy, room)

    def tag(
        self,
        x: float,
        y: float,
        text: str,
        tone: str = "ink",
        opacity: float = 1,
        align: str = "center",
        dx: float = 0,
        dy: float = 0,
    ) -> None:
        """Bold text that clears its own background, so that no line strikes through it."""
        self._add("tag", x, y, tone, opacity, text, TEXT_SIZE, align, dx, dy)

    def target(
        self,
        x: float | tuple[float, float],
        y: float | tuple[float, float],
        tip: str,
        send: Event | None = None,
        drag: Event | None = None,
    ) -> None:
        x1, x2 = x if isinstance(x, tuple) else (x, None)
        y1, y2 = y if isinstance(y, tuple) else (y, None)
        if isfinite(x1 + y1 + (x2 or 0) + (y2 or 0)):
            self.targets.append(Target(x1, y1, x2, y2, tip, send, drag))

    def sample(
        self,
        x: float | tuple[float, float],
        y: float | tuple[float, float],
        scene: SampleTips,
        row: int,
        more: str = "",
        drag: Event | None = None,
    ) -> None:
        """A target that names a sample, and traces it on a click."""
        tip = f"{scene.sample_tip(row)}\n{more}" if more else scene.sample_tip(row)
        self.target(x, y, tip, {"do": "trace_row", "row": row}, drag)

    def ticks(self, names: Sequence[str], y: float, title: str = "") -> None:
        """Names under marks that stand at 0, 1, 2 and so on."""
        every = 1 + len(names) // 16
        longest = max(names, key=len, default="")
        fit = _NARROWEST_PLOT * every / len(names) / text_width(longest) if len(longest) > 2 else 1
        # Long names take turns on two lines, in place of the title. Without that line, they shrink.
        is_staggered = fit < 1 and bool(title) and len(names) > 1
        size = TEXT_SIZE if is_staggered else max(_SMALLEST_TEXT, min(TEXT_SIZE, round(TEXT_SIZE * fit)))
        for n, (x, name) in enumerate(list(enumerate(names))[::every]):
            room = every * (len(name) > 2) * (1.5 if is_staggered else 1)
            dy = 31 if is_staggered and n % 2 else 13
            self.text(x, y, clipped(name, LONGEST_NAME), "muted", dy=dy, size=size, room=room)
        if title and not is_staggered:
            self.text((len(names) - 1) / 2, y, title, "muted", dy=31)

    def side_names(self, names: Sequence[tuple[float, str]], x: float = -0.5) -> None:
        """A name at each height, left of `x`, with a margin that holds the longest."""
        shown = [(y, fitted(name, _WIDEST_NAME)) for y, name in names]
        for y, name in shown:
            self.text(x, y, name, "muted", align="right", dx=-6)
        self.left_margin = max([self.left_margin, *[int(text_width(name)) + 12 for _, name in shown]])

    def level(self, x: tuple[float, float], y: float, text: str) -> None:
        """A dashed line across, for an average."""
        if isfinite(y):
            self.rule(x, (y, y), "accent", dash=5)
            self.tag(x[1], y, f"{text} {short(y)}", "accent", align="right", dy=-11)

    def bars(
        self,
        values: Array,
        names: Sequence[str],
        tone: str,
        strengths: Sequence[float],
        title: str,
        level: float = nan,
        reach: float = 0,
    ) -> None:
        """A labelled bar for each value, unless its strength is 0. The axis goes up to `reach` at least."""
        heights = [value if isfinite(value) else 0 for value in values.tolist()]
        low, high = min([0, *heights]), max([reach, *heights])
        label_height = (high - low) * 0.14
        for x, (value, height, strength) in enumerate(zip(values.tolist(), heights, strengths, strict=True)):
            if not strength:
                self.text(x, 0, "?", "muted", dy=-11)
                continue
            self.box((x - 0.36, x + 0.36), (0, height), tone, 0.8 * strength)
            if len(values) <= 10:
                top = max(height, 0)
                # Where the line of a `level` would cross the label, the label goes inside its bar.
                is_inside = 0 <= level - top < label_height <= top
                write = self.tag if isfinite(level) else self.text
                write(x, top, short(value, 3), dy=13 if is_inside else -11, opacity=max(strength, 0.6))
        self.rule((-0.5, len(values) - 0.5), (0, 0), "muted", 0.5)
        self.extent((0, 0), (low, high))
        self.ticks(names, low, title)

    def histogram(self, values: Array, tone: str, weights: Array | None = None) -> float:
        """Draw counts by value, and return the tallest."""
        low, high = float(values.min()), float(values.max())
        pad = max(abs(high), 1) * 0.05 if high - low <= 1e-9 * abs(high) else 0
        counts, edges = np.histogram(values, bins=30, range=(low - pad, high + pad), weights=weights)
        for count, left, right in zip(counts.tolist(), edges[:-1], edges[1:], strict=True):
            if count:
                self.box((left, right), (0, count), tone, 0.7)
        return float(counts.max())

    def upright(self, x: float, top: float, text: str, tone: str = "accent", align: str = "left") -> None:
        """A dashed line upwards, marking one value of a distribution."""
        if isfinite(x):
            self.rule((x, x), (0, top), tone, dash=5)
            self.tag(x, top, f"{text} {short(x)}", tone, align=align, dx=6 if align == "left" else -6, dy=6)


def aggregated(key: str, **facts: object) -> Phrase:
    return Phrase(f"pictures.aggregated.{key}", **facts)


def thinned(count: int, most: int) -> Array:
    """Evenly spaced positions, the first and last among them."""
    if count <= most:
        return np.arange(count)
    return np.asarray(np.linspace(0, count - 1, most).round().astype(int))


def lying_bars(
    picture: Picture, bars: Sequence[tuple[str, float, str]], shown: Sequence[bool] = ()
) -> Picture:
    """A horizontal bar for each (name, value, tone), or a question mark where it is not yet `shown`."""
    values = [value for _, value, _ in bars if isfinite(value)]
    low, high = min([0, *values]), max([0, *values]) or 1
    for line, (name, value, tone) in enumerate(bars):
        text = "?"
        if not shown or shown[line]:
            text = short(value)
            picture.box((0, value if isfinite(value) else 0), (-line - 0.35, -line + 0.1), tone, 0.75)
        picture.tag(low, -line + 0.1, f"{name}  {text}", tone, align="left", dy=-11)
    picture.extent((low, high), (0.5 - len(bars), 0.5))
    picture.left_margin = 12
    return picture
