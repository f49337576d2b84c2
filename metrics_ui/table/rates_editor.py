"""The learner's table as the rates page sees it: always as the four counts of one positive class."""

from __future__ import annotations

from dataclasses import replace

from metrics_core import Derivation, InputError, confusion_rates, from_counts
from metrics_core.locales import Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import Example
from metrics_ui.table.catalogue import RATES
from metrics_ui.table.choosing import fitting_view
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.matrix import MOST_CLASSES, Matrix, matrix_of, parse_count
from metrics_ui.table.matrix_edits import holding
from metrics_ui.table.problems import LONGEST_CELL, Event, Fix, Problem, Refusal, Unfit
from metrics_ui.table.reading import Reading, read
from metrics_ui.table.screening import (
    FIGURES,
    Unusable,
    figures_of,
    has_whole_people,
    screened,
    with_screening,
)
from metrics_ui.table.stories import STORIES, story_classes, story_dataset
from metrics_ui.table.view import TableView

_PERCENTAGES = {
    "sensitivity": "10 20 30 40 50 55 60 65 70 75 80 85 88 90 92 94 95 96 97 98 99 99.5 99.9 100",
    "prevalence": "0.01 0.02 0.05 0.1 0.2 0.5 1 2 3 5 8 10 15 20 25 30 40 50 60 70 80 90",
}
# Where each slider can stand. The stops are closest where a small change matters most.
STOPS = {
    figure: [f"{stop}%" for stop in _PERCENTAGES.get(figure, _PERCENTAGES["sensitivity"]).split()]
    for figure in FIGURES[:3]
}


def _layout(view: TableView) -> str:
    """Two classes stay in the learner's order. Of more, one stands against the rest."""
    counts = view.dataset.counts
    is_merged = len(counts.classes if counts else view.class_names) > 2
    return "outcomes" if is_merged or view.dataset.layout == "outcomes" else "matrix"


class RatesEditor(TableEditor):
    # The number of people, if it only came over from typed counts. It gives way to one that divides evenly.
    _inherited_population = ""

    def _example_dataset(self, example: Example) -> Dataset:
        return story_dataset(example.id, self.lang)

    def _translated(self, chosen: Dataset) -> Dataset:
        if chosen.example not in STORIES or not chosen.counts:
            return chosen
        # The working of a test speaks of people, who cannot be spam.
        classes = story_classes("screening" if chosen.screening else chosen.example, self.lang)
        positive = chosen.positive and classes[chosen.positive_index or 0]
        return replace(chosen, counts=replace(chosen.counts, classes=classes), positive=positive)

    def _fitting_view(self, dataset: Dataset) -> TableView:
        view = fitting_view(dataset, RATES)
        is_weighted = dataset.is_weighted and dataset.columns_for("weight")
        if not dataset.counts and (view.width > 1 or is_weighted):
            raise Unfit("not_countable")
        try:
            matrix_of(view, _layout(view), self.lang)
        except Refusal:
            if len(view.class_names) > MOST_CLASSES:
                raise Unfit("many_classes", most=MOST_CLASSES) from None
            raise Unfit("incomplete") from None
        return view

    def _matrix_of(self, view: TableView) -> Matrix:
        return matrix_of(view, _layout(view), self.lang)

    @property
    def layout(self) -> str:
        return _layout(self.view)

    @property
    def counted(self) -> Matrix:
        assert self.matrix
        return self.matrix

    def _reading_of(self, view: TableView) -> Reading:
        reading = read(view, is_scored=False)
        reading.hints = []
        if view.dataset.screening:
            # The counts follow from the figures, so only the names of the classes can be at fault.
            reading.problems = [p for p in reading.problems if str(p.at).startswith("class:")]
        if not reading.problems:
            try:
                reading.derivation = self._rates(view.dataset, self.counted)
            except Unusable as error:
                reading.problems.append(error.problem)
            except InputError as error:
                reading.problems.append(Problem(error.phrase))
            if not reading.derivation and not reading.problems:
                reading.problems.append(_about_positive(self.counted))
        return reading

    def _rates(self, dataset: Dataset, matrix: Matrix) -> Derivation | None:
        """None until a class is positive."""
        if matrix.positive is None:
            return None
        names, positive = matrix.names, matrix.positive_name
        if dataset.screening:
            labels = positive, names[1 - names.index(positive)]
            return screened(dataset.screening, labels, matrix.truth_axis)
        cells = [[parse_count(matrix.counts.cells[u][v]) for v in matrix.order] for u in matrix.order]
        counts = from_counts(matrix.turned_block(cells), names, truth=matrix.truth_axis)
        return confusion_rates(*counts, pos_label=positive)

    def _change(self, event: Event) -> None:
        dataset = self.dataset
        match event:
            case {"do": "figures", "on": False} if dataset.screening:
                self.data.amend(replace(dataset, screening=()), RATES.name)
            case {"do": "figures", "on": True} if not dataset.screening:
                figures = figures_of(self.reading.derivation)
                screened, self._inherited_population = self._with_figures(figures), figures[-1]
                if screened.id == dataset.id and dataset.counts:
                    # The counts are left as they were typed until a figure is.
                    self.data.amend(replace(screened, counts=dataset.counts), RATES.name)
                else:
                    self._commit(screened)
            case _:
                super()._change(event)

    def _with_figures(self, texts: tuple[str, ...]) -> Dataset:
        matrix = self.counted
        return with_screening(
            replace(holding(self.dataset, matrix), layout=self.layout), texts, matrix.positive or 0
        )

    def _edited(self, event: Event) -> Dataset:
        dataset = self.dataset
        typed = dict(zip(FIGURES, dataset.screening, strict=False))
        match event:
            case {"do": "figure", "name": str(name), "text": str(text)} if name in typed:
                typed[name] = text[:LONGEST_CELL]
            case {"do": "slide_figure", "name": str(name), "text": str(text)} if typed and name in STOPS:
                typed[name] = STOPS[name][int(text)]
            case {"do": "clear"} if typed:
                return with_screening(
                    dataset.continued_as(self.counted.counts), figures_of(None), self.counted.positive or 0
                )
            case _:
                edited = super()._edited(event)
                is_counted = edited is not dataset and edited.counts and edited.layout == "rows"
                return replace(edited, layout=self.layout) if is_counted else edited
        if event.get("name") == "population":
            self._inherited_population = ""
        texts = tuple(typed.values())
        if texts[-1] and texts[-1] == self._inherited_population and not has_whole_people(texts):
            texts = (*texts[:-1], "")
        return dataset if texts == dataset.screening else self._with_figures(texts)


def _about_positive(matrix: Matrix) -> Problem:
    fixes = [Fix(Label(name), {"do": "positive", "text": name}) for name in matrix.names]
    return Problem(Phrase("rates.problem.positive", names=listed(matrix.names)), "pos_label", fixes)
