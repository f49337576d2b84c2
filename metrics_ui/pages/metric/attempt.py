"""What a learner has typed into the blanks of one working."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from metrics_core import Derivation
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.diagnosis import Verdict, judge_in_time, judge_statistic
from metrics_core.practice.exercise import Exercise, Mark
from metrics_core.practice.intervals import is_right, joint_verdict, typed_ends
from metrics_core.practice.review import reconciled
from metrics_ui.table.problems import LONGEST_CELL, Event

_MOST_BLANKS = 500
_LONGEST_KEY = 2_000
# The key of the field that takes both ends of an interval.
INTERVAL = "interval"


@dataclass(frozen=True, slots=True)
class Review:
    """The mark of each blank, and the verdict on the final answer once there is one."""

    exercise: Exercise
    marks: dict[str, Mark]
    verdict: Verdict | None
    # For an interval: whether each end that was typed is right, by its name.
    ends: Mapping[str, bool] = field(default_factory=dict)


def is_interval(derivation: Derivation) -> bool:
    return [(axis.kind, axis.size) for axis in derivation.score.axes] == [("end", 2)]


class Attempt:
    has_set_places = True

    def __init__(self) -> None:
        self.typed: dict[str, str] = {}
        # The blank that is being typed in. It is marked on Enter, or when the learner leaves it.
        self.editing: str | None = None
        self.hinted: set[int] = set()
        self._judged: dict[int, tuple[object, Verdict]] = {}
        self._reviewed: tuple[object, Review] | None = None

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "blank", "entered": True}:
                self.editing = None
            case {"do": "blank", "cell": str(key), "text": str(text)} if len(key) <= _LONGEST_KEY:
                if key in self.typed or len(self.typed) < _MOST_BLANKS:
                    self.typed[key] = text[:LONGEST_CELL]
                    self.editing = key if event.get("typed") else None
            case {"do": "hint", "group": int(group)} if 0 <= group < _MOST_BLANKS:
                self.hinted ^= {group}

    def rest(self) -> None:
        self._judged, self._reviewed = {}, None

    @property
    def entered(self) -> dict[str, str]:
        """The finished entries, by blank."""
        return {key: text for key, text in self.typed.items() if key != self.editing}

    def review(self, derivation: Derivation, position: int = 0) -> Review:
        """It is kept between keystrokes, since marking a large table takes long."""
        asked = derivation, position, self.entered
        if self._reviewed is None or self._reviewed[0] != asked:
            self._reviewed = asked, self._review(derivation, position, self.entered)
        return self._reviewed[1]

    def _review(self, derivation: Derivation, position: int, entered: Mapping[str, str]) -> Review:
        exercise, key = Exercise(derivation, self.has_set_places), derivation.cells[position].key
        marks, text = exercise.mark(entered), entered.get(key, "").strip()
        try:
            answer = typed_answer(text)
        except TypingError:
            return Review(exercise, marks, Verdict("unreadable") if text else None)
        # One verdict is kept, or one for each end of an interval.
        slot, asked = position % 2, (derivation, position, answer)
        if slot not in self._judged or self._judged[slot][0] != asked:
            self._judged[slot] = asked, judge_in_time(derivation, answer, position)
        marks[key], verdict = reconciled(
            answer, marks.get(key, ""), self._judged[slot][1], self.has_set_places
        )
        return Review(exercise, marks, verdict)


class Check(Attempt):
    """The panel on a metric's page. It asks for no number of places."""

    has_set_places = False

    def __init__(self) -> None:
        super().__init__()
        self.is_open = self.shows_steps = False
        self.position = 0

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "check"}:
                self.is_open = not self.is_open
            case {"do": "check_steps"}:
                self.shows_steps = not self.shows_steps
            case {"do": "check_value", "text": str(text)}:
                self.position = int(text)
            case _:
                super().handle(event)

    def _review(self, derivation: Derivation, position: int, entered: Mapping[str, str]) -> Review:
        if is_interval(derivation) and (text := entered.get(INTERVAL, "").strip()):
            return self._review_interval(derivation, text, entered)
        review, key = super()._review(derivation, position, entered), derivation.cells[position].key
        if derivation.statistic and review.verdict and review.verdict.kind not in ("right", "unreadable"):
            kind = judge_statistic(derivation, typed_answer(entered[key])).kind
            if kind in ("right", "close"):
                return Review(review.exercise, {**review.marks, key: ""}, Verdict("statistic"))
            if kind == "truncated" and review.marks.get(key) == "wrong":
                return Review(review.exercise, {**review.marks, key: "truncated"}, Verdict(kind))
        return review

    def _review_interval(self, derivation: Derivation, text: str, entered: Mapping[str, str]) -> Review:
        """Both ends, or one number for the end that it is nearer to."""
        texts, steps = dict(enumerate(typed_ends(text))), super()._review(derivation, 0, entered)
        if not texts:
            try:
                texts = {int(typed_answer(text).value > sum(derivation.numbers) / 2): text}
            except TypingError:
                return replace(steps, verdict=Verdict("unreadable_interval"))
        verdicts, (axis,) = {}, derivation.score.axes
        for end, typed in texts.items():
            review = super()._review(derivation, end, {**entered, derivation.cells[end].key: typed})
            verdicts[axis.name(end)] = review.verdict or Verdict("unknown")
        ends = {name: is_right(verdict) for name, verdict in verdicts.items()}
        return replace(steps, verdict=joint_verdict(list(verdicts.values())), ends=ends)
