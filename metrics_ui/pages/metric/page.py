"""The page of any metric in the catalogue."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from metrics_core.registry import Metric
from metrics_ui.pages.metric import pictures
from metrics_ui.pages.metric.check_html import check_html
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.figures_html import slider_html
from metrics_ui.pages.metric.heading_html import heading_html
from metrics_ui.pages.metric.kin_html import kin_html
from metrics_ui.pages.metric.projector import Place
from metrics_ui.pages.metric.results_html import (
    definition_html,
    lesson_html,
    score_html,
    summary_html,
    working_html,
)
from metrics_ui.pages.metric.source_html import column_uses, importer_html, source_html
from metrics_ui.pages.metric.state import EVENTS, MetricState
from metrics_ui.pages.metric.trace_html import trace_html
from metrics_ui.pages.page import Context, Page, Writers, url_number
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kin import table_for
from metrics_ui.table.problems import Problem
from metrics_ui.table.user_data import UserData


class MetricPage(MetricState, Page):
    events = EVENTS

    def __init__(self, metric: Metric, data: UserData) -> None:
        super().__init__(metric, data)
        self.name = metric.name
        self.title, self.description = f"{metric.name}.title", f"{metric.name}.meaning"

    @property
    def layout(self) -> str:  # type: ignore[override]
        return "box" if self.metric.inputs.kind == "box" and not self.is_projecting else "metric"

    @property
    def question(self) -> Problem | None:
        return self.editor.shown.question

    def table_for(self, page: str) -> Dataset:
        """The table as another page is to show it."""
        return table_for(self.editor.view, TABLE_PAGES[page])

    def regions(self, context: Context) -> Writers:
        is_importing = context.importer.is_open
        return {
            "heading": partial(heading_html, self, context),
            "importer": lambda: importer_html(
                context, self.question, column_uses(self) if is_importing else {}
            ),
            "source": partial(source_html, self, is_importing, context.storage_warning),
            "definition": partial(definition_html, self),
            "summary": partial(summary_html, self),
            "editor": partial(editor_html, self),
            "score": partial(score_html, self),
            "check": partial(check_html, self),
            "kin": partial(kin_html, self),
            **pictures.regions(self),
            "slider": partial(slider_html, self),
            "working": partial(working_html, self),
            "trace": partial(trace_html, self),
            "lesson": lambda: "" if self.is_projecting else lesson_html(self),
        }

    def charts(self) -> Writers:
        return {**pictures.charts(self), "play": partial(pictures.slider_drawing, self)}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        """The browser's history outlives the tab, so it holds a table only if a link has put it there."""
        fields = {"step": str(self.place.step)} if self.place else {}
        if self.is_projecting:
            fields["projector"] = str(self.place.revealed if self.place else 0)
        is_allowed = is_shared and (self.shares_upload or not self.is_private)
        if token := self.token if is_allowed else self.opened_token:
            fields["data"] = token
        return fields

    def from_url(self, fields: Mapping[str, str]) -> None:
        step, revealed = [url_number(fields.get(name, "")) or 0 for name in ("step", "projector")]
        self.is_projecting, self.place = "projector" in fields, Place(step, revealed) if step else None
