"""Seeded quizzes that mix concept questions with short calculations."""

from __future__ import annotations

from dataclasses import dataclass

from metrics_core.practice.concepts import Concept, concepts, topics
from metrics_core.practice.problems import PracticeProblem, kind_named, problem_named
from metrics_core.seeded_random import SeededRandom

Question = Concept | PracticeProblem
CONCEPTS_IN_A_QUIZ = 6
PROBLEMS_IN_A_QUIZ = 4


@dataclass(frozen=True, slots=True)
class Scope:
    """What a quiz draws on: topics of concept questions, and kinds of problem as `METRIC.LEVEL`."""

    topics: str
    problems: str


_TWO_CLASSES = (
    "accuracy_score.m1 precision_score.m1 recall_score.m2 f1_score.m1 specificity_score.m2 "
    "false_positive_rate.m1 precision_score.1 recall_score.1"
)
_REGRESSION = (
    "mean_absolute_error.1 mean_squared_error.1 root_mean_squared_error.1 r2_score.1 "
    "median_absolute_error.1 mean_absolute_percentage_error.1"
)
SCOPES = {
    "basics": Scope("matrix thresholds", _TWO_CLASSES),
    "classification": Scope(
        "matrix thresholds averages probabilities",
        "precision_score.m2 f1_score.m2 recall_score.m3 balanced_accuracy_score.m1 f1_score.2 "
        "roc_auc_score.1 log_loss.1",
    ),
    "regression": Scope("regression evaluation", _REGRESSION),
    "all": Scope(
        "matrix thresholds averages probabilities regression clustering evaluation",
        "precision_score.m2 f1_score.m1 roc_auc_score.1 log_loss.1 mean_absolute_error.1 r2_score.1 "
        "rand_score.1",
    ),
}


def quiz(scope: str, seed: int) -> list[str]:
    """The ids of its questions. The topics take turns, so that none is left out by chance."""
    rng = SeededRandom("quiz", scope, seed)
    pools = [rng.shuffled(topics()[topic]) for topic in rng.shuffled(SCOPES[scope].topics.split())]
    in_turns = [pool[turn].id for turn in range(CONCEPTS_IN_A_QUIZ) for pool in pools if turn < len(pool)]
    kinds = rng.shuffled(SCOPES[scope].problems.split())[:PROBLEMS_IN_A_QUIZ]
    return rng.shuffled(
        [*in_turns[:CONCEPTS_IN_A_QUIZ], *[f"{kind}.{rng.below(1_000_000)}" for kind in kinds]]
    )


def question_named(id: str) -> Question | None:
    return concepts().get(id.removeprefix("concept.")) if id.startswith("concept.") else problem_named(id)


def is_question(id: str) -> bool:
    """Whether `question_named` would find one. It does not make the problem."""
    return question_named(id) is not None if id.startswith("concept.") else kind_named(id) is not None
