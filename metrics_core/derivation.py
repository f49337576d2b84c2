"""What a metric returns: its value, and the working behind it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from metrics_core.engine import Axis, Cell, Data, Node
from metrics_core.engine.data import take_ownership
from metrics_core.engine.exact import Real, as_float
from metrics_core.engine.node import graph
from metrics_core.engine.ops.precision import relative_error
from metrics_core.engine.sums import EXACT_CELLS
from metrics_core.inputs.errors import InputError
from metrics_core.lazy import cached_property
from metrics_core.locales import Code, Label, Phrase
from metrics_core.printable import Printable
from metrics_core.render.numerals import score_text
from metrics_core.render.steps import Lines, Notice, Step, StepTable

_QUICKLY_REWORKED_ROWS = 200
_INPUT_TONES = ("true", "predicted", "group", "weight")


def _has_drifted(worked: Real, computed: float) -> bool:
    return not math.isnan(computed) and not math.isclose(
        as_float(worked), computed, rel_tol=1e-7, abs_tol=1e-12
    )


def _by_id(nodes: Sequence[Node]) -> dict[str, Node]:
    """The first quantity with each id."""
    return {node.symbol.id: node for node in reversed(nodes) if node.symbol}


def _copies(parts: Sequence[Node]) -> Iterable[Any]:
    return (part.values().copy() if part.axes else part.values().item() for part in parts)


@dataclass(frozen=True, slots=True)
class Bundle:
    """A result that is more than a score: a tuple, a matrix, a curve or a report.

    `arrange` lays the values of `parts` out as scikit-learn does. `table` shows them, unless they are few.
    `hand_over` gives those values, in arrays of the caller's own.
    """

    parts: Sequence[Node]
    arrange: Callable[..., Any] = lambda *values: values
    table: Callable[[], StepTable] | None = None
    hand_over: Callable[[Sequence[Node]], Iterable[Any]] = _copies


class Derivation(Printable):
    """What every metric returns: a result, and the graph that computed it.

    Nothing is written until the working is asked for, with `to_text` or another printer. Jupyter displays it.

    Attributes:
        metric: The name of the function.
        value: What scikit-learn returns, in the same shape. `float(d)` gives it as one number.

    Example:
        >>> import metrics_core as mc
        >>> d = mc.accuracy_score([0, 1, 1], [0, 1, 0])
        >>> round(d.value, 4), d.exact
        (0.6667, Fraction(2, 3))
    """

    # The ids of the quantities that an exercise leaves blank, if not all that can be worked by hand.
    asked: frozenset[str] | None = None
    # A significance test's statistic, which books compare with a critical value in place of finding p.
    statistic: Node | None = None

    def __init__(
        self,
        metric: str,
        result: Node | Bundle,
        rows: Axis,
        explain: Callable[[], Iterable[Step]],
        as_array: bool = False,
        options: Mapping[str, Any] | None = None,
        basis: object = None,
        record: Any = None,
    ) -> None:
        """`options` are those that decide the graph's shape, which a diagnosis varies.

        `basis` is what built the graph, for a picture or a mistake that needs more of the same.
        `record` is the `Metric` of a formula, which need not be in the catalogue.
        """
        self.metric, self.rows, self.options, self.basis = metric, rows, options or {}, basis
        self._explain, self._is_array, self.record = explain, as_array, record
        self._bundle = result if isinstance(result, Bundle) else None
        self.results = result.parts if isinstance(result, Bundle) else (result,)
        self.score = self.results[0]
        self.value: Any
        with np.errstate(all="ignore"):
            if self._bundle:
                self.value = self._bundle.arrange(*self._bundle.hand_over(self.results))
            else:
                values = self.score.values()
                self.value = np.array(values, float, ndmin=1) if as_array else float(values.item())

    @property
    def title(self) -> Phrase:
        """The metric's name for a reader."""
        if self.record and self.record.lesson:
            return Phrase("custom.meaning", meaning=self.record.lesson["title"])
        return Phrase(f"{self.metric}.title")

    @property
    def is_score(self) -> bool:
        """Whether the value is one number, or one for each class or output."""
        return self._bundle is None

    def __float__(self) -> float:
        return float(np.asarray(self.value).item())

    def __repr__(self) -> str:
        return f"<Derivation {self.metric} = {self.value}>"

    @cached_property
    def _inputs_are_intact(self) -> bool:
        if not [node for node in self._graph if node.is_recipe]:
            return True
        with np.errstate(all="ignore"):
            return take_ownership(*self.results)

    @cached_property
    def _graph(self) -> list[Node]:
        return graph(*self.results)

    def require_intact_inputs(self) -> None:
        """Copy any large input that was borrowed, and raise `InputError` if it has changed since the call.

        Example:
            >>> mc.max_error([3, 5], [2, 8]).require_intact_inputs()
        """
        if not self._inputs_are_intact:
            raise InputError("changed", self.metric)

    @cached_property
    def cells(self) -> list[Cell]:
        """The numbers of the result, unless it is a table of them."""
        if self._bundle and self._bundle.table:
            return []
        return [
            Cell(node, dict(zip(node.axes, at, strict=True)))
            for node in self.results
            for at in product(*map(range, node.shape))
        ]

    @cached_property
    def numbers(self) -> list[float]:
        """The value of each of `cells`."""
        return (
            [float(v) for node in self.results for v in node.values().ravel().tolist()] if self.cells else []
        )

    @cached_property
    def worked_values(self) -> list[Real]:
        """The value that the working ends on for each of `cells`, for a headline that `score_text` writes.

        No step is built and no input is copied. Many rows are added up in fractions only if that could
        change the headline.

        Example:
            >>> mc.accuracy_score([0, 1, 1], [0, 1, 0]).worked_values
            [Fraction(2, 3)]
        """
        if self._floats_give_the_headline():
            return list(self.numbers)
        with np.errstate(all="ignore"):
            worked = [cell.quantity.exact(cell.at) for cell in self.cells]
        if any(map(_has_drifted, worked, self.numbers)):
            # A borrowed array that was changed would look just like this.
            self.require_intact_inputs()
        return worked

    def _floats_give_the_headline(self) -> bool:
        # With more rows than these, the working's own sums are floats.
        if (
            not _QUICKLY_REWORKED_ROWS < self.rows.size <= EXACT_CELLS
            or self.rows.block_size
            or not self.cells
        ):
            return False
        error = max(map(relative_error, self.results))
        return error < 1e-6 and all(
            len({score_text(number * (1 + shift)) for shift in (-error, 0, error)}) == 1
            for number in self.numbers
        )

    @cached_property
    def _exact_values(self) -> list[Real]:
        self.require_intact_inputs()
        return [cell.quantity.exact(cell.at) for cell in self.cells]

    @property
    def exact(self) -> Fraction | tuple[Fraction, ...] | None:
        """The value as a fraction, or a tuple of them; None unless it is known to be rational.

        Example:
            >>> mc.mean_absolute_error([0.1, 0.2, 0.3], [0, 0, 0]).exact
            Fraction(1, 5)
        """
        fractions = tuple(value for value in self._exact_values if isinstance(value, Fraction))
        if not fractions or len(fractions) < len(self._exact_values):
            return None
        return fractions if self._is_array or self._bundle else fractions[0]

    @cached_property
    def steps(self) -> list[Step]:
        """The steps of the working, each with a stable `id`.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> [step.id for step in d.steps]
            ['regression.absolute_error', 'regression.mae']
        """
        self.require_intact_inputs()
        steps = list(self._explain())
        steps[-1].parts += tuple(self._float_drift())
        return steps

    def _float_drift(self) -> Iterable[Notice]:
        """Floating point can visibly miss the arithmetic of the numbers as typed."""
        for worked, computed in zip(self._exact_values, self.numbers, strict=True):
            if _has_drifted(worked, computed):
                return [Notice("float_drift", {"value": Code(repr(computed))})]
        return []

    @property
    def notices(self) -> list[Notice]:
        """The working's remarks on 0/0, clipping, ties and the like, each with an `id` and its `rows`.

        Example:
            >>> d = mc.precision_score([1, 0], [0, 0])
            >>> [notice.id for notice in d.notices]
            ['zero_division']
        """
        return [notice for step in self.steps for notice in step.notices]

    @cached_property
    def quantities(self) -> list[Node]:
        """Everything that the score or a line of the working depends on, operands first."""
        parts = [part for step in self.steps for part in step.parts]
        return graph(*self.results, *[part.quantity for part in parts if isinstance(part, Lines)])

    def quantity(self, id: str) -> Node | None:
        """Look up a named quantity of the working.

        Args:
            id: The id of its symbol.

        Returns: The first quantity with that id, or None.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> d.quantity("absolute_error").values().tolist()
            [1.0, 3.0]
        """
        self.require_intact_inputs()

        # Most are behind the result, and can be had without working the steps out.
        return self._behind_result.get(id) or self._in_working.get(id)

    @cached_property
    def _behind_result(self) -> dict[str, Node]:
        return _by_id(self._graph)

    @cached_property
    def _in_working(self) -> dict[str, Node]:
        return _by_id(self.quantities)

    @cached_property
    def inputs(self) -> list[Data]:
        """The arguments that have a value for each row: the truth, the prediction, any others."""
        self.require_intact_inputs()
        found = [node for node in self._graph if isinstance(node, Data) and node.argument]
        return sorted(
            (data for data in found if data.axes[0] is self.rows),
            key=lambda data: _INPUT_TONES.index(data.symbol.tone if data.symbol else ""),
        )

    @property
    def scored_class(self) -> Label | None:
        """The class that a lone column of scores belongs to."""
        positive = next(
            (step.facts.get("positive") for step in self.steps if step.id.startswith("scores.")), None
        )
        return positive if isinstance(positive, Label) else None

    @property
    def answer(self) -> Sequence[Node] | StepTable:
        """The result as a working opens with it."""
        return self._bundle.table() if self._bundle and self._bundle.table else self.results

    @property
    def _exact_as_text(self) -> str | list[str | None] | None:
        exact = [str(value) if isinstance(value, Fraction) else None for value in self._exact_values]
        return (exact or None) if self._is_array or self._bundle else exact[0]
