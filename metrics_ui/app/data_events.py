"""The events that bring the learner's data, adjust it, or take it to another page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from metrics_core import InputError
from metrics_core.locales import Phrase
from metrics_core.registry import METRICS
from metrics_core.tables.limits import LARGEST_FILE, refusal
from metrics_ui.pages.compare.state import PAGE as COMPARE
from metrics_ui.pages.compare.state import CompareState
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.adjustments import adjusted
from metrics_ui.table.dataset import NO_TABLE, Dataset
from metrics_ui.table.editor import undo_group
from metrics_ui.table.importer import Source
from metrics_ui.table.links import Unreadable, from_file
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Event

if TYPE_CHECKING:
    from metrics_ui.app.session import Receiver, Session


def handle_data(session: Session, event: Event, receiver: Receiver | None) -> None:
    match event:
        case {"do": "uploaded", "files": list(files)}:
            _take_uploads(session, files, event.get("purpose"))
        case {"do": "paste_table", "text": str(text)}:
            _take_text(session, text)
        case {"do": "import"}:
            session.importer.handle(event)
        case {"do": "data"}:
            _adjust(session, event)
        case {"do": "accept_loss"}:
            session.data.loss = None
        case {"do": "undo" | "redo"} if isinstance(receiver, MetricState | CompareState):
            _travel(session, event, receiver)
        case {"do": "compare_table"} if isinstance(receiver, MetricState):
            _compare(session, receiver.editor.dataset)
        case {"do": "open_working", "metric": str(name), "contender": int(contender)}:
            _open_working(session, name, contender, event.get("row"))
        case _ if receiver:
            try:
                if event["do"] == "paste":
                    session.require_room(len(event["text"]))
                receiver.handle(event)
            except WholeTable:
                _take_text(session, event["text"])


def _in_view(session: Session) -> Dataset | None:
    if session.page == COMPARE:
        return session.compare.dataset
    _, page = session.in_view
    return page.editor.dataset if page else None


def _adjust(session: Session, event: Event) -> None:
    id, shown = event.get("table"), _in_view(session)
    dataset = shown if shown and shown.id == id else session.data.table(id) if id else session.data.latest
    if dataset is None:
        return
    metric = METRICS.get(session.data_page)
    try:
        changed = adjusted(dataset, event, metric.inputs.kind if metric else "")
    except InputError as error:
        session.importer.complain(error.phrase)
        return
    session.importer.complaint = None
    if changed != dataset:
        session.data.update(changed, session.data_page, undo_group(event))


def _travel(session: Session, event: Event, receiver: MetricState | CompareState) -> None:
    """A step that changes nothing on this page is shown on the page where it was made."""
    steps = session.data.past if event["do"] == "undo" else session.data.future
    is_shared = isinstance(receiver, CompareState) or receiver.editor.data is session.data
    page, before = steps[-1].page if steps and is_shared else session.data_page, _appearance(receiver)
    receiver.handle(event)
    if page != session.data_page and _appearance(receiver) == before:
        session.destination = page


def _appearance(receiver: MetricState | CompareState) -> object:
    """What a page shows of the data, which may be only some of its columns and choices."""
    if isinstance(receiver, CompareState):
        return replace(receiver.dataset, table=NO_TABLE), receiver.dataset.table.columns
    editor = receiver.editor
    view, matrix = editor.view, editor.matrix
    grid = (matrix, editor.layout, view.dataset.counts) if matrix else (view.columns, view.classes)
    return view.dataset.example, grid, view.options, view.output_weights, editor.shown.question is None


def _take_text(session: Session, text: str) -> None:
    called = session.importer.take([Source("", text)])
    if called:
        session.destination = called
    elif session.page not in METRICS:
        session.destination = COMPARE


def _take_uploads(session: Session, files: list[Event], purpose: object) -> None:
    contents = [session.uploads.pop(file["key"], None) for file in files]
    session.uploads.clear()
    failure = next((content for content in contents if isinstance(content, Phrase)), None)
    if any(file["size"] > LARGEST_FILE for file in files):
        failure = refusal("large_file", limit=LARGEST_FILE >> 20).phrase
    elif None in contents:
        failure = Phrase("data.not_received")
    sources = [Source(f["name"], c) for f, c in zip(files, contents, strict=True) if isinstance(c, bytes)]
    if purpose != "saved" and failure:
        session.importer.complain(failure)
    elif purpose != "saved":
        session.destination = session.importer.take(sources, joins_latest=purpose == "join")
    elif files[0]["size"] > LARGEST_FILE:
        raise Unreadable("long_file")
    elif failure:
        session.complaint = failure
    else:
        assert isinstance(sources[0].content, bytes)
        session.metric_page(session.page).panel = ""
        session.open_saved(from_file(sources[0].content))


def _compare(session: Session, dataset: Dataset) -> None:
    """An example is compared as an example, so the learner's own tables stay as they are."""
    if dataset.origin == "example":
        session.data.show_example(replace(dataset, example=""), COMPARE)
    elif dataset is not session.data.latest:
        session.data.put_first(dataset, session.data_page)
    session.destination = COMPARE


def _open_working(session: Session, name: str, contender: int, row: int | None) -> None:
    """From a compared value to its working."""
    comparison = session.compare.comparison
    if comparison is None or name not in comparison.results or contender >= len(comparison.contenders):
        return
    dataset = comparison.contenders[contender].dataset
    if dataset.origin == "example":
        session.data.show_example(replace(dataset, example=""), name)
    else:
        session.data.amend(dataset, name)
    page = session.metric_page(name)
    page.handle({"do": "untrace"})
    if row is not None:
        page.handle({"do": "page", "row": row})
        page.handle({"do": "trace_row", "row": row})
    session.importer.is_open, session.destination = False, name
