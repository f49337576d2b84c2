"""The result of reading a file or a paste."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from metrics_core.locales import Phrase
from metrics_core.tables.roles.role import Role
from metrics_core.tables.table import Table


@dataclass(frozen=True, slots=True)
class Counts:
    """A confusion matrix as text, with a row for each true class and a column for each predicted one."""

    classes: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    # Nothing said which axis is the truth, so the rows were taken for it.
    is_orientation_assumed: bool = False
    notes: Sequence[Phrase] = field(default=(), compare=False)
    # The names of the columns of a contingency table, which are not those of its rows.
    clusters: tuple[str, ...] = ()
    # Where the true classes stood in the text that was read: "rows" or "columns".
    printed_axis: str = field(default="rows", compare=False)

    @property
    def predicted(self) -> tuple[str, ...]:
        """The names of the columns."""
        return self.clusters or self.classes


@dataclass(frozen=True, slots=True, eq=False)
class Parsed:
    """A table or a confusion matrix, with whatever the text itself says about how to score it."""

    content: Table | Counts
    # Empty until a call, or the names of the columns, has given each column its role.
    roles: Sequence[Role] = ()
    # The `Inputs.kind` of the metrics that it is meant for, if that is known.
    kind: str = ""
    # The options of each catalogue metric that the text calls, in the order of the calls.
    calls: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Metrics that a call names, each with the one that it really computes, as `Accuracy(top_k=2)` does.
    computed_as: Mapping[str, str] = field(default_factory=dict)
    positive: str | None = None
    # The classes in the order that the text gives them, as the levels of an R factor do.
    class_order: Sequence[str] = ()
    # The columns of scores are logits, to go through a softmax or a sigmoid.
    are_logits: bool = False
    # Queries had different numbers of items, and the shorter ones were filled up with irrelevant items.
    is_padded: bool = False
    # How a file's bytes were read as text.
    encoding: str = ""
    # The name of the sheet, for a workbook.
    title: str = ""
