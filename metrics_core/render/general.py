"""Writes a quantity of the graph as a general formula: with Σ and indices, for any data of the same kind."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import singledispatchmethod

import numpy as np

from metrics_core.engine import Axis, Constant, Data, Labels, Node, rules
from metrics_core.engine.arithmetic import Apply, Skill
from metrics_core.engine.choices import Clip, Pick, Same, Stack, Where
from metrics_core.engine.node import graph
from metrics_core.engine.notation import (
    APPLIED,
    PRODUCT,
    Computed,
    Form,
    Infix,
    Letter,
    Math,
    Name,
    Number,
    Over,
    grouped,
    infix,
)
from metrics_core.engine.ops.class_curves import Envelope, Rise
from metrics_core.engine.ops.distances import FORMULAS, Distance, DistanceTotal
from metrics_core.engine.ops.geometric_mean import GeometricMean, root_of_product
from metrics_core.engine.ops.huber import Huber
from metrics_core.engine.ops.intervals import AtRank, PlusMinus, Sorted, plus_minus
from metrics_core.engine.ops.selections import Largest, Quantile, Smallest
from metrics_core.engine.ops.windows import Run
from metrics_core.engine.sums import Count, Fold, Sum, Tally
from metrics_core.render.text import math_text

# The subscripts that stand for a position on each axis.
Indices = Mapping[Axis, tuple[Letter, ...]]

# A bound below this only keeps a logarithm or a quotient finite, and no textbook prints it.
_NEGLIGIBLE = 1e-6
_SPARE_LETTERS = "jlhgab"
_ONE = Number("1")


class NoFormulaError(Exception):
    """The operation is a count, a sort or a look-up, which is better said in words."""


def _is_guard(bound: Node) -> bool:
    return isinstance(bound, Constant) and bound.symbol is not None and abs(bound.value) < _NEGLIGIBLE


def particulars(node: Node) -> object:
    """What `GeneralWriter` reads of a node, besides its type, rule, symbol, axes and operands."""
    if isinstance(node, Constant):
        return node.value if node.symbol is None else _is_guard(node)
    if isinstance(node, GeometricMean):
        return node.over.size
    if isinstance(node, Fold):
        return node.over.kind, node.over.letter, node.where is None, getattr(node, "share", None)
    if isinstance(node, Pick):
        return node.along.kind, node.along.letter
    if isinstance(node, Run):
        return node.positions.start, node.positions.step
    return node.kind if isinstance(node, Distance) else None


def _computed(math: Math) -> tuple[Letter, ...]:
    subscript = Computed(math_text(math, "en").replace(" ", ""))
    subscript.math = math
    return (subscript,)


def _as_math(letters: Sequence[Letter]) -> Math:
    names = [letter.math if isinstance(letter, Computed) else Name(str(letter)) for letter in letters]
    return names[0] if len(names) == 1 else Infix(",", tuple(names))


def _applied(function: str, index: Math, argument: Math) -> Math:
    return Infix(APPLIED, (Name(function, _computed(index)), Form("group", (argument,))))


def _is_sigma(math: Math) -> bool:
    return isinstance(math, Form) and math.kind == "sum"


def _is_negated(math: Math) -> bool:
    return isinstance(math, Form) and math.kind == "minus"


def _ends_in_sigma(math: Math) -> bool:
    return _is_sigma(math) or (
        isinstance(math, Infix) and math.operator == "·" and _is_sigma(math.operands[-1])
    )


def _drops_only_zeros(node: Fold) -> bool:
    """Whether a sum's condition leaves out nothing but terms that are 0."""
    term, test = node.operands[0], node.where
    if not (isinstance(term, Apply) and isinstance(test, Apply) and test.operands[0] in term.operands):
        return False
    bound = test.operands[1]
    guards = (
        (rules.MULTIPLY, rules.UNEQUAL, 0),
        (rules.MULTIPLY, rules.GREATER, 0),
        (rules.PAIRS, rules.GREATER, 1),
    )
    return isinstance(bound, Constant) and (term.rule, test.rule, bound.value) in guards


def _fullest_part(stack: Stack) -> Node:
    """The part whose formula covers the others', which may lack a term for ties or be undefined."""
    return max(stack.operands, key=lambda part: -1 if isinstance(part, Constant) else len(graph(part)))


class GeneralWriter:
    """Writes formulas, and notes in `mentioned` and `indexed` which quantities and indices they use.

    A quantity in `inlined` gives way to its own formula. An axis in `silent` gives no subscript.
    """

    def __init__(self, silent: Collection[Axis], inlined: Collection[Node], stacked: Axis | None) -> None:
        self.silent, self.inlined, self.stacked = silent, inlined, stacked
        self.mentioned: list[Node] = []
        self.indexed: list[Axis] = []

    def letters(self, axis: Axis) -> tuple[Letter, ...]:
        if axis in self.silent:
            return ()
        letters = axis.letter
        if (
            self.stacked
            and axis.rows is None
            and self.stacked.letter == letters
            and axis.kind != self.stacked.kind
        ):
            letters = _SPARE_LETTERS[0]
        return tuple([Letter(letter) for letter in letters.split(",") if letter])

    def _at(self, axis: Axis, indices: Indices) -> tuple[Letter, ...]:
        if axis in indices:
            return indices[axis]
        self.indexed.append(axis)
        return self.letters(axis)

    def name(self, node: Node, indices: Indices) -> Name:
        symbol = node.symbol
        assert symbol is not None
        below: list[str] = [symbol.suffix] if symbol.suffix else []
        if symbol.owner and self.stacked:
            below += self._at(self.stacked, {})
        for axis in () if symbol.is_index else node.axes:
            below += self._at(axis, indices)
        return Name(symbol.text, tuple(below), symbol.tone)

    def operand(self, node: Node, indices: Indices) -> Math:
        if node.symbol is None or node in self.inlined:
            return self.formula(node, indices)
        self.mentioned.append(node)
        return self.name(node, indices)

    def definition(self, node: Node) -> Math:
        """The formula of a named quantity, whose own indices no Σ inside it may take."""
        return self.formula(node, {axis: self._at(axis, {}) for axis in node.axes})

    @singledispatchmethod
    def formula(self, node: Node, indices: Indices) -> Math:
        """A quantity in terms of its operands. Raises `NoFormulaError` if it has no formula."""
        raise NoFormulaError

    @formula.register
    def _constant(self, node: Constant, indices: Indices) -> Math:
        if node.symbol or not np.isfinite(node.value):
            raise NoFormulaError
        return Number(f"{node.value:.15g}".replace("e+", "e"))

    @formula.register
    def _labels(self, node: Labels, indices: Indices) -> Math:
        if node.symbol or node.axes != (node.classes,):
            raise NoFormulaError
        return _as_math(self._at(node.classes, indices))

    @formula.register
    def _apply(self, node: Apply, indices: Indices) -> Math:
        operands = [self._compared(node, operand, indices) for operand in node.operands]
        first, last = operands[0], operands[-1]
        if isinstance(node, Skill):
            return infix("−", _ONE, Over(first, last))
        if node.rule is rules.DIVIDE and isinstance(last, Name):
            if _is_sigma(first):
                return Infix("·", (Over(_ONE, last), first))
            if _is_negated(first) and _is_sigma(first.operands[0]):
                return Form("minus", (Infix("·", (Over(_ONE, last), first.operands[0])),))
        if node.rule is rules.MULTIPLY and _is_negated(last) and not _ends_in_sigma(first):
            return Form("minus", (node.rule.notation(first, last.operands[0]),))
        if node.rule is rules.MULTIPLY and isinstance(last, Over) and last.top == _ONE:
            return Over(first, last.bottom)
        if node.rule is rules.MULTIPLY and _ends_in_sigma(first):
            operands[0] = Form("group", (first,))
        return node.rule.notation(*operands)

    def _compared(self, node: Apply, operand: Node, indices: Indices) -> Math:
        """An operand, which in a test may be the position on an axis."""
        is_position = type(operand) is Data and operand.symbol is None and len(operand.axes) == 1
        if is_position and node.rule.on_fractions is None and operand.axes[0].names:
            return _as_math(self._at(operand.axes[0], indices))
        return self.operand(operand, indices)

    @formula.register
    def _same(self, node: Same, indices: Indices) -> Math:
        return self.operand(node.operands[0], indices)

    @formula.register
    def _stack(self, node: Stack, indices: Indices) -> Math:
        part = _fullest_part(node)
        return self.formula(part, indices) if node.symbol else self.operand(part, indices)

    @formula.register
    def _clip(self, node: Clip, indices: Indices) -> Math:
        value, *bounds = node.operands
        written = self.operand(value, indices)
        for function, bound in zip(("max", "min"), () if _is_guard(bounds[0]) else bounds, strict=False):
            written = Form(function, (written, self.operand(bound, indices)))
        return written

    @formula.register
    def _where(self, node: Where, indices: Indices) -> Math:
        # One branch may be only a convention for an edge case, which the working's notices explain.
        then, otherwise, test = node.operands
        if isinstance(then, Constant):
            return self.operand(otherwise, indices)
        if isinstance(test, Apply) and test.rule is rules.GREATER and isinstance(test.operands[1], Constant):
            return self.operand(then, indices)
        raise NoFormulaError

    @formula.register
    def _huber(self, node: Huber, indices: Indices) -> Math:
        small, large, is_small = [self.operand(operand, indices) for operand in node.operands]
        is_large = rules.GREATER.notation(*[self.operand(part, indices) for part in (node.error, node.delta)])
        return infix("+", infix("·", is_small, small), infix("·", is_large, large))

    @formula.register
    def _pick(self, node: Pick, indices: Indices) -> Math:
        source, index = node.operands
        if not node.along.letter and source.symbol:
            return self.operand(source, indices)
        if source.symbol is None and isinstance(source, Data | Count):
            raise NoFormulaError
        return self.operand(source, {**indices, node.along: self._picked(node.along, index, indices)})

    def _picked(self, along: Axis, index: Node, indices: Indices) -> tuple[Letter, ...]:
        if index.symbol:
            return _computed(self.operand(index, indices))
        if type(index) is Data and len(index.axes) == 1:
            (axis,) = index.axes
            # The same classes or samples in another selection or order, or the row or column of a cell.
            if (
                axis.kind == along.kind
                or axis.letter == along.letter == "u,v"
                or (axis.rows and along.kind == "row")
            ):
                return self._at(axis, indices)
            if axis.kind == "cell" and along.letter in axis.letter.split(","):
                return self._at(along, {})
        raise NoFormulaError

    @formula.register
    def _run(self, node: Run, indices: Indices) -> Math:
        source, start = node.operands[0], node.positions.start
        if node.positions.step != 1:
            raise NoFormulaError
        here = self._at(node.axes[0], indices)
        shifted = _computed(infix("+", _as_math(here), Number(str(start)))) if start else here
        return self.operand(source, {source.axes[0]: shifted})

    def _range(self, node: Fold, indices: Indices, by: Labels | None) -> tuple[Math, Indices]:
        """What stands under a Σ, and the indices inside it."""
        letters = self._at(node.over, {})
        if not letters:
            raise NoFormulaError
        taken = {letter for axis in node.axes for letter in self._at(axis, indices)}
        taken.update(letter for bound in indices.values() for letter in bound)
        if taken.intersection(letters):
            letters = tuple([Letter(spare) for spare in _SPARE_LETTERS if spare not in taken][: len(letters)])
        inside, tests = {**indices, node.over: letters}, []
        if by is not None:
            label = self.operand(by, {by.axes[0]: letters})
            tests.append(infix("=", label, _as_math(self._at(by.classes, indices))))
        if node.where is not None and not _drops_only_zeros(node):
            test = self.operand(node.where, inside)
            is_test = isinstance(test, Form) and test.kind == "test"
            tests.append(test.operands[0] if is_test else infix("=", test, _ONE))
        index = _as_math(letters)
        if tests:
            index = Infix(":", (index, tests[0] if len(tests) == 1 else Infix(",", tuple(tests))))
        return index, inside

    def _sigma(self, node: Fold, indices: Indices, by: Labels | None) -> Math:
        index, inside = self._range(node, indices, by)
        term = self.operand(node.operands[0], inside)
        if _is_negated(term):
            return Form("minus", (Form("sum", (index, term.operands[0])),))
        return Form("sum", (index, grouped(term, PRODUCT)))

    @formula.register
    def _sum(self, node: Sum, indices: Indices) -> Math:
        is_weighted_count = isinstance(node.operands[0], Data) and (node.where or node.by)
        if isinstance(node, Tally) or (node.symbol and is_weighted_count):
            raise NoFormulaError
        return self._sigma(node, indices, node.by)

    @formula.register
    def _distance_total(self, node: DistanceTotal, indices: Indices) -> Math:
        return self._sigma(node, indices, node.labels)

    @formula.register
    def _largest(self, node: Largest, indices: Indices) -> Math:
        index, inside = self._range(node, indices, None)
        function = "min" if isinstance(node, Smallest) else "max"
        return _applied(function, index, self.operand(node.operands[0], inside))

    @formula.register
    def _geometric_mean(self, node: GeometricMean, indices: Indices) -> Math:
        places = [{**indices, node.over: (Letter(place + 1),)} for place in range(node.over.size)]
        return root_of_product([self.operand(node.operands[0], at) for at in places])

    @formula.register
    def _envelope(self, node: Envelope, indices: Indices) -> Math:
        axis, later = node.axes[0], (Letter(_SPARE_LETTERS[0]),)
        index = infix("≥", _as_math(later), _as_math(self._at(axis, indices)))
        return _applied("max", index, self.operand(node.operands[0], {**indices, axis: later}))

    @formula.register
    def _rise(self, node: Rise, indices: Indices) -> Math:
        axis, source = node.axes[0], node.operands[0]
        before = _computed(infix("−", _as_math(self._at(axis, indices)), _ONE))
        return infix("−", self.operand(source, indices), self.operand(source, {**indices, axis: before}))

    @formula.register
    def _quantile(self, node: Quantile, indices: Indices) -> Math:
        if node.share != 0.5 or node.weights is not None:
            raise NoFormulaError
        index, inside = self._range(node, indices, None)
        return _applied("median", index, self.operand(node.operands[0], inside))

    @formula.register
    def _plus_minus(self, node: PlusMinus, indices: Indices) -> Math:
        return plus_minus(*[self.operand(operand, indices) for operand in node.operands])

    @formula.register
    def _sorted(self, node: Sorted, indices: Indices) -> Math:
        return _applied("sort", _as_math(self._at(node.axes[0], indices)), self.operand(node.operands[0], {}))

    @formula.register
    def _at_rank(self, node: AtRank, indices: Indices) -> Math:
        values, rank = node.operands
        return self.operand(values, {values.axes[0]: _computed(self.operand(rank, indices))})

    @formula.register
    def _distance(self, node: Distance, indices: Indices) -> Math:
        coordinates, symbol = node.points.axes[1], node.points.symbol
        assert symbol is not None
        first, second = [Data(np.ones((1, 1)), (axis, coordinates)).named(symbol) for axis in node.axes]
        return self.formula(FORMULAS[node.kind](first, second, coordinates), indices)
