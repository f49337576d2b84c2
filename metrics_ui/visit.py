"""What the server remembers about one browser tab."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field

import streamlit as st

from metrics_core.catalog import METRICS
from metrics_core.locales import LANGUAGES
from metrics_ui.sheet.reading import Event
from metrics_ui.sheet.workspace import Workspace


@dataclass
class Visit:
    lang: str
    # The address of the page being shown, and of one that was asked for.
    page: str = ""
    destination: str | None = None
    search: str = ""
    workspaces: dict[str, Workspace] = field(default_factory=dict)
    # For each surface: its browser-side id, and the number of the last event applied.
    received: dict[str, tuple[str, int]] = field(default_factory=dict)
    # A rerun may start while the one before it is still finishing.
    lock: threading.RLock = field(default_factory=threading.RLock)

    def workspace(self, metric: str, key: str = "") -> Workspace:
        key = key or metric
        if key not in self.workspaces:
            self.workspaces[key] = Workspace(METRICS[metric])
        return self.workspaces[key]

    def handle(self, event: Event, workspace: Workspace | None) -> None:
        match event:
            case {"do": "go", "page": str(page)}:
                self.destination = page
            case {"do": "language", "lang": str(lang)} if lang in LANGUAGES:
                self.lang = lang
            case {"do": "search", "text": str(text)}:
                self.search = text[:100]
            case _ if workspace:
                workspace.handle(event)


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
