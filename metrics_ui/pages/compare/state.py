"""The Compare page for one visitor."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from metrics_core.charts.marks import Picture
from metrics_core.charts.models import CURVES, ModelCurves, models_picture
from metrics_core.locales import Label, Phrase, plain
from metrics_core.locales import labels as listed
from metrics_core.registry import METRICS
from metrics_core.render.numerals import score_text
from metrics_ui.pages.compare.comparison import Comparison
from metrics_ui.pages.compare.contender import Memo
from metrics_ui.pages.compare.evidence import PAGE, interval_table, sides_note, summary_table
from metrics_ui.pages.compare.examples import EXAMPLES, example
from metrics_ui.pages.compare.fold_scores import TESTS, FoldScores, fold_scores
from metrics_ui.pages.metric.slider import round_steps
from metrics_ui.pages.metric.typed_level import TypedLevel, typed_level
from metrics_ui.table import cells, questions
from metrics_ui.table.cell_errors import unreadable_rows
from metrics_ui.table.choosing import loss_question
from metrics_ui.table.classes import positive_class
from metrics_ui.table.dataset import Dataset, Selection
from metrics_ui.table.editor import undo_group
from metrics_ui.table.problems import Event, Fix, OpenQuestion, Problem
from metrics_ui.table.user_data import UserData

# How long one answer may work on a comparison before it shows what there is so far.
_SECONDS_AN_ANSWER = 0.4
# The metric that sums up each curve, and its short name.
_AREAS = {"roc": ("roc_auc_score", "AUC"), "pr": ("average_precision_score", "AP")}
_MENDS = ("data", "respell", "take_literally", "remove_unreadable_rows")


def _areas(comparison: Comparison, contender: int) -> dict[str, str]:
    found = {}
    for curve, (metric, name) in _AREAS.items():
        result = comparison.results[metric][contender] if metric in comparison.results else None
        if result and result.value is not None and not math.isnan(result):
            found[curve] = f"({name} {score_text(result.value)})"
    return found


class CompareState:
    def __init__(self, data: UserData) -> None:
        self.data = data
        self.by = self.costed = self.tested = ""
        self.lang = "en"
        # The threshold's text, with the table and the threshold that it left.
        self._typed: tuple[object, TypedLevel] | None = None
        self._pictures: tuple[object, list[Picture]] | None = None
        self._memo: tuple[Dataset, Memo] | None = None
        self._compared: tuple[object, Comparison | FoldScores | Problem] | None = None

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

    def _outcome(self) -> Comparison | FoldScores | Problem:
        dataset = self.dataset
        key = dataset, self.group_column, self.costed, self.tested
        if self._compared is None or self._compared[0] != key:
            self._compared = None
            try:
                self._compared = key, fold_scores(dataset) or self._of_samples(dataset)
            except OpenQuestion as error:
                self._compared = key, error.problem
        return loss_question(self.data) or self._compared[1]

    def _of_samples(self, dataset: Dataset) -> Comparison:
        if not dataset.counts:
            questions.require_roles(dataset)
            questions.require_rows(dataset)
        self.memo.keep_only(self.level)
        return Comparison(dataset, self.group_column, self.costed, self.memo, self.level, self.tested)

    @property
    def folds(self) -> FoldScores | None:
        outcome = self._outcome()
        return outcome if isinstance(outcome, FoldScores) else None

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
        if not isinstance(outcome, Comparison):
            return outcome if isinstance(outcome, Problem) else None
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

    def name_of(self, number: int, lang: str) -> str:
        assert self.comparison
        return self.comparison.contenders[number].name or plain(Phrase("data.unnamed_model"), lang)

    @property
    def pictures(self) -> list[Picture]:
        """The ROC curves and the precision-recall curves, if any model has scores for two classes."""
        if not (comparison := self.comparison) or not comparison.curves:
            return []
        view = comparison, comparison.progress, comparison.is_finished, self.lang
        if self._pictures is None or self._pictures[0] != view:
            models = [
                ModelCurves(
                    self.name_of(n, self.lang), n, drawn.curves, at.level, at.rates, _areas(comparison, n)
                )
                for n, (drawn, at) in comparison.curves.items()
            ]
            self._pictures = view, [models_picture(curve, models, self.lang) for curve in CURVES]
        return self._pictures[1]

    def _column_of(self, number: int) -> str:
        """A model's column as the table heads it, or else its name."""
        name, dataset = self.name_of(number, self.lang), self.dataset
        model = dataset.models.get(name)
        columns = model.predictions + model.scores if model else []
        return (dataset.table.names[columns[0]] if len(columns) == 1 else "") or name

    def working_of(self, event: Event) -> tuple[str, Dataset] | None:
        """The page and the table behind the test, or behind one score's interval."""
        comparison, folds = self.comparison, self.folds
        if folds and event.get("test") in TESTS and (pair := tuple(event["pair"])) in folds.pairs:
            return event["test"], folds.working(event["test"], *pair)
        if comparison is None:
            return None
        match event:
            case {"do": "open_interval", "metric": str(name), "contender": int(number)}:
                if interval := comparison.intervals.get((name, number)):
                    contender, result = comparison.contenders[number], comparison.results[name][number]
                    return interval.page, interval_table(contender, METRICS[name], result, interval.page)
            case {"do": "open_test"} if comparison.evidence and (test := comparison.evidence.test):
                if test.call:
                    sides = sides_note(*[self._column_of(n) for n in sorted((test.leader, test.other))])
                    return test.page, summary_table(METRICS[test.page], test.call, self.dataset, sides)
        return None

    def work(self) -> bool:
        """Take the comparison a little further. Whether there is more to do."""
        if comparison := self.comparison:
            comparison.advance(_SECONDS_AN_ANSWER)
        return comparison is not None and not comparison.is_finished

    def rest(self) -> None:
        self._compared = self._pictures = self._typed = None
        if self._memo and self._memo[0].id != self.dataset.id:
            self._memo = None

    @property
    def _scale(self) -> tuple[list[float], float] | None:
        if not self.dataset.is_binary or self.positive is None:
            return None
        return self.memo.get("thresholds", None, self._stops)

    @property
    def thresholds(self) -> list[float]:
        """The slider's stops, if any model has scores for two classes."""
        return self._scale[0] if self._scale else []

    @property
    def level(self) -> float | None:
        """The threshold in view: the one that was set, or else the usual one for such scores."""
        scale, chosen = self._scale, self.dataset.selection.threshold
        return chosen if scale is None or chosen is not None else scale[1]

    @property
    def typed_level(self) -> TypedLevel:
        is_current = self._typed and self._typed[0] == (self.dataset.id, self.dataset.selection.threshold)
        return self._typed[1] if self._typed and is_current else TypedLevel()

    def _stops(self) -> tuple[list[float], float] | None:
        """The slider's stops, and where it rests."""
        dataset = self.dataset
        columns = [dataset.table.columns[n].numbers().values for n in dataset.columns_for("score")]
        ends = [float(end.reduce(values)) for values in columns if len(values) for end in (np.fmin, np.fmax)]
        if not ends or np.isnan(ends).any():
            return None
        if min(ends) >= 0 and max(ends) <= 1 and not dataset.are_logits:
            return [n / 100 for n in range(101)], 0.5
        stops = round_steps(min(*ends, -1), max(*ends, 1))
        return stops, 0 if dataset.are_logits or min(ends) < 0 < max(ends) else stops[len(stops) // 2]

    def _moved(self, event: Event) -> float | None:
        """The threshold after a move of its slider or a drag along a curve. Any other event clears it."""
        match event:
            case {"text": str(stop)}:
                return self.thresholds[min(int(stop), len(self.thresholds) - 1)]
            case {"curve": str(curve), "x": x, "y": y} if curve in CURVES and self.comparison:
                near = [drawn.curves.nearest(curve, x, y) for drawn, _ in self.comparison.curves.values()]
                return min(near)[1] if near else self.dataset.selection.threshold
        return None

    def _set_threshold(self, threshold: float | None, event: Event) -> None:
        if threshold != self.dataset.selection.threshold:
            group = undo_group({"do": event["do"], "typed": event.get("typed")})
            self.data.update(self.dataset.selecting(threshold=threshold), PAGE, group)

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
            case {"do": "tested", "text": str(text)}:
                self.tested = text
            case {"do": "threshold"} if self.thresholds:
                self._typed = None
                self._set_threshold(self._moved(event), event)
            case {"do": "type_threshold", "text": str(text)} if self.thresholds:
                typed = typed_level(text, may_be_infinite=False)
                if typed.level is not None:
                    self._set_threshold(typed.level, event)
                self._typed = (self.dataset.id, self.dataset.selection.threshold), typed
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
