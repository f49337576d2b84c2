"""What a picture is drawn from: a derivation, and how it is being looked at."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from metrics_core.charts.cut import Cut, cut_of
from metrics_core.charts.marks import DIMMED, LONGEST_NAME, clipped, short, word
from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Axis, Cell, Labels, Node
from metrics_core.locales import Listing, plain
from metrics_core.registry import Metric

T = TypeVar("T")


@lru_cache(maxsize=2048)
def _numbered(noun: str, numbers: tuple[object, ...], total: int, lang: str) -> str:
    text = plain(Listing(noun, numbers, total), lang)
    return text[0].upper() + text[1:]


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
    # On the projector: whether the class has seen the number with a key.
    is_revealed: Callable[[str], bool] | None = None
    # The number that is being traced.
    traced: Cell | None = None
    _tips: dict[int, str] = field(default_factory=dict)

    def say(self, key: str) -> str:
        return word(key, self.lang)

    def shows(self, quantity: Node, *positions: int) -> bool:
        """Whether a number may be seen. Axes past `positions` are at the output in view, or at their end."""
        if self.is_revealed is None:
            return True
        at = {axis: self.position(axis) if axis.kind == "output" else axis.size - 1 for axis in quantity.axes}
        return self.is_revealed(Cell(quantity, at | dict(zip(quantity.axes, positions, strict=False))).key)

    @property
    def threshold(self) -> Cut:
        cut = self.cut or cut_of(self.derivation, self.chosen)
        assert cut is not None
        return cut

    @property
    def shows_result(self) -> bool:
        return self.shows(self.derivation.results[-1])

    def sample_tip(self, row: int) -> str:
        """A sample's number, with what was given for it."""
        if row not in self._tips:
            lines = [
                word(
                    f"nth_{self.derivation.rows.noun}" if self.derivation.rows.kind == "row" else "nth_row",
                    self.lang,
                    row=row + 1,
                )
            ]
            kind = self.metric.inputs.kind
            names = {"scores": ("true", "score"), "points": ("cluster", ""), "curve": ("x", "y")}
            for name, side in zip(
                names.get(kind, ("true", "predicted")), self.derivation.inputs, strict=False
            ):
                if isinstance(side, Labels):
                    lines.append(self.line(name, side.classes.name(side.array.item(row))))
                elif name and side.array.ndim == 1:
                    lines.append(self.line(name, short(side.array.item(row), 12)))
                elif side.axes[-1].kind == "output":
                    lines.append(
                        self.line(name, short(side.array.item(row, self.position(side.axes[1])), 12))
                    )
            self._tips[row] = "\n".join(lines)
        return self._tips[row]

    def samples_tip(self, mask: Array) -> str:
        """The numbers of some samples. Typed counts have no samples to name."""
        (rows,) = mask.nonzero()
        if self.derivation.rows.kind != "row" or not len(rows):
            return ""
        listing = self.derivation.rows.listing(rows)
        return _numbered(listing.kind, tuple(listing.items), len(rows), self.lang)

    def line(self, name: str, value: str) -> str:
        """A line of a tip."""
        return f"{word(name, self.lang)}{word('colon', self.lang)}{clipped(value, LONGEST_NAME)}"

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
