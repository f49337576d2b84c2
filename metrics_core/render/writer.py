"""Writes quantities as symbols or numerals, and chooses what a long axis shows."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Labels, Node, Position
from metrics_core.engine.choices import Stack
from metrics_core.engine.node import Symbol
from metrics_core.engine.notation import Gap, Letter, Math, Name, Number, Undefined, Words
from metrics_core.render.numerals import numeral

SHOWN_WHOLE = 16
_FIRST_SHOWN = 4


@dataclass(slots=True)
class RenderContext:
    """The state shared while one document is rendered."""

    # Positions that the reader asked to see, by axis.
    focus: Mapping[Axis, Sequence[int]] = field(default_factory=dict)
    # Every number written so far, by key, so that a reader can ask where it came from.
    cells: dict[str, Cell] = field(default_factory=dict)
    is_shortened: bool = False
    # In the line of a mistake: whether a cell has another value than its name has in the right working.
    is_primed: Callable[[Cell], bool] | None = None
    # Each operand as it was first written: as a symbol under None, or by the extra digits of its numeral.
    written: dict[int | None, dict[object, Math]] = field(default_factory=dict, init=False)

    def shown(self, axis: Axis, members: Array, keep: Sequence[int] = ()) -> list[int | Gap]:
        """All the sorted members if they are few; otherwise the first, the last and those in focus."""
        if len(members) <= SHOWN_WHOLE or axis.landmarks == range(axis.size):
            return list(members.tolist())
        self.is_shortened = True
        wanted = [*keep, *axis.landmarks, *self.focus.get(axis, ())]
        found = np.searchsorted(members, wanted).tolist()
        places = {
            at for at, want in zip(found, wanted, strict=True) if at < len(members) and members[at] == want
        }
        shown: list[int | Gap] = []
        previous = -1
        for place in sorted(places.union(range(_FIRST_SHOWN), [len(members) - 1])):
            if place - previous == 2:
                shown.append(int(members[place - 1]))
            elif place - previous > 2:
                shown.append(Gap(place - previous - 1))
            shown.append(int(members[place]))
            previous = place
        return shown


class Writer:
    """The `NotationWriter` that writes operands as symbols or numerals, recording them in `context`."""

    __slots__ = ("_written", "context", "extra_digits", "symbolic")

    def __init__(self, context: RenderContext, symbolic: bool = False, extra_digits: int = 0) -> None:
        self.context, self.symbolic, self.extra_digits = context, symbolic, extra_digits
        self._written = context.written.setdefault(None if symbolic else extra_digits, {})

    def shown(self, axis: Axis, members: Array, keep: Sequence[int] = ()) -> list[int | Gap]:
        return self.context.shown(axis, members, keep)

    def operand(self, quantity: Node, at: Position) -> Math:
        symbol = quantity.symbol
        if symbol is None:
            return quantity.write(self, at)
        key: object = quantity
        if axes := quantity.axes:
            key = (quantity, at.get(axes[0])) if len(axes) == 1 else (quantity, *map(at.get, axes))
        written = self._written.get(key)
        if written is None:
            if isinstance(quantity, Stack) and axes[0] in at:
                return quantity.write(self, at)
            written = _name(quantity, at, symbol) if self.symbolic else self._value(quantity, at, symbol)
            if isinstance(written, Name) and (is_primed := self.context.is_primed):
                written = written.primed() if is_primed(Cell(quantity, at)) else written
            self._written[key] = written
        return written

    def _value(self, quantity: Node, at: Position, symbol: Symbol) -> Math:
        cell = Cell(quantity, at)
        key = cell.key
        self.context.cells.setdefault(key, cell)
        if isinstance(quantity, Labels):
            return Words(quantity.classes.name(int(quantity.number(at))), key)
        value = quantity.exact(at)
        if isinstance(value, float) and not math.isfinite(value):
            return Undefined.of(value, key)
        text, is_exact = numeral(value, symbol.is_ratio, self.extra_digits)
        return Number(text, is_exact, key, symbol.tone)


def _name(quantity: Node, at: Position, symbol: Symbol) -> Name:
    subscripts = (symbol.suffix, *symbol.owner) if symbol.suffix else symbol.owner
    is_shared = not symbol.owner
    for axis in () if symbol.is_index else quantity.axes:
        if axis.letter and axis in at:
            subscripts += (axis.name(at[axis]),)
            is_shared &= axis.names is None
        elif axis.letter:
            subscripts += (Letter(axis.letter),)
    if is_shared:
        return _shared_name(symbol.text, symbol.tone, *subscripts)
    return Name(symbol.text, subscripts, symbol.tone)


@lru_cache(maxsize=2048, typed=True)
def _shared_name(text: str, tone: str, *subscripts: str) -> Name:
    """A symbol with no user's text in it serves every working, and so is typeset once."""
    return Name(text, subscripts, tone)
