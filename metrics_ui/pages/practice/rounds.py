"""A run of questions with one try at each: a quiz, or the learner's mistakes again."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.practice.concepts import RIGHT, Concept
from metrics_core.practice.quizzes import question_named
from metrics_ui.pages.practice.solving import Solving
from metrics_ui.pages.progress import Progress
from metrics_ui.table.problems import LONGEST_CELL, Event

EVENTS = frozenset({"pick", "draft", "submit", "skip"})


def choice_at(concept: Concept, place: object) -> str | None:
    """The page sends a choice's place, since its name would give the answer away."""
    return concept.choices[place] if isinstance(place, int) and 0 <= place < len(concept.choices) else None


class Round:
    def __init__(self, ids: Sequence[str], progress: Progress, lang: str) -> None:
        self.ids, self.progress, self._lang = ids, progress, lang
        # From 1; one past the last question is the result.
        self.number = 1
        # The choice or the text given for each question so far. It is empty for one that was skipped.
        self.answers: list[str] = []
        # What is typed for the first unanswered question.
        self.draft = ""
        self._questions: dict[int, Concept | Solving] = {}

    def set_language(self, lang: str) -> None:
        self._lang = lang
        for question in self._questions.values():
            if isinstance(question, Solving):
                question.set_language(lang)

    def question(self, place: int) -> Concept | Solving:
        if place not in self._questions:
            found = question_named(self.ids[place])
            assert found is not None
            question = self._questions[place] = (
                found if isinstance(found, Concept) else Solving(found, self._lang)
            )
            if isinstance(question, Solving) and place < len(self.answers):
                self._enter(question, self.answers[place])
        return self._questions[place]

    @staticmethod
    def _enter(solving: Solving, text: str) -> None:
        solving.handle({"do": "blank", "cell": solving.answer_key, "text": text})

    def is_right(self, place: int) -> bool:
        question = self.question(place)
        return self.answers[place] == RIGHT if isinstance(question, Concept) else question.is_right

    @property
    def results(self) -> list[bool]:
        return [self.is_right(place) for place in range(len(self.answers))]

    @property
    def is_finished(self) -> bool:
        return len(self.answers) == len(self.ids)

    def go(self, number: int | None = None) -> None:
        """To a question that has been reached, or by default the furthest."""
        furthest = len(self.answers) + 1
        self.number = furthest if number is None else min(max(number, 1), furthest)

    def handle(self, event: Event) -> None:
        place = len(self.answers)
        if self.number != place + 1 or self.is_finished:
            return
        match event, self.question(place):
            case {"do": "pick"}, Concept() as concept if choice := choice_at(concept, event.get("place")):
                self._record(choice)
            case {"do": "draft", "text": str(text)}, Solving() as solving:
                self.draft = text[:LONGEST_CELL]
                self._enter(solving, "")
            case {"do": "submit"}, Solving() as solving:
                self._enter(solving, self.draft)
                if solving.is_right or solving.is_wrong:
                    self._record(self.draft)
            case {"do": "skip"}, question:
                if isinstance(question, Solving):
                    self._enter(question, "")
                self._record("")

    def _record(self, answer: str) -> None:
        place, progress = len(self.answers), self.progress
        self.answers.append(answer)
        id, is_right, self.draft = self.ids[place], self.is_right(place), ""
        progress.set_mistake(id, not is_right)
        if is_right and id not in progress.opened:
            progress.add(id)
        elif isinstance(self.question(place), Solving):
            progress.add_opened([id])

    def saved(self) -> dict[str, object]:
        return {"ids": self.ids, "answers": self.answers, "draft": self.draft}

    def resume(self, answers: object, draft: object) -> None:
        if isinstance(answers, list) and all(isinstance(answer, str) for answer in answers):
            self.answers = [answer[:LONGEST_CELL] for answer in answers[: len(self.ids)]]
        self.draft = draft[:LONGEST_CELL] if isinstance(draft, str) else ""
