"""The table of the part that is being edited, with the same grid and options as on its metric's page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from metrics_core.registry import Metric
from metrics_ui.lessons.model import LessonError, Record
from metrics_ui.lessons.tables import saved_table
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.rates.matrix_html import matrix_html
from metrics_ui.pages.rates.page import RatesPage
from metrics_ui.table.catalogue import RATES
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.user_data import State, UserData


def page_for(metric: Metric, dataset: Dataset | None, lang: str) -> MetricPage:
    """A page apart from the teacher's own data. It shows its example unless the dataset fits."""
    data = UserData()
    data.state = State((replace(dataset, origin="typed", example=""),) if dataset else ())
    page = RatesPage(data) if metric is RATES else MetricPage(metric, data)
    page.lang = lang
    return page


def page_of(part: Record, lang: str) -> MetricPage | None:
    """None if the part has no table, or one that no page could show."""
    with suppress(LessonError):
        if isinstance(table := part.get("table"), dict):
            saved = saved_table(table)
            return page_for(saved.metric, replace(saved.dataset, edited_on=saved.metric.name), lang)
    return None


def show_as_in(page: MetricPage, part: Record) -> None:
    """Choose the part's rate or threshold on a page."""
    if isinstance(page, RatesPage):
        page.from_url({"rate": str(part.get("rate"))})
    with suppress(KeyError, ValueError):
        page.figures.level = float(part["threshold"])


def table_html(page: MetricPage) -> str:
    if isinstance(page, RatesPage):
        return matrix_html(page.editor, page.solution, page.rate)
    return editor_html(page)
