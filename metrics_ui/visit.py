"""What the server remembers about one browser tab, and the events that concern the tab as a whole."""

from __future__ import annotations

import secrets
import threading
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit
from weakref import WeakValueDictionary

import streamlit as st

from metrics_core.catalog import METRICS, SCORES
from metrics_core.locales import LANGUAGES, Phrase
from metrics_ui.data.compare_page import ComparePage
from metrics_ui.data.holder import Holder
from metrics_ui.data_events import handle_data
from metrics_ui.exports import export
from metrics_ui.learning.learn_page import LearnPage
from metrics_ui.learning.practice_page import PracticePage
from metrics_ui.learning.worksheet_page import WorksheetPage
from metrics_ui.links import Saved, Unreadable, from_token
from metrics_ui.sheet.model import Event
from metrics_ui.study.projector import Place
from metrics_ui.study.state import Study

UPLOAD_ROUTE = "upload"
# The pages other than home and the metrics, and where their words are.
SECTIONS = {
    "learn": "learn",
    "practice": "practice",
    "compare": "compare",
    "worksheets": "practice.worksheets",
}
Receiver = Study | ComparePage | LearnPage | PracticePage | WorksheetPage
# Lets a file that comes by its own request find its visit. Only that tab knows the id.
VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()


class Visit:
    def __init__(self, lang: str, page: str = "") -> None:
        self.lang, self.id = lang, secrets.token_urlsafe(18)
        # Where the browser says the app is. None until it has reported its address.
        self.origin: str | None = None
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
        self._addressed: dict[str, LearnPage | PracticePage | WorksheetPage] = {
            "learn": self.learn,
            "practice": self.practice,
            "worksheets": self.worksheets,
        }
        self.uploaded: bytes | None = None
        # For each surface: its browser-side id, and the number of the last event applied.
        self.received: dict[str, tuple[str, int]] = {}
        # A rerun may start while the one before it is still finishing.
        self.lock = threading.RLock()
        VISITS[self.id] = self

    @property
    def upload_address(self) -> str:
        return f"{UPLOAD_ROUTE}/{self.id}"

    def study(self, metric: str, key: str = "") -> Study:
        key = key or metric
        if key not in self.studies:
            self.studies[key] = Study(METRICS[metric])
        self.studies[key].lang = self.lang
        return self.studies[key]

    def turn_to(self, page: str) -> None:
        """Called on every rerun. The learner's own data, with its edits, follows them from page to page."""
        with self.lock:
            if page != self.page:
                self.leave()
            self.page = page
            if page in METRICS:
                self.study(page).follower.catch_up(self.holder)

    def leave(self) -> None:
        if self.page in METRICS:
            self.study(self.page).follower.leave(self.holder)

    def address(self, is_shared: bool = False) -> str:
        """The page as it stands, from `origin` on. An upload is only ever in a link made on request."""
        fields = self._addressed[self.page].fields() if self.page in self._addressed else {}
        parts = [urlencode(fields, safe=",")] * bool(fields)
        if self.page in METRICS:
            study = self.study(self.page)
            workspace = study.workspace
            is_touched = workspace.is_edited or workspace.example is not study.metric.examples[0]
            is_allowed = not study.is_private or (is_shared and study.shares_upload)
            if study.place:
                parts.append(f"step={study.place.step}")
            if study.is_projecting:
                parts.append(f"projector={study.place.revealed if study.place else 0}")
            if (is_touched or is_shared) and is_allowed and study.token:
                parts.append(f"data={study.token}")
        return f"{self.page}?lang={self.lang}" + ("#" + "&".join(parts) if parts else "")

    def handle(self, event: Event, receiver: Receiver | None) -> None:
        if event["do"] != "done":
            self.complaint = None
        try:
            match event:
                case {"do": "arrive", "address": str(address)}:
                    self.practice.remember(event.get("solved"))
                    self._arrive(address)
                case {"do": "practise", "metric": str(metric)} if metric in SCORES:
                    self.practice.pose(metric, self.practice.problem.level)
                    self.destination = "practice"
                case {"do": "worksheet", "part": str(part)}:
                    self._send(download=self.worksheets.download(part, self.lang))
                case {"do": "done", "errand": number} if number == self.errand[0]:
                    self.errand = number, {}
                case {"do": "go", "page": str(page)}:
                    self.destination = page
                case {"do": "language", "lang": str(lang)} if lang in LANGUAGES:
                    self.lang = lang
                case {"do": "search", "text": str(text)}:
                    self.search = text[:100]
                case {"do": "export", "format": str(format)} if isinstance(receiver, Study):
                    self._send(download=export(receiver, format))
                case _:
                    handle_data(self, event, receiver)
        except Unreadable as error:
            self.complaint = error.phrase

    def _send(self, **errand: object) -> None:
        self.errand = self.errand[0] + 1, errand

    def load(self, saved: Saved) -> Study:
        study = self.study(saved.metric.name)
        if saved.sheet != study.workspace.sheet:
            study.workspace.load(saved.sheet, saved.example)
            study.follower.stamp = self.holder.stamp
        return study

    def _arrive(self, address: str) -> None:
        """The browser has come to an address by itself: a link, a reload, or back and forward."""
        parts = urlsplit(address)
        folder, _, page = parts.path.rstrip("/").rpartition("/")
        base = folder if page in METRICS or page in SECTIONS else parts.path.rstrip("/")
        self.origin = f"{parts.scheme}://{parts.netloc}{base}/"
        self.lang = language_of(parse_qs(parts.query).get("lang", [""])[0]) or self.lang
        fields = {
            name: values[0] for name, values in parse_qs(parts.fragment, keep_blank_values=True).items()
        }
        if page in self._addressed:
            self._addressed[page].restore(fields)
        if page not in METRICS:
            return
        study = self.study(page)
        if "data" in fields:
            saved = from_token(fields["data"])
            study = self.load(saved)
            self.destination = None if saved.metric.name == page else saved.metric.name
        step, revealed = [_small_number(fields.get(name, "")) for name in ("step", "projector")]
        study.is_projecting, study.place = "projector" in fields, Place(step, revealed) if step else None
        if step and not study.is_projecting:
            self._send(scroll=f".step:nth-of-type({step})")


def _small_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 5 else 0


def language_of(tag: str | None) -> str | None:
    """The app's language for a tag such as zh-CN."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    return primary if primary in LANGUAGES else None


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit(
            language_of(st.query_params.get("lang")) or language_of(st.context.locale) or "en"
        )
    visit: Visit = st.session_state.visit
    return visit
