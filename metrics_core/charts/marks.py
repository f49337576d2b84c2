"""A picture, which is plain marks on two axes, and the scene that it is drawn from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import isfinite
from typing import Any, TypeVar

import numpy as np

from metrics_core.charts.cut import Cut
from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Node
from metrics_core.locales import Phrase, plain
from metrics_core.registry import Metric

# With more rows than this, a picture shows totals in place of a mark for each.
MOST_MARKS = 24
DIMMED = 0.22

# The fields of each kind of mark, after its x, y, colour and opacity. The chart has a layer for each kind,
# so their order is free, and this one leaves the fewest gaps in a drawing's columns.
KINDS = {
    "text": ("text", "align", "dx", "dy"),
    "dot": ("text", "size"),
    "rule": ("x2", "y2", "size"),
    "box": ("x2", "y2"),
    "square": ("y2",),
    "shade": ("y2",),
    "curve": (),
}
COMMON_FIELDS = ("x", "y", "colour", "opacity")

T = TypeVar("T")


def short(value: float, digits: int = 4) -> str:
    """A value as a picture labels it."""
    return (
        (f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e7 else f"{value:z.{digits}g}")
        .replace("-", "−")
        .replace("inf", "∞")
    )


def clipped(name: str, room: int) -> str:
    return name if len(name) <= room else name[: max(1, room - 1)] + "…"


@dataclass(frozen=True, slots=True)
class Scene:
    """What a picture is drawn from.

    `chosen` names the class or output in view, `row` counts from 0, and `lit` marks the traced rows.
    """

    metric: Metric
    derivation: Derivation
    options: Mapping[str, Any]
    lang: str
    chosen: str = ""
    row: int = 0
    lit: Array | None = None
    # The order of the classes in a typed confusion matrix, which its picture keeps.
    order: Sequence[str] = ()
    cut: Cut | None = None

    def say(self, key: str, **facts: object) -> str:
        return plain(Phrase(f"pictures.words.{key}", **facts), self.lang)

    def quantity(self, *ids: str) -> Node:
        return next(node for id in ids if (node := self.derivation.quantity(id)))

    def position(self, axis: Axis, default: int = 0) -> int:
        return next((p for p in range(min(axis.size, 1000)) if axis.name(p) == self.chosen), default)

    def in_order(self, classes: Axis, positions: Iterable[int]) -> list[int]:
        """Some classes in the order of a typed matrix or of `labels`, and then the rest."""
        listed = self.options.get("labels")
        named = dict.fromkeys([*self.order, *map(str, () if listed is None else listed)])
        if not named:
            return list(positions)
        places = {name: place for place, name in enumerate(named)}
        return sorted(positions, key=lambda position: places.get(classes.name(position), len(places)))

    def column(self, quantity: Node) -> Array:
        """A quantity's values for the output in view."""
        return quantity.section(
            {axis: self.position(axis) for axis in quantity.axes if axis.kind == "output"}
        )

    def find(self, *ids: str) -> Node | None:
        return next(filter(None, map(self.derivation.quantity, ids)), None)

    def basis(self, kind: type[T]) -> T:
        assert isinstance(self.derivation.basis, kind)
        return self.derivation.basis

    def strength(self, row: int) -> float:
        return 1 if self.lit is None or self.lit[row] else DIMMED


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
    left_margin: int = 44
    is_tall: bool = False
    # How many times as wide as tall it must be drawn, if its shape matters.
    aspect: float | None = None
    # The marks of each kind, as tuples of their fields.
    layers: defaultdict[str, list[tuple[Any, ...]]] = field(default_factory=lambda: defaultdict(list))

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
        self, x: float, y: float, tone: str, opacity: float = 1, shape: str = "circle", size: float = 70
    ) -> None:
        self._add("dot", x, y, tone, opacity, shape, size)

    def path(self, xs: Array, ys: Array, tone: str, opacity: float = 1) -> None:
        """Straight lines from each point to the next, in whatever direction."""
        for x, y in zip(pairwise(xs.tolist()), pairwise(ys.tolist()), strict=True):
            self.rule(x, y, tone, opacity)

    def shade(self, xs: Array, ys: Array, tone: str, opacity: float = 0.18) -> None:
        """Fill between 0 and a line that runs from left to right."""
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            self._add("shade", x, y, tone, opacity, 0.0)

    def curve(self, xs: Array, ys: Array, tone: str) -> None:
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            self._add("curve", x, y, tone, 1)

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
    ) -> None:
        self._add("text", x, y, tone, opacity, text, align, dx, dy)

    def ticks(self, names: Sequence[str], y: float, title: str = "") -> None:
        """Names under marks that stand at 0, 1, 2 and so on."""
        every = 1 + len(names) // 16
        for x, name in list(enumerate(names))[::every]:
            self.text(x, y, clipped(name, max(3, 48 // len(names))), "muted", dy=11)
        if title:
            self.text((len(names) - 1) / 2, y, title, "muted", dy=26)

    def level(self, x: tuple[float, float], y: float, text: str) -> None:
        """A dashed line across, for an average."""
        if isfinite(y):
            self.rule(x, (y, y), "accent", dash=5)
            self.text(x[1], y, f"{text} {short(y)}", "accent", align="right", dy=-8)

    def bars(
        self, values: Array, names: Sequence[str], tone: str, strengths: Sequence[float], title: str
    ) -> None:
        """A labelled bar for each value, with room on the right for a level's text."""
        for x, (value, strength) in enumerate(zip(values.tolist(), strengths, strict=True)):
            height = value if isfinite(value) else 0
            self.box((x - 0.36, x + 0.36), (0, height), tone, 0.8 * strength)
            if len(values) <= 10:
                self.text(x, height, short(value, 3).replace("nan", "NaN"), dy=-8, opacity=max(strength, 0.6))
        self.rule((-0.5, len(values) - 0.5), (0, 0), "muted", 0.5)
        self.ticks(names, min([0, *[value for value in values.tolist() if value < 0]]), title)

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
            self.text(x, top, f"{text} {short(x)}", tone, align=align, dx=4 if align == "left" else -4, dy=4)


def aggregated(key: str, **facts: object) -> Phrase:
    return Phrase(f"pictures.aggregated.{key}", **facts)


def thinned(count: int, most: int) -> Array:
    """Evenly spaced positions, the first and last among them."""
    if count <= most:
        return np.arange(count)
    return np.asarray(np.linspace(0, count - 1, most).round().astype(int))


def lying_bars(picture: Picture, bars: Sequence[tuple[str, float, str]]) -> Picture:
    """A horizontal bar for each (name, value, tone)."""
    values = [value for _, value, _ in bars if isfinite(value)]
    low, high = min([0, *values]), max([0, *values]) or 1
    for line, (name, value, tone) in enumerate(bars):
        length = value if isfinite(value) else 0
        picture.box((0, length), (-line - 0.35, -line + 0.1), tone, 0.7)
        picture.text(low, -line + 0.1, f"{name} {short(value).replace('nan', 'NaN')}", align="left", dy=-8)
    picture.extent((low, high), (0.5 - len(bars), 0.5))
    picture.left_margin = 12
    return picture
