"""The state of one browser tab: the learner's data, the pages, and which of them is in view."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeGuard, cast

from metrics_core.locales import Phrase
from metrics_core.registry import METRICS
from metrics_ui.app.host import SMALL, Host
from metrics_ui.lessons.files import read_record
from metrics_ui.lessons.model import Record
from metrics_ui.pages.compare.page import ComparePage
from metrics_ui.pages.frame import SECTIONS
from metrics_ui.pages.home.page import HOME_METRIC, HomePage
from metrics_ui.pages.learn.page import LearnPage
from metrics_ui.pages.lessons.drafts import Drafts
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.page import Page
from metrics_ui.pages.practice.page import PracticePage
from metrics_ui.pages.progress import Progress
from metrics_ui.pages.published import PUBLISHED, words_of
from metrics_ui.pages.rates.page import RatesPage
from metrics_ui.pages.reference.formulas import FormulasPage
from metrics_ui.pages.reference.glossary import GlossaryPage
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.importer import Importer
from metrics_ui.table.links import Saved
from metrics_ui.table.problems import Problem
from metrics_ui.table.sizes import held_bytes
from metrics_ui.table.user_data import UserData

if TYPE_CHECKING:
    from metrics_ui.pages.worksheets.page import WorksheetPage

PAGES = ("", *SECTIONS, *METRICS)


def is_page(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and (name in PAGES or name in PUBLISHED)


def _editor(tab: Tab) -> Page:
    from metrics_ui.pages.lessons.page import EditorPage

    return EditorPage(
        tab.drafts, lambda token: f"{tab.shared_address('learn')}?lang={tab.lang}#lesson={token}"
    )


def _worksheets(tab: Tab) -> Page:
    from metrics_ui.pages.worksheets.page import WorksheetPage

    return WorksheetPage()


def _marking(tab: Tab) -> Page:
    from metrics_ui.pages.marking.page import MarkingPage

    return MarkingPage(lambda: tab.worksheets.worksheet())


def _published(tab: Tab, name: str) -> Page:
    page = LearnPage(tab.progress, read_record(PUBLISHED[name].text), name)
    page.title, page.description = words_of(name)
    return page


# What makes each page that few tabs visit. It imports the page too, so that the others pay nothing for it.
_LAZY_PAGES: dict[str, Callable[[Tab], Page]] = {
    "lessons": _editor,
    "worksheets": _worksheets,
    "marking": _marking,
}


def _has_table(page: str) -> bool:
    return not page or page in TABLE_PAGES


class Tab:
    def __init__(self, host: Host, lang: str) -> None:
        self.host, self.lang, self.page = host, lang, ""
        # The home page's address, once the browser has reported it, and the room's address for the same.
        self.base: str | None = None
        self.lan_url: str | None = None
        self.is_embedded = False
        self.complaint: Phrase | None = None
        # What was just done, or is to be confirmed, with the buttons that follow from it.
        self.notice: Problem | None = None
        self.drafts = Drafts()
        # The draft and the part whose table is being changed on a metric's page.
        self.borrowed: tuple[str, str] | None = None
        # A lesson that was opened from a file and is too long for an address, by its digest.
        self.lesson_file: dict[str, Record] = {}
        self.data = UserData()
        self.importer = Importer(self.data, self.require_room)
        self.progress = Progress()
        self.learn, self.practice = LearnPage(self.progress), PracticePage(self.progress)
        self.learn.draft_record = self._lesson_record
        self.compare = ComparePage(self.data)
        sections: list[Page] = [self.learn, self.practice, self.compare]
        sections += RatesPage(self.data), GlossaryPage(), FormulasPage()
        self._pages = {page.name: page for page in sections}
        # What the tab's storage had for the pages that are not yet made.
        self.kept: dict[str, object] = {}
        # Files on their way in, or why there was no room for them.
        self.uploads: dict[str, bytearray | Phrase] = {}
        # The bytes set aside for the event in hand, and the last measure of all that is held.
        self.reserved = 0
        self._measured: tuple[object, int] | None = None

    def page_named(self, name: str) -> Page:
        page = self._pages.get(name) or self._new_page(name)
        page.lang = self.lang
        return page

    def _new_page(self, name: str) -> Page:
        page: Page
        if _has_table(name):
            page = MetricPage(METRICS[name], self.data) if name else HomePage(self.data)
        else:
            page = _published(self, name) if name in PUBLISHED else _LAZY_PAGES[name](self)
            page.resume(self.kept.pop(name, None))
        self._pages[name] = page
        return page

    def keep_for_pages(self, kept: dict[str, object]) -> None:
        self.kept = {name: kept[name] for name in (*_LAZY_PAGES, *PUBLISHED) if name in kept}

    def _lesson_record(self, id: str) -> Record | None:
        return draft.record if (draft := self.drafts.get(id)) else self.lesson_file.get(id)

    def shared_address(self, page: str) -> str:
        """A page's whole address as others can open it, up to its query."""
        site = self.host.site_url
        path = page and page + ("/" if site else self.host.page_suffix)
        return (site or self.lan_url or self.base or "") + path

    def metric_page(self, name: str) -> MetricPage:
        """A metric's page, the rates page or the home page."""
        page = self.page_named(name)
        assert isinstance(page, MetricPage)
        return page

    @property
    def worksheets(self) -> WorksheetPage:
        return cast("WorksheetPage", self.page_named("worksheets"))

    @property
    def current(self) -> Page:
        return self.page_named(self.page)

    @property
    def data_page(self) -> str:
        """The page's name as the learner's data knows it. The home page shows a metric's table."""
        return self.page or HOME_METRIC

    @property
    def question(self) -> Problem | None:
        return self.current.question

    @property
    def table_in_view(self) -> tuple[str, MetricState | None]:
        """The table on the page, under a name of its own."""
        page = self.current
        if isinstance(page, LearnPage):
            return page.kept_table
        if self.page == "practice" and (challenge := self.practice.challenge):
            return f"practice/{challenge.id}", self.practice.table
        return self.page, page if isinstance(page, MetricPage) else None

    def go(self, name: str) -> None:
        """Put a page in view. The others hold nothing of the learner's data."""
        if name != self.page:
            for other in self._pages.keys() - {name}:
                self._pages[other].rest()
        self.page = self.importer.page = name
        if name == "lessons":
            self.borrowed = None

    def open_saved(self, saved: Saved) -> MetricPage:
        """Open a link's or a saved file's table on its metric's page. The learner's other tables stay."""
        self.go(saved.metric.name)
        page = self.metric_page(self.page)
        page.open_saved(saved)
        return page

    def held_bytes(self) -> int:
        """The tables, their history and whatever has been worked out from them, unless all are short."""
        data, measured = self.data, self._measured
        stamp = id(data.state), len(data.past), len(self.uploads)
        if measured is None or measured[0] != stamp:
            is_long = data.has_long_table or self.importer.held or self.uploads or self.base is None
            measured = self._measured = stamp, held_bytes(self, {id(self.host)}) if is_long else 0
        return measured[1] + self.reserved

    def measure_again(self) -> None:
        self._measured = None

    def require_room(self, size: int, is_measured: bool = False) -> None:
        """Raise `ProblemError` unless the host can hold so much more."""
        if size > SMALL or is_measured:
            self.host.reserve(self, size)

    def drop_history(self) -> None:
        self.data.shorten_history(SMALL, fewest_steps=0)
        self.data.future.clear()
        self.measure_again()

    def drop_workings(self) -> None:
        for page in self._pages.values():
            page.rest()
        self.measure_again()
