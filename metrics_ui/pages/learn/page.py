"""Learn: the path of walkthroughs with a guide to choosing a metric, or the lesson that is being played."""

from __future__ import annotations

from functools import partial
from itertools import groupby

from metrics_core.practice.challenges import guide
from metrics_ui.lessons.model import Lesson, Record
from metrics_ui.lessons.text import TextWriter
from metrics_ui.lessons.walkthroughs import walkthroughs
from metrics_ui.pages.learn import part_html
from metrics_ui.pages.learn.part_table import PartTable
from metrics_ui.pages.learn.state import LearnState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric import pictures
from metrics_ui.pages.metric.results_html import score_html
from metrics_ui.pages.metric.state import EVENTS
from metrics_ui.pages.metric.trace_html import trace_html
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.progress import Progress
from metrics_ui.pages.rates.rates_html import chosen_html, tiles_html
from metrics_ui.table.rates_editor import RatesEditor

_RATES_EVENTS = {"rate", "figures", "figure", "slide_figure"}


def _results(page: LearnState, lesson: Lesson) -> list[tuple[int, str, str]]:
    """The number and title of each question, and how it went."""
    parts = enumerate(lesson.parts)
    return [(index + 1, part.title, page.result_of(index)) for index, part in parts if part.question]


def heading_html(page: LearnState, lang: str) -> str:
    path = list(walkthroughs().values())
    if (lesson := page.lesson) is None:
        units = [(unit, list(members)) for unit, members in groupby(path, lambda each: each.unit)]
        finished = sum(map(page.is_finished, path))
        return render("learn", lang, page=page, path=path, units=units, finished=finished, guide=guide())
    walk, writer, is_over = page.walkthrough, TextWriter.of_head(lesson), page.number > len(lesson.parts)
    return render(
        "walkthrough",
        lang,
        page=page,
        lesson=lesson,
        walk=walk,
        following=path[path.index(walk) + 1 :][:1] if walk else [],
        summary=writer.html(lesson.summary) if page.number == 0 or (page.number == 1 and not walk) else "",
        closing=writer.html(lesson.closing) if is_over else "",
        results=_results(page, lesson) if is_over and not page.is_projecting else [],
    )


class LearnPage(LearnState, Page):
    layout = "learn"
    title, description = "learn.title", "learn.meaning"
    events = EVENTS | _RATES_EVENTS | {"walk", "stop", "guess", "again", "show_steps"}

    def __init__(self, progress: Progress | None = None, pinned: Record | None = None, name: str = "learn"):
        super().__init__(progress, pinned)
        self.name = name

    @property
    def history_key(self) -> str:
        return f"{self.lesson_key}/{self.number}"

    @property
    def _pictured(self) -> PartTable | None:
        """A confusion matrix needs no other picture, if it is the part's own or fills a slide."""
        if not (part := self.part) or not self.is_revealed or not (table := self.table):
            return None
        is_matrix = part.written.matrix or (self.is_projecting and table.editor.matrix)
        return None if is_matrix and table.metric.inputs.kind != "scores" else table

    def regions(self, context: Context) -> Writers:
        regions: Writers = {"heading": partial(heading_html, self, context.lang)}
        if part := self.part:
            regions["story"] = partial(part_html.story_html, self, part)
            regions["stop"] = partial(part_html.stop_html, self, part)
        if table := self.table:
            regions["editor"] = partial(part_html.table_html, self, table)
            if self.is_revealed:
                regions |= self._results(table)
            elif self.place:
                regions["working"] = partial(part_html.step_html, self, table)
        return regions

    def _results(self, table: PartTable) -> Writers:
        if isinstance(editor := table.editor, RatesEditor):
            if (asked := table.asked) and not asked.rate:
                return {} if self.is_projecting else {"working": partial(part_html.workings_html, table)}
            chosen: Writers = {
                "working": lambda: chosen_html(editor, table.solution, table.rate, has_link=False)
            }
            # The other nine rates would answer later questions.
            if self.part and (self.part.written.rate or self.part.written.question):
                return chosen
            return chosen | {"score": lambda: tiles_html(editor, table.solution, table.rate, ())}
        regions = pictures.regions(table) if self._pictured else {}
        if self._shows_result(table):
            regions["score"] = partial(score_html, table, can_check=False)
        if not self.is_projecting:
            regions |= {
                "working": partial(part_html.workings_html, table),
                "trace": partial(trace_html, table),
            }
        return regions

    def _shows_result(self, table: PartTable) -> bool:
        """Whether a result of several numbers says more than the table and its pictures do."""
        name = table.metric.name
        if part_html.has_gauge(table) or name.endswith(("_curve", "_thresholds")):
            return False
        if self.is_projecting and name == "confusion_matrix":
            return False
        return bool(self.part and not self.part.written.matrix)

    def charts(self) -> Writers:
        table = self._pictured
        return pictures.charts(table) if table and table.metric.pictures else {}
