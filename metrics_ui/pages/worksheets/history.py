"""The undo history of a homework, and the other homework that the browser keeps."""

from __future__ import annotations

from copy import deepcopy

from metrics_ui.pages.history import History
from metrics_ui.pages.worksheets.draft import Draft

_MOST_STEPS = 50
# docs/homework.md states this. The browser keeps older ones too, which come back as others are deleted.
_MOST_LISTED = 50


class HomeworkHistory(History[Draft]):
    def __init__(self) -> None:
        super().__init__(_MOST_STEPS)
        # The last homework that another took the place of.
        self.set_aside: Draft | None = None
        # By id, with the latest last.
        self.shelf: dict[str, Draft] = {}

    def shelve(self, draft: Draft) -> None:
        self.shelf.pop(draft.id, None)
        if draft.problems:
            self.shelf[draft.id] = deepcopy(draft)
        if len(self.shelf) > _MOST_LISTED:
            del self.shelf[next(iter(self.shelf))]

    def take_stored(self, stored: object) -> None:
        """The browser's drafts, the latest first."""
        for kept in reversed(stored[:_MOST_LISTED]) if isinstance(stored, list) else ():
            if draft := Draft.from_json(kept):
                self.shelve(draft)

    def twin_of(self, draft: Draft) -> Draft:
        """The kept homework that is just like it, or else itself. A file opened twice is listed once."""
        return next((kept for kept in self.shelf.values() if kept == draft), draft)

    def others(self, present: Draft) -> list[Draft]:
        return [draft for draft in reversed(self.shelf.values()) if draft.id != present.id]

    def set_draft_aside(self, draft: Draft) -> None:
        self.record(draft)
        self.set_aside = draft

    def drop_oldest(self) -> None:
        del self.past[1 if self.past[0] is self.set_aside else 0]

    def undo(self, present: Draft) -> Draft:
        if self.past[-1] is self.set_aside:
            self.set_aside = None
        return super().undo(present)

    @property
    def kept(self) -> Draft | None:
        """The one earlier state that outlasts a reload."""
        return self.set_aside or (self.past[-1] if self.past else None)
