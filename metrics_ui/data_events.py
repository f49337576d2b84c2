"""The events that move the learner's own data between pages."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from metrics_core.catalog import METRICS
from metrics_core.locales import Phrase
from metrics_core.tables.limits import LARGEST_FILE, refusal
from metrics_ui.data.comparison import options_for
from metrics_ui.data.following import dataset_of
from metrics_ui.links import Saved, Unreadable, from_file
from metrics_ui.sheet.model import Event
from metrics_ui.sheet.paste import WholeTable
from metrics_ui.study.state import Study

if TYPE_CHECKING:
    from metrics_ui.visit import Receiver, Visit

_FULL = Phrase("app.full")


def handle_data(visit: Visit, event: Event, receiver: Receiver | None) -> None:
    match event:
        case {"do": "uploaded", "name": str(name), "size": int(size)}:
            _take_upload(visit, name, size, bool(event.get("saved")))
        case {"do": "paste", "text": str(text)} if not visit.make_room(
            visit.page, max(len(text), visit.brought.get(visit.page, 0))
        ):
            visit.complaint = _FULL
        case {"do": "paste_table", "text": str(text)}:
            _take_text(visit, text)
        case {"do": "data"}:
            if event["what"] != "toggle":
                visit.leave()
            visit.holder.handle(event)
            if visit.holder.dataset is None:
                visit.brought.pop("own data", None)
        case {"do": "own_data"} if isinstance(receiver, Study) and visit.holder.dataset:
            receiver.follower.stamp = None
        case {"do": "compare_sheet"} if isinstance(receiver, Study) and receiver.is_solved:
            if not receiver.follower.matching(visit.holder):
                visit.holder.adopt(dataset_of(receiver.metric, receiver.workspace.sheet))
            visit.destination = "compare"
        case {"do": "open_working", "metric": str(name), "contender": int(contender)}:
            _open_working(visit, name, contender, event.get("row"))
        case {"do": "option", "name": "pos_label", "text": str(name)} if isinstance(
            receiver, Study
        ) and receiver.follower.score_class(visit.holder, name):
            pass
        case _ if receiver:
            try:
                receiver.handle(event)
            except WholeTable:
                _take_text(visit, event["text"])


def _take_text(visit: Visit, text: str) -> None:
    held = visit.brought.get("own data", 0)
    if not visit.make_room("own data", len(text)):
        visit.complaint = _FULL
        return
    visit.holder.take_text(text, METRICS.get(visit.page))
    if visit.holder.complaint:
        visit.brought["own data"] = held
    if visit.holder.call and not visit.holder.complaint:
        visit.destination = visit.holder.call[0].name
    elif visit.page not in METRICS:
        visit.destination = "compare"


def _take_upload(visit: Visit, name: str, size: int, is_saved: bool) -> None:
    data, visit.uploaded = visit.uploaded, None
    was_refused, visit.was_refused = visit.was_refused, False
    visit.brought.pop("upload", None)
    if was_refused:
        visit.complaint = _FULL
    elif is_saved:
        if data is None:
            raise Unreadable("long_file" if size > LARGEST_FILE else "damaged_file")
        saved = from_file(data)
        visit.brought[saved.metric.name] = len(data)
        visit.load(saved).panel, visit.destination = "", saved.metric.name
    elif data is None:
        too_large = refusal("large_file", limit=LARGEST_FILE >> 20).phrase
        visit.holder.complaint = too_large if size > LARGEST_FILE else Phrase("data.not_received")
    else:
        visit.holder.take_file(name, data, METRICS.get(visit.page))
        if not visit.holder.complaint:
            visit.brought["own data"] = len(data)


def _open_working(visit: Visit, name: str, contender: int, row: int | None) -> None:
    """From a compared value to its working. An example does not become the learner's data."""
    comparison = visit.compare.comparison
    if comparison is None or name not in comparison.results or contender >= len(comparison.views):
        return
    study, sheet = visit.study(name), comparison.results[name][contender].sheet
    if visit.compare.holder is visit.holder:
        visit.holder.hold(comparison.dataset, comparison.views[contender])
        study.follower.catch_up(visit.holder, options_for(comparison.dataset, study.metric))
    elif sheet:
        visit.load(Saved(study.metric, study.workspace.example, replace(sheet, source=None)))
    study.handle({"do": "untrace"})
    if row is not None:
        study.handle({"do": "page", "row": row})
        study.handle({"do": "trace_row", "row": row})
    visit.holder.is_open, visit.destination = False, name
