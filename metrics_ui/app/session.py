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
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from metrics_core.locales import LANGUAGES, Phrase
from metrics_core.registry import METRICS, SCORES
from metrics_ui.app.data_events import handle_data
from metrics_ui.app.saved_state import SavedState
from metrics_ui.app.urls import SECTIONS, arrive, language_of
from metrics_ui.hosts.server import budget
from metrics_ui.pages.compare.state import CompareState
from metrics_ui.pages.learn.state import LearnState
from metrics_ui.pages.metric.exports import export
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.practice.state import PracticeState
from metrics_ui.pages.worksheets.state import WorksheetState
from metrics_ui.table.importer import Importer
from metrics_ui.table.links import Saved, Unreadable, from_token
from metrics_ui.table.problems import Event, Problem, ProblemError
from metrics_ui.table.sizes import held_bytes
from metrics_ui.table.user_data import UserData

EVENTS_ROUTE = "events"
UPLOAD_ROUTE = "upload"
_HOME_METRIC = "mean_absolute_error"
_HEAVY_CELLS = 200_000
Receiver = MetricState | CompareState | LearnState | PracticeState | WorksheetState
# Lets events and files find their session. Only that tab knows the id.
SESSIONS: WeakValueDictionary[str, Session] = WeakValueDictionary()
_admitting = threading.Lock()


@dataclass(slots=True)
class Layout:
    """It holds until the page or the language changes. A part with nothing to show takes no room."""

    lang: str
    number: int = field(default_factory=count().__next__)
    parts: dict[str, Callable[[], str]] = field(default_factory=dict)
    pictures: dict[str, Callable[[], str]] = field(default_factory=dict)


class Session:
    def __init__(self, lang: str, page: str = "") -> None:
        self.lang, self.id = lang, secrets.token_urlsafe(18)
        # The id of the Streamlit session that holds this one.
        self.host_id = ""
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
        self.saved_state = SavedState()
        self.metric_pages: dict[str, MetricState] = {}
        self._begin_data()
        self.learn, self.practice, self.worksheets = LearnState(), PracticeState(), WorksheetState()
        self.addressed: dict[str, LearnState | PracticeState | WorksheetState] = {
            "learn": self.learn,
            "practice": self.practice,
            "worksheets": self.worksheets,
        }
        # Files that have come by their own requests, or why there was no room for them.
        self.uploads: dict[str, bytes | Phrase] = {}
        # The bytes set aside for input on its way in, and the last measure of all that is held.
        self.reserved = 0
        self._measured: tuple[object, int] = None, 0
        self.receivers: dict[str, Receiver | None] = {}
        self.layout = Layout(lang)
        # The number of the last event applied.
        self.received = 0
        self.answered_at = 0.0
        # Events may come while a page is being laid out.
        self.lock = threading.RLock()
        SESSIONS[self.id] = self

    def _begin_data(self) -> None:
        self.data = UserData()
        self.importer, self.compare = Importer(self.data, self.require_room), CompareState(self.data)

    def address(self, route: str) -> str:
        """It names the port, so that a proxy can find the replica that has this session."""
        return f"{route}/{self.id}?replica={st.get_option('server.port')}"

    @property
    def is_connected(self) -> bool:
        return not runtime.exists() or runtime.get_instance().is_active_session(self.host_id)

    @property
    def is_heavy(self) -> bool:
        """Whether its next answer may have a great many cells to read or to score."""
        cells = sum(len(table.table) * len(table.roles) for table in self.data.tables)
        uploaded = sum(len(u) for u in list(self.uploads.values()) if isinstance(u, bytes))
        return cells + uploaded // 5 > _HEAVY_CELLS

    def held_bytes(self) -> int:
        """The tables, their history and whatever has been worked out from them, unless all are short."""
        data, uploads = self.data, list(self.uploads.values())
        stamp = self.received, id(data.state), len(data.past), self.answered_at
        if stamp != self._measured[0]:
            holders = data, self.importer.held, self.saved_state, self.compare, self.metric_pages
            is_long = data.has_long_table or self.importer.held or self.origin is None
            self._measured = stamp, held_bytes(holders, {id(self)}) if is_long else 0
        return self._measured[1] + self.reserved + sum(len(u) for u in uploads if isinstance(u, bytes))

    def require_room(self, size: int, is_measured: bool = False) -> None:
        """Raise `ProblemError` unless the server can hold so much more. It is set aside until the answer."""
        if size > budget.SMALL or is_measured:
            with _admitting:
                budget.require_room(self, all_sessions(), size)
                self.reserved += size

    def drop_history(self) -> None:
        self.data.shorten_history(budget.SMALL, fewest_steps=0)
        self.data.future.clear()
        self._measured = None, 0

    def drop_workings(self) -> None:
        """Let go of whatever can be worked out again, unless an answer is being written."""
        if self.lock.acquire(blocking=False):
            try:
                self.compare.rest()
                for page in self.metric_pages.values():
                    page.rest()
                self._measured = None, 0
            finally:
                self.lock.release()

    def expire_if_disconnected(self) -> None:
        """Its tab would find no such session, and would hand its data to a new one."""
        if self.is_connected or not self.lock.acquire(blocking=False):
            return
        try:
            SESSIONS.pop(self.id, None)
            self.saved_state, self.layout = SavedState(), Layout(self.lang)
            self.metric_pages.clear()
            self.receivers.clear()
            self.uploads.clear()
            self.errand, self._measured = (self.errand[0], {}), (None, 0)
            self._begin_data()
        finally:
            self.lock.release()

    def metric_page(self, page: str) -> MetricState:
        """A metric's page, or the home page."""
        if page not in self.metric_pages:
            self.metric_pages[page] = MetricState(METRICS[page or _HOME_METRIC], self.data)
        self.metric_pages[page].lang = self.lang
        return self.metric_pages[page]

    @property
    def data_page(self) -> str:
        """The page's name as the learner's data knows it. The home page shows a metric's table."""
        return self.page or _HOME_METRIC

    @property
    def question(self) -> Problem | None:
        """What the page in view has to ask about the learner's data."""
        if self.page == "compare":
            return self.compare.question
        _, page = self.in_view
        return page.editor.shown.question if page else None

    @property
    def in_view(self) -> tuple[str, MetricState | None]:
        """The table on the page, under a name of its own."""
        if self.page == "learn" and (stop := self.learn.stop):
            return f"learn/{stop.key}", self.learn.table
        if self.page == "practice" and (challenge := self.practice.challenge):
            return f"practice/{challenge.id}", self.practice.table
        return self.page, None if self.page in SECTIONS else self.metric_page(self.page)

    def turn_to(self, page: str) -> None:
        """Called at every answer. The learner arrives on a page at their own data, if it fits."""
        with self.lock:
            if page != self.page:
                self.compare.rest()
                for other in self.metric_pages.keys() - {page}:
                    self.metric_pages[other].rest()
            self.page = self.importer.page = page
            if self.data.state.example_page != self.data_page:
                self.data.leave_example()
            name, table = self.in_view
            if table is None:
                return
            table.lang = self.lang
            if table.editor.data is not self.data and (token := self.saved_state.tokens.pop(name, None)):
                with suppress(Unreadable):
                    table.resume(from_token(token))

    def work(self) -> bool:
        """Take any long job a little further. Whether there is more of it."""
        return self.page == "compare" and self.compare.work()

    def handle(self, event: Event, receiver: Receiver | None) -> None:
        if event["do"] not in ("done", "stored"):
            self.complaint = None
        try:
            match event:
                case {"do": "arrive", "address": str(address)}:
                    self.practice.remember(event.get("solved"))
                    self.saved_state.resume(self, event.get("keepsakes"))
                    arrive(self, address, is_revisit=event.get("visited") is True)
                case {"do": "piece", "id": str(id), "text": str(text)}:
                    self.saved_state.take_piece(self, id, text)
                case {"do": "stored", "whole": bool(is_whole)}:
                    self.saved_state.survives_reload = is_whole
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
                case {"do": "export", "format": str(format)} if isinstance(receiver, MetricState):
                    self.send(download=export(receiver, format))
                case _:
                    handle_data(self, event, receiver)
        except Unreadable as error:
            self.complaint = error.phrase
        except ProblemError as error:
            self.complaint = error.problem.phrase
        finally:
            self.reserved = 0

    def send(self, **errand: object) -> None:
        self.errand = self.errand[0] + 1, errand

    def open_saved(self, saved: Saved) -> MetricState:
        """Open a link's or a saved file's table on its metric's page. The learner's other tables stay."""
        page = self.metric_page(saved.metric.name)
        page.open_saved(saved)
        self.destination = None if saved.metric.name == self.page else saved.metric.name
        return page


def all_sessions() -> list[Session]:
    """Unlike `SESSIONS.values()`, it is safe while another thread adds one."""
    return [session for reference in SESSIONS.valuerefs() if (session := reference())]


def current() -> Session:
    if "session" not in st.session_state or st.session_state.session.id not in SESSIONS:
        st.session_state.session = Session(
            language_of(st.query_params.get("lang")) or language_of(st.context.locale) or "en"
        )
    session: Session = st.session_state.session
    if context := get_script_run_ctx():
        session.host_id = context.session_id
    return session
