"""Huber's loss of one error, which has two cases."""

from __future__ import annotations

from metrics_core.engine.arithmetic import Quantity, square
from metrics_core.engine.choices import Where
from metrics_core.engine.node import Array, Block


class Huber(Where):
    """e²/2 for an absolute error e up to δ, and δ(e − δ/2) beyond."""

    __slots__ = ("delta", "error")

    def __init__(self, error: Quantity, delta: Quantity) -> None:
        super().__init__(error <= delta, square(error) / 2, delta * (error - delta / 2))
        self.error, self.delta = error, delta

    def kernel(self, block: Block | None) -> Array:
        if block is None or not self.is_recipe:
            return super().kernel(block)
        # Both cases are c(e − c/2) with c = min(e, δ), which spares a long input the choosing.
        error = self.error.values(block)
        capped = error.clip(0, self.delta.values())
        loss: Array = capped * -0.5
        loss += error
        loss *= capped
        return loss
