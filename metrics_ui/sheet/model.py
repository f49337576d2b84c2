"""Everything a learner has typed on one metric's page, as raw text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from metrics_core.catalog import Example, Inputs, Metric
from metrics_core.engine import Array
from metrics_core.locales import Phrase
from metrics_core.snippet import literal
from metrics_core.tables.column import Column
from metrics_core.tables.limits import MOST_CELLS, MOST_CLASSES, MOST_ROWS

LONGEST_CELL = 100
LONGEST_OPTION = 2_000
OWN_WEIGHTS = "weights"

Texts = tuple[str, ...]
Event = Mapping[str, Any]
# A button's text, and the event that it sends.
Fix = tuple[object, Event]


class Refusal(Exception):
    """An edit that was not made. The sheet is as it was."""

    def __init__(self, id: str, fixes: Sequence[Fix] = (), **facts: object) -> None:
        super().__init__(id)
        self.fixes = fixes
        self.phrase = Phrase(f"sheet.refused.{id}", **facts)


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """Where a sheet came from in the learner's own table.

    `origins` and `headers` give that table's column for each true, predicted and weight column, and `rows`
    and `lines` its row for each row. What was added or worked out since has None, "" or −1.
    """

    is_private: bool
    origins: tuple[int | None, ...]
    headers: Texts
    rows: Array
    lines: Array


@dataclass(frozen=True, slots=True)
class Sheet:
    true: tuple[Column, ...]
    predicted: tuple[Column, ...]
    # Kept while switched off, so that switching back loses nothing.
    weights: Column
    is_weighted: bool
    # The class of each column of scores, when there are several.
    classes: Texts = ()
    output_weights: Texts = ()
    options: Mapping[str, str] = field(default_factory=dict)
    # A confusion matrix and its classes. While there is one, it stands in for the rows.
    counts: tuple[tuple[str, ...], ...] = ()
    count_names: tuple[str, ...] = ()
    # The learner has confirmed that doubtful spellings, such as Cat beside cat, are meant.
    is_literal: bool = False
    source: Source | None = field(default=None, compare=False)

    @property
    def class_columns(self) -> tuple[Column | Texts, ...]:
        """Where the classes of a metric of predicted classes are spelled."""
        return (self.count_names,) if self.counts else self.true + self.predicted

    def spelled_classes(self, inputs: Inputs) -> tuple[Column | Texts, ...]:
        """Where any metric's classes are spelled."""
        if inputs.has_one_truth:
            return self.true[0], self.classes
        return self.class_columns if inputs.kind == "classes" else ()

    @property
    def height(self) -> int:
        return len(self.weights)

    @property
    def width(self) -> int:
        return len(self.predicted)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The columns on screen, left to right."""
        return self.true + self.predicted + (self.weights,) * self.is_weighted

    @property
    def is_long(self) -> bool:
        """Whether holding many like it would be a burden."""
        return self.height * len(self.columns) > 20_000

    def with_columns(self, columns: Iterable[Column]) -> Sheet:
        given, split = tuple(columns), len(self.true)
        true, predicted = given[:split], given[split : split + self.width]
        return replace(
            self, true=true, predicted=predicted, weights=given[-1] if self.is_weighted else self.weights
        )

    def with_options(self, options: Mapping[str, str]) -> Sheet:
        return replace(self, options={**self.options, **options})

    def blank_rows(self) -> Array:
        """A mask of the rows with nothing but perhaps a weight."""
        blank = self.true[0].blanks()
        for column in self.true[1:] + self.predicted:
            if not blank.any():
                break
            blank &= column.blanks()
        return blank

    @property
    def used_height(self) -> int:
        """Blank rows at the end are waiting to be filled, and are not data."""
        blank = self.blank_rows()
        return 0 if blank.all() else self.height - int(blank[::-1].argmin())

    def header(self, column: int) -> str:
        """A column's name in the learner's own table, for as long as the columns are still those."""
        source = self.source
        return (
            source.headers[column]
            if source and len(source.headers) == len(self.true) + self.width + 1
            else ""
        )


def require_size(height: int, width: int) -> None:
    if height > MOST_ROWS or width > MOST_CLASSES or height * width > MOST_CELLS:
        raise Refusal("size", rows=f"{MOST_ROWS:,}", columns=f"{MOST_CLASSES:,}", cells=f"{MOST_CELLS:,}")


def cell_text(value: object) -> str:
    return value if isinstance(value, str) else literal(value)


def option_text(value: object) -> str:
    """An option as its control shows it."""
    if isinstance(value, list):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(cell_text, value))
        return line.getvalue()
    return cell_text(value).removeprefix("np.")


def option_texts(options: Mapping[str, object]) -> dict[str, str]:
    return {
        name: "" if name in ("labels", "target_names") and value is None else option_text(value)
        for name, value in options.items()
    }


def _columns(values: list[Any]) -> tuple[Column, ...]:
    rows = [row if isinstance(row, list) else [row] for row in values]
    return tuple(Column(map(cell_text, column)) for column in zip(*rows, strict=True))


def with_given_options(sheet: Sheet, metric: Metric, given: Mapping[str, Any]) -> Sheet:
    """The sheet with options as a Python call gives them, and defaults for the rest."""
    options = {name: given.get(name, start) for name, start in metric.starting_options.items()}
    weights = [1] * sheet.width * (metric.inputs.widens_by == "output")
    if isinstance(listed := options.get("multioutput"), list):
        if len(listed) != sheet.width:
            raise Refusal("output_weights", given=len(listed), needed=sheet.width)
        weights, options["multioutput"] = listed, OWN_WEIGHTS
    if sheet.classes and "labels" in options:
        options["labels"] = None
    return replace(sheet, options=option_texts(options), output_weights=tuple(map(cell_text, weights)))


def sheet_of(metric: Metric, example: Example) -> Sheet:
    predicted, weights = _columns(example.predicted), example.options.get("sample_weight")
    is_named = metric.inputs.kind == "scores" and len(predicted) > 1
    classes = sorted(example.options.get("labels") or set(example.true)) if is_named else []
    sheet = Sheet(
        true=_columns(example.true),
        predicted=predicted,
        weights=_columns(weights or [1] * len(example.true))[0],
        is_weighted=weights is not None,
        classes=tuple(map(cell_text, classes)),
    )
    return with_given_options(sheet, metric, example.options)
