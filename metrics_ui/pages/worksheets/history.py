"""The undo history of a homework, which never lets go of the last one that was replaced."""

from __future__ import annotations

from metrics_ui.pages.history import History
from metrics_ui.pages.worksheets.draft import Draft

_MOST_STEPS = 50


class HomeworkHistory(History[Draft]):
    def __init__(self) -> None:
        super().__init__(_MOST_STEPS)
        # The last homework that another took the place of.
        self.set_aside: Draft | None = None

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
