"""The path of walkthroughs, and a guide to choosing a metric."""

from __future__ import annotations

from functools import partial
from itertools import groupby

from markupsafe import Markup

from metrics_core.practice.walkthroughs import OUTCOMES, WalkthroughStep, guide, walkthroughs
from metrics_ui.pages.learn.state import LearnState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric import pictures
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.gauged_table import GaugedTable, decimal
from metrics_ui.pages.metric.results_html import working_html
from metrics_ui.pages.metric.state import EVENTS
from metrics_ui.pages.metric.trace_html import trace_html
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.term_links import with_term_links


def heading_html(page: LearnState, lang: str) -> str:
    path = list(walkthroughs().values())
    if (walkthrough := page.walkthrough) is None:
        units = [(unit, list(members)) for unit, members in groupby(path, lambda each: each.unit)]
        finished = sum(page.stops_done(each) == len(each.stops) for each in path)
        return render("learn", lang, page=page, path=path, units=units, finished=finished, guide=guide())
    following = path[path.index(walkthrough) + 1 :][:1]
    return render("walkthrough", lang, page=page, walk=walkthrough, following=following)


def _facts(stop: WalkthroughStep) -> dict[str, object]:
    return {name: decimal(value) for name, value in stop.facts.items()}


def story_html(page: LearnState, lang: str) -> str:
    if (stop := page.stop) is None:
        return ""
    html = render("story", lang, stop=stop, facts=_facts(stop))
    return html if page.is_projecting else with_term_links(html, lang)


def _matrix_html(stop: WalkthroughStep, table: GaugedTable, is_revealed: bool, lang: str) -> str:
    style = stop.spec.get("matrix")
    if not style or (style == "revealed" and not is_revealed) or (found := table.outcomes()) is None:
        return ""
    (names, counts), is_turned = found, style == "turned"
    order = (1, 0) if is_turned else (0, 1)
    cells = [[OUTCOMES[v][u] if is_turned else OUTCOMES[u][v] for v in order] for u in order]
    return render(
        "outcome_matrix",
        lang,
        sides=("predicted", "actual") if is_turned else ("actual", "predicted"),
        names=[names[place] for place in order],
        cells=cells,
        counts=counts,
        names_cells=is_revealed or not is_turned,
    )


def stop_html(page: LearnState, lang: str) -> str:
    stop, table = page.stop, page.table
    if stop is None or table is None:
        return ""
    return render(
        "stop",
        lang,
        page=page,
        stop=stop,
        facts=_facts(stop),
        matrix=Markup(_matrix_html(stop, table, page.is_revealed, lang)),
        gauges=table.gauge_texts() if page.is_revealed else [],
        is_edited=table.editor.is_edited,
    )


class LearnPage(LearnState, Page):
    name = layout = "learn"
    title, description = "learn.title", "learn.meaning"
    events = EVENTS | {"walk", "guess", "again"}

    @property
    def history_key(self) -> str:
        return f"{self.walk}/{self.number}"

    @property
    def _pictured(self) -> GaugedTable | None:
        """A stop with a confusion matrix of its own needs no other picture."""
        return self.table if self.stop and self.is_revealed and "matrix" not in self.stop.spec else None

    def regions(self, context: Context) -> Writers:
        regions: Writers = {"heading": partial(heading_html, self, context.lang)}
        if table := self.table:
            regions["story"] = partial(story_html, self, context.lang)
            regions["editor"] = partial(
                editor_html, table, with_options=False, is_locked=not self.is_revealed
            )
            regions["stop"] = partial(stop_html, self, context.lang)
        if table and self._pictured:
            regions |= pictures.regions(table)
        if table and self.is_revealed and not self.is_projecting:
            regions |= {
                "working_title": partial(render, "working_title", context.lang),
                "working": partial(working_html, table),
                "trace": partial(trace_html, table),
            }
        return regions

    def charts(self) -> Writers:
        return pictures.charts(table) if (table := self._pictured) else {}
