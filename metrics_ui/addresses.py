"""A page as an address, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlencode, urlsplit

from metrics_core.catalog import METRICS
from metrics_core.locales import LANGUAGES
from metrics_ui.links import from_token
from metrics_ui.room import room_origin
from metrics_ui.study.projector import Place

if TYPE_CHECKING:
    from metrics_ui.visit import Visit

# The pages other than home and the metrics, and where their words are.
SECTIONS = {
    "learn": "learn",
    "practice": "practice",
    "compare": "compare",
    "worksheets": "practice.worksheets",
}


def link_to(visit: Visit) -> str:
    """The page's whole address as others can open it, while the panel that shows it is open."""
    is_wanted = visit.origin and visit.study(visit.page).panel == "share"
    return f"{visit.room or visit.origin}{address_of(visit, is_shared=True)}" if is_wanted else ""


def address_of(visit: Visit, is_shared: bool = False) -> str:
    """The page as it stands, from `origin` on. An upload is only ever in a link made on request."""
    fields = visit.addressed[visit.page].fields() if visit.page in visit.addressed else {}
    parts = [urlencode(fields, safe=",")] * bool(fields)
    if visit.page in METRICS:
        study = visit.study(visit.page)
        is_allowed = not study.is_private or (is_shared and study.shares_upload)
        if study.place:
            parts.append(f"step={study.place.step}")
        if study.is_projecting:
            parts.append(f"projector={study.place.revealed if study.place else 0}")
        if (study.workspace.is_touched or is_shared) and is_allowed and study.token:
            parts.append(f"data={study.token}")
    return f"{visit.page}?lang={visit.lang}" + ("#" + "&".join(parts) if parts else "")


def arrive(visit: Visit, address: str) -> None:
    """The browser has come to an address by itself: a link, a reload, or back and forward."""
    parts = urlsplit(address)
    folder, _, page = parts.path.rstrip("/").rpartition("/")
    base = folder if page in METRICS or page in SECTIONS else parts.path.rstrip("/")
    visit.origin = f"{parts.scheme}://{parts.netloc}{base}/"
    visit.room = room_origin(visit.origin)
    visit.lang = language_of(parse_qs(parts.query).get("lang", [""])[0]) or visit.lang
    fields = {name: values[0] for name, values in parse_qs(parts.fragment, keep_blank_values=True).items()}
    if page in visit.addressed:
        visit.addressed[page].restore(fields)
    if page not in METRICS:
        return
    study = visit.study(page)
    if "data" in fields:
        saved = from_token(fields["data"])
        study = visit.load(saved)
        visit.destination = None if saved.metric.name == page else saved.metric.name
    step, revealed = [_small_number(fields.get(name, "")) for name in ("step", "projector")]
    study.is_projecting, study.place = "projector" in fields, Place(step, revealed) if step else None
    if step and not study.is_projecting:
        visit.send(scroll=f".step:nth-of-type({step})")


def _small_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 5 else 0


def language_of(tag: str | None) -> str | None:
    """The app's language for a tag such as zh-CN."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    return primary if primary in LANGUAGES else None
