"""The events that bring the learner's data, adjust it, or take it to another page."""

from __future__ import annotations

import re
from dataclasses import replace

from metrics_core import InputError
from metrics_core.locales import Phrase
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.app import uploads
from metrics_ui.app.tab import Tab
from metrics_ui.lessons.model import FORMAT
from metrics_ui.pages.compare.evidence import PAGE as COMPARE
from metrics_ui.pages.compare.state import CompareState
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.page import Page
from metrics_ui.table.adjustments import adjusted
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.dataset import NO_TABLE, Dataset
from metrics_ui.table.editor import undo_group
from metrics_ui.table.links import Unreadable, from_file
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Event, ProblemError
from metrics_ui.table.source import Source

EVENTS = frozenset(
    {"file_part", "uploaded", "paste_table", "import", "data", "accept_loss", "compare_table", "open_working"}
    | {"take_table", "open_interval", "open_test"}
)
# How far into a file the line that names a lesson's format is looked for.
_LESSON_START = 20_000


def handle(tab: Tab, event: Event, page: Page, file: bytes | None) -> None:
    """Any event that is not among `EVENTS` is the page's."""
    match event:
        case {"do": "file_part", "key": str(key), "size": int(size), "offset": int(offset)}:
            uploads.take_part(tab, key, size, offset, file)
        case {"do": "uploaded", "files": list(files)}:
            _take_uploads(tab, page, files, str(event.get("purpose")))
        case {"do": "paste_table", "text": str(text)}:
            _take_text(tab, text)
        case {"do": "import"}:
            tab.importer.handle(event)
        case {"do": "data"}:
            _adjust(tab, event)
        case {"do": "accept_loss"}:
            tab.data.loss = None
        case {"do": "undo" | "redo"} if isinstance(page, MetricState | CompareState):
            _travel(tab, event, page)
        case {"do": "compare_table"} if isinstance(page, MetricState):
            _take_table(tab, page.editor.dataset, COMPARE)
        case {"do": "take_table", "page": str(name)} if name in TABLE_PAGES and isinstance(page, MetricPage):
            _take_table(tab, page.table_for(name), name)
        case {"do": "open_working", "metric": str(name), "contender": int(contender)}:
            _open_working(tab, name, contender, event.get("row"))
        case {"do": "open_interval" | "open_test"}:
            if found := tab.compare.working_of(event):
                _open_table(tab, *found)
        case {"do": "paste", "text": str(text)}:
            tab.require_room(len(text))
            try:
                page.handle(event)
            except WholeTable:
                if page.name == "lessons":
                    from metrics_ui.app import authoring

                    authoring.borrow(tab)
                _take_text(tab, text)
        case _:
            page.handle(event)


def _in_view(tab: Tab) -> Dataset | None:
    if tab.page == COMPARE:
        return tab.compare.dataset
    _, page = tab.table_in_view
    return page.editor.dataset if page else None


def _adjust(tab: Tab, event: Event) -> None:
    id, shown = event.get("table"), _in_view(tab)
    dataset = shown if shown and shown.id == id else tab.data.table(id) if id else tab.data.latest
    if dataset is None:
        return
    metric = TABLE_PAGES.get(tab.data_page)
    try:
        changed = adjusted(dataset, event, metric.inputs.kind if metric else "")
    except InputError as error:
        tab.importer.complain(error.phrase)
        return
    tab.importer.complaint = None
    if changed != dataset:
        tab.data.update(changed, tab.data_page, undo_group(event))


def _travel(tab: Tab, event: Event, receiver: MetricState | CompareState) -> None:
    """A step that changes nothing on this page is shown on the page where it was made."""
    steps = tab.data.past if event["do"] == "undo" else tab.data.future
    is_shared = isinstance(receiver, CompareState) or receiver.editor.data is tab.data
    page, before = steps[-1].page if steps and is_shared else tab.data_page, _appearance(receiver)
    receiver.handle(event)
    if page != tab.data_page and _appearance(receiver) == before:
        tab.go(page)


def _appearance(receiver: MetricState | CompareState) -> object:
    """What a page shows of the data, which may be only some of its columns and choices."""
    if isinstance(receiver, CompareState):
        return replace(receiver.dataset, table=NO_TABLE), receiver.dataset.table.columns
    editor = receiver.editor
    view, matrix = editor.view, editor.matrix
    grid = (matrix, editor.layout, view.dataset.counts) if matrix else (view.columns, view.classes)
    return view.dataset.example, grid, view.options, view.output_weights, editor.shown.question is None


def _opens_as_lesson(tab: Tab, source: Source) -> bool:
    start = source.content[:_LESSON_START]
    # Without its zero bytes, UTF-16 spells the format's name as every other encoding does.
    text = start if isinstance(start, str) else start.replace(b"\0", b"").decode("latin-1")
    if not re.search(rf"format\s*=\s*.{FORMAT}", text):
        return False
    from metrics_ui.app import authoring

    authoring.open_file(tab, source)
    return True


def _take_text(tab: Tab, text: str) -> None:
    if _opens_as_lesson(tab, Source("", text)):
        return
    called = tab.importer.take([Source("", text)])
    if called:
        tab.go(called)
    elif tab.page not in TABLE_PAGES:
        tab.go(COMPARE)


def _take_uploads(tab: Tab, page: Page, files: list[Event], purpose: str) -> None:
    sources = uploads.finished(tab, files)
    if purpose != "page:lesson" and isinstance(sources, list) and _opens_as_lesson(tab, sources[0]):
        return
    if purpose == "saved":
        _open_saved_file(tab, sources, files[0]["size"])
    elif purpose.startswith("page:"):
        if isinstance(sources, Phrase):
            raise ProblemError(sources)
        page.take_files(purpose.removeprefix("page:"), sources)
    elif isinstance(sources, Phrase):
        tab.importer.complain(sources)
    elif called := tab.importer.take(sources, joins_latest=purpose == "join"):
        tab.go(called)


def _open_saved_file(tab: Tab, sources: list[Source] | Phrase, size: int) -> None:
    if size > LARGEST_FILE:
        raise Unreadable("long_file")
    if isinstance(sources, Phrase):
        raise ProblemError(sources)
    assert isinstance(sources[0].content, bytes)
    tab.metric_page(tab.page).panel = ""
    saved = from_file(sources[0].content)
    # It may have been saved from an upload, whose rows go into a link only on request.
    is_private = saved.dataset.origin != "example"
    tab.open_saved(replace(saved, dataset=replace(saved.dataset, is_private=is_private)))


def _take_table(tab: Tab, dataset: Dataset, page: str) -> None:
    """An example goes to another page as an example, so the learner's own tables stay as they are."""
    if dataset.origin == "example":
        tab.data.show_example(replace(dataset, example=""), page)
    elif dataset is not tab.data.latest:
        tab.data.put_first(dataset, tab.data_page)
    tab.go(page)


def _open_working(tab: Tab, name: str, contender: int, row: int | None) -> None:
    """From a compared value to its working."""
    comparison = tab.compare.comparison
    if comparison is None or name not in comparison.results or contender >= len(comparison.contenders):
        return
    _open_table(tab, name, comparison.contenders[contender].dataset, row)


def _open_table(tab: Tab, name: str, dataset: Dataset, row: int | None = None) -> None:
    if dataset.origin == "example":
        tab.data.show_example(replace(dataset, example=""), name)
    else:
        tab.data.amend(dataset, name)
    page = tab.metric_page(name)
    page.handle({"do": "untrace"})
    if row is not None:
        page.handle({"do": "page", "row": row})
        page.handle({"do": "trace_row", "row": row})
    tab.importer.is_open = False
    tab.go(name)
