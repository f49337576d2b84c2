"""The earlier and later states of a draft, for Undo and Redo."""

from __future__ import annotations

from metrics_ui.pages.worksheets.draft import Draft

_MOST_STEPS = 50


class History:
    def __init__(self) -> None:
        self.past, self.future = list[Draft](), list[Draft]()
        # The last homework that another took the place of.
        self.set_aside: Draft | None = None
        self._stay: object = None

    def record(self, before: Draft, stay: object = None) -> None:
        """What is typed during one `stay` in a field is undone together."""
        if not stay or stay != self._stay:
            self.past.append(before)
            if len(self.past) > _MOST_STEPS:
                del self.past[1 if self.past[0] is self.set_aside else 0]
        self.future, self._stay = [], stay

    def set_draft_aside(self, draft: Draft) -> None:
        self.record(draft)
        self.set_aside = draft

    def undo(self, present: Draft) -> Draft:
        self.future.append(present)
        self._stay = None
        if self.past[-1] is self.set_aside:
            self.set_aside = None
        return self.past.pop()

    def redo(self, present: Draft) -> Draft:
        self.past.append(present)
        self._stay = None
        return self.future.pop()

    @property
    def kept(self) -> Draft | None:
        """The one earlier state that outlasts a reload."""
        return self.set_aside or (self.past[-1] if self.past else None)
