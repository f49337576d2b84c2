"""A page as an address, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlencode, urlsplit

from metrics_core.locales import LANGUAGES
from metrics_core.registry import METRICS
from metrics_ui.hosts.server.lan_address import room_origin
from metrics_ui.pages.metric.projector import Place
from metrics_ui.table.links import from_token

if TYPE_CHECKING:
    from metrics_ui.app.session import Session

# The pages other than home and the metrics, and where their words are.
SECTIONS = {
    "learn": "learn",
    "practice": "practice",
    "compare": "compare",
    "worksheets": "practice.worksheets",
}


def link_to(session: Session) -> str:
    """The page's whole address as others can open it, while the panel that shows it is open."""
    is_wanted = session.origin and session.metric_page(session.page).panel == "share"
    return f"{session.room or session.origin}{address_of(session, is_shared=True)}" if is_wanted else ""


def address_of(session: Session, is_shared: bool = False) -> str:
    """The page as it stands, from `origin` on.

    The browser's history outlives the tab, so a table is in the address only if a link has put it there.
    """
    fields = session.addressed[session.page].fields() if session.page in session.addressed else {}
    parts = [urlencode(fields, safe=",")] * bool(fields)
    if session.page in METRICS:
        state = session.metric_page(session.page)
        if state.place:
            parts.append(f"step={state.place.step}")
        if state.is_projecting:
            parts.append(f"projector={state.place.revealed if state.place else 0}")
        is_allowed = is_shared and (state.shares_upload or not state.is_private)
        if token := state.token if is_allowed else state.opened_token:
            parts.append(f"data={token}")
    return f"{session.page}?lang={session.lang}" + ("#" + "&".join(parts) if parts else "")


def arrive(session: Session, address: str, is_revisit: bool = False) -> None:
    """The browser has come to an address by itself: a link, a reload, or back and forward.

    A link's table is opened once. On a revisit the learner has it already, perhaps with edits.
    """
    parts = urlsplit(address)
    folder, _, page = parts.path.rstrip("/").rpartition("/")
    base = folder if page in METRICS or page in SECTIONS else parts.path.rstrip("/")
    session.origin = f"{parts.scheme}://{parts.netloc}{base}/"
    session.room = room_origin(session.origin)
    session.lang = language_of(parse_qs(parts.query).get("lang", [""])[0]) or session.lang
    fields = {name: values[0] for name, values in parse_qs(parts.fragment, keep_blank_values=True).items()}
    if page in session.addressed:
        session.addressed[page].restore(fields)
    if page not in METRICS:
        return
    state = session.metric_page(page)
    token, own = fields.get("data"), session.data.state
    if token is not None and not (is_revisit and (own.tables or own.examples)):
        state = session.open_saved(from_token(token))
        state.opened_link = state.editor.dataset, token
    elif token and token == state.token:
        state.opened_link = state.editor.dataset, token
    step, revealed = [_small_number(fields.get(name, "")) for name in ("step", "projector")]
    state.is_projecting, state.place = "projector" in fields, Place(step, revealed) if step else None
    if step and not state.is_projecting:
        session.send(scroll=f".step:nth-of-type({step})")


def _small_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 5 else 0


def language_of(tag: str | None) -> str | None:
    """The app's language for a tag such as zh-CN."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    return primary if primary in LANGUAGES else None
