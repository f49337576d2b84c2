"""Matching detections to true boxes, in every image and class and at every threshold at once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from metrics_core.engine.arithmetic import Quantity
from metrics_core.engine.axes import Axis, Position
from metrics_core.engine.data import Labels
from metrics_core.engine.node import Array, Block, Node

# Decimal coordinates can leave an IoU of exactly 1/2 just below 0.5 in floating point.
IOU_TOLERANCE = 1e-10


class Outcome(IntEnum):
    MATCHED = 0
    DUPLICATE = 1
    LOW_OVERLAP = 2
    NO_BOX = 3
    IGNORED = 4
    PAST_LIMIT = 5


def occurrence_numbers(keys: Array) -> Array:
    """For each key, how many equal keys come before it."""
    order = keys.argsort(kind="stable")
    in_order, places = keys[order], np.empty(len(keys), np.int64)
    places[order] = np.arange(len(keys)) - in_order.searchsorted(in_order)
    return places


def _run_starts(keys: Array) -> Array:
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    return is_first.nonzero()[0]


@dataclass(frozen=True, slots=True)
class Pairs:
    """Each detection against each true box of its image and class. Detections are in score order."""

    detections: Axis
    # For each detection: a number for its image and class, and whether too many of those come before it.
    group: Array
    is_past_limit: Array
    # For each pair: its detection, the row of its true box, and whether that box is one to ignore.
    detection: Array
    box: Array
    is_ignored: Array


class Matching(Quantity):
    """The `Outcome` of each detection at each threshold.

    A detection takes the box with which it has the highest IoU. If an earlier detection has that box, then
    with `falls_back` it takes the best box that is still free, and a box to ignore only as a last resort.
    """

    __slots__ = ("_solved", "falls_back", "pairs")

    def __init__(
        self,
        iou: Quantity,
        threshold: Quantity,
        pairs: Pairs,
        falls_back: bool,
        scores: Quantity,
        *labels: Labels,
    ) -> None:
        """`scores` and `labels` have a value for each box, and decided the pairs and their order."""
        Node.__init__(self, (pairs.detections, *threshold.axes), (iou, threshold, scores, *labels))
        self.pairs, self.falls_back = pairs, falls_back
        self._solved: dict[str, Array] = {}

    def kernel(self, block: Block | None) -> Array:
        pairs, iou = self.pairs, self.operands[0].values()
        thresholds = self.operands[1].values().reshape(-1) * (1 - IOU_TOLERANCE)
        outcomes = np.full((pairs.detections.size, len(thresholds)), Outcome.NO_BOX, np.uint8)
        outcomes[pairs.is_past_limit] = Outcome.PAST_LIMIT
        outcomes[pairs.detection] = Outcome.LOW_OVERLAP
        # Each detection's candidates, the best first. In a tie VOC takes the first box, COCO the last.
        near = (iou >= thresholds.min()).nonzero()[0]
        near = near[
            np.lexsort((-near if self.falls_back else near, -iou[near].round(10), pairs.detection[near]))
        ]
        if not self.falls_back:
            near = near[_run_starts(pairs.detection[near])]
        reaches, ignored = iou[near, None] >= thresholds, pairs.is_ignored[near, None]
        wins = (self._greedy_wins if self.falls_back else self._best_box_wins)(near, reaches & ~ignored)
        starts = _run_starts(pairs.detection[near])
        choosers = pairs.detection[near[starts]]
        theirs = outcomes[choosers]
        for outcome, holds in (
            (Outcome.DUPLICATE, reaches),
            (Outcome.IGNORED, reaches & ignored),
            (Outcome.MATCHED, wins),
        ):
            theirs[np.logical_or.reduceat(holds, starts)] = outcome
        outcomes[choosers] = theirs
        self._solved |= {"near": near, "wins": wins}
        return outcomes.reshape(self.shape)

    def _best_box_wins(self, near: Array, claims: Array) -> Array:
        """With one candidate for each detection, a box goes to the first that claims it."""
        wins = np.zeros_like(claims)
        for threshold, column in enumerate(claims.T):
            (claiming,) = column.nonzero()
            wins[claiming[occurrence_numbers(self.pairs.box[near[claiming]]) == 0], threshold] = True
        return wins

    def _greedy_wins(self, near: Array, claims: Array) -> Array:
        """The first detection of every image and class chooses, then the second of each, and so on."""
        wins = np.zeros_like(claims)
        if not len(near):
            return wins
        detection, box = self.pairs.detection[near], self.pairs.box[near]
        choosers = detection[_run_starts(detection)]
        turn = occurrence_numbers(self.pairs.group[choosers])[choosers.searchsorted(detection)]
        by_turn, is_free = turn.argsort(kind="stable"), np.ones((box.max() + 1, claims.shape[1]), bool)
        stops = np.bincount(turn).cumsum().tolist()
        for start, stop in zip([0, *stops], stops, strict=False):
            now = by_turn[start:stop]
            boxes, whose = box[now], detection[now]
            open_to = claims[now] & is_free[boxes]
            # A candidate wins if none of its detection's better ones is open.
            before = open_to.cumsum(axis=0) - open_to
            wins[now] = won = open_to & (before == before[whose.searchsorted(whose)])
            is_free[boxes] &= ~won
        return wins

    def pairs_of(self, detection: int) -> range:
        return range(*self.pairs.detection.searchsorted([detection, detection + 1]).tolist())

    def deciding_pair(self, at: Position) -> int | None:
        """The pair behind a detection's outcome: its match, or else its best box."""
        if not self._solved:
            self.kernel(None)
        pairs, iou, outcome = self.pairs, self.operands[0], self.number(at)
        own = self.pairs_of(at[pairs.detections])
        if len(own) < 2:
            return own[0] if own else None
        near, wins = self._solved["near"], self._solved["wins"]
        (candidates,) = ((near >= own.start) & (near < own.stop)).nonzero()
        if outcome == Outcome.MATCHED:
            candidates = candidates[wins[candidates, at[self.axes[1]] if self.axes[1:] else 0]]
        elif outcome != Outcome.LOW_OVERLAP:
            candidates = candidates[pairs.is_ignored[near[candidates]] == (outcome == Outcome.IGNORED)]
        if len(candidates):
            return int(near[candidates[0]])
        return max(own, key=lambda pair: iou.number({iou.axes[0]: pair}))

    def reads(self, wanted: Array) -> Iterable[tuple[Node, Array]]:
        """An outcome depends on the detection's own pairs, and on the earlier ones of its image and class."""
        pairs, (iou, threshold, *of_boxes) = self.pairs, self.operands
        asked = np.flatnonzero(wanted.reshape(len(wanted), -1).any(axis=1))
        groups = np.unique(pairs.group, return_inverse=True)[1]
        last = np.full(len(groups), -1)
        np.maximum.at(last, groups[asked], asked)
        is_read = np.arange(len(groups)) <= last[groups]
        assert pairs.detections.rows
        scored, is_paired = np.zeros(of_boxes[0].shape, bool), is_read[pairs.detection]
        scored[pairs.detections.rows()[is_read]] = True
        labelled = scored.copy()
        labelled[pairs.box[is_paired]] = True
        return [
            (iou, is_paired),
            (threshold, np.asarray(wanted.any(axis=0))),
            (of_boxes[0], scored),
            *[(labels, labelled) for labels in of_boxes[1:]],
        ]
