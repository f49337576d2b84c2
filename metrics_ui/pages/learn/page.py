"""Guided walkthroughs, and a guide to choosing a metric."""

from __future__ import annotations

from functools import partial

from metrics_core.practice.walkthroughs import guide, walkthroughs
from metrics_ui.pages.learn.state import LearnState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric import pictures
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.gauges import decimal, gauge_texts
from metrics_ui.pages.metric.results_html import working_html
from metrics_ui.pages.metric.state import EVENTS
from metrics_ui.pages.metric.trace_html import trace_html
from metrics_ui.pages.page import Context, Page, Writers


def heading_html(page: LearnState, lang: str) -> str:
    ids = list(walkthroughs())
    following = ids[ids.index(page.walk) + 1 :][:1] if page.walk else []
    return render("learn", lang, page=page, walkthroughs=ids, guide=guide(), following=following)


def stop_html(page: LearnState, lang: str) -> str:
    stop, table = page.stop, page.table
    if stop is None or table is None:
        return ""
    return render(
        "stop",
        lang,
        page=page,
        stop=stop,
        facts={name: decimal(stop.value(name)) for name in stop.facts},
        gauges=gauge_texts(stop.gauges, table),
        is_edited=table.editor.is_edited,
    )


class LearnPage(LearnState, Page):
    name = layout = "learn"
    title, description = "learn.title", "learn.meaning"
    events = EVENTS | {"walk", "guess"}

    @property
    def history_key(self) -> str:
        return f"{self.walk}/{self.number}"

    def regions(self, context: Context) -> Writers:
        regions: Writers = {"heading": partial(heading_html, self, context.lang)}
        if table := self.table:
            regions["editor"] = partial(
                editor_html, table, with_options=False, is_locked=not self.is_revealed
            )
            regions["stop"] = partial(stop_html, self, context.lang)
        if table and self.is_revealed:
            regions |= pictures.regions(table)
            regions |= {"working": partial(working_html, table), "trace": partial(trace_html, table)}
        return regions

    def charts(self) -> Writers:
        return pictures.charts(table) if self.is_revealed and (table := self.table) else {}
