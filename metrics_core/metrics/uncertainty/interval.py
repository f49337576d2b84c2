"""The result of a function that returns `(low, high)`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Quantity
from metrics_core.render.steps import Step


class Interval(Derivation):
    """Its value is a pair of floats, or one float if only one end was asked for."""

    def __init__(
        self,
        metric: str,
        ends: Quantity,
        rows: Axis,
        explain: Callable[[], Iterable[Step]],
        options: Mapping[str, Any],
        basis: object = None,
    ) -> None:
        has_both = ends.shape == (2,)
        super().__init__(metric, ends, rows, explain, has_both, options, basis)
        if has_both:
            self.value = tuple(self.value.tolist())
