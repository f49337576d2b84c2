"""A ratio that is taught in one form and defined everywhere only in another."""

from __future__ import annotations

import numpy as np

from metrics_core.engine.arithmetic import Divide, Quantity
from metrics_core.engine.axes import Position
from metrics_core.engine.choices import Where
from metrics_core.engine.node import Array, Block

_TOLERANCE = 1e-13


class Restated(Where):
    """`taught` wherever it `applies`, and elsewhere the algebraically equal `general`."""

    __slots__ = ("applies", "general")

    def __init__(self, applies: Quantity, taught: Divide, general: Divide) -> None:
        super().__init__(applies, taught, general)
        self.applies, self.general = applies, general

    def kernel(self, block: Block | None) -> Array:
        with np.errstate(all="ignore"):
            taught, general, applies = [operand.spread(self.axes, block) for operand in self.operands]
            # The general form rounds only once, so it supplies the last bits unless an operand was replaced.
            agrees = np.abs(taught - general) <= _TOLERANCE * np.abs(general)
        return np.where(applies & ~agrees, taught, general)

    @property
    def bottom(self) -> Quantity:
        """What is zero exactly where the ratio is undefined."""
        return self.general.bottom

    def is_undefined(self, at: Position) -> bool:
        return self.general.is_undefined(at)
