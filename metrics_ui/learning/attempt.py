"""What a learner has typed into the blanks of one working."""

from __future__ import annotations

import numpy as np

from metrics_core import Derivation, Finding
from metrics_core.inputs.typed import TypingError
from metrics_core.practice.answers import typed_answer
from metrics_core.practice.diagnosis import Verdict, judge, variations
from metrics_core.practice.exercise import Exercise, Mark
from metrics_ui.sheet.model import LONGEST_CELL, Event

_MOST_BLANKS = 500
_LONGEST_KEY = 2_000


class Attempt:
    def __init__(self) -> None:
        self.typed: dict[str, str] = {}
        # The blank that is being typed in. It is marked on Enter, or when the learner leaves it.
        self.editing: str | None = None
        self.hinted: set[int] = set()
        self._variations: tuple[object, list[Finding]] = (None, [])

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
        self._variations = None, []

    @property
    def entered(self) -> dict[str, str]:
        """The finished entries, by blank."""
        return {key: text for key, text in self.typed.items() if key != self.editing}

    def marks(self, derivation: Derivation) -> dict[str, Mark]:
        return Exercise(derivation).mark(self.entered)

    def verdict(self, derivation: Derivation, position: int = 0) -> Verdict | None:
        """On the final answer; None until there is one."""
        text = self.entered.get(derivation.cells[position].key, "").strip()
        right = float(np.ravel(derivation.value)[position])
        if not text:
            return None
        try:
            answer = typed_answer(text)
        except TypingError:
            return Verdict("unreadable")
        if self._variations[0] != (derivation, position):
            self._variations = (derivation, position), list(variations(derivation, position))
        return judge(right, self._variations[1], answer)


class Check(Attempt):
    """The panel on a metric's page."""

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
