"""The table of the part that is being edited, with the same grid and options as on its metric's page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from metrics_core.registry import Metric
from metrics_ui.lessons.model import LessonError, Record, threshold_of
from metrics_ui.lessons.tables import saved_table, with_stated_positive
from metrics_ui.pages.lessons.changes import rate_of, table_fields, with_table
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.rates.matrix_html import matrix_html
from metrics_ui.pages.rates.page import RatesPage
from metrics_ui.table.catalogue import RATES, TABLE_PAGES
from metrics_ui.table.classes import positive_class
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.links import Saved
from metrics_ui.table.options import applies
from metrics_ui.table.user_data import State, UserData


def page_for(metric: Metric, dataset: Dataset | None, lang: str) -> MetricPage:
    """A page apart from the teacher's own data. It shows its example unless the dataset fits."""
    data = UserData()
    data.state = State((replace(dataset, origin="typed", example=""),) if dataset else ())
    page = RatesPage(data) if metric is RATES else MetricPage(metric, data)
    page.lang = lang
    return page


def dataset_of(part: Record, saved: Saved) -> Dataset:
    """A metric of classes that is given its scores predicts at the part's threshold."""
    with suppress(LessonError):
        return saved.dataset.selecting(threshold=threshold_of(part.get("threshold")))
    return saved.dataset


def page_of(part: Record, lang: str) -> MetricPage | None:
    """None if the part has no table, or one that no page could show."""
    with suppress(LessonError):
        if isinstance(table := part.get("table"), dict):
            saved = saved_table(table)
            return page_for(saved.metric, replace(dataset_of(part, saved), edited_on=saved.metric.name), lang)
    return None


def show_as_in(page: MetricPage, part: Record) -> None:
    """Choose the part's rate or threshold on a page."""
    if isinstance(page, RatesPage):
        page.from_url({"rate": rate_of(part)})
    with suppress(LessonError):
        page.figures.level = threshold_of(part.get("threshold"))


def fits(fields: Record, name: str, lang: str) -> bool:
    """Whether a metric's page would show this table, and not an example."""
    if (old := page_of(fields, lang)) is None:
        return False
    table = old.table_for(name)
    return page_for(TABLE_PAGES[name], table, lang).editor.dataset.id == table.id


def with_metric(part: Record, fields: Record, name: str, lang: str) -> Record:
    """The part under another metric. The table, rate and threshold in `fields` stay wherever they fit."""
    old, metric = page_of(fields, lang), TABLE_PAGES[name]
    page = page_for(metric, old.table_for(name) if old else None, lang)
    if metric is RATES or metric.inputs.kind == "scores":
        show_as_in(page, fields)
    return with_table(part, table_fields(page))


def positive_choice(page: MetricPage | None) -> tuple[list[str], str | None]:
    """The two classes of a table and the positive one, unless the grid or an option has that menu."""
    if page is None or not page.editor.dataset.is_binary or page.editor.shown.question:
        return [], None
    view = page.editor.view
    has_option = any(option.kind == "class" and applies(option, view) for option in page.metric.options)
    if has_option or (page.editor.matrix and page.editor.layout != "rows") or len(view.class_names) != 2:
        return [], None
    return view.class_names, view.scored_class or positive_class(with_stated_positive(view), view.class_names)


def table_html(page: MetricPage) -> str:
    if isinstance(page, RatesPage):
        return matrix_html(page.editor, page.solution, page.rate)
    return editor_html(page)
