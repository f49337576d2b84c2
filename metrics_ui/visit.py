"""What the server remembers about one browser tab, and the events that concern the tab as a whole."""

from __future__ import annotations

import secrets
import threading
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, urlsplit
from weakref import WeakValueDictionary

import streamlit as st

from metrics_core.catalog import METRICS
from metrics_core.locales import LANGUAGES, Phrase
from metrics_core.tables.limits import LARGEST_FILE, refusal
from metrics_ui.data.compare_page import ComparePage
from metrics_ui.data.comparison import options_for
from metrics_ui.data.following import dataset_of
from metrics_ui.data.holder import Holder
from metrics_ui.exports import export
from metrics_ui.links import Saved, Unreadable, from_file, from_token
from metrics_ui.sheet.model import Event
from metrics_ui.sheet.paste import WholeTable
from metrics_ui.study.projector import Place
from metrics_ui.study.state import Study

UPLOAD_ROUTE = "upload"
_OTHER_PAGES = ("compare",)
Receiver = Study | ComparePage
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
                self._leave()
            self.page = page
            if page in METRICS:
                self.study(page).follower.catch_up(self.holder)

    def _leave(self) -> None:
        if self.page in METRICS:
            self.study(self.page).follower.leave(self.holder)

    def address(self, is_shared: bool = False) -> str:
        """The page as it stands, from `origin` on. An upload is only ever in a link made on request."""
        parts = []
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
                    self._arrive(address)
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
                    self._handle_data(event, receiver)
        except Unreadable as error:
            self.complaint = error.phrase

    def _handle_data(self, event: Event, receiver: Receiver | None) -> None:
        match event:
            case {"do": "uploaded", "name": str(name), "size": int(size)}:
                self._take_upload(name, size, bool(event.get("saved")))
            case {"do": "paste_table", "text": str(text)}:
                self._take_text(text)
            case {"do": "data"}:
                if event["what"] != "toggle":
                    self._leave()
                self.holder.handle(event)
            case {"do": "own_data"} if isinstance(receiver, Study) and self.holder.dataset:
                receiver.follower.stamp = None
            case {"do": "compare_sheet"} if isinstance(receiver, Study) and receiver.is_solved:
                if not receiver.follower.matching(self.holder):
                    self.holder.adopt(dataset_of(receiver.metric, receiver.workspace.sheet))
                self.destination = "compare"
            case {"do": "open_working", "metric": str(name), "contender": int(contender)}:
                self._open_working(name, contender, event.get("row"))
            case _ if receiver:
                try:
                    receiver.handle(event)
                except WholeTable:
                    self._take_text(event["text"])

    def _take_text(self, text: str) -> None:
        self.holder.take_text(text, METRICS.get(self.page))
        if self.holder.call and not self.holder.complaint:
            self.destination = self.holder.call[0].name
        elif not self.page:
            self.destination = "compare"

    def _take_upload(self, name: str, size: int, is_saved: bool) -> None:
        data, self.uploaded = self.uploaded, None
        if is_saved:
            if data is None:
                raise Unreadable("long_file" if size > LARGEST_FILE else "damaged_file")
            saved = from_file(data)
            self._load(saved).panel, self.destination = "", saved.metric.name
        elif data is None:
            too_large = refusal("large_file", limit=LARGEST_FILE >> 20).phrase
            self.holder.complaint = too_large if size > LARGEST_FILE else Phrase("data.not_received")
        else:
            self.holder.take_file(name, data, METRICS.get(self.page))

    def _open_working(self, name: str, contender: int, row: int | None) -> None:
        """From a compared value to its working. An example does not become the learner's data."""
        comparison = self.compare.comparison
        if comparison is None or name not in comparison.results or contender >= len(comparison.views):
            return
        study, sheet = self.study(name), comparison.results[name][contender].sheet
        if self.compare.holder is self.holder:
            self.holder.hold(comparison.dataset, comparison.views[contender])
            study.follower.catch_up(self.holder, options_for(comparison.dataset, study.metric))
        elif sheet:
            self._load(Saved(study.metric, study.workspace.example, replace(sheet, source=None)))
        study.handle({"do": "untrace"})
        if row is not None:
            study.handle({"do": "page", "row": row})
            study.handle({"do": "trace_row", "row": row})
        self.holder.is_open, self.destination = False, name

    def _send(self, **errand: object) -> None:
        self.errand = self.errand[0] + 1, errand

    def _load(self, saved: Saved) -> Study:
        study = self.study(saved.metric.name)
        if saved.sheet != study.workspace.sheet:
            study.workspace.load(saved.sheet, saved.example)
            study.follower.stamp = self.holder.stamp
        return study

    def _arrive(self, address: str) -> None:
        """The browser has come to an address by itself: a link, a reload, or back and forward."""
        parts = urlsplit(address)
        folder, _, page = parts.path.rstrip("/").rpartition("/")
        base = folder if page in METRICS or page in _OTHER_PAGES else parts.path.rstrip("/")
        self.origin = f"{parts.scheme}://{parts.netloc}{base}/"
        self.lang = language_of(parse_qs(parts.query).get("lang", [""])[0]) or self.lang
        if page not in METRICS:
            return
        fields = {
            name: values[0] for name, values in parse_qs(parts.fragment, keep_blank_values=True).items()
        }
        study = self.study(page)
        if "data" in fields:
            saved = from_token(fields["data"])
            study = self._load(saved)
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
