"""What a tab keeps of its learner's work, for a host that has forgotten it. See docs/formats.md."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from metrics_core.locales import Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import METRICS
from metrics_ui.app.tab import Tab
from metrics_ui.lessons.files import digest, read_record, write_record
from metrics_ui.lessons.model import LessonError
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.link_tokens import LONGEST_TOKEN
from metrics_ui.table.links import Unreadable, from_token
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.storage import Packer, Writers, unpack
from metrics_ui.table.user_data import State

_MOST_ENTRIES = 200


class SavedState:
    def __init__(self) -> None:
        self._packer = Packer()
        # The pieces that the tab is handing back, and why one of them was not taken.
        self._pieces: dict[str, str] = {}
        self._refusal: Phrase | None = None
        # The tables of walkthroughs and challenges, until they are opened.
        self._tokens: dict[str, str] = {}
        self._lesson_file: object = None
        # Why a reload would lose some of it: the tab's storage is "full" or "blocked".
        self.obstacle = ""

    def entries(self, tab: Tab) -> tuple[dict[str, object], Writers | None]:
        """What has changed with the page in view, and the pieces of the learner's data.

        While a loss is unacknowledged there are no pieces, so the tab goes on keeping what it has.
        """
        entries: dict[str, object] = {}
        name, page = tab.table_in_view
        if page and page.editor.data is not tab.data:
            entries[f"table:{name}"] = page.token if page.editor.is_edited else None
        if tab.page == "learn":
            entries["guesses"] = tab.learn.guesses
        if (saved := tab.current.saved()) is not None:
            entries[tab.page] = saved
        if tab.lesson_file is not self._lesson_file and tab.lesson_file:
            # It is long and never changes, so it is sent once.
            self._lesson_file = tab.lesson_file
            entries["lesson_file"] = write_record(*tab.lesson_file.values())
        if tab.data.loss or tab.base is None:
            return entries, None
        entries["data"], writers = self._packer.pack(tab.data.state)
        return entries, writers

    def take_piece(self, tab: Tab, id: str, text: str) -> None:
        if tab.base is None and not self._refusal:
            try:
                tab.require_room(len(text))
                self._pieces[id] = text
            except ProblemError as error:
                self._refusal = error.problem.phrase

    def resume_table(self, tab: Tab, name: str, table: MetricState) -> None:
        """Put back a walkthrough's or a challenge's table when it first comes into view."""
        if table.editor.data is not tab.data and (token := self._tokens.pop(name, None)):
            with suppress(Unreadable):
                table.resume_table(from_token(token))

    def resume(self, tab: Tab, kept: object) -> None:
        pieces, self._pieces = self._pieces, {}
        if not isinstance(kept, dict):
            return
        tab.practice.resume(kept.get("practice"))
        tab.learn.resume_guesses(kept.get("guesses"))
        tab.learn.resume(kept.get("learn"))
        tab.keep_for_pages(kept)
        if isinstance(text := kept.get("lesson_file"), str):
            with suppress(LessonError):
                record = read_record(text)
                tab.lesson_file = self._lesson_file = {digest(record): record}
        filled = [(name, entry) for name, entry in kept.items() if entry is not None]
        self._tokens = {
            name.removeprefix("table:"): token
            for name, token in filled[-_MOST_ENTRIES:]
            if name.startswith("table:") and isinstance(token, str) and len(token) <= LONGEST_TOKEN
        }
        if "data" not in kept:
            tab.data.state = _from_version_1(self._tokens, tab.page)
            return
        tab.data.state, lost = unpack(kept["data"], pieces)
        try:
            tab.require_room(0, is_measured=tab.data.has_long_table)
        except ProblemError as error:
            lost += [table.name for table in tab.data.tables]
            tab.data.state, self._refusal = State(), error.problem.phrase
        if lost:
            names = [name for name in lost if name]
            what = Phrase("data.lost.named", names=listed(names)) if len(names) == len(lost) else None
            cause = Phrase("data.lost.full" if self._refusal else "data.lost.storage")
            tab.data.loss = Phrase("data.lost.text", what=what or Phrase("data.lost.unnamed"), cause=cause)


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
