"""The quantities that the metrics of ranked lists share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Array,
    Axis,
    Cell,
    Constant,
    Count,
    CountWithinRow,
    Data,
    Divide,
    Pick,
    Quantity,
    Symbol,
    equal,
    mean,
)
from metrics_core.engine.ops.ranked_lists import CountSoFar, StableArgsort
from metrics_core.inputs.arrays import ArrayLike, as_numbers
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_count
from metrics_core.inputs.relevance import read_ranked
from metrics_core.lazy import cached_property
from metrics_core.locales import Phrase
from metrics_core.metrics.ranking.gain import PLACE, by_query
from metrics_core.metrics.row_means import ending_in_mean
from metrics_core.render.steps import (
    Across,
    Each,
    Lines,
    Marked,
    Notice,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
    notice_where,
)

IS_RELEVANT = Symbol("is_relevant", "rel", tone="true")
CUT_OFF = Symbol("cut_off", "k")
ALL_RELEVANT = Symbol("all_relevant", "R", tone="true")
FOUND = Symbol("found", "TP", tone="tp")
FOUND_SO_FAR = Symbol("found_so_far", "TP", tone="tp")
PRECISION = Symbol("precision_at_rank", "P", is_ratio=True)
RECALL = Symbol("recall_at_rank", "Recall", is_ratio=True)
# Whole numbers up to this are exact as floats.
_LARGEST_COUNT = 2**53


def query_notices(id: str, flagged: Quantity, **facts: object) -> list[Notice]:
    return by_query(notice_where(id, flagged, **facts))


def read_cut_off(k: int) -> int:
    require_count(k, "k")
    if k > _LARGEST_COUNT:
        raise InputError("too_large", "k")
    return int(k)


def _read_totals(n_relevant: ArrayLike, listed: Array) -> Array:
    """One number serves every query. `listed` is how many relevant items each has in its row."""
    totals = as_numbers([n_relevant] if np.isscalar(n_relevant) else n_relevant, "n_relevant")
    if totals.ndim != 1 or len(totals) not in (1, len(listed)):
        raise InputError("totals_length", "n_relevant", given=totals.size, queries=len(listed))
    totals = np.broadcast_to(totals, listed.shape)
    is_count = (totals >= 0) & (totals <= _LARGEST_COUNT) & (totals == np.floor(totals))
    if not is_count.all():
        raise InputError("count", "n_relevant", value=shown(totals[is_count.argmin()]), least=0)
    if (is_short := totals < listed).any():
        row = int(is_short.argmax())
        total, found = int(totals[row]), int(listed[row])
        raise InputError("totals_too_few", "n_relevant", query=row + 1, total=total, listed=found)
    return totals.astype(np.int64)


class RankedLists:
    """Each query's items from the highest score down, to rank `k`. A relevance above 0 is relevant."""

    def __init__(
        self, y_true: ArrayLike, y_score: ArrayLike, k: int | None = None, n_relevant: ArrayLike = None
    ) -> None:
        data = self.data = read_ranked(y_true, y_score, None, is_graded=True)
        self.k = None if k is None else read_cut_off(k)
        self.rows, self.n_relevant = data.rows, n_relevant
        self.places = Axis("place", "r", min(self.k or data.items.size, data.items.size))
        self.is_wanted = data.true > 0
        self.order = StableArgsort(data.scores, self.places)
        self.is_relevant = Pick(self.is_wanted, data.items, self.order).named(IS_RELEVANT)

    @cached_property
    def place(self) -> Quantity:
        return Data(np.arange(1, self.places.size + 1), (self.places,)).named(PLACE)

    @cached_property
    def cut_off(self) -> Quantity:
        return Constant(self.k or self.places.size).named(CUT_OFF)

    @cached_property
    def listed(self) -> Quantity:
        """The relevant items in each row, at whatever rank."""
        return Count(self.data.items, self.is_wanted)

    @cached_property
    def total(self) -> Quantity:
        if self.n_relevant is None:
            return self.listed.named(ALL_RELEVANT)
        return Data(_read_totals(self.n_relevant, self.listed.values()), (self.rows,)).named(ALL_RELEVANT)

    @cached_property
    def found(self) -> Quantity:
        return Count(self.places, self.is_relevant).named(FOUND)

    @cached_property
    def found_so_far(self) -> Quantity:
        return CountSoFar(self.is_relevant).named(FOUND_SO_FAR)

    @cached_property
    def precision(self) -> Quantity:
        return (self.found_so_far / self.place).named(PRECISION)

    @cached_property
    def recall(self) -> Quantity:
        return Divide(self.found_so_far, self.total, on_zero=0).named(RECALL)

    def _mark(self, row: int, place: int) -> Marked:
        at = {self.rows: row, self.places: place}
        kind = "hit" if self.is_relevant.number(at) else "miss"
        return Marked(Phrase(f"lists.mark.{kind}"), kind)

    def rank_step(self) -> Step:
        data, rows, places = self.data, self.rows, self.places

        def placed(place: int) -> StepColumn:
            return StepColumn(place + 1, lambda row: self._mark(row, place))

        # A tie matters only between a relevant item and another.
        rivals = CountWithinRow(data.scores, "=", among=self.is_wanted)
        is_mixed = (rivals > 0) * (rivals < CountWithinRow(data.scores, "="))
        return Step(
            "lists.rank",
            StepTable(rows, heading(rows.noun), [Across(places, heading("at_rank"), placed)]),
            *query_notices("earlier_first", Pick(is_mixed, data.items, self.order)),
            *query_notices("grades_merged", self.is_wanted * (1 - equal(data.true, 1))),
            cut=Phrase("gain.order.cut", k=places.size) if places.size < data.items.size else "",
        )

    def total_step(self) -> Step:
        nothing = query_notices("no_relevant_item", equal(self.total, 0))
        if self.n_relevant is None:
            return Step("lists.total", Lines(self.total), *nothing)
        columns = [
            column(heading("all_relevant"), self.total),
            StepColumn(heading("listed"), lambda row: str(self.listed.number({self.rows: row}))),
        ]
        return Step("lists.given_total", StepTable(self.rows, heading(self.rows.noun), columns), *nothing)

    def rank_tables(self, **quantities: Quantity) -> Each:
        """For each query, a table with a line for each rank, and a column under each keyword's heading."""

        def table(row: int) -> list[Phrase | StepTable]:
            columns = [StepColumn(heading("result"), lambda place: self._mark(row, place))]
            columns += [column(heading(id), each, {self.rows: row}) for id, each in quantities.items()]
            title = [Phrase("lists.query", query=row + 1)] if self.rows.size > 1 else []
            return [*title, StepTable(self.places, heading("list_rank"), columns)]

        return Each(self.rows, table)

    def cut_off_cell(self) -> Cell:
        return Cell(self.cut_off, {})

    def averaged(
        self,
        metric: str,
        each: Quantity,
        steps: Callable[[], Iterator[Step]],
        mean_text: str = "",
        **options: object,
    ) -> Derivation:
        """The mean over the queries, which is written as `mean_text` if it has a name of its own."""
        assert each.symbol
        symbol = (
            Symbol(metric, mean_text, is_ratio=True) if mean_text else replace(each.symbol, suffix="mean")
        )
        score = mean(each, self.rows).named(symbol)

        def explain() -> list[Step]:
            return ending_in_mean([self.rank_step(), *steps()], "gain.mean", score, self.rows, None)

        return Derivation(metric, score, self.rows, explain, options=options, basis=self)
