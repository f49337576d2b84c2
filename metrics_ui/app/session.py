"""A tab's session: it hands each event to whatever takes it, and says what the page now holds."""

from __future__ import annotations

from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from metrics_core.locales import LANGUAGES
from metrics_core.registry import SCORES
from metrics_ui.app import data_events, urls
from metrics_ui.app.host import Host
from metrics_ui.app.saved_state import SavedState
from metrics_ui.app.tab import Tab, is_page
from metrics_ui.pages.frame import TEACHING, bar_html, teaching_html
from metrics_ui.pages.home.page import HomePage
from metrics_ui.pages.home.search import find
from metrics_ui.pages.learn.page import LearnPage
from metrics_ui.pages.metric.exports import export
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.metric.pictures import picture_file
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.published import PUBLISHED, published_html
from metrics_ui.table.links import Unreadable
from metrics_ui.table.problems import Event, ProblemError


class UnknownEvent(ValueError):
    """Neither the session nor the page takes it."""


class Session(Tab):
    def __init__(self, host: Host | None = None, lang: str = "en") -> None:
        super().__init__(host or Host(), lang)
        self.saved_state = SavedState()
        # The number of the event in hand, or of the last one.
        self.received = 0
        # What the browser is to do once, each with the number of the event that called for it.
        self.commands: list[tuple[int, dict[str, Any]]] = []

    def handle(self, event: Event, page: str | None = None, file: bytes | None = None) -> None:
        """`page` is where the event was made, which the learner may since have left."""
        before = self.page, self.current.history_key
        if event["do"] not in ("stored", "drafts"):
            self.complaint = self.notice = None
        try:
            self._dispatch(event, self.current if page is None else self.page_named(page), file)
        except Unreadable as error:
            self.complaint = error.phrase
        except ProblemError as error:
            self.complaint = error.problem.phrase
        finally:
            self.reserved = 0
            self._settle()
            while self.drafts.changes:
                self._command(draft=self.drafts.changes.pop(0))
        if event["do"] != "arrive" and (self.page, self.current.history_key) != before:
            self._command(push=urls.address_of(self))

    def _dispatch(self, event: Event, page: Page, file: bytes | None) -> None:
        match event:
            case {"do": "arrive", "address": str(address)}:
                self._arrive(address, event)
            case {"do": "piece", "id": str(id), "text": str(text)}:
                self.saved_state.take_piece(self, id, text)
            case {"do": "stored", "obstacle": "" | "full" | "blocked" as obstacle}:
                self.saved_state.obstacle = obstacle
            case {"do": "drafts"}:
                self._take_drafts(event)
            case {"do": "go", "page": name} if is_page(name):
                self.go(name)
            case {"do": "open", "page": name, "fragment": str(fragment)} if is_page(name):
                self.go(name)
                self.current.from_url(dict(parse_qsl(fragment)))
            case {"do": "open_found"} if isinstance(page, HomePage):
                if found := find(page.query):
                    self.go(found[0].page)
                    if found[0].fields:
                        self.current.from_url(found[0].fields)
            case {"do": "language", "lang": lang} if lang in LANGUAGES:
                self.lang = lang
            case {"do": "practise", "metric": str(metric)} if metric in SCORES:
                self.practice.pose(metric, self.practice.problem.level)
                self.go("practice")
            case {"do": "make_problem"}:
                if table := page.table if isinstance(page, LearnPage) else self.table_in_view[1]:
                    self.worksheets.take_table(table)
                    self.go("worksheets")
                    self._command(scroll=".homework.opened")
            case {"do": "download"}:
                self._command(download=page.file_for(event))
            case {"do": "export", "picture": int(number), "format": "svg" | "png" as format}:
                shown = self.compare if page is self.compare else self.table_in_view[1]
                self._command(download=shown and picture_file(shown.pictures, number, format, self.lang))
            case {"do": "export", "format": str(format)} if isinstance(page, MetricPage):
                self._command(download=export(page, format))
            case {"do": "dismiss"}:
                pass
            case {"do": "authoring" | "copy_lesson"}:
                from metrics_ui.app import authoring

                authoring.handle(self, event)
            case {"do": do} if do in data_events.EVENTS or do in page.events:
                data_events.handle(self, event, page, file)
            case _:
                raise UnknownEvent(f"The page {page.name!r} takes no event {str(event['do'])[:40]!r}")

    def _arrive(self, address: str, event: Event) -> None:
        """The browser has come to an address by itself: a link, a reload, or Back and Forward."""
        is_first = self.base is None
        # It has moved in its history since any page that is still to be added there.
        self.commands = [(number, command) for number, command in self.commands if "push" not in command]
        if is_first:
            self.lang = urls.language_of(event.get("locale")) or self.lang
        fields = urls.arrive(self, address, event.get("base", "/"))
        self.progress.remember(event.get("solved"), event.get("mistakes"))
        if is_first:
            self._take_drafts(event)
            self.saved_state.resume(self, event.get("saved"))
        self._settle()
        is_revisit = event.get("visited") is True
        urls.open_fields(self, fields, is_revisit)
        if isinstance(page := self.current, MetricPage) and page.place and not page.is_projecting:
            self._command(scroll=f".step:nth-of-type({page.place.step})")
        elif "data" in fields and not is_revisit and not self.is_embedded:
            # On a phone, the table that the link brings is a screen or more down.
            self._command(scroll=".defined > [data-region=editor]")

    def _take_drafts(self, event: Event) -> None:
        self.drafts.take(event.get("drafts"))
        self.drafts.is_at_risk = event.get("at_risk") is True

    def _settle(self) -> None:
        """The learner arrives on a page at their own data, if it fits."""
        if self.data.state.example_page != self.data_page:
            self.data.leave_example()
        self.learn.lang = self.practice.lang = self.compare.lang = self.lang
        name, table = self.table_in_view
        if table:
            table.lang = self.lang
            self.saved_state.resume_table(self, name, table)
        self.measure_again()

    def work(self) -> bool:
        """Take the page's long job a little further. Whether there is more of it."""
        has_more = self.current.work()
        for file in self.current.finished_files():
            self._command(download=file)
        return has_more

    def _command(self, **command: object) -> None:
        self.commands.append((self.received, command))

    @property
    def _storage_warning(self) -> str:
        """Frames are often denied storage. Their link to the full page carries the table."""
        if self.saved_state.obstacle == "blocked":
            return "data.storage_blocked" if self.data.tables and not self.is_embedded else ""
        return "data.not_stored" if self.saved_state.obstacle else ""

    def _bar_html(self) -> str:
        bar = bar_html(self.page, self.lang, self.complaint, self.lan_url)
        if not self.notice and not self.borrowed:
            return bar
        from metrics_ui.app import authoring

        return bar + authoring.notice_html(self)

    def regions(self) -> Writers:
        context = Context(
            self.lang,
            self.importer,
            self._storage_warning,
            self.is_embedded,
            partial(urls.link_to, self),
            self.host.name,
        )
        regions = {"bar": self._bar_html, **self.current.regions(context)}
        if PUBLISHED and (not self.page or (self.page == "learn" and self.learn.lesson is None)):
            regions["published"] = partial(published_html, self.lang)
        if self.page in TEACHING:
            regions["teaching"] = partial(teaching_html, self.page, self.lang)
        return regions
