"""The home page: search, where to start, a live example and the catalogue."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache, partial

from metrics_core.registry import FAMILIES, METRICS
from metrics_ui.pages.home.search import find
from metrics_ui.pages.markup import render, render_cached
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.metric.results_html import score_html, working_html
from metrics_ui.pages.metric.source_html import importer_html, source_html
from metrics_ui.pages.metric.trace_html import trace_html
from metrics_ui.pages.page import Context, Writers
from metrics_ui.table.problems import Event
from metrics_ui.table.user_data import UserData

HOME_METRIC = "mean_absolute_error"
_LONGEST_QUERY = 100
_STARTS = "learn", "rates", "practice", "compare"


@lru_cache(maxsize=64)
def finder_html(query: str, lang: str) -> str:
    return render("finder", lang, query=query, found=find(query), starts=_STARTS)


@cache
def catalogue_html(lang: str) -> str:
    return render("catalogue", lang, families=FAMILIES)


class HomePage(MetricPage):
    layout, events = "home", MetricPage.events | {"search"}

    def __init__(self, data: UserData) -> None:
        super().__init__(METRICS[HOME_METRIC], data)
        self.name, self.title, self.description = "", "app.name", "home.text"
        self.query = ""

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "search", "text": str(text)}:
                self.query = text[:_LONGEST_QUERY]
            case _:
                super().handle(event)

    def regions(self, context: Context) -> Writers:
        is_importing = context.importer.is_open
        is_example = self.editor.dataset.example == self.metric.examples[0].id
        return {
            "welcome": partial(render_cached, "welcome", self.lang, {}),
            "finder": partial(finder_html, self.query, self.lang),
            "invitation": partial(render_cached, "invitation", self.lang, {}, is_example=is_example),
            "importer": lambda: importer_html(context, self.question),
            "source": partial(source_html, self, is_importing, context.storage_warning, is_home=True),
            "editor": partial(editor_html, self, with_options=False),
            "score": partial(score_html, self, can_check=False),
            "working": partial(working_html, self),
            "trace": partial(trace_html, self),
            "catalogue": partial(catalogue_html, self.lang),
        }

    def charts(self) -> Writers:
        return {}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return {}

    def from_url(self, fields: Mapping[str, str]) -> None:
        return
