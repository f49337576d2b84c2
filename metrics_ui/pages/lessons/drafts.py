"""A teacher's drafts, which the browser keeps for all its tabs. static/drafts.js is the other half."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from metrics_core.locales import LANGUAGES, Phrase
from metrics_core.tables.nesting import require_shallow_json
from metrics_ui.lessons.model import Record
from metrics_ui.pages.history import History
from metrics_ui.table.dataset import new_id
from metrics_ui.table.problems import ProblemError

# docs/teaching.md states these.
MOST_DRAFTS = 100
UNDO_STEPS = 100
# In characters. No browser's storage holds more.
_MOST_HELD = 10_000_000
# A long draft has fewer steps to undo, as each may hold a table of its own.
_LONGEST_HISTORY = 5_000_000
_ID = re.compile(r"[\w-]{1,60}", re.ASCII)


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    """A lesson as its file would have it, faults and all. It is never changed in place."""

    head: Record = field(default_factory=dict)
    # In order, by id.
    parts: dict[str, Record] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record) -> Draft:
        parts = [{"id": f"part{number}", **part} for number, part in enumerate(record.get("part", []), 1)]
        head = {name: value for name, value in record.items() if name not in ("format", "version", "part")}
        return cls(head, {part["id"]: part for part in parts})

    @property
    def record(self) -> Record:
        return {**self.head, "part": list(self.parts.values())}

    @property
    def title(self) -> str:
        return str(self.head.get("title", "")).strip()

    @property
    def language(self) -> str:
        return language if (language := self.head.get("language")) in LANGUAGES else LANGUAGES[0]

    def number_of(self, id: str) -> int:
        return list(self.parts).index(id) + 1

    def with_part(self, part: Record, place: int | None = None) -> Draft:
        """With no `place`, a part stays where it is, and a new one goes last."""
        if place is None:
            return replace(self, parts={**self.parts, part["id"]: part})
        others = list(self.without(part["id"]).parts.items())
        return replace(self, parts=dict([*others[:place], (part["id"], part), *others[place:]]))

    def without(self, id: str) -> Draft:
        return replace(self, parts={other: part for other, part in self.parts.items() if other != id})


def _is_same(one: Draft | None, other: Draft | None) -> bool:
    """Dicts in different orders are equal, where their lists of parts are not."""
    return (one and one.record) == (other and other.record)


@dataclass(slots=True)
class _Entry:
    # None once it has been deleted.
    draft: Draft | None
    revision: str = ""
    edited: float = 0
    history: History[Draft | None] = field(default_factory=lambda: History(UNDO_STEPS))

    def step_to(self, draft: Draft | None, group: object) -> None:
        if not _is_same(draft, self.draft):
            self.history.record(self.draft, group)
            self.draft = draft


def _entry_in(text: str) -> _Entry | None:
    """None if it is damaged. It then stays in the storage untouched."""
    with suppress(ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        require_shallow_json(text)
        record = json.loads(text)
        draft = Draft.of(record["lesson"])
        if all(isinstance(id, str) for id in draft.parts):
            return _Entry(draft, str(record["revision"]), float(record["edited"]))
    return None


class Drafts:
    """Each has an undo history, in which what another tab did is one more step."""

    def __init__(self) -> None:
        # What the browser has sent is not read until it is needed.
        self._unread: dict[str, str | None] = {}
        self._entries: dict[str, _Entry] = {}
        # What the browser is yet to be told to store.
        self.changes: list[dict[str, str | None]] = []
        # Whether its storage is full or blocked, so that closing the tab would lose some of the work.
        self.is_at_risk = False

    def take(self, texts: object) -> None:
        """The browser's drafts by id, with None for one that has gone."""
        if isinstance(texts, Mapping):
            given = {
                id: text for id, text in texts.items() if _ID.fullmatch(id) and isinstance(text, str | None)
            }
            unread = self._unread | given
            if (
                len(unread) <= 2 * MOST_DRAFTS
                and sum(len(text or "") for text in unread.values()) <= _MOST_HELD
            ):
                self._unread = unread

    def _read(self) -> dict[str, _Entry]:
        unread, self._unread = self._unread, {}
        for id, text in unread.items():
            stored = _Entry(None) if text is None else _entry_in(text)
            if stored and (known := self._entries.get(id)):
                known.step_to(stored.draft, "another tab")
                known.revision, known.edited = stored.revision, stored.edited
            elif stored and stored.draft and len(self._entries) < 3 * MOST_DRAFTS:
                self._entries[id] = stored
        return self._entries

    def get(self, id: str) -> Draft | None:
        return entry.draft if (entry := self._read().get(id)) else None

    @property
    def listed(self) -> dict[str, Draft]:
        """The one that was last opened or changed comes first."""
        entries = sorted(self._read().items(), key=lambda item: -item[1].edited)
        return {id: entry.draft for id, entry in entries if entry.draft}

    @property
    def latest(self) -> str:
        return next(iter(self.listed), "")

    def add(self, draft: Draft) -> str:
        if len(self.listed) >= MOST_DRAFTS:
            raise ProblemError(Phrase("authoring.too_many_drafts", most=MOST_DRAFTS))
        id = new_id()
        self._entries[id] = _Entry(draft)
        self.touch(id)
        return id

    def change(self, id: str, draft: Draft | None, group: object = None) -> None:
        """None deletes it. Changes in a row with the same `group` are one step."""
        if not _is_same(draft, self.get(id)):
            self._entries[id].step_to(draft, group)
            self.touch(id)

    def can_travel(self, id: str, direction: str) -> bool:
        entry = self._read().get(id)
        return bool(entry and (entry.history.past if direction == "undo" else entry.history.future))

    def travel(self, id: str, direction: str) -> None:
        """Undo or redo one step."""
        if self.can_travel(id, direction):
            entry = self._entries[id]
            step = entry.history.undo if direction == "undo" else entry.history.redo
            entry.draft = step(entry.draft)
            self.touch(id)

    def touch(self, id: str) -> None:
        """Make a draft the latest, and have the browser store it."""
        entry, text = self._read()[id], None
        base, entry.revision = entry.revision, new_id()
        # Clocks differ, and can be set back.
        entry.edited = max(round(time.time()), *[other.edited + 0.001 for other in self._entries.values()])
        if draft := entry.draft:
            record = {"revision": entry.revision, "edited": entry.edited, "lesson": draft.record}
            text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
            while len(entry.history.past) * len(text) > _LONGEST_HISTORY:
                entry.history.drop_oldest()
        self.changes.append({"id": id, "base": base, "text": text})
