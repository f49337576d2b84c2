"""A working with its results left blank, and how a learner's entries are marked."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Cell, Constant, CountVsThreshold, Data, Node, Stack
from metrics_core.engine.node import graph
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import PLACES_ASKED, Answer, typed_answer
from metrics_core.practice.rounding import Entries, half_up, reworked, rounded_workings

# Read straight off the data, or too long to do by hand.
_NOT_ASKED = frozenset(
    [
        "classes",
        "labels",
        "rows",
        "period",
        "deviation_x_square",
        "deviation_y_square",
        "rank_x_square",
        "rank_y_square",
        "rank_product",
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
        "positive_probability",
        "sign",
        "cut",
        "class_place",
        "penalty",
        "chance_count",
        "agreed",
        "gain",
        "ideal_gain",
        "grade",
        "ideal_grade",
        "is_relevant",
        "found_so_far",
        "recall_at_rank",
        "rank",
        "true_ahead",
        "false_ahead",
        "false_labels",
        "distance",
        "to_cluster",
        "separation",
        "likeness",
        "is_tp",
        "is_fp",
        "is_fn",
        "sorted_score",
        "sentence_matches",
        "sentence_ngrams",
        "sentence_length",
        "sentence_reference_length",
        "unmatched_orders",
        # Equally short alignments may divide the edits differently.
        "substitutions",
        "deletions",
        "insertions",
    ]
)
_GIVEN = frozenset({"expected_information"})
_COUNTED_FIRST = "tp", "fp", "fn", "tn", "all_ways"
GIVEN_PLACES = 5
_MOST_IN_A_GROUP = 16

# Nobody works more than this by hand, and redoing it with rounded steps would be slow.
_MOST_CELLS_BY_HAND = 20_000
_MOST_OPERATIONS_BY_HAND = 400

Mark = Literal["", "right", "early", "carried", "rough", "truncated", "wrong", "unreadable"]
# The marks of an entry that counts as right. `early` differs only through the rounding of earlier steps.
ACCEPTED = ("right", "early")


@dataclass(frozen=True, slots=True)
class Group:
    """The blanks of one quantity."""

    quantity: Node
    cells: list[Cell]


def _in_order_of_working(score: Node) -> list[Node]:
    """The graph, operands first. The outcomes are all counted before any is used, as on paper."""
    named = [(node.symbol.id, node) for node in graph(score) if node.symbol and not node.symbol.suffix]
    return graph(*[node for count in _COUNTED_FIRST for id, node in named if id == count], score)


class Exercise:
    """A working with blanks. Entries need three decimals if `has_set_places`, else the digits typed."""

    def __init__(self, derivation: Derivation, has_set_places: bool = True) -> None:
        derivation.require_intact_inputs()
        self.derivation, self.has_set_places = derivation, has_set_places
        self.groups, self.given = list[Group](), list[Cell]()
        nodes, asked = _in_order_of_working(derivation.score), set[str]()
        self._is_by_hand = (
            len(nodes) <= _MOST_OPERATIONS_BY_HAND
            and max(math.prod(node.shape) for node in nodes) <= _MOST_CELLS_BY_HAND
        )
        # A quantity that is worked out apart for each class has a node for each.
        alike = Counter(node.symbol.id for node in nodes if node.symbol and node.symbol.owner)
        for node in filter(self._is_asked, nodes):
            if node.symbol and node.symbol.owner and alike[node.symbol.id] > _MOST_IN_A_GROUP:
                continue
            cells = [Cell(node, dict(zip(node.axes, at, strict=True))) for at in np.ndindex(node.shape)]
            if node.symbol and node.symbol.id in _GIVEN:
                self.given += cells
                continue
            # A graph may hold one quantity twice, laid along different axes.
            cells = [cell for cell in cells if cell.key not in asked and math.isfinite(node.number(cell.at))]
            if cells:
                self.groups.append(Group(node, cells))
                asked.update(cell.key for cell in cells)
        self.steps = [group.quantity for group in self.groups]
        self._as_printed: Entries = {
            cell.quantity: {tuple(cell.at.values()): round(cell.quantity.number(cell.at), GIVEN_PLACES)}
            for cell in self.given
            if has_set_places
        }

    def _is_asked(self, node: Node) -> bool:
        symbol, score = node.symbol, self.derivation.score
        # A stack's cells are asked for as its parts.
        if symbol is None or isinstance(node, Stack) or math.prod(node.shape) > _MOST_IN_A_GROUP:
            return False
        if node is score:
            return True
        if self.derivation.asked is not None:
            return symbol.id in self.derivation.asked
        # A running count down the sorted scores is read straight off them.
        if isinstance(node, CountVsThreshold) and node.axes[0].kind == "threshold":
            return False
        is_only_row = node.axes == (self.derivation.rows,) and node.shape == (1,)
        is_score_again = is_only_row and score.symbol is not None and symbol.id == score.symbol.id
        return not (isinstance(node, Data | Constant) or symbol.id in _NOT_ASKED or is_score_again)

    def early_rounded_answers(self) -> list[float]:
        """The other answers that come from rounding the steps to the places asked."""
        score, steps = self.derivation.score, [*self._as_printed, *self.steps]
        values = {
            working[score].item() for working in rounded_workings(steps, self._as_printed, PLACES_ASKED)
        }
        answers = {
            half_up(np.asarray(value), PLACES_ASKED).item() for value in values if math.isfinite(value)
        }
        return sorted(
            answer
            for answer in answers
            if not Answer(answer, 10.0**-PLACES_ASKED).is_right_for(float(self.derivation), True)
        )

    def mark(self, typed: Mapping[str, str]) -> dict[str, Mark]:
        """Mark the `typed` entries, by cell. One that follows rightly from an earlier slip is `carried`."""
        marks: dict[str, Mark] = {}
        entries: dict[Node, dict[tuple[int, ...], float]] = {}
        slipped: set[Node] = set()
        for group in self.groups:
            node, numbers = group.quantity, {}
            # Each is worked out at most once for a group, and only if an entry is not simply right.
            workings = cache(partial(self._values_of, node, dict(entries)))
            for cell in group.cells:
                text = typed.get(cell.key, "").strip()
                try:
                    answer = typed_answer(text)
                except TypingError:
                    marks[cell.key] = "unreadable" if text else ""
                    continue
                marks[cell.key] = self._marked(answer, cell, workings, slipped - {node})
                numbers[tuple(cell.at.values())] = answer.value
                if marks[cell.key] not in ACCEPTED:
                    slipped.add(node)
            if numbers:
                entries[node] = numbers
        return marks

    def _values_of(self, step: Node, entries: Entries, is_from_entries: bool) -> list[Array]:
        """What a step comes to after the learner's entries or the right values, in full or rounded."""
        if is_from_entries and not entries:
            return []
        steps = [*self._as_printed, *self.steps[: self.steps.index(step) + 1]]
        start = entries if is_from_entries else {}
        workings: list[dict[Node, Array]] = []
        for known in [start, {**self._as_printed, **start}] if self._as_printed else [start]:
            if known:
                workings.append(reworked(steps, known))
            if self._is_by_hand:
                for places in (3, 4) if self.has_set_places else (2, 3, 4):
                    workings += rounded_workings(steps, known, places)
        return [working[step] for working in workings]

    def _marked(
        self, answer: Answer, cell: Cell, workings: Callable[[bool], list[Array]], slipped: set[Node]
    ) -> Mark:
        def follows(is_from_entries: bool) -> bool:
            values = [float(each[tuple(cell.at.values())]) for each in workings(is_from_entries)]
            return any(answer.is_right_for(value, self.has_set_places) for value in values)

        right = cell.quantity.number(cell.at)
        if answer.is_right_for(right, self.has_set_places):
            return "right"
        # Rounding every step of a tiny score gives 0, which shows no method.
        if follows(False) and (answer.value or self.has_set_places):
            return "early"
        if follows(True):
            return "early" if slipped.isdisjoint(graph(cell.quantity)) else "carried"
        if answer.is_near(right) and not (answer.is_half_dropped_from(right) and answer.is_start_of(right)):
            return "rough"
        return "truncated" if answer.is_start_of(right) else "wrong"
