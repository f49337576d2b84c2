"""What the server remembers about one browser tab, and the events that concern the tab as a whole."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from metrics_core.catalog import METRICS, SCORES
from metrics_core.locales import LANGUAGES, Phrase
from metrics_ui import memory
from metrics_ui.addresses import SECTIONS, arrive, language_of
from metrics_ui.data.compare_page import ComparePage
from metrics_ui.data.holder import Holder
from metrics_ui.data_events import handle_data
from metrics_ui.exports import export
from metrics_ui.keepsakes import resume
from metrics_ui.learning.learn_page import LearnPage
from metrics_ui.learning.practice_page import PracticePage
from metrics_ui.learning.worksheet_page import WorksheetPage
from metrics_ui.links import Saved, Unreadable, from_token
from metrics_ui.sheet.model import Event
from metrics_ui.study.state import Study

EVENTS_ROUTE = "events"
UPLOAD_ROUTE = "upload"
_HOME_METRIC = "mean_absolute_error"
Receiver = Study | ComparePage | LearnPage | PracticePage | WorksheetPage
# Lets events and files find their visit. Only that tab knows the id.
VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()


@dataclass(slots=True)
class Layout:
    """It holds until the page or the language changes. A part with nothing to show takes no room."""

    lang: str
    number: int = field(default_factory=count().__next__)
    parts: dict[str, Callable[[], str]] = field(default_factory=dict)
    pictures: dict[str, Callable[[], str]] = field(default_factory=dict)


class Visit:
    def __init__(self, lang: str, page: str = "") -> None:
        self.lang, self.id = lang, secrets.token_urlsafe(18)
        # The id of the Streamlit session that holds this visit.
        self.session = ""
        # Where the browser says the app is. None until it has reported its address.
        self.origin: str | None = None
        # Where the rest of the room finds the app, if this browser is on the computer that serves it.
        self.room: str | None = None
        self.page = page
        self.destination: str | None = None
        self.search = ""
        self.complaint: Phrase | None = None
        # Something for the browser to do once, with a number that tells it from the last.
        self.errand: tuple[int, dict[str, Any]] = (0, {})
        self.studies: dict[str, Study] = {}
        self.holder = Holder()
        self.compare = ComparePage(self.holder)
        self.learn, self.practice, self.worksheets = LearnPage(), PracticePage(), WorksheetPage()
        self.addressed: dict[str, LearnPage | PracticePage | WorksheetPage] = {
            "learn": self.learn,
            "practice": self.practice,
            "worksheets": self.worksheets,
        }
        # A file that has come by its own request, or word that there was no room for it.
        self.uploaded: bytes | None = None
        self.was_refused = False
        # The size of each file or paste that this visit holds, by where it is held.
        self.brought: dict[str, int] = {}
        self.receivers: dict[str, Receiver | None] = {}
        self.layout = Layout(lang)
        # The number of the last event applied.
        self.received = 0
        # The tables that the browser kept from before a restart or a reload, until their pages are opened.
        self.kept_tables: dict[str, str] = {}
        # Events may come while a page is being laid out.
        self.lock = threading.RLock()
        VISITS[self.id] = self

    def address(self, route: str) -> str:
        """It names the port, so that a proxy can find the replica that has this visit."""
        return f"{route}/{self.id}?replica={st.get_option('server.port')}"

    @property
    def upload_address(self) -> str:
        return self.address(UPLOAD_ROUTE)

    def make_room(self, place: str, size: int) -> bool:
        """Reserve a share of the server's memory for some input, if there is that much left."""

        def fits() -> bool:
            held = sum(sum(visit.brought.values()) for visit in list(VISITS.values()))
            return held - self.brought.get(place, 0) + size <= memory.MOST_HELD

        if size > memory.SMALL and not fits():
            # Visitors who have left may still be counted.
            memory.collect_unless_recent()
            if not fits():
                return False
        self.brought[place] = size
        return True

    def study(self, page: str) -> Study:
        """The table of a metric's page, or of the home page."""
        if page not in self.studies:
            self.studies[page] = Study(METRICS[page or _HOME_METRIC])
        self.studies[page].lang = self.lang
        return self.studies[page]

    @property
    def in_view(self) -> tuple[str, Study | None]:
        """The table on the page, under a name of its own."""
        if self.page == "learn" and (stop := self.learn.stop):
            return f"learn/{stop.key}", self.learn.study
        if self.page == "practice" and (challenge := self.practice.challenge):
            return f"practice/{challenge.id}", self.practice.study
        return self.page, None if self.page in SECTIONS else self.study(self.page)

    def turn_to(self, page: str) -> None:
        """Called at every answer. The learner's own data, with its edits, follows them from page to page."""
        with self.lock:
            if page != self.page:
                self.leave()
                self.compare.rest()
                for other in self.studies.keys() - {page}:
                    self.studies[other].rest(self.holder)
            self.page = page
            name, study = self.in_view
            if study is None:
                return
            study.lang = self.lang
            if token := self.kept_tables.pop(name, None):
                with suppress(Unreadable):
                    study.resume(from_token(token))
            if page in METRICS:
                study.follower.catch_up(self.holder)

    def leave(self) -> None:
        if self.page in METRICS:
            self.study(self.page).follower.leave(self.holder)

    def handle(self, event: Event, receiver: Receiver | None) -> None:
        if event["do"] != "done":
            self.complaint = None
        try:
            match event:
                case {"do": "arrive", "address": str(address)}:
                    self.practice.remember(event.get("solved"))
                    resume(self, event.get("keepsakes"))
                    arrive(self, address)
                case {"do": "practise", "metric": str(metric)} if metric in SCORES:
                    self.practice.pose(metric, self.practice.problem.level)
                    self.destination = "practice"
                case {"do": "worksheet", "part": str(part)}:
                    self.send(download=self.worksheets.download(part, self.lang))
                case {"do": "done", "errand": number} if number == self.errand[0]:
                    self.errand = number, {}
                case {"do": "go", "page": str(page)}:
                    self.destination = page
                case {"do": "language", "lang": str(lang)} if lang in LANGUAGES:
                    self.lang = lang
                case {"do": "search", "text": str(text)}:
                    self.search = text[:100]
                case {"do": "export", "format": str(format)} if isinstance(receiver, Study):
                    self.send(download=export(receiver, format))
                case _:
                    handle_data(self, event, receiver)
        except Unreadable as error:
            self.complaint = error.phrase

    def send(self, **errand: object) -> None:
        self.errand = self.errand[0] + 1, errand

    def load(self, saved: Saved) -> Study:
        study = self.study(saved.metric.name)
        if saved.sheet != study.workspace.sheet:
            study.workspace.load(saved.sheet, saved.example)
            study.follower.stamp = self.holder.stamp
        self.kept_tables.pop(saved.metric.name, None)
        return study


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit(
            language_of(st.query_params.get("lang")) or language_of(st.context.locale) or "en"
        )
    visit: Visit = st.session_state.visit
    if context := get_script_run_ctx():
        visit.session = context.session_id
    return visit
