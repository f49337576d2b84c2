"""A part's table as the learner edits it. Reset returns to the teacher's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.metrics.labels.rates import Rates
from metrics_core.registry import Example
from metrics_core.render.document import Section
from metrics_ui.lessons.model import Question
from metrics_ui.lessons.questions import asked_for
from metrics_ui.lessons.source import Source
from metrics_ui.pages.learn.asked import AskedWorking, asked_working
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.rates.solution import OWN_PAGES, Solution
from metrics_ui.table.catalogue import RATES
from metrics_ui.table.classes import with_positive
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.links import Saved
from metrics_ui.table.problems import Event
from metrics_ui.table.rates_editor import RatesEditor
from metrics_ui.table.user_data import UserData

_EXAMPLE = Example("part", [], [])


class _Editor(TableEditor):
    start: Dataset

    def _example_dataset(self, example: Example) -> Dataset:
        return self.start

    def _translated(self, chosen: Dataset) -> Dataset:
        return chosen


class _RatesEditor(_Editor, RatesEditor):
    pass


class PartTable(MetricState):
    editor: _Editor

    def __init__(self, given: Source, question: Question | None = None) -> None:
        self.editor_class = _RatesEditor if given.metric is RATES else _Editor
        super().__init__(given.metric, examples=(_EXAMPLE,))
        self.given, self.figures.level = given, given.threshold
        self.editor.start = replace(given.dataset, origin="example", example=_EXAMPLE.id)
        self.asked_for = asked_for(question)
        self._last_asked: AskedWorking | None = None
        self._rate = given.rate

    def start_from(self, given: Source) -> None:
        """A built-in lesson's table in the other language. An edited one keeps the names that it had."""
        is_edited, self.given = self.editor.is_edited, given
        self.editor.start = replace(given.dataset, origin="example", example=_EXAMPLE.id)
        if not is_edited:
            self.editor.data = UserData()
        self.rest()

    def rest(self) -> None:
        super().rest()
        self._last_asked = None

    @property
    def hides_score(self) -> bool:
        """Its page hides all the results or none."""
        return False

    def is_revealed(self, key: str) -> bool:
        return True

    @property
    def source(self) -> Source:
        """The numbers of the table as it is now, at the slider's threshold."""
        editor = self.editor
        dataset, reading, level = editor.dataset, editor.reading, self.figures.level
        return self._keep(
            "source",
            (editor.view, level),
            lambda: Source(dataset, self.metric, self.given.rate, level, reading),
        )

    @property
    def solution(self) -> Solution | None:
        """For a table of the rates page. It is stale unless `is_solved`."""
        derivation = self.editor.reading.derivation or self.editor.last_solved
        if derivation is None or not isinstance(derivation.basis, Rates):
            return None
        return self._keep("solution", (derivation, self.lang), lambda: Solution(derivation, self.lang))

    @property
    def asked_now(self) -> AskedWorking | None:
        source, lang = self.source, self.lang
        return self._keep("asked", (source, lang), lambda: asked_working(source, self.asked_for, lang))

    @property
    def asked(self) -> AskedWorking | None:
        """The newest there is, so that no other working takes its place while a cell is being retyped."""
        self._last_asked = self.asked_now or self._last_asked
        return self._last_asked

    @property
    def rate(self) -> str:
        """The one in view, on a table of the rates page."""
        return asked.rate if (asked := self.asked) and asked.rate else self._rate

    @property
    def sections(self) -> Sequence[Section]:
        """The steps that lead to the question's answer, or else to the part's score."""
        if asked := self.asked:
            return asked.sections
        if self.metric is RATES and (solution := self.solution):
            return solution.sections(self.rate)
        return working.document.sections if (working := self.working) else ()

    def resume_table(self, saved: Saved) -> None:
        """A table that an earlier version kept may not say which class is positive."""
        dataset, positive = saved.dataset, self.editor.start.positive
        if positive and dataset.positive is None and len(classes := dataset.classes) == 2:
            dataset = with_positive(dataset, positive if positive in classes else classes[1])
        super().resume_table(replace(saved, dataset=dataset))

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "rate", "id": str(id)}:
                self._rate = id if id in OWN_PAGES else self._rate
            case {"do": "example"}:
                pass
            case _:
                super().handle(event)
                if self.figures.level is None or event["do"] == "reset":
                    self.figures.level = self.given.threshold
