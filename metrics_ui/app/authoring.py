"""The events that carry a table or a lesson between the editor and the other pages."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.locales import Label, Phrase, plain
from metrics_ui.app.tab import Tab
from metrics_ui.lessons.files import digest, read_record, to_token, write_record
from metrics_ui.lessons.model import LessonError, Record
from metrics_ui.lessons.tables import saved_table
from metrics_ui.lessons.walkthroughs import walkthroughs
from metrics_ui.pages.learn.page import LearnPage
from metrics_ui.pages.lessons import changes, part_table
from metrics_ui.pages.lessons.drafts import Draft
from metrics_ui.pages.lessons.page import EditorPage
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.problems import Event, Fix, Problem, ProblemError
from metrics_ui.table.source import Source


def handle(tab: Tab, event: Event) -> None:
    table = page.table if isinstance(page := tab.current, LearnPage) else tab.table_in_view[1]
    match event:
        case {"do": "copy_lesson"}:
            _copy(tab, event.get("walk"))
        case {"what": "add" | "put_back"} if (
            table and table.is_private and event.get("confirmed") is not True
        ):
            # A table that would be refused is not asked about.
            _scored_fields(table)
            fix = Fix(Phrase("authoring.private.confirm"), {**event, "confirmed": True})
            tab.notice = Problem(Phrase("authoring.private.text"), fixes=[fix])
        case {"what": "add"} if table:
            _add(tab, table)
        case {"what": "put_back"} if table and tab.borrowed:
            _put_back(tab, table, *tab.borrowed)
        case {"what": "take_out", "draft": str(id), "part": str(part)} if draft := tab.drafts.get(id):
            tab.drafts.change(id, draft.without(part))
        case {"what": "borrow"}:
            borrow(tab)
        case {"what": "give_up"} if borrowed := tab.borrowed:
            tab.go("lessons")
            _editor(tab).show(*borrowed)
        case {"what": "preview" | "present" as what}:
            _play(tab, is_projecting=what == "present")


def _editor(tab: Tab) -> EditorPage:
    page = tab.page_named("lessons")
    assert isinstance(page, EditorPage)
    return page


def _name_of(draft: Draft) -> object:
    return Label(draft.title) if draft.title else Phrase("authoring.your_lesson")


def _scored_fields(table: MetricState) -> Record:
    fields = changes.table_fields(table)
    if not table.is_solved:
        raise ProblemError(Phrase("authoring.unscored"))
    return fields


def _add(tab: Tab, table: MetricState) -> None:
    """To the end of the lesson that was last opened or changed, in any tab."""
    id, fields = tab.drafts.latest, _scored_fields(table)
    draft = tab.drafts.get(id) or Draft({"language": tab.lang})
    name, example = table.metric.name, table.editor.dataset.example
    is_named = table.editor.data is tab.data and example
    title = Phrase(f"{name}.examples.{example}.title" if is_named else f"{name}.title")
    part = {"id": changes.new_id_in(draft), "title": plain(title, draft.language), **fields}
    draft = draft.with_part(part)
    changes.require_room(draft)
    if id:
        tab.drafts.change(id, draft)
    else:
        id = tab.drafts.add(draft)
    edit = {"do": "open", "page": "lessons", "fragment": f"draft={id}&part={part['id']}"}
    undo = {"do": "authoring", "what": "take_out", "draft": id, "part": part["id"]}
    tab.notice = Problem(
        Phrase("authoring.added", lesson=_name_of(draft), number=len(draft.parts)),
        fixes=[Fix(Phrase("authoring.edit"), edit), Fix(Phrase("sheet.undo"), undo)],
    )


def borrow(tab: Tab) -> None:
    """Open the table of the part in view on its metric's page, from where it can be put back."""
    editor = _editor(tab)
    id, part = editor.id, editor.part
    try:
        saved = saved_table(part.get("table", {}))
    except LessonError as error:
        raise ProblemError(error.cause) from None
    dataset = replace(part_table.dataset_of(part, saved), origin="typed", example="")
    page = tab.open_saved(replace(saved, dataset=dataset))
    part_table.show_as_in(page, part)
    tab.borrowed = id, part["id"]


def _put_back(tab: Tab, table: MetricState, id: str, part_id: str) -> None:
    if (draft := tab.drafts.get(id)) is None or part_id not in draft.parts:
        tab.borrowed = None
        raise ProblemError(Phrase("authoring.part_gone"))
    draft = draft.with_part(changes.with_table(draft.parts[part_id], _scored_fields(table)))
    changes.require_room(draft)
    tab.drafts.change(id, draft)
    tab.go("lessons")
    _editor(tab).show(id, part_id)


def _copy(tab: Tab, walk: object) -> None:
    """A built-in lesson, or else the one in view, as a new draft."""
    record = None
    if isinstance(walk, str) and walk in walkthroughs():
        record = walkthroughs()[walk].record(tab.lang)
    elif isinstance(page := tab.current, LearnPage):
        record = page.record
    if record:
        _editor(tab).open(record)
        tab.go("lessons")


def _play(tab: Tab, is_projecting: bool) -> None:
    """A preview starts at the part in view, and a presentation at the title."""
    editor = _editor(tab)
    editor.require_no_faults()
    assert editor.draft
    number = editor.draft.number_of(editor.part_id) if editor.part_id and not is_projecting else 0
    fields = {"draft": editor.id, "stop": str(number)} | ({"projector": "0"} if is_projecting else {})
    tab.go("learn")
    tab.current.from_url(fields)


def open_file(tab: Tab, source: Source) -> None:
    """Away from the editor a lesson opens as its students see it, and no draft is touched."""
    try:
        # As the tab's storage would give it back, so that a learner's answers stay under one digest.
        record = read_record(write_record(read_record(source.content)))
    except LessonError as error:
        raise ProblemError(error.phrase) from None
    if not (token := to_token(record)):
        tab.lesson_file = {digest(record): record}
    tab.importer.is_open = False
    tab.go("learn")
    tab.learn.from_url({"lesson": token} if token else {"file": digest(record)})


def notice_html(tab: Tab) -> str:
    if tab.notice:
        return render("notice", tab.lang, notice=tab.notice, can_close=True)
    id, part = tab.borrowed or ("", "")
    if tab.page not in TABLE_PAGES or not (draft := tab.drafts.get(id)) or part not in draft.parts:
        return ""
    fixes = [
        Fix(Phrase(f"authoring.{what}"), {"do": "authoring", "what": what})
        for what in ("put_back", "give_up")
    ]
    notice = Problem(Phrase("authoring.borrowed", number=draft.number_of(part)), fixes=fixes)
    return render("notice", tab.lang, notice=notice, can_close=False)
