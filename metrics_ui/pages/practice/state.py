"""The Practice page for one visitor."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Mapping

from metrics_core.practice.exercise import ACCEPTED
from metrics_core.practice.problems import LEVELS, PracticeProblem, make_problem, problem_named
from metrics_core.practice.walkthroughs import Challenge, challenges
from metrics_core.registry import SCORES
from metrics_ui.pages.metric.attempt import Attempt
from metrics_ui.pages.metric.gauges import live_table, reading_of
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.progress import Progress
from metrics_ui.table.problems import Event

_MOST_REMEMBERED = 5_000
_MOST_ATTEMPTS = 20
# The browser adds these to a list of its own, so the older ones need not travel with every answer.
_OPENED_SAVED = 100


def _fresh(metric: str, level: int) -> PracticeProblem:
    return make_problem(metric, level, secrets.randbelow(1_000_000))


def _ids(stored: object) -> list[str]:
    """The usable part of a list that the browser stored."""
    items = stored[-_MOST_REMEMBERED:] if isinstance(stored, list) else []
    return [id for id in items if isinstance(id, str) and len(id) < 80]


class PracticeState:
    def __init__(self, record: Progress | None = None) -> None:
        self.record, self.lang = record or Progress(), "en"
        self._problem: PracticeProblem | None = None
        self.attempt = Attempt()
        self._earlier_attempts: dict[str, Attempt] = {}
        self.is_bad_link = False
        # Whether a cell of a challenge's table is half typed.
        self._is_editing_table = False
        self.challenge: Challenge | None = None
        self._tables: dict[str, MetricState] = {}
        # The ids of the problems whose working was opened before they were solved. They never count.
        self.opened: list[str] = []

    @property
    def problem(self) -> PracticeProblem:
        self._problem = self._problem or _fresh(next(iter(SCORES)), LEVELS[0])
        return self._problem

    def pose(self, metric: str, level: int) -> None:
        self._open(_fresh(metric, level))

    def _open(self, problem: PracticeProblem) -> None:
        if self._problem:
            self.attempt.rest()
            attempts = [*self._earlier_attempts.items(), (self._problem.id, self.attempt)]
            self._earlier_attempts = dict(attempts[-_MOST_ATTEMPTS:])
        self._problem, self.challenge = problem, None
        self.attempt = self._earlier_attempts.pop(problem.id, Attempt())

    @property
    def id(self) -> str:
        """The problem or challenge in view."""
        return f"challenge.{self.challenge.id}" if self.challenge else self.problem.id

    @property
    def is_counted(self) -> bool:
        """Whether the problem or challenge in view is in the learner's progress."""
        return self.id in self.record

    @property
    def solved(self) -> list[str]:
        return self.record.solved

    @property
    def shows_working(self) -> bool:
        return self.problem.id in self.opened

    def _add_opened(self, ids: list[str]) -> None:
        self.opened = list(dict.fromkeys([*self.opened, *ids]))[-_MOST_REMEMBERED:]

    @property
    def table(self) -> MetricState | None:
        challenge = self.challenge
        if challenge and challenge.id not in self._tables:
            self._tables[challenge.id] = live_table(challenge.goals[0].gauge, challenge.start)
        return self._tables[challenge.id] if challenge else None

    @property
    def readings(self) -> list[float]:
        table = self.table
        return (
            [reading_of(goal.gauge, table) for goal in self.challenge.goals]
            if self.challenge and table
            else []
        )

    @property
    def is_done(self) -> bool:
        if self.challenge:
            goals = zip(self.challenge.goals, self.readings, strict=True)
            return not self._is_editing_table and all(goal.is_met_by(value) for goal, value in goals)
        derivation = self.problem.derivation
        return self.attempt.review(derivation).marks[derivation.cells[0].key] in ACCEPTED

    def progress(self) -> Counter[str]:
        """How many are solved under each `metric.level` or `challenge.id`."""
        return self.record.counts()

    def remember(self, ids: object) -> None:
        self.record.remember(ids, [])

    def saved(self) -> dict[str, object]:
        return {
            "problem": self.problem.id,
            "typed": self.attempt.typed,
            "editing": self.attempt.editing,
            "shown": self.shows_working,
            "opened": self.opened[-_OPENED_SAVED:],
        }

    def resume(self, kept: object) -> None:
        if not isinstance(kept, dict):
            return
        self._add_opened(_ids(kept.get("opened")))
        id, typed, editing = kept.get("problem"), kept.get("typed"), kept.get("editing")
        if not isinstance(id, str) or not isinstance(typed, dict) or not (problem := problem_named(id)):
            return
        self._open(problem)
        if kept.get("shown"):
            self._add_opened([problem.id])
        for key, text in typed.items():
            self.attempt.handle({"do": "blank", "cell": key, "text": text})
        self.attempt.editing = editing if isinstance(editing, str) and editing in typed else None
        self._count_if_solved()

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return {"challenge": self.challenge.id} if self.challenge else {"problem": self.problem.id}

    def from_url(self, fields: Mapping[str, str]) -> None:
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
                is_same_level = "level" in event and "metric" not in event and level == self.problem.level
                if metric in SCORES and level in LEVELS and not is_same_level:
                    self.pose(metric, level)
            case {"do": "challenge", "id": str(id)}:
                self.challenge = challenges().get(id)
            case {"do": "show_working"}:
                if not self.is_done:
                    self._add_opened([self.problem.id])
            case {"do": "blank"} if self.challenge:
                self._is_editing_table = False
            case _:
                self._is_editing_table = bool(self.challenge and event.get("typed"))
                (self.table or self.attempt).handle(event)
        self._count_if_solved()

    def _count_if_solved(self) -> None:
        if not self.is_counted and self.id not in self.opened and self.is_done:
            self.record.add(self.id)
