"""The Compare page for one visitor."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from metrics_core.charts.marks import Picture
from metrics_core.locales import Label, Phrase
from metrics_core.locales import labels as listed
from metrics_ui.pages.compare.comparison import Comparison
from metrics_ui.pages.compare.contender import Memo
from metrics_ui.pages.compare.examples import EXAMPLES, example
from metrics_ui.pages.metric.slider import round_steps
from metrics_ui.table import cells, questions
from metrics_ui.table.cell_errors import unreadable_rows
from metrics_ui.table.choosing import loss_question
from metrics_ui.table.classes import positive_class
from metrics_ui.table.dataset import Dataset, Selection
from metrics_ui.table.editor import undo_group
from metrics_ui.table.problems import Event, Fix, OpenQuestion, Problem
from metrics_ui.table.user_data import UserData

PAGE = "compare"
# How long one answer may work on a comparison before it shows what there is so far.
_SECONDS_AN_ANSWER = 0.4
_MENDS = ("data", "respell", "take_literally", "remove_unreadable_rows")


class CompareState:
    def __init__(self, data: UserData) -> None:
        self.data = data
        self.by = self.costed = ""
        self._memo: tuple[Dataset, Memo] | None = None
        self._compared: tuple[object, Comparison | Problem] | None = None

    @property
    def dataset(self) -> Dataset:
        """The learner's latest table, unless an example has been chosen since they came here."""
        state = self.data.state
        own = next((table for table in state.tables[:2] if not table.is_blank), None)
        return own if own and state.example_page != PAGE else state.examples.get(PAGE) or example(EXAMPLES[0])

    @property
    def group_column(self) -> int | None:
        """The column whose groups stand side by side; None for the models."""
        dataset = self.dataset
        if self.by == "models":
            return None
        if self.by.isdecimal() and int(self.by) in dataset.groups:
            return int(self.by)
        return dataset.model_column if len(dataset.models) == 1 else None

    @property
    def memo(self) -> Memo:
        whole = replace(self.dataset, selection=Selection())
        if self._memo is None or self._memo[0] != whole:
            self._memo = whole, Memo()
        return self._memo[1]

    def _outcome(self) -> Comparison | Problem:
        dataset = self.dataset
        key = dataset, self.group_column, self.costed
        if self._compared is None or self._compared[0] != key:
            self._compared = None
            self.memo.keep_only(dataset.selection.threshold)
            try:
                if not dataset.counts:
                    questions.require_roles(dataset)
                    questions.require_rows(dataset)
                self._compared = key, Comparison(dataset, self.group_column, self.costed, self.memo)
            except OpenQuestion as error:
                self._compared = key, error.problem
        return loss_question(self.data) or self._compared[1]

    @property
    def comparison(self) -> Comparison | None:
        outcome = self._outcome()
        return outcome if isinstance(outcome, Comparison) else None

    @property
    def positive(self) -> str | None:
        return positive_class(self.dataset, self.dataset.classes)

    @property
    def question(self) -> Problem | None:
        """What stands in the way of all the scores, or of some."""
        outcome, dataset = self._outcome(), self.dataset
        if isinstance(outcome, Problem):
            return outcome
        if outcome.asked and (problem := outcome.asked[0].problem):
            _, metric, contender = outcome.asked
            fixes = [fix for fix in problem.fixes if fix.event["do"] in _MENDS]
            if not isinstance(problem.at, str):
                opening = {"metric": metric.name, "contender": outcome.contenders.index(contender)}
                fixes.append(
                    Fix(Phrase("sheet.fix.show_row"), {"do": "open_working", **opening, "row": problem.at[0]})
                )
            if len(outcome.contenders) > 1 and contender.name and not isinstance(problem.at, str):
                return Problem(
                    Phrase("compare.about", name=Label(contender.name), problem=problem.phrase), fixes=fixes
                )
            return Problem(problem.phrase, fixes=fixes)
        if dataset.is_binary and self.positive is None and "f1_score" in outcome.results:
            fixes = [Fix(Label(c), questions.answer(dataset, "positive", text=c)) for c in dataset.classes]
            return Problem(Phrase("sheet.problem.positive", names=listed(dataset.classes)), fixes=fixes)
        return None

    @property
    def pictures(self) -> list[Picture]:
        return []

    def work(self) -> bool:
        """Take the comparison a little further. Whether there is more to do."""
        if comparison := self.comparison:
            comparison.advance(_SECONDS_AN_ANSWER)
        return comparison is not None and not comparison.is_finished

    def rest(self) -> None:
        self._compared = None
        if self._memo and self._memo[0].id != self.dataset.id:
            self._memo = None

    @property
    def thresholds(self) -> list[float]:
        """The slider's stops, if any model has scores for two classes."""
        if not self.dataset.is_binary or self.positive is None:
            return []
        return self.memo.get("thresholds", None, self._stops)

    def _stops(self) -> list[float]:
        dataset = self.dataset
        columns = [dataset.table.columns[n].numbers().values for n in dataset.columns_for("score")]
        ends = [end.reduce(values) for values in columns for end in (np.fmin, np.fmax)]
        if not ends or np.isnan(ends).any():
            return []
        if min(ends) >= 0 and max(ends) <= 1 and not dataset.are_logits:
            return [n / 100 for n in range(101)]
        return round_steps(min(*ends, -1), max(*ends, 1))

    def handle(self, event: Event) -> None:
        dataset = self.dataset
        match event:
            case {"do": "example", "id": str(id)} if id in EXAMPLES:
                if not dataset.is_same_example(example(id)):
                    self.data.show_example(example(id), PAGE)
                self.by = ""
            case {"do": "own_data"}:
                self.data.leave_example()
                self.by = ""
            case {"do": "undo" | "redo" as direction}:
                self.data.travel(direction)
            case {"do": "by", "text": str(text)}:
                self.by = text
            case {"do": "costed", "text": str(text)}:
                self.costed = text
            case {"do": "threshold"} if stops := self.thresholds:
                threshold = stops[min(int(event["text"]), len(stops) - 1)] if "text" in event else None
                self.data.update(dataset.selecting(threshold=threshold), PAGE, undo_group(event))
            case {"do": "take_literally"}:
                self.data.update(replace(dataset, is_literal=True), PAGE)
            case {"do": "respell" | "remove_unreadable_rows"} if self.comparison and self.comparison.asked:
                _, metric, contender = self.comparison.asked
                view = contender.view(metric)
                if event["do"] == "respell":
                    edited = cells.respelled(view, event["old"], event["new"])
                else:
                    edited = cells.without_rows(view, unreadable_rows(view))
                self.data.edit(dataset, replace(edited, selection=dataset.selection), PAGE)
