"""A working with its results left blank, and how a learner's entries are marked."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Cell, Constant, Data, Node, Stack
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import substituted
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import Answer, typed_answer

# Read straight off the data, or too long to do by hand.
_NOT_ASKED = frozenset(
    [
        "classes",
        "labels",
        "rows",
        "clusters",
        "class_pairs",
        "cell_count",
        "true_size",
        "predicted_size",
        "cluster_size",
        "expected_cell",
        "higher",
        "tied_later",
        "wrong_side",
        "outcome",
        "sign",
        "cut",
        "class_place",
        "penalty",
        "chance_count",
        "agreed",
        "gain",
        "ideal_gain",
        "rank",
        "true_ahead",
        "false_ahead",
        "false_labels",
        "distance",
        "to_cluster",
        "separation",
        "likeness",
    ]
)
_GIVEN = frozenset({"expected_information"})
_MOST_IN_A_GROUP = 16

Mark = Literal["", "right", "carried", "rough", "wrong", "unreadable"]


def finest_unit(value: float) -> float:
    """Answers are held to three decimals, or to four digits from 10 up."""
    return 10.0 ** max(-3, math.floor(math.log10(abs(value))) - 3) if value and math.isfinite(value) else 1e-3


@dataclass(frozen=True, slots=True)
class Group:
    """The blanks of one quantity."""

    quantity: Node
    cells: list[Cell]


class Exercise:
    def __init__(self, derivation: Derivation) -> None:
        derivation.require_intact_inputs()
        self.derivation, self.groups, self.given = derivation, list[Group](), list[Cell]()
        for node in graph(derivation.score):
            symbol, is_score = node.symbol, node is derivation.score
            # A stack's cells are asked for as its parts.
            if (
                symbol is None
                or isinstance(node, Stack)
                or (not is_score and (isinstance(node, Data | Constant) or symbol.id in _NOT_ASKED))
            ):
                continue
            if math.prod(node.shape) <= _MOST_IN_A_GROUP:
                cells = [Cell(node, dict(zip(node.axes, at, strict=True))) for at in np.ndindex(node.shape)]
                if symbol.id in _GIVEN:
                    self.given += cells
                elif cells := [cell for cell in cells if math.isfinite(node.number(cell.at))]:
                    self.groups.append(Group(node, cells))

    def mark(self, typed: Mapping[str, str]) -> dict[str, Mark]:
        """`typed` is keyed by cell. An entry that follows rightly from an earlier slip is `carried`."""
        marks: dict[str, Mark] = {}
        own: dict[Node, Node] = {}
        slipped: set[Node] = set()
        for group in self.groups:
            node = group.quantity
            with np.errstate(all="ignore"):
                followed = np.array(substituted(node, own).values(), float)
            has_slip = not slipped.isdisjoint(graph(node))
            for cell in group.cells:
                index, text = tuple(cell.at.values()), typed.get(cell.key, "").strip()
                try:
                    answer = typed_answer(text)
                except TypingError:
                    marks[cell.key] = "unreadable" if text else ""
                    continue
                marks[cell.key] = _marked(answer, node.number(cell.at), float(followed[index]), has_slip)
                followed[index] = answer.value
                if marks[cell.key] != "right":
                    slipped.add(node)
            own[node] = Data(followed, node.axes)
        return marks


def _marked(answer: Answer, right: float, followed: float, has_slip: bool) -> Mark:
    def fits(value: float) -> bool:
        return answer.is_rounding_of(value, finest_unit(value)) or answer.is_start_of(
            value, finest_unit(value)
        )

    if fits(right):
        return "right"
    if fits(followed):
        # Without a slip, the only difference is the rounding of earlier entries.
        return "carried" if has_slip else "right"
    return "rough" if answer.is_near(right) else "wrong"
