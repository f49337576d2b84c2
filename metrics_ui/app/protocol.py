"""One edit from end to end: take the browser's events, and answer with what changed.

The browser numbers its events and resends them until they are acknowledged, so none is lost when a
connection drops, and none is applied twice.
"""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from metrics_core.locales import Phrase
from metrics_core.registry import METRICS
from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui.app.session import Session
from metrics_ui.app.urls import address_of
from metrics_ui.charts.drawing import NO_PICTURE
from metrics_ui.hosts.server.turns import turn
from metrics_ui.pages.markup import prose
from metrics_ui.table.problems import Event

T = TypeVar("T")

_BROKEN = Phrase("app.broken")
# Characters of the learner's data that one answer takes to the tab. Few go with an edit, to paint it soon.
_PIECES_WITH_EDIT = 100_000
_PIECES_ALONE = 3_000_000
# Even a piece that compresses to nothing takes time to write.
_PIECE_OVERHEAD = 1_000


class Malformed(ValueError):
    """No page of this app sends such a request."""


def _read(request: str) -> tuple[list[tuple[int, str, Event]], set[str], bool]:
    """The events, the parts and pieces that the browser holds, and whether more events are waiting."""
    try:
        fields = json.loads(request)
        events: list[tuple[int, str, Event]]
        events = [(int(n), str(name), dict(event)) for n, name, event in fields["events"]]
        return events, set(fields["held"]), fields.get("more") is True
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Malformed from error


def _apply(state: Session, number: int, name: str, event: Event) -> None:
    if number <= state.received:
        return
    state.received = number
    if name in state.receivers:
        try:
            state.handle(event, state.receivers[name])
        except Exception:
            logging.getLogger(__name__).exception("An event failed")
            state.complaint = _BROKEN


def _written(write: Callable[[], T], instead: Callable[[], T]) -> T:
    """A fault in one part must leave the learner able to undo, or to leave."""
    try:
        return write()
    except Exception:
        logging.getLogger(__name__).exception("A part of a page failed")
        return instead()


def _tab(state: Session) -> dict[str, Any]:
    """What the browser is to keep for the tab as a whole, or to do."""
    return {
        "lang": LANGUAGE_TAGS[state.lang],
        "address": address_of(state),
        "projecting": state.page in METRICS and state.metric_page(state.page).is_projecting,
        "errand": state.errand,
        "solved": state.practice.solved,
    }


def _contents(state: Session, held: set[str], is_edit: bool) -> dict[str, Any]:
    fresh: dict[str, str] = {}

    def digests(writers: Mapping[str, Callable[[], str]], instead: Callable[[], str]) -> dict[str, str]:
        found = {}
        for name, write in writers.items():
            text = _written(write, instead)
            found[name] = digest = f"{hash(text):x}"
            if digest not in held:
                fresh[digest] = text
        return found

    def apology() -> str:
        return f'<p class="problem" role="alert">{prose(_BROKEN, state.lang)}</p>'

    state.turn_to(state.page)
    is_working = _written(state.work, lambda: False)
    entries, pieces = state.saved_state.entries(state)
    room = _PIECES_WITH_EDIT if is_edit else _PIECES_ALONE
    for name, write in (pieces or {}).items():
        if name not in held and room > 0:
            fresh[name] = write()
            room -= len(fresh[name]) + _PIECE_OVERHEAD
    return {
        "parts": digests(state.layout.parts, apology),
        "pictures": digests(state.layout.pictures, lambda: NO_PICTURE),
        "fresh": fresh,
        "tab": _tab(state),
        "saved": {"entries": entries, "pieces": None if pieces is None else list(pieces)},
        # The browser asks again at once, and its edits are taken in between.
        "unfinished": is_working or any(name not in held and name not in fresh for name in pieces or ()),
    }


def answer(state: Session, request: str) -> str:
    """It has no `contents` when the events call for another page, or more events are waiting."""
    events, held, has_more = _read(request)
    with state.lock, turn():
        for event in events:
            _apply(state, *event)
        is_leaving = state.destination is not None or state.lang != state.layout.lang
        contents = None if is_leaving or has_more else _contents(state, held, bool(events))
        state.answered_at = time.monotonic()
        return json.dumps({"received": state.received, "layout": state.layout.number, "contents": contents})
