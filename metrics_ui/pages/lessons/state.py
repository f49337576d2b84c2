"""The lesson editor for one teacher: the draft and the part in view, and what each event does to them."""

from __future__ import annotations

from collections.abc import Mapping

from metrics_core.locales import Label, Phrase
from metrics_ui.lessons.files import read_record
from metrics_ui.lessons.model import MOST_SHOWN, QUESTION_KINDS, LessonError, Record
from metrics_ui.lessons.tables import with_stated_positive
from metrics_ui.pages.lessons import changes, part_table
from metrics_ui.pages.lessons.drafts import Draft, Drafts
from metrics_ui.pages.lessons.review import Review
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.editor import undo_group
from metrics_ui.table.problems import Event, ProblemError
from metrics_ui.table.source import Source

_PANELS = ("share", "handout", "drafts", "delete")


class EditorState:
    def __init__(self, drafts: Drafts) -> None:
        self.drafts, self.lang = drafts, "en"
        # The draft stays in view even if another tab opens a different one.
        self._id = ""
        self._part_id = ""
        self.panel = ""
        # The field under which the list of numbers is open.
        self.quoting = ""
        self._review: Review | None = None
        self._table: tuple[object, MetricPage | None] | None = None
        # Questions that gave way to another kind, in case the teacher goes back to theirs.
        self._questions: dict[tuple[str, str, str], Record] = {}
        # The same for tables, by the kind of input.
        self._set_aside: dict[tuple[str, str, str], Record] = {}

    @property
    def id(self) -> str:
        return self._id or self.drafts.latest

    @property
    def draft(self) -> Draft | None:
        return self.drafts.get(self.id)

    @property
    def part_id(self) -> str:
        """Empty for the lesson's title and introduction."""
        return self._part_id if (draft := self.draft) and self._part_id in draft.parts else ""

    @property
    def part(self) -> Record:
        return draft.parts.get(self._part_id, {}) if (draft := self.draft) else {}

    @property
    def review(self) -> Review | None:
        if (draft := self.draft) is None:
            return None
        if self._review is None or self._review.draft is not draft:
            self._review = Review(draft, self._review)
        return self._review

    @property
    def table(self) -> MetricPage | None:
        """It lasts while it is the only thing to change the part's table, so half-typed cells stay."""
        part = self.part
        key = self.id, self.part_id, part.get("table")
        if self._table is None or self._table[0] != key:
            self._table = key, part_table.page_of(part, self.lang)
        if page := self._table[1]:
            page.lang = self.lang
            part_table.show_as_in(page, part)
        return page

    def earlier_tables(self, id: str) -> list[str]:
        """The parts before this one that have a table."""
        parts = list(draft.parts.values())[: draft.number_of(id) - 1] if (draft := self.draft) else []
        return [part["id"] for part in parts if "table" in part]

    def write_event(self, path: str) -> Event:
        """It names its draft and part, since others may be in view by the time that it arrives."""
        return {"do": "write", "draft": self.id, "part": self.part_id, "field": path}

    def show(self, id: str, part_id: str = "") -> None:
        self._id, self._part_id, self.panel, self.quoting = id, part_id, "", ""

    def work(self) -> bool:
        self._id = self.id
        return False

    def rest(self) -> None:
        self._id, self._review, self._table, self.panel = "", None, None, ""

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        fields = {"draft": self.id, "part": self.part_id} if self.draft else {}
        return {name: text for name, text in fields.items() if text}

    def from_url(self, fields: Mapping[str, str]) -> None:
        id = fields.get("draft", "")
        self.show(
            id if self.drafts.get(id) else "", fields.get("part", self._part_id if id == self.id else "")
        )

    def take_files(self, purpose: str, sources: list[Source]) -> None:
        """Each becomes a draft beside the others."""
        for source in sources:
            try:
                self.open(read_record(source.content))
            except LessonError as error:
                phrase = Phrase("authoring.not_opened", name=Label(source.name), cause=error.phrase)
                raise ProblemError(phrase) from None

    def open(self, record: Record) -> None:
        """Opening the same lesson twice makes one draft."""
        draft = Draft.of(record)
        same = [id for id, other in self.drafts.listed.items() if other.record == draft.record]
        if same:
            self.drafts.touch(same[0])
        self.show(same[0] if same else self.drafts.add(draft))

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "write", "draft": str(id), "part": str(part), "field": str(path), "text": str(text)}:
                self.panel = self.quoting = ""
                if draft := self.drafts.get(id):
                    self._change(id, part, changes.with_text(draft, part, path, text), undo_group(event))
            case {"do": "draft", "what": "new"}:
                self.open({"language": self.lang})
            case {"do": "draft", "what": "open", "id": str(id)} if self.drafts.get(id):
                self.drafts.touch(id)
                self.show(id)
            case {"do": "draft", "what": "panel", "name": name} if name in _PANELS:
                self.panel = "" if name == self.panel else name
            case {"do": "undo" | "redo" as direction}:
                self._travel(direction)
            case _ if draft := self.draft:
                self._id = self.id
                self._edit(draft, event)

    def _change(self, id: str, part_id: str, changed: Draft, group: object = None) -> None:
        """A change to one part, with the wording that follows from it, as one step."""
        if draft := self.drafts.get(id):
            before = (id == self.id and self.review) or Review(draft)
            self.drafts.change(id, changes.with_question_kept_true(before, changed, part_id), group)

    def _travel(self, direction: str) -> None:
        """The part that the step changed comes into view."""
        self._id, before = self.id, self.draft
        self.drafts.travel(self.id, direction)
        if before and (after := self.draft):
            changed = [id for id, part in after.parts.items() if part != before.parts.get(id)]
            self.show(self.id, "" if before.head != after.head else next(iter(changed), self._part_id))

    def _edit(self, draft: Draft, event: Event) -> None:
        match event:
            case {"do": "draft", "what": "delete"}:
                self.drafts.change(self.id, None)
                self.panel = ""
            case {"do": "draft", "what": "select", "part": str(id)}:
                self.show(self.id, id)
            case {"do": "draft", "what": "quote", "field": str(path)}:
                self.quoting = "" if path == self.quoting else path
            case {"do": "draft", "what": "add_text"}:
                self._insert(draft, {})
            case {"do": "draft", "what": "add_table"}:
                self._insert(draft, self._table_like(draft, self.part_id))
            case {"do": "draft", "part": str(id)} if id in draft.parts:
                self._edit_part(draft, draft.parts[id], event)
            case {"do": do} if (page := self.table) and do in page.events:
                self._edit_table(draft, page, event)

    def _edit_table(self, draft: Draft, page: MetricPage, event: Event) -> None:
        # If the edit is refused, the table is read again from the draft.
        self._table = None
        if event["do"] == "layout":
            page = part_table.page_of(self.part, self.lang) or page
        page.handle(event)
        part = self.part | {"table": changes.table_fields(page)["table"]}
        if event["do"] == "paste":
            changes.require_room(draft.with_part(part))
        self._change(self.id, self.part_id, draft.with_part(part), undo_group(event))
        # A table that names no positive class is given one as it is read, which its matrix must show.
        if with_stated_positive(page.editor.view) is page.editor.view.dataset or event.get("typed"):
            self._table = (self.id, self.part_id, part["table"]), page

    def _insert(self, draft: Draft, fields: Record) -> None:
        """A new part goes after the one in view, or else last."""
        part = fields | {"id": changes.new_id_in(draft)}
        longer = draft.with_part(part, draft.number_of(self.part_id) if self.part_id else None)
        changes.require_room(longer)
        self.drafts.change(self.id, longer)
        self.show(self.id, part["id"])

    def _table_like(self, draft: Draft, id: str) -> Record:
        """The fields of the last table up to a part, or of a first example."""
        parts = list(draft.parts.values())[: draft.number_of(id) if id else None]
        for part in reversed(parts):
            if "table" in part:
                return {key: part[key] for key in ("table", "rate", "threshold") if key in part}
        return changes.table_fields(part_table.page_for(TABLE_PAGES["accuracy_score"], None, draft.language))

    def _edit_part(self, draft: Draft, part: Record, event: Event) -> None:
        id, place = part["id"], draft.number_of(part["id"]) - 1
        match event:
            case {"what": "duplicate"}:
                self._insert(draft, changes.copy_of(part, list(draft.parts), draft.language))
            case {"what": "remove"}:
                others = list(draft.without(id).parts)
                self.drafts.change(self.id, draft.without(id))
                self.show(self.id, others[min(place, len(others) - 1)] if others else "")
            case {"what": "move", "by": -1 | 1 as step}:
                self.drafts.change(self.id, draft.with_part(part, max(place + step, 0)))
            case _ if changed := self._changed_part(draft, part, event):
                self._change(self.id, id, draft.with_part(changed))

    def _changed_part(self, draft: Draft, part: Record, event: Event) -> Record | None:
        match event:
            case {"what": "metric", "text": ""}:
                return changes.with_table(part, {})
            case {"what": "metric", "text": str(name)} if name in TABLE_PAGES:
                return self._with_metric(draft, part, name)
            case {"what": "kind", "kind": str(kind)} if kind in ("", *QUESTION_KINDS):
                return self._with_question(draft, part, kind)
            case {"what": "add_choice"} if "question" in part:
                return changes.with_choices(part)
            case {"what": "remove_choice", "number": int(number)} if "question" in part:
                return changes.with_choices(part, number)
            case {"what": "show", "name": str(name), "text": text}:
                others = [other for other in part.get("show", []) if other != name]
                return part | {"show": ([*others, name] if text == "True" else others)[-MOST_SHOWN:]}
        return None

    def _with_metric(self, draft: Draft, part: Record, name: str) -> Record:
        """A table that the metric cannot use gives way, until a metric of its kind is chosen again."""
        fields, kind = self._table_like(draft, part["id"]), TABLE_PAGES[name].inputs.kind
        if old := TABLE_PAGES.get(changes.metric_of(part)):
            self._set_aside[self.id, part["id"], old.inputs.kind] = fields
            if not part_table.fits(fields, name, draft.language):
                fields = self._set_aside.get((self.id, part["id"], kind), fields)
        return part_table.with_metric(part, fields, name, draft.language)

    def _with_question(self, draft: Draft, part: Record, kind: str) -> Record:
        id, old_kind = part["id"], changes.kind_of(part)
        if old_kind:
            self._questions[self.id, id, old_kind] = part["question"]
        if not kind:
            return {key: value for key, value in part.items() if key != "question"}
        question = self._questions.get((self.id, id, kind))
        if question is None and (review := self.review):
            lang, earlier = draft.language, (self.earlier_tables(id) or ["previous"])[-1]
            before = draft.parts.get(earlier, {}) if kind == "prediction" else {}
            number = changes.first_number(part, review.numbers(id, lang), before)
            question = changes.first_question(kind, number, earlier, lang)
            text = part["question"].get("text") if old_kind else None
            # The words of a choice make no sense without its choices.
            if text and old_kind != "choice" and text != changes.own_wording(review, id):
                question["text"] = text
        return part | {"question": question}
