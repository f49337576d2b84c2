"""The learner's data in one tab, with its one undo history."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from metrics_core.locales import Phrase
from metrics_ui.table.classes import with_scores_named
from metrics_ui.table.dataset import Dataset, new_id
from metrics_ui.table.sizes import held_bytes

# docs/your-data.md states these.
UNDO_STEPS = 60
MOST_TABLES = 100
_UNDO_BYTES = 100 * 2**20
# With fewer cells than this, a table's memory is not worth measuring.
LONG_TABLE = 20_000


@dataclass(frozen=True, slots=True)
class State:
    # The latest comes first. A page shows the first that fits it.
    tables: tuple[Dataset, ...] = ()
    # For each page, the example that was chosen there, with its options.
    examples: Mapping[str, Dataset] = field(default_factory=dict)
    # The page that is showing its example, although a table may fit it.
    example_page: str | None = None
    # Typed tables that Reset has replaced. No page shows them until they are chosen again.
    set_aside: tuple[Dataset, ...] = ()


@dataclass(frozen=True, slots=True)
class UndoStep:
    """The state on the other side of one action, and the page where that was done."""

    state: State
    page: str


def is_long(dataset: Dataset) -> bool:
    return len(dataset.table) * len(dataset.roles) > LONG_TABLE


class UserData:
    """Each method is one step of the history, except that steps in a row with the same `group` are one."""

    def __init__(self) -> None:
        self.state = State()
        self.past: deque[UndoStep] = deque(maxlen=UNDO_STEPS)
        self.future: deque[UndoStep] = deque(maxlen=UNDO_STEPS)
        # Why some of what the tab had could not be restored. Nothing is edited until this is dismissed.
        self.loss: Phrase | None = None
        self._group: object = None

    @property
    def tables(self) -> tuple[Dataset, ...]:
        return self.state.tables

    @property
    def latest(self) -> Dataset | None:
        return self.tables[0] if self.tables else None

    @property
    def earlier(self) -> tuple[Dataset, ...]:
        return self.tables[1:] + self.state.set_aside

    def table(self, id: str) -> Dataset | None:
        """One of the learner's tables, or an example."""
        return next(
            (d for d in (*self.tables, *self.state.set_aside, *self.state.examples.values()) if d.id == id),
            None,
        )

    def continues(self, group: object) -> bool:
        return group is not None and group == self._group

    def edit(self, old: Dataset, edited: Dataset, page: str, group: object = None) -> None:
        """Keep an edit of cells as the latest table. Editing an example makes a table of the learner's."""
        if edited.origin == "example":
            edited = edited.changed(origin="typed", example="", id=new_id())
        elif edited.origin == "imported" and edited.original is None:
            # Half-typed classes must not unsettle what the file's own classes had settled.
            named = zip(old.roles, with_scores_named(old).roles, strict=True)
            roles = {n: new for n, (role, new) in enumerate(named) if new != role == edited.roles[n]}
            edited = replace(edited.with_roles(roles), are_rows_confirmed=True, original=old)
        self.put_first(edited.changed(is_from_link=False), page, group)

    def put_first(
        self, dataset: Dataset, page: str, group: object = None, instead_of: Collection[str] = ()
    ) -> None:
        """Make a table the latest. The others are kept, except an empty one and those with these ids."""
        # Bringing a table is the answer to having lost one.
        self.loss = None
        others = [t for t in self.tables if t.id not in (dataset.id, *instead_of)]
        if others and others[0] is self.latest and others[0].is_blank:
            del others[0]
        tables = (dataset, *others)[:MOST_TABLES]
        aside = tuple(table for table in self.state.set_aside if table.id != dataset.id)
        self._commit(replace(self.state, tables=tables, example_page=None, set_aside=aside), page, group)
        if is_long(dataset):
            self.shorten_history()

    def update(self, dataset: Dataset, page: str, group: object = None) -> None:
        """Change a table, or the example on a page, where it stands."""
        self._commit(self._updated(replace(dataset, is_from_link=False), page), page, group)

    def amend(self, dataset: Dataset, page: str) -> None:
        """Like `update`, for a change in how the data is shown, which is no step."""
        self.state, self._group = self._updated(dataset, page), None

    def _updated(self, dataset: Dataset, page: str) -> State:
        if dataset.origin == "example":
            return replace(self.state, examples={**self.state.examples, page: dataset})
        return replace(self.state, tables=tuple(dataset if t.id == dataset.id else t for t in self.tables))

    def show_example(self, dataset: Dataset, page: str, instead_of: Dataset | None = None) -> None:
        tables = tuple(table for table in self.tables if table is not instead_of)
        replaced = [table for table in self.tables if table is instead_of and not table.is_blank]
        aside = (*replaced, *self.state.set_aside)[:MOST_TABLES]
        self._commit(State(tables, {**self.state.examples, page: dataset}, page, aside), page, None)

    def leave_example(self) -> None:
        if self.state.example_page is not None:
            self.state = replace(self.state, example_page=None)

    def remove(self, id: str, page: str) -> None:
        self._commit(replace(self.state, tables=tuple(t for t in self.tables if t.id != id)), page, None)

    def _commit(self, state: State, page: str, group: object) -> None:
        if not self.continues(group):
            self.past.append(UndoStep(self.state, page))
        self.future.clear()
        self.state, self._group = state, group

    def travel(self, direction: str) -> None:
        """Undo or redo one step."""
        source, trail = (self.past, self.future) if direction == "undo" else (self.future, self.past)
        if source:
            step = source.pop()
            trail.append(UndoStep(self.state, step.page))
            self.state, self._group = step.state, None

    @property
    def has_long_table(self) -> bool:
        states = self.state, *[step.state for step in (*self.past, *self.future)]
        return any(
            map(is_long, {id(t): t for state in states for t in state.tables + state.set_aside}.values())
        )

    def shorten_history(self, most_bytes: int = _UNDO_BYTES, fewest_steps: int = 2) -> None:
        """Drop the oldest steps while they hold more than so much beyond the present state."""
        seen: set[int] = set()
        held_bytes(self.state, seen)
        total = 0
        for kept, step in enumerate(reversed(list(self.past))):
            total += held_bytes(step, seen)
            if total > most_bytes and kept >= fewest_steps:
                self.past = deque(list(self.past)[len(self.past) - kept :], UNDO_STEPS)
                return
