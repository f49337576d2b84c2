"""One edit from end to end: take the browser's events, and answer with what changed.

The browser numbers its events and resends them until they are acknowledged, so none is lost when a
connection drops, and none is applied twice.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Mapping
from typing import Any

from metrics_core.catalog import METRICS
from metrics_core.locales import Phrase
from metrics_core.render.html import LANGUAGE_TAGS
from metrics_ui.addresses import address_of
from metrics_ui.keepsakes import keepsakes
from metrics_ui.pictures.chart import NO_PICTURE
from metrics_ui.sheet.model import Event
from metrics_ui.turns import turn
from metrics_ui.views.markup import prose
from metrics_ui.visit import Visit

_BROKEN = Phrase("app.broken")


class Malformed(ValueError):
    """No page of this app sends such a request."""


def _read(request: str) -> tuple[list[tuple[int, str, Event]], set[str]]:
    """The events, and the digests of the parts that the browser holds."""
    try:
        fields = json.loads(request)
        return [(int(n), str(name), dict(event)) for n, name, event in fields["events"]], set(fields["held"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Malformed from error


def _apply(state: Visit, number: int, name: str, event: Event) -> None:
    if number <= state.received:
        return
    state.received = number
    if name in state.receivers:
        try:
            state.handle(event, state.receivers[name])
        except Exception:
            logging.getLogger(__name__).exception("An event failed")
            state.complaint = _BROKEN


def _written(write: Callable[[], str], instead: Callable[[], str]) -> str:
    """A fault in one part must leave the learner able to undo, or to leave."""
    try:
        return write()
    except Exception:
        logging.getLogger(__name__).exception("A part of a page failed")
        return instead()


def _tab(state: Visit) -> dict[str, Any]:
    """What the browser is to keep for the tab as a whole, or to do."""
    return {
        "lang": LANGUAGE_TAGS[state.lang],
        "address": address_of(state),
        "projecting": state.page in METRICS and state.study(state.page).is_projecting,
        "errand": state.errand,
        "solved": state.practice.solved,
        "keepsakes": keepsakes(state),
    }


def _contents(state: Visit, held: set[str]) -> dict[str, Any]:
    fresh = {}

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
    return {
        "parts": digests(state.layout.parts, apology),
        "pictures": digests(state.layout.pictures, lambda: NO_PICTURE),
        "fresh": fresh,
        "tab": _tab(state),
    }


def answer(state: Visit, request: str) -> str:
    """It has no `contents` when the events call for another page, which the browser then asks for."""
    events, held = _read(request)
    with state.lock, turn():
        for event in events:
            _apply(state, *event)
        is_leaving = state.destination is not None or state.lang != state.layout.lang
        contents = None if is_leaving else _contents(state, held)
        return json.dumps({"received": state.received, "layout": state.layout.number, "contents": contents})
