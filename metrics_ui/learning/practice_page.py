"""The Practice page for one visitor."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Mapping

from metrics_core.catalog import SCORES
from metrics_core.practice.problems import LEVELS, Problem, make_problem, problem_named
from metrics_core.practice.walkthroughs import Challenge, challenges
from metrics_ui.learning.attempt import Attempt
from metrics_ui.learning.live import live_study, reading_of
from metrics_ui.sheet.model import Event
from metrics_ui.study.state import Study

_MOST_REMEMBERED = 5_000


def _fresh(metric: str, level: int) -> Problem:
    return make_problem(metric, level, secrets.randbelow(1_000_000))


class PracticePage:
    def __init__(self) -> None:
        self._problem: Problem | None = None
        self.attempt = Attempt()
        self.shows_working = self.is_bad_link = False
        self.challenge: Challenge | None = None
        self._studies: dict[str, Study] = {}
        # The ids of solved problems and challenges: those that the browser had, and those it is to add.
        self.remembered: set[str] = set()
        self.solved: list[str] = []

    @property
    def problem(self) -> Problem:
        self._problem = self._problem or _fresh(next(iter(SCORES)), LEVELS[0])
        return self._problem

    def pose(self, metric: str, level: int) -> None:
        self._open(_fresh(metric, level))

    def _open(self, problem: Problem) -> None:
        self._problem, self.attempt, self.shows_working, self.challenge = problem, Attempt(), False, None

    @property
    def study(self) -> Study | None:
        challenge = self.challenge
        if challenge and challenge.id not in self._studies:
            self._studies[challenge.id] = live_study(challenge.goals[0].gauge, challenge.start)
        return self._studies[challenge.id] if challenge else None

    @property
    def readings(self) -> list[float]:
        study = self.study
        return (
            [reading_of(goal.gauge, study) for goal in self.challenge.goals]
            if self.challenge and study
            else []
        )

    @property
    def is_done(self) -> bool:
        if self.challenge:
            return all(goal.is_met_by(v) for goal, v in zip(self.challenge.goals, self.readings, strict=True))
        derivation = self.problem.derivation
        return self.attempt.marks(derivation)[derivation.cells[0].key] == "right"

    def progress(self) -> Counter[str]:
        """How many are solved under each `metric.level` or `challenge.id`."""
        return Counter(".".join(id.split(".")[:2]) for id in self.remembered.union(self.solved))

    def remember(self, ids: object) -> None:
        if isinstance(ids, list):
            self.remembered = {id for id in ids[-_MOST_REMEMBERED:] if isinstance(id, str) and len(id) < 80}

    def keepsake(self) -> dict[str, object]:
        return {"problem": self.problem.id, "typed": self.attempt.typed, "shown": self.shows_working}

    def resume(self, kept: object) -> None:
        match kept:
            case {"problem": str(id), "typed": dict(typed), "shown": bool(shown)} if problem := problem_named(
                id
            ):
                self._open(problem)
                self.shows_working = shown
                for key, text in typed.items():
                    self.attempt.handle({"do": "blank", "cell": key, "text": text})

    def fields(self) -> dict[str, str]:
        return {"challenge": self.challenge.id} if self.challenge else {"problem": self.problem.id}

    def restore(self, fields: Mapping[str, str]) -> None:
        if "problem" in fields and (self._problem is None or fields["problem"] != self._problem.id):
            problem = problem_named(fields["problem"])
            self.is_bad_link = problem is None
            self._open(problem or self.problem)
        self.challenge = challenges().get(fields.get("challenge", ""))

    def handle(self, event: Event) -> None:
        self.is_bad_link = False
        match event:
            case {"do": "pose"}:
                metric = event.get("metric") or event.get("text") or self.problem.metric.name
                level = event.get("level", self.problem.level)
                if metric in SCORES and level in LEVELS:
                    self.pose(metric, level)
            case {"do": "challenge", "id": str(id)}:
                self.challenge = challenges().get(id)
            case {"do": "show_working"}:
                self.shows_working = True
            case _:
                (self.study or self.attempt).handle(event)
        id = f"challenge.{self.challenge.id}" if self.challenge else self.problem.id
        if id not in self.solved and (self.challenge or not self.shows_working) and self.is_done:
            self.solved = [*self.solved, id][-_MOST_REMEMBERED:]
