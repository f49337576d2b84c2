"""What a tab keeps of its learner's work, for a server that has forgotten it. See docs/formats.md."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from metrics_core.locales import Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import METRICS
from metrics_ui.table.links import LONGEST_TOKEN, Unreadable, from_token
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.storage import Packer, Writers, unpack
from metrics_ui.table.user_data import State

if TYPE_CHECKING:
    from metrics_ui.app.session import Session

_MOST_ENTRIES = 200


class SavedState:
    def __init__(self) -> None:
        self._packer = Packer()
        # The pieces that the tab is handing back, and why one of them was not taken.
        self._pieces: dict[str, str] = {}
        self._refusal: Phrase | None = None
        # The tables of walkthroughs and challenges, until they are opened.
        self.tokens: dict[str, str] = {}
        # False once the tab has said that its storage cannot hold it all.
        self.survives_reload = True

    def entries(self, session: Session) -> tuple[dict[str, object], Writers | None]:
        """What has changed with the page in view, and the pieces of the learner's data.

        While a loss is unacknowledged there are no pieces, so the tab goes on keeping what it has.
        """
        entries: dict[str, object] = {}
        name, page = session.in_view
        if page and page.editor.data is not session.data:
            entries[f"table:{name}"] = page.token if page.editor.is_edited else None
        if session.page == "practice":
            entries["practice"] = session.practice.saved()
        elif session.page == "learn":
            entries["guesses"] = session.learn.guesses
        elif session.page == "worksheets":
            entries["worksheets"] = session.worksheets.fields()
        if session.data.loss or session.origin is None:
            return entries, None
        entries["data"], writers = self._packer.pack(session.data.state)
        return entries, writers

    def take_piece(self, session: Session, id: str, text: str) -> None:
        if session.origin is None and not self._refusal:
            try:
                session.require_room(len(text))
                self._pieces[id] = text
            except ProblemError as error:
                self._refusal = error.problem.phrase

    def resume(self, session: Session, kept: object) -> None:
        pieces, self._pieces = self._pieces, {}
        if session.origin or not isinstance(kept, dict):
            return
        session.practice.resume(kept.get("practice"))
        session.learn.resume(kept.get("guesses"))
        session.worksheets.resume(kept.get("worksheets"))
        self.tokens = {
            name.removeprefix("table:"): token
            for name, token in list(kept.items())[:_MOST_ENTRIES]
            if name.startswith("table:") and isinstance(token, str) and len(token) <= LONGEST_TOKEN
        }
        if "data" not in kept:
            session.data.state = _from_version_1(self.tokens, session.page)
            return
        session.data.state, lost = unpack(kept["data"], pieces)
        try:
            session.require_room(0, is_measured=session.data.has_long_table)
        except ProblemError as error:
            lost += [table.name for table in session.data.tables]
            session.data.state, self._refusal = State(), error.problem.phrase
        if lost:
            names = [name for name in lost if name]
            what = Phrase("data.lost.named", names=listed(names)) if len(names) == len(lost) else None
            cause = Phrase("data.lost.full" if self._refusal else "data.lost.storage")
            session.data.loss = Phrase(
                "data.lost.text", what=what or Phrase("data.lost.unnamed"), cause=cause
            )


def _from_version_1(tokens: dict[str, str], page: str) -> State:
    """Each metric's page had a table of its own. They all stay, with that of the page in view first."""
    tables, examples = [], {}
    for name in sorted(tokens.keys() & {"", *METRICS}, key=lambda name: (name != page, name)):
        with suppress(Unreadable):
            saved = from_token(tokens[name])
            if saved.dataset.origin == "example":
                examples[saved.metric.name] = saved.dataset
            else:
                tables.append(replace(saved.dataset, edited_on=saved.metric.name))
    return State(tuple(tables), examples, page if page in examples else None)
