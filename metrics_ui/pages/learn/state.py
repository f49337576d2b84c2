"""The walkthroughs for one visitor."""

from __future__ import annotations

from collections.abc import Mapping

from metrics_core.practice.walkthroughs import WalkthroughStep, walkthroughs
from metrics_ui.pages.metric.gauges import live_table
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.progress import Progress
from metrics_ui.table.problems import LONGEST_CELL, Event


class LearnState:
    def __init__(self, progress: Progress | None = None) -> None:
        self.progress, self.lang = progress or Progress(), "en"
        self.is_projecting = False
        self.walk = ""
        # From 1; one past the last stop is the closing words.
        self.number = 1
        self.guesses: dict[str, str] = {}
        self._tables: dict[str, MetricState] = {}

    @property
    def stops(self) -> list[WalkthroughStep]:
        return walkthroughs().get(self.walk, [])

    @property
    def stop(self) -> WalkthroughStep | None:
        return self.stops[self.number - 1] if self.number <= len(self.stops) else None

    @property
    def table(self) -> MetricState | None:
        stop = self.stop
        if stop and stop.key not in self._tables:
            self._tables[stop.key] = live_table(stop.gauges[0], stop.data)
        return self._tables[stop.key] if stop else None

    @property
    def is_revealed(self) -> bool:
        return self.stop is not None and self.stop.key in self.guesses

    def _go(self, walk: str, number: int) -> None:
        self.walk = walk if walk in walkthroughs() else ""
        self.number = min(max(number, 1), len(self.stops) + 1)

    def resume(self, kept: object) -> None:
        if isinstance(kept, dict):
            keys = [stop.key for stops in walkthroughs().values() for stop in stops]
            self.guesses = {key: kept[key][:LONGEST_CELL] for key in keys if isinstance(kept.get(key), str)}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return {"walk": self.walk, "stop": str(self.number)} if self.walk else {}

    def from_url(self, fields: Mapping[str, str]) -> None:
        number = fields.get("stop", "")[:3]
        self._go(fields.get("walk", ""), int(number) if number.isdecimal() else 1)

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "walk", "id": str(id)}:
                self._go(id, int(event.get("stop", 1)))
            case {"do": "guess", "choice": str(choice)} if self.stop:
                self.guesses.setdefault(self.stop.key, choice[:LONGEST_CELL])
            case _ if (table := self.table) and self.is_revealed:
                table.handle(event)
