"""What a part comes to from a student's own answers to earlier parts, so that a slip counts only once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from metrics_core.homework.calls import Solver, positive_of, takes_positive
from metrics_core.homework.plan import Question, Rows, Situation
from metrics_core.homework.variant import Part, Problem
from metrics_core.inputs.errors import InputError
from metrics_core.registry import SCORES


def _own_matrix(situation: Situation, part: Part, given: Mapping[str, float]) -> Rows | None:
    """The matrix that a student wrote, with a row for each actual class, if it is whole and has a slip."""
    cells = [given.get(blank.label, -1) for blank in part.blanks]
    if any(cell < 0 or cell % 1 for cell in cells) or cells == [blank.value for blank in part.blanks]:
        return None
    assert part.grid
    size = len(part.grid.columns)
    rows = [tuple(map(int, cells[start : start + size])) for start in range(0, len(cells), size)]
    return tuple(rows) if situation.truth_in_rows else tuple(zip(*rows, strict=True))


def _setting(situation: Situation, question: Question) -> object:
    return question.options, question.thresholds, positive_of(situation, question)


def carried_values(
    solver: Solver, problem: Problem, place: int, given: Mapping[str, float]
) -> Iterator[float]:
    """The part at `place`, worked from the student's matrix, or an F1 from their precision and recall."""
    situation = solver.situation
    question = situation.questions[place]
    if question.kind != "metric" or SCORES[question.name].inputs.kind != "classes":
        return
    own: dict[str, float] = {}
    for earlier, part in zip(situation.questions[:place], problem.parts, strict=False):
        if earlier.kind == "matrix" and earlier.thresholds == question.thresholds:
            if counts := _own_matrix(situation, part, given):
                # A matrix of zeros has no score.
                with suppress(InputError):
                    positive = positive_of(situation, question)
                    yield solver.counted(question.name, question.options, counts, positive).value
        elif _setting(situation, earlier) == _setting(situation, question) and part.label in given:
            own[earlier.name] = given[part.label]
    precision, recall = own.get("precision_score", 0), own.get("recall_score", 0)
    is_f1 = question.name == "f1_score" and takes_positive(SCORES[question.name], question.options)
    if is_f1 and 0 < precision <= 1 and 0 < recall <= 1:
        yield 2 * precision * recall / (precision + recall)
