"""Whether a drawn table makes a problem of the same character and difficulty as the teacher's."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

from metrics_core.homework.calls import Solver
from metrics_core.homework.drawing import table_like
from metrics_core.homework.plan import Question, Table
from metrics_core.homework.solution import Solution
from metrics_core.homework.variant import answer_text
from metrics_core.inputs.errors import InputError
from metrics_core.practice.problems import is_trivial
from metrics_core.seeded_random import SeededRandom

# What a fault weighs. A hidden mistake weighs 1.
UNDEFINED, POOR = 1_000_000, 1_000
_TRIES_FOR_A_SHAPE = 40
# How far an answer may be from the teacher's. A ratio of a few counts moves in large steps.
_AUC_REACH, _RATIO_REACH, _FACTOR = 0.121, 0.251, 2


def _auc(table: Table, positive: int) -> float:
    positives, negatives = [
        [score for label, score in zip(table.true, table.predicted, strict=True) if label == side]
        for side in (positive, 1 - positive)
    ]
    return sum([(p > n) + (p >= n) for p in positives for n in negatives]) / (
        2 * len(positives) * len(negatives)
    )


def _is_like(solution: Solution, model: float) -> bool:
    value, symbol = solution.value, solution.derivation.score.symbol
    if value * model < 0 or value in (0, 1) or (is_trivial(value) and not is_trivial(model)):
        return False
    if symbol and symbol.is_ratio and abs(model) <= 1:
        return abs(value - model) <= _RATIO_REACH
    return not model or 1 / _FACTOR <= value / model <= _FACTOR


def _weight(value: float, solution: Solution) -> int:
    """How much it matters that a mistake gives this value. A student may round to only two places."""
    if not solution.is_apart(value):
        return 1
    if not math.isfinite(value):
        return 0
    rounded = f"{solution.value + 1e-9:.2f}"
    if answer_text(value) == f"{rounded}0":
        return POOR
    return abs(solution.value) >= 0.1 and f"{value + 1e-9:.2f}" == rounded


class Judge:
    def __init__(self, solver: Solver, model: Table) -> None:
        self._solver, self._model, self._positive = solver, model, solver.situation.positive or 0
        self._asked = [question for question in solver.situation.questions if question.kind == "metric"]
        self._answers = [solver.solve(question, model).value for question in self._asked]
        self._auc = _auc(model, self._positive) if model.kind == "scores" else 0
        # For each metric asked, the mistakes to look for. None is all of them.
        self._watched: Sequence[set[str] | None] = [None] * len(self._asked)
        self._allowed = math.inf

    def _part_faults(self, question: Question, table: Table) -> int:
        matrices = [self._solver.counts(table, threshold) for threshold in question.thresholds]
        faults = sum(not all(map(sum, zip(*counts, strict=True))) for counts in matrices)
        if question.kind == "curve" and len(matrices) > 1:
            # No point is repeated, and the curve moves along both axes.
            faults += len(matrices) - len(set(matrices))
            faults += sum(len(set(rows)) == 1 for rows in zip(*matrices, strict=True))
        return faults

    def _shape_faults(self, table: Table) -> int:
        """Those of scores that counting alone shows."""
        if table.kind != "scores":
            return 0
        auc = _auc(table, self._positive)
        is_unlike = abs(auc - self._auc) > _AUC_REACH or auc <= 0.5 < self._auc
        # It counts double, so that a table of another character is the last resort.
        return 2 * is_unlike + sum(self._part_faults(q, table) for q in self._solver.situation.questions)

    def shaped(self, rng: SeededRandom, spread: int) -> Table:
        """The first drawn table of the right shape, or else the nearest to it. No metric is worked out."""
        best, least = self._model, math.inf
        for _ in range(_TRIES_FOR_A_SHAPE):
            table = table_like(self._model, len(self._solver.names), rng, spread)
            if (faults := self._shape_faults(table)) < least:
                best, least = table, faults
            if not least:
                break
        return best

    def _solutions(self, table: Table) -> list[Solution] | None:
        """None if an answer is undefined."""
        try:
            solutions = [self._solver.solve(question, table) for question in self._asked]
        except InputError:
            return None
        return solutions if all(math.isfinite(solution.value) for solution in solutions) else None

    def faults(self, table: Table) -> int:
        """How poor a problem a table makes: undefined answers, then unlike ones, then hidden mistakes."""
        if (solutions := self._solutions(table)) is None:
            return UNDEFINED
        unlike = sum(not _is_like(*pair) for pair in zip(solutions, self._answers, strict=True))
        faults = POOR * (self._shape_faults(table) + unlike)
        if faults > self._allowed:
            # It is turned down whatever its mistakes give.
            return faults + POOR - 1
        for question in self._solver.situation.questions:
            if question.kind == "matrix":
                counts = self._solver.counts(table, next(iter(question.thresholds), None))
                faults += counts == tuple(zip(*counts, strict=True))
        for solution, ids in zip(solutions, self._watched, strict=True):
            if faults > self._allowed:
                break
            faults += sum(
                weight for _, weight in {(f.id, _weight(f.value, solution)) for f in solution.screened(ids)}
            )
        return faults

    def standard(self, trials: Sequence[Table]) -> int:
        """The faults to allow. From now on, only mistakes that came near an answer are looked for.

        Some mistakes show on few tables of this shape, or on none. Insisting would give everyone one answer,
        so the standard is one that a third of the trial tables most like the teacher's meet.
        """
        gaps = [defaultdict[str, list[float]](list) for _ in self._asked]
        for table in trials:
            for solution, own in zip(self._solutions(table) or (), gaps, strict=False):
                for found in solution.screened():
                    size = abs(found.value) + abs(solution.value)
                    own[found.id].append((found.value - solution.value) / size if size else 0)
        self._watched = [{id for id, seen in own.items() if _may_vanish(seen)} for own in gaps]
        faults = sorted(map(self.faults, trials))
        likest = [each for each in faults if each // POOR == faults[0] // POOR]
        self._allowed = standard = likest[len(likest) // 3]
        return standard


def _may_vanish(gaps: Sequence[float]) -> bool:
    """Whether a mistake's relative distance from the answer varies enough to reach 0. It may be 0 always."""
    sizes = [abs(gap) for gap in gaps if math.isfinite(gap)]
    return any(size > 1e-9 for size in sizes) and min(sizes) < 0.02 + (max(sizes) - min(sizes)) / 2
