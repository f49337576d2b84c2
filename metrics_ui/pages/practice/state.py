"""The Practice page for one visitor."""

from __future__ import annotations

import secrets
from collections.abc import Mapping

from metrics_core.practice.challenges import Challenge, challenges
from metrics_core.practice.concepts import RIGHT, Concept, concepts, topics
from metrics_core.practice.problems import (
    LEVELS,
    PracticeProblem,
    ProblemKind,
    make_problem,
    problem_kind,
    problem_named,
)
from metrics_core.practice.quizzes import SCOPES, is_question, quiz
from metrics_core.registry import SCORES
from metrics_ui.pages.metric.gauged_table import GaugedTable
from metrics_ui.pages.page import url_number
from metrics_ui.pages.practice.rounds import EVENTS as ROUND_EVENTS
from metrics_ui.pages.practice.rounds import Round, choice_at
from metrics_ui.pages.practice.solving import Solving
from metrics_ui.pages.progress import Progress
from metrics_ui.table.problems import Event

SECTIONS = ("problems", "matrix", "concepts", "quiz", "challenges", "mistakes")
# The name of the round that goes through the learner's mistakes. A quiz is named `SCOPE.SEED`.
REDO = "mistakes"
LONGEST_ROUND = 10
_MOST_ATTEMPTS = 20
_MOST_ROUNDS = 5
# The browser adds these to a list of its own, so the older ones need not travel with every answer.
_OPENED_SAVED = 100


def _fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


class PracticeState:
    def __init__(self, progress: Progress | None = None) -> None:
        self.progress, self._lang = progress or Progress(), "en"
        self.is_bad_link = False
        # What is in view: a problem, unless it is one of these or a section's list.
        self.challenge: Challenge | None = None
        self.concept: Concept | None = None
        self.round_name = ""
        self._listed = ""
        # The latest problems and rounds, the newest last.
        self._solvings: dict[str, Solving] = {}
        self._rounds: dict[str, Round] = {}
        # The choice made for each concept question.
        self.chosen: dict[str, str] = {}
        self._tables: dict[str, GaugedTable] = {}
        # Whether a cell of a challenge's table is half typed.
        self._is_editing_table = False

    @property
    def lang(self) -> str:
        return self._lang

    @lang.setter
    def lang(self, lang: str) -> None:
        if lang != self._lang:
            self._lang = lang
            for solving in self._solvings.values():
                solving.set_language(lang)
            for each in self._rounds.values():
                each.set_language(lang)

    @property
    def section(self) -> str:
        if self.round_name:
            return "mistakes" if self.round_name == REDO else "quiz"
        if self.concept or self.challenge:
            return "concepts" if self.concept else "challenges"
        return self._listed or ("matrix" if self.problem.kind.is_matrix else "problems")

    @property
    def shows_problem(self) -> bool:
        return not (self.round_name or self.concept or self.challenge or self._listed)

    @property
    def solving(self) -> Solving:
        if not self._solvings:
            self._keep(make_problem(next(iter(SCORES)), LEVELS[0], _fresh_seed()))
        return next(reversed(self._solvings.values()))

    @property
    def problem(self) -> PracticeProblem:
        return self.solving.problem

    @property
    def round(self) -> Round | None:
        return self._rounds.get(self.round_name)

    @property
    def unfinished_quiz(self) -> str | None:
        begun = [name for name, each in self._rounds.items() if each.answers and not each.is_finished]
        return next((name for name in reversed(begun) if name != REDO), None)

    @property
    def mistakes(self) -> list[str]:
        return list(filter(is_question, self.progress.mistakes))

    @property
    def shows_working(self) -> bool:
        return self.problem.id in self.progress.opened

    @property
    def table(self) -> GaugedTable | None:
        if (challenge := self.challenge) is None:
            return None
        if challenge.id not in self._tables:
            self._tables[challenge.id] = GaugedTable(
                [goal.gauge for goal in challenge.goals], challenge.start
            )
        return self._tables[challenge.id]

    @property
    def goals_met(self) -> list[bool]:
        challenge, table = self.challenge, self.table
        return (
            [goal.is_met_by(table.value_of(goal.gauge)) for goal in challenge.goals]
            if challenge and table
            else []
        )

    @property
    def is_done(self) -> bool:
        """Whether the problem or challenge in view is solved."""
        if self.challenge:
            return not self._is_editing_table and all(self.goals_met)
        return self.shows_problem and self.solving.is_right

    def _leave(self) -> None:
        self.challenge, self.concept, self.round_name, self._listed = None, None, "", ""

    def _keep(self, problem: PracticeProblem) -> None:
        solving = self._solvings.pop(problem.id, None) or Solving(problem, self.lang)
        for earlier in self._solvings.values():
            earlier.attempt.rest()
        self._solvings = dict([*self._solvings.items(), (problem.id, solving)][-_MOST_ATTEMPTS:])

    def pose(self, metric: str, level: int, is_matrix: bool = False) -> None:
        self._leave()
        self._keep(make_problem(metric, level, _fresh_seed(), is_matrix))

    def _open_section(self, section: str) -> None:
        if section in ("problems", "matrix"):
            self._open_latest(is_matrix=section == "matrix")
        elif section == "challenges":
            self.challenge = next(iter(challenges().values()))
        elif section in SECTIONS:
            self._listed = section

    def _open_latest(self, is_matrix: bool) -> None:
        """The last problem of that form, or else a new one, on the same metric if it has that form."""
        kind = self.problem.kind._replace(is_matrix=is_matrix)
        alike = [each.problem for each in self._solvings.values() if each.problem.kind.is_matrix == is_matrix]
        if alike:
            self._keep(alike[-1])
        else:
            self.pose(*(problem_kind(kind.id) or ProblemKind("precision_score", LEVELS[0], is_matrix)))

    def _keep_round(self, name: str, made: Round) -> None:
        self._rounds.pop(name, None)
        self._rounds = dict([*self._rounds.items(), (name, made)][-_MOST_ROUNDS:])

    def _open_quiz(self, name: str) -> None:
        """A scope without a seed starts a new quiz."""
        scope, _, text = name.partition(".")
        seed = url_number(text) if text else _fresh_seed()
        if scope not in SCOPES or seed is None:
            self._listed, self.is_bad_link = "quiz", True
            return
        name = self.round_name = f"{scope}.{seed}"
        self._keep_round(name, self._rounds.get(name) or Round(quiz(scope, seed), self.progress, self.lang))

    def _redo(self) -> None:
        self._leave()
        if ids := self.mistakes[:LONGEST_ROUND]:
            self._keep_round(REDO, Round(ids, self.progress, self.lang))
            self.round_name = REDO
        else:
            self._listed = "mistakes"

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        if current := self.round:
            where = {"section": "mistakes"} if self.round_name == REDO else {"quiz": self.round_name}
            return where | {"question": str(current.number)}
        if self.concept:
            return {"concept": self.concept.name}
        if self.challenge:
            return {"challenge": self.challenge.id}
        return {"section": self._listed} if self._listed else {"problem": self.problem.id}

    def from_url(self, fields: Mapping[str, str]) -> None:
        self._leave()
        self.is_bad_link = False
        match fields:
            case {"challenge": id} if id in challenges():
                self.challenge = challenges()[id]
            case {"problem": id}:
                problem = self._solvings[id].problem if id in self._solvings else problem_named(id)
                self.is_bad_link = problem is None
                self._keep(problem or self.problem)
            case {"new": id} if kind := problem_kind(id):
                self.pose(*kind)
            case {"concept": name} if name in concepts():
                self.concept = concepts()[name]
            case {"topic": topic} if topic in topics():
                members = topics()[topic]
                self.concept = next((each for each in members if each.id not in self.progress), members[0])
            case {"quiz": name}:
                self._open_quiz(name)
            case {"section": "mistakes", "question": _} if REDO in self._rounds:
                self.round_name = REDO
            case {"section": section}:
                self._open_section(section)
            case _:
                self.is_bad_link = not fields.keys().isdisjoint(("challenge", "new", "concept", "topic"))
        if current := self.round:
            current.go(url_number(fields.get("question", "")))

    def saved(self) -> dict[str, object]:
        return {
            "problem": self.problem.id,
            **self.solving.saved(),
            "shown": self.shows_working,
            "opened": self.progress.opened[-_OPENED_SAVED:],
            "chosen": self.chosen,
            "rounds": {name: each.saved() for name, each in self._rounds.items()},
        }

    def resume(self, kept: object) -> None:
        if not isinstance(kept, dict):
            return
        self.progress.add_opened(kept.get("opened"))
        if isinstance(chosen := kept.get("chosen"), dict):
            self.chosen = {
                name: chosen[name] for name, each in concepts().items() if chosen.get(name) in each.choices
            }
        if isinstance(rounds := kept.get("rounds"), dict):
            for name, stored in list(rounds.items())[-_MOST_ROUNDS:]:
                self._resume_round(name, stored)
        id, typed = kept.get("problem"), kept.get("typed")
        if isinstance(id, str) and isinstance(typed, dict) and (problem := problem_named(id)):
            self._keep(problem)
            if kept.get("shown"):
                self.progress.add_opened([problem.id])
            self.solving.resume(typed, kept.get("editing"))
            self._count_if_solved()

    def _resume_round(self, name: str, stored: object) -> None:
        match stored:
            case {"ids": list(ids), "answers": answers, "draft": draft} if (
                name == REDO or name.partition(".")[0] in SCOPES
            ):
                if 0 < len(ids) <= LONGEST_ROUND and all(
                    isinstance(id, str) and is_question(id) for id in ids
                ):
                    self._rounds[name] = Round(ids, self.progress, self.lang)
                    self._rounds[name].resume(answers, draft)

    def handle(self, event: Event) -> None:
        self.is_bad_link = False
        match event:
            case {"do": "pose"}:
                self._pose_as_asked(event)
            case {"do": "challenge", "id": str(id)}:
                self._leave()
                self.challenge = challenges().get(id)
            case {"do": "redo_mistakes"}:
                self._redo()
            case {"do": "forget_mistake", "id": str(id)}:
                self.progress.set_mistake(id, False)
            case _ if current := self.round:
                current.handle(event)
            case {"do": "pick"} if self.concept:
                self._pick(self.concept, choice_at(self.concept, event.get("place")))
            case {"do": "blank"} if self.challenge:
                self._is_editing_table = False
            case {"do": do} if (table := self.table) and do not in ROUND_EVENTS | {"show_working"}:
                self._is_editing_table = bool(event.get("typed"))
                table.handle(event)
            case _ if self.shows_problem:
                self._work(event)
        self._count_if_solved()

    def _pose_as_asked(self, event: Event) -> None:
        now = self.problem.kind
        metric, level = event.get("metric") or event.get("text") or now.metric, event.get("level", now.level)
        is_same_level = "level" in event and "metric" not in event and level == now.level
        if (kind := problem_kind(ProblemKind(metric, level, now.is_matrix).id)) and not is_same_level:
            self.pose(*kind)

    def _pick(self, concept: Concept, choice: str | None) -> None:
        if choice and concept.name not in self.chosen:
            self.chosen[concept.name] = choice
            self.progress.set_mistake(concept.id, choice != RIGHT)
            if choice == RIGHT:
                self.progress.add(concept.id)

    def _work(self, event: Event) -> None:
        """A wrong final answer, or giving up, puts the problem on the list of mistakes."""
        solving, id = self.solving, self.problem.id
        if event["do"] == "show_working":
            if not solving.is_right:
                self.progress.add_opened([id])
                self.progress.set_mistake(id, True)
            return
        before = solving.answer
        solving.handle(event)
        if solving.answer != before and solving.is_wrong:
            self.progress.set_mistake(id, True)

    def _count_if_solved(self) -> None:
        if self.challenge or self.shows_problem:
            id = f"challenge.{self.challenge.id}" if self.challenge else self.problem.id
            if id not in self.progress and id not in self.progress.opened and self.is_done:
                self.progress.add(id)
