"""What the server remembers about one browser tab, and the events that concern the tab as a whole."""

from __future__ import annotations

import secrets
import threading
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlsplit

import streamlit as st

from metrics_core.catalog import METRICS
from metrics_core.locales import LANGUAGES, Phrase
from metrics_ui.exports import export
from metrics_ui.links import Saved, Unreadable, from_file, from_token
from metrics_ui.sheet.reading import Event
from metrics_ui.study.projector import Place
from metrics_ui.study.state import Study


@dataclass
class Visit:
    lang: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    # Where the browser says the app is. None until it has reported its address.
    origin: str | None = None
    # The page being shown, and one that was asked for.
    page: str = ""
    destination: str | None = None
    search: str = ""
    complaint: Phrase | None = None
    # Something for the browser to do once, with a number that tells it from the last.
    errand: tuple[int, dict[str, Any]] = (0, {})
    studies: dict[str, Study] = field(default_factory=dict)
    # For each surface: its browser-side id, and the number of the last event applied.
    received: dict[str, tuple[str, int]] = field(default_factory=dict)
    # A rerun may start while the one before it is still finishing.
    lock: threading.RLock = field(default_factory=threading.RLock)

    def study(self, metric: str, key: str = "") -> Study:
        key = key or metric
        if key not in self.studies:
            self.studies[key] = Study(METRICS[metric])
        self.studies[key].lang = self.lang
        return self.studies[key]

    def address(self, with_data: bool = False) -> str:
        """The page as it stands, from `origin` on. An untouched page needs no data unless shared."""
        parts = []
        if self.page in METRICS:
            study = self.study(self.page)
            workspace = study.workspace
            is_touched = workspace.is_edited or workspace.example is not study.metric.examples[0]
            if study.place:
                parts.append(f"step={study.place.step}")
            if study.is_projecting:
                parts.append(f"projector={study.place.revealed if study.place else 0}")
            if (is_touched or with_data) and study.token:
                parts.append(f"data={study.token}")
        return f"{self.page}?lang={self.lang}" + ("#" + "&".join(parts) if parts else "")

    def handle(self, event: Event, study: Study | None) -> None:
        self.complaint = None
        try:
            match event:
                case {"do": "arrive", "address": str(address)}:
                    self._arrive(address)
                case {"do": "open_file", "text": str(text)}:
                    saved = from_file(text)
                    self._load(saved).panel, self.destination = "", saved.metric.name
                case {"do": "go", "page": str(page)}:
                    self.destination = page
                case {"do": "language", "lang": str(lang)} if lang in LANGUAGES:
                    self.lang = lang
                case {"do": "search", "text": str(text)}:
                    self.search = text[:100]
                case {"do": "export", "format": str(format)} if study:
                    self._send(download=export(study, format))
                case _ if study:
                    study.handle(event)
        except Unreadable as error:
            self.complaint = error.phrase

    def _send(self, **errand: object) -> None:
        self.errand = self.errand[0] + 1, errand

    def _load(self, saved: Saved) -> Study:
        study = self.study(saved.metric.name)
        if saved.sheet != study.workspace.sheet:
            study.workspace.load(saved.sheet, saved.example)
        return study

    def _arrive(self, address: str) -> None:
        """The browser has come to an address by itself: a link, a reload, or back and forward."""
        parts = urlsplit(address)
        folder, _, page = parts.path.rstrip("/").rpartition("/")
        self.origin = (
            f"{parts.scheme}://{parts.netloc}{folder if page in METRICS else parts.path.rstrip('/')}/"
        )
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
