"""The confusion matrix as a whole: its four counts, every rate, and the working of the one that is chosen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from metrics_ui.pages.metric.heading_html import heading_html
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.metric.source_html import importer_html, source_html
from metrics_ui.pages.page import Context, Writers
from metrics_ui.pages.rates.matrix_html import matrix_html
from metrics_ui.pages.rates.rates_html import chosen_html, counting_html, summary_html, tiles_html
from metrics_ui.pages.rates.solution import OWN_PAGES, Solution
from metrics_ui.table.catalogue import RATES
from metrics_ui.table.classes import positive_class
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.links import Saved
from metrics_ui.table.problems import Event
from metrics_ui.table.rates_editor import RatesEditor
from metrics_ui.table.stories import STORIES, story_dataset
from metrics_ui.table.user_data import UserData

_EVENTS = frozenset(
    {"rate", "figures", "figure", "slide_figure", "count", "name_class", "paste", "positive", "truth_axis"}
    | {"transpose", "respell", "take_literally", "remove_unreadable_rows", "clear", "reset", "undo", "redo"}
    | {"example", "own_data", "panel", "share_upload", "project"}
)


class RatesPage(MetricPage):
    """It shares a metric's way of opening, saving and linking to a table."""

    layout, events = "rates", _EVENTS
    editor_class = RatesEditor
    editor: RatesEditor

    def __init__(self, data: UserData) -> None:
        super().__init__(RATES, data)
        # Empty until one has been chosen.
        self._rate = ""
        # The rates that the class has asked to see on the projector.
        self._revealed: set[str] = set()

    @property
    def rate(self) -> str:
        """On the projector there is none until one has been chosen."""
        if self.is_projecting:
            return self._rate if self._rate in self._revealed else ""
        return self._rate or STORIES[self.editor.example.id].rate

    @property
    def solution(self) -> Solution | None:
        """The newest there is, which is stale unless `is_solved`."""
        editor = self.editor
        derivation = editor.reading.derivation or editor.last_solved
        if derivation is None or editor.shown.question:
            return None
        return self._keep("solution", (derivation, self.lang), lambda: Solution(derivation, self.lang))

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "rate", "id": str(id)} if id in OWN_PAGES:
                self._rate = id
                self._revealed.add(id)
            case {"do": "example" | "project" as do}:
                super().handle(event)
                self._rate, self._revealed = "" if do == "example" else self._rate, set()
            case _:
                super().handle(event)

    def open_saved(self, saved: Saved) -> None:
        super().open_saved(replace(saved, example=self.editor.example))

    def table_for(self, page: str) -> Dataset:
        """The learner's own, unless that page would read it otherwise: by its other classes or options."""
        dataset, matrix = self.editor.dataset, self.editor.counted
        is_settled = positive_class(dataset, self.editor.view.class_names) == matrix.positive_name
        if is_settled and matrix.against_rest is None and not dataset.options.get(page):
            return dataset
        counted = replace(dataset.continued_as(matrix.counts), origin="example", options={}, layout="matrix")
        return replace(counted, positive=matrix.positive_name or None, positive_index=matrix.positive)

    def regions(self, context: Context) -> Writers:
        editor = self.editor
        hidden = OWN_PAGES.keys() - self._revealed if self.is_projecting else set()
        return {
            "heading": partial(heading_html, self, context),
            "importer": lambda: importer_html(context, self.question),
            "source": partial(source_html, self, context.importer.is_open, context.storage_warning),
            "summary": lambda: summary_html(editor, self.solution, self.rate),
            "editor": lambda: matrix_html(editor, self.solution, self.rate),
            "rates": lambda: tiles_html(editor, self.solution, self.rate, hidden),
            "chosen": lambda: chosen_html(editor, self.solution, self.rate),
            "counting": lambda: "" if self.is_projecting else counting_html(editor, self.solution),
        }

    def charts(self) -> Writers:
        return {}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        """A story as it was written is shared by name, so that it comes with its words."""
        fields, dataset = super().to_url(is_shared), self.editor.dataset
        story = story_dataset(self.editor.example.id, self.lang)
        if is_shared and dataset.is_same_example(story):
            fields.pop("data", None)
            fields["example"] = story.example
        return {"rate": self.rate, **fields} if self.rate and (self._rate or "data" in fields) else fields

    def from_url(self, fields: Mapping[str, str]) -> None:
        super().from_url({"projector": ""} if "projector" in fields else {})
        if fields.get("example") in STORIES and "data" not in fields:
            self.editor.handle({"do": "example", "id": fields["example"]})
        self._rate = fields["rate"] if fields.get("rate") in OWN_PAGES else ""
