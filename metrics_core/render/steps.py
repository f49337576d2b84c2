"""What a metric says about its working: which quantities to show, in which step. It holds no prose."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Data, Fold, Node, Pick, Position
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.counts import CellAxis
from metrics_core.locales import Code, Listing, Phrase
from metrics_core.render.numerals import fixed

_COMBINED = {name: name for name in ("all", "micro", "macro", "weighted", "samples")} | {"mean": "samples"}


@dataclass(frozen=True, slots=True)
class Notice:
    """Something a reader could trip over: 0/0, clipping, a tie. `rows` count from 1."""

    id: str
    facts: Mapping[str, object] = field(default_factory=dict)
    rows: Sequence[int] = ()

    @property
    def phrase(self) -> Phrase:
        return Phrase(f"notices.{self.id}", **self.facts)


def notice_where(id: str, flagged: Node, **facts: object) -> list[Notice]:
    """A notice that names the positions on the first axis where `flagged` holds, if there are any."""
    axis, flags = flagged.axes[0], flagged.values()
    positions = np.flatnonzero(flags if flags.ndim == 1 else flags.any(axis=1)).tolist()
    if not positions:
        return []
    rows = [position + 1 for position in positions] if axis.kind == "row" else []
    return [Notice(id, {"where": axis.listing(positions), **facts}, rows)]


@dataclass(slots=True)
class Lines:
    """An equation for each cell of a quantity, except along the axes that `at` fixes."""

    quantity: Node
    at: Position = field(default_factory=dict)
    # Which positions of the first free axis get a line.
    only: Array | None = None
    caption: Callable[[Position], Phrase | None] | None = None


@dataclass(slots=True)
class Marked:
    """A table entry set apart: `kind` is hit, miss or chosen."""

    entry: object
    kind: str = "chosen"


@dataclass(slots=True)
class ToPlaces:
    """A finite number to so many decimals, rounded half up."""

    cell: Cell
    places: int

    @property
    def text(self) -> str:
        return fixed(self.cell.quantity.exact(self.cell.at), self.places)


@dataclass(slots=True)
class WithMembers:
    """A count, with the rows that it counted."""

    count: Cell
    members: Listing


def with_members(count: Node, at: Position) -> WithMembers:
    source = count.chosen(at) if isinstance(count, Pick) else Cell(count, at)
    fold = source.quantity
    assert isinstance(fold, Fold)
    return WithMembers(Cell(count, at), fold.over.listing(fold.members(source.at)))


@dataclass(slots=True)
class StepColumn:
    heading: object
    entry: Callable[[int], object]
    footer: object = None
    # Whether it only restates the input, so that the projector never hides it.
    is_given: bool = False


def column(heading: object, quantity: Node, at: Position | None = None) -> StepColumn:
    """The cells of a quantity down the one axis that `at` leaves free."""
    held = at or {}
    (axis,) = [axis for axis in quantity.axes if axis not in held]
    return StepColumn(heading, lambda position: Cell(quantity, {**held, axis: position}))


def count_column(heading: object, count: Node) -> StepColumn:
    return StepColumn(heading, lambda position: with_members(count, {count.axes[0]: position}))


def across(title: object, quantity: Node, axis: Axis) -> Across:
    """A quantity of two axes, with a column for each position of one."""
    return Across(axis, title, lambda at: column(axis.title(at), quantity, {axis: at}))


def verdict_column(heading: object, passed: Node) -> StepColumn:
    def entry(position: int) -> Marked:
        at = {passed.axes[0]: position}
        return Marked(Cell(passed, at), "hit" if passed.number(at) else "miss")

    return StepColumn(heading, entry)


@dataclass(slots=True)
class Across:
    """A column for each position of an axis, under one title."""

    axis: Axis
    title: object
    column: Callable[[int], StepColumn]


@dataclass(slots=True)
class StepTable:
    """A line for each position of `axis`. Without a `heading`, the positions' names are not shown."""

    axis: Axis
    heading: object
    columns: Sequence[StepColumn | Across]
    footer: object = None


@dataclass(slots=True)
class Each:
    """Parts repeated for each position of an axis. Past `most` positions, only for the one in focus."""

    axis: Axis
    parts: Callable[[int], Sequence[Part]]
    most: float = math.inf


@dataclass(slots=True)
class Span:
    """The tokens from `start` up to `stop`, set apart as hit, miss or chosen. A click traces `cell`."""

    start: int
    stop: int
    kind: str = "chosen"
    label: object = None
    cell: Cell | None = None


@dataclass(slots=True)
class Sentence:
    """A text as its tokens, where "" is a gap. `spans` are in order and do not overlap.

    `note` gives what stands under each token, as a table's entry would, and `note_title` names that line.
    """

    title: object
    tokens: Sequence[str]
    spans: Sequence[Span] = ()
    note: Callable[[int], object] | None = None
    note_title: object = ""


def visible(token: str) -> str:
    """A token as it is shown, with a sign for a gap and for white space."""
    return "␣" * len(token) if token.isspace() else token or "∅"


def arrays_table(arrays: Mapping[str, Node]) -> StepTable:
    """The arrays that a function returns, one under another. The first is the longest."""
    names, nodes = list(arrays), list(arrays.values())
    points = nodes[0].axes[0]

    def point(at: int) -> StepColumn:
        def entry(line: int) -> object:
            axis = nodes[line].axes[0]
            return Cell(nodes[line], {axis: at}) if at < axis.size else ""

        return StepColumn(points.title(at), entry)

    names_column = StepColumn(heading(points.kind), lambda line: Code(names[line]))
    return StepTable(Axis("array", "", len(names)), None, [names_column, Across(points, "", point)])


def _given_counts(cells: CellAxis, argument: str) -> StepTable:
    table, kind = cells.table, {"labels_true": "cluster", "y1": "rater"}.get(argument, "class")
    sides = [
        (table.true_labels, heading(f"true_{kind}")),
        (table.predicted_labels, heading(f"predicted_{kind}")),
    ]
    (down, side), (top, title) = sides if table.truth_in_rows else sides[::-1]
    columns = Axis.of_labels("class", "", top)

    def count(row: int, column: int) -> object:
        cell = table.cell_at(row, column)
        return "0" if cell is None else Cell(cells.counts, {cells: cell})

    counts = Across(columns, title, lambda at: StepColumn(columns.title(at), lambda row: count(row, at)))
    return StepTable(Axis.of_labels("class", "", down), side, [counts])


def given_table(inputs: Sequence[Data]) -> StepTable:
    """The arguments, side by side, or the table of counts that was given in their place."""
    if isinstance(cells := inputs[0].axes[0], CellAxis):
        return _given_counts(cells, inputs[0].argument)

    def columns(data: Data) -> StepColumn | Across:
        title = Code(data.argument)
        return across(title, data, data.axes[1]) if data.axes[1:] else column(title, data)

    rows = inputs[0].axes[0]
    title = heading(rows.noun if rows.kind in ("row", "corner", "pixel_row") else "row")
    return StepTable(rows, title, [columns(data) for data in inputs])


Part = Lines | StepTable | Sentence | Each | Phrase | Notice


class Step:
    """A numbered step. Its `id` is the key of a title and a text, which `facts` fill in."""

    __slots__ = ("facts", "id", "parts")

    def __init__(self, id: str, /, *parts: Part, **facts: object) -> None:
        self.id, self.parts, self.facts = id, parts, facts

    @property
    def notices(self) -> list[Notice]:
        return [part for part in self.parts if isinstance(part, Notice)]

    def __repr__(self) -> str:
        return f"Step({self.id!r})"


def heading(id: str, **facts: object) -> Phrase:
    return Phrase(f"words.heading.{id}", **facts)


def meaning_of(quantity: Node, is_beside_formula: bool = False) -> Phrase:
    """What a quantity stands for, in a sentence."""
    symbol = quantity.symbol
    if symbol and symbol.meaning:
        return Phrase("custom.meaning", meaning=symbol.meaning)
    meaning = Phrase(f"quantities.{symbol.id if symbol else 'part'}")
    if symbol and symbol.suffix in _COMBINED:
        return Phrase(f"quantities.combined.{_COMBINED[symbol.suffix]}", each=meaning)
    if is_beside_formula and isinstance(quantity, Apply) and quantity.rule.on_fractions is None:
        return Phrase("quantities.combined.brackets", each=meaning)
    return meaning
