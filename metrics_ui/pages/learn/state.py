"""One visitor's place on the path of walkthroughs."""

from __future__ import annotations

from collections.abc import Mapping

from metrics_core.practice.walkthroughs import Walkthrough, WalkthroughStep, walkthroughs
from metrics_ui.pages.metric.gauged_table import GaugedTable
from metrics_ui.pages.progress import Progress
from metrics_ui.table.problems import LONGEST_CELL, Event


class LearnState:
    def __init__(self, progress: Progress | None = None) -> None:
        self.progress, self.lang = progress or Progress(), "en"
        self.walk = ""
        # From 1; one past the last stop is the closing words.
        self.number = 1
        self.guesses: dict[str, str] = {}
        self.is_projecting = False
        # The class's choice at this stop: None while the answer is hidden, and empty if it was just shown.
        self._class_guess: str | None = None
        self._tables: dict[str, GaugedTable] = {}

    @property
    def walkthrough(self) -> Walkthrough | None:
        return walkthroughs().get(self.walk)

    @property
    def stops(self) -> list[WalkthroughStep]:
        return self.walkthrough.stops if self.walkthrough else []

    @property
    def stop(self) -> WalkthroughStep | None:
        return self.stops[self.number - 1] if self.number <= len(self.stops) else None

    @property
    def table(self) -> GaugedTable | None:
        if (stop := self.stop) is None:
            return None
        if stop.key not in self._tables:
            self._tables[stop.key] = GaugedTable(stop.gauges, stop.data)
            self._tables[stop.key].figures.level = stop.spec.get("threshold")
        return self._tables[stop.key]

    @property
    def guess(self) -> str | None:
        """The teacher's own answers are not shown to the class."""
        if (stop := self.stop) is None:
            return None
        return self._class_guess if self.is_projecting else self.guesses.get(stop.key)

    @property
    def is_revealed(self) -> bool:
        return self.guess is not None

    def stops_done(self, walkthrough: Walkthrough) -> int:
        return sum(stop.key in self.progress for stop in walkthrough.stops)

    def first_to_do(self, walkthrough: Walkthrough) -> int:
        """The number of its first unanswered stop, or 1 if it is finished."""
        return next((n for n, stop in enumerate(walkthrough.stops, 1) if stop.key not in self.progress), 1)

    @property
    def up_next(self) -> Walkthrough | None:
        """The first walkthrough that is half done, or else the first that has not been begun."""
        unfinished = [each for each in walkthroughs().values() if self.stops_done(each) < len(each.stops)]
        return min(unfinished, key=lambda each: not self.stops_done(each), default=None)

    def _go(self, walk: str, number: int) -> None:
        self.walk = walk if walk in walkthroughs() else ""
        self.number = min(max(number, 1), len(self.stops) + 1)
        self._set_projecting(self.is_projecting)

    def _set_projecting(self, is_projecting: bool) -> None:
        self.is_projecting, self._class_guess = is_projecting and bool(self.walk), None
        for table in self._tables.values():
            table.is_projecting = self.is_projecting

    def resume(self, kept: object) -> None:
        if isinstance(kept, dict):
            keys = [stop.key for each in walkthroughs().values() for stop in each.stops]
            self.guesses = {key: kept[key][:LONGEST_CELL] for key in keys if isinstance(kept.get(key), str)}
            for key in self.guesses:
                self.progress.add(key)

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        fields = {"walk": self.walk, "stop": str(self.number)} if self.walk else {}
        return fields | ({"projector": str(int(self.is_revealed))} if self.is_projecting else {})

    def from_url(self, fields: Mapping[str, str]) -> None:
        number = fields.get("stop", "")[:3]
        self.is_projecting = "projector" in fields
        self._go(fields.get("walk", ""), int(number) if number.isdecimal() else 1)
        if fields.get("projector") == "1":
            self._reveal("")

    def _reveal(self, choice: str) -> None:
        if (stop := self.stop) is None or self.is_revealed:
            return
        if self.is_projecting:
            self._class_guess = choice
        else:
            self.guesses[stop.key] = choice
            self.progress.add(stop.key)
        if table := self.table:
            table.is_projecting = self.is_projecting

    def _move(self, is_forward: bool) -> None:
        """A clicker's press: each stop takes two, one for its question and one for its answer."""
        if is_forward and self.stop and not self.is_revealed:
            self._reveal("")
        elif is_forward:
            self._go(self.walk, self.number + 1)
        elif self.is_revealed:
            self._class_guess = None
        elif self.number > 1:
            self._go(self.walk, self.number - 1)
            self._reveal("")

    def _start_again(self) -> None:
        for stop in self.stops:
            self.guesses.pop(stop.key, None)
        self._go(self.walk, 1)

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "walk", "id": str(id)}:
                self._go(id, int(event.get("stop", 1)))
            case {"do": "guess", "choice": str(choice)}:
                self._reveal(choice[:LONGEST_CELL])
            case {"do": "again"}:
                self._start_again()
            case {"do": "project"}:
                self._set_projecting(not self.is_projecting)
            case {"do": "move", "move": move}:
                if self.is_projecting:
                    self._move(is_forward=move != "back")
            case _ if (table := self.table) and self.is_revealed:
                table.handle(event)
