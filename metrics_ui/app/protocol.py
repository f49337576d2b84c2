"""One edit from end to end: take the browser's events, and answer with what changed.

The browser numbers its events and resends them until they are acknowledged, so none is lost when a
connection drops, and none is applied twice. static/outbox.js is the other half.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from metrics_core.compact_json import to_json
from metrics_core.locales import Phrase
from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui.app.session import Session
from metrics_ui.app.urls import address_of
from metrics_ui.pages.frame import empty_layout, window_title
from metrics_ui.pages.learn.page import LearnPage
from metrics_ui.pages.markup import prose
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.page import Writers
from metrics_ui.table.problems import Event

T = TypeVar("T")

_BROKEN = Phrase("app.broken")
# Characters of the learner's data that one answer takes to the tab. Few go with an edit, to paint it soon.
_PIECES_WITH_EDIT = 100_000
_PIECES_ALONE = 3_000_000
# Even a piece that compresses to nothing takes time to write.
_PIECE_OVERHEAD = 1_000
_LONGEST_TYPING = 8_000


class Malformed(ValueError):
    """No page of this app sends such a request."""


@dataclass(frozen=True, slots=True)
class Request:
    # Each has its number and the page that it was made on.
    events: list[tuple[int, str, Event]]
    # The number of the last event that the browser has had an answer to.
    answered: int
    # The digests of the HTML and drawings, and the ids of the pieces of data, that the browser has.
    held: set[str]
    # Whether more events are waiting, so that the page need not be written yet.
    has_more: bool
    # The regions and charts that may wait for the next answer, each with the digest that it has now.
    later: dict[str, str]


def _read(text: str) -> Request:
    try:
        fields = json.loads(text)
        events: list[tuple[int, str, Event]]
        events = [(int(number), str(page), dict(event)) for number, page, event in fields["events"]]
        later = {name: str(digest) for name, digest in dict(fields.get("later", ())).items()}
        return Request(
            events, int(fields["answered"]), set(fields["held"]), fields.get("more") is True, later
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Malformed from error


def is_typing(text: str) -> bool:
    """Whether a request holds nothing but a few keystrokes in a table."""
    events = _read(text).events if len(text) <= _LONGEST_TYPING else []
    return bool(events) and all(event.get("do") in ("set", "count") for _, _, event in events)


def answer(session: Session, text: str, file: bytes | None = None) -> bytes:
    """The JSON that answers a request. `file` is the part of an upload that one of its events names."""
    request = _read(text)
    if request.answered > session.received:
        # The host has restarted or let the tab's session go. The browser will hand its work to a new one.
        return to_json({"forgotten": True})
    session.commands = [
        (number, command) for number, command in session.commands if number > request.answered
    ]
    for number, page, event in request.events:
        if number > session.received:
            session.received = number
            try:
                session.handle(event, page, file)
            except Exception:
                logging.getLogger(__name__).exception("An event failed")
                session.complaint = _BROKEN
    contents = None if request.has_more else _contents(session, request)
    session.measure_again()
    commands = [command for _, command in session.commands]
    return to_json({"received": session.received, "contents": contents, "commands": commands})


def _guarded(work: Callable[[], T], instead: Callable[[], T]) -> T:
    """A fault in one region must leave the learner able to undo, or to leave."""
    try:
        return work()
    except Exception:
        logging.getLogger(__name__).exception("A part of a page failed")
        return instead()


def _contents(session: Session, request: Request) -> dict[str, Any]:
    """The page, as digests of its texts. `fresh` has the texts that the browser lacks."""
    page, held, later = session.current, request.held, request.later
    fresh: dict[str, str] = {}

    def digest(text: str) -> str:
        # The length is there because a hash has only 32 bits in the browser.
        found = f"{hash(text):x}.{len(text):x}"
        if found not in held:
            fresh[found] = text
        return found

    def digests(writers: Writers, instead: Callable[[], str]) -> dict[str, str]:
        return {name: later.get(name) or digest(_guarded(write, instead)) for name, write in writers.items()}

    def apology() -> str:
        return f'<p class="problem" role="alert">{prose(_BROKEN, session.lang)}</p>'

    is_working = _guarded(session.work, bool)
    entries, pieces = session.saved_state.entries(session)
    room = _PIECES_WITH_EDIT if request.events else _PIECES_ALONE
    for name, write in (pieces or {}).items():
        if name not in held and room > 0:
            fresh[name] = write()
            room -= len(fresh[name]) + _PIECE_OVERHEAD
    lacks_pieces = any(name not in held and name not in fresh for name in pieces or ())
    return {
        "page": page.name,
        "layout": digest(empty_layout(page.layout)),
        "regions": digests(session.regions(), apology),
        "charts": digests(page.charts(), str),
        "fresh": fresh,
        "tab": {
            "lang": LANGUAGE_TAGS[session.lang],
            "title": window_title(page.title, session.lang),
            "address": address_of(session),
            "projecting": isinstance(page, MetricPage | LearnPage) and page.is_projecting,
            "solved": session.progress.solved,
            "mistakes": session.progress.mistake_changes,
        },
        "saved": {"entries": entries, "pieces": None if pieces is None else list(pieces)},
        # The browser asks again at once, and its edits are taken in between.
        "unfinished": is_working or lacks_pieces or bool(later),
    }
