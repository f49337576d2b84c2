"""Everything a learner has typed on one metric's page, as raw text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from metrics_core.catalog import Example, Metric
from metrics_core.locales import Phrase
from metrics_core.snippet import literal

MOST_ROWS = 10_000
MOST_COLUMNS = 30
MOST_CELLS = 60_000
LONGEST_CELL = 100
LONGEST_OPTION = 2_000
OWN_WEIGHTS = "weights"

Column = tuple[str, ...]


class Refusal(Exception):
    """An edit that was not made. The sheet is as it was."""

    def __init__(self, id: str, **facts: object) -> None:
        super().__init__(id)
        self.phrase = Phrase(f"sheet.refused.{id}", **facts)


@dataclass(frozen=True, slots=True)
class Sheet:
    true: tuple[Column, ...]
    predicted: tuple[Column, ...]
    # Kept while switched off, so that switching back loses nothing.
    weights: Column
    is_weighted: bool
    # The class of each column of scores, when there are several.
    classes: tuple[str, ...]
    output_weights: tuple[str, ...]
    options: Mapping[str, str]
    # A confusion matrix and its classes. While there is one, it stands in for the rows.
    counts: tuple[tuple[str, ...], ...] = ()
    count_names: tuple[str, ...] = ()

    @property
    def class_columns(self) -> tuple[Column, ...]:
        """Where the classes of a metric of predicted classes are spelled."""
        return (self.count_names,) if self.counts else self.true + self.predicted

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

    def with_columns(self, columns: Iterable[Column]) -> Sheet:
        given, split = tuple(columns), len(self.true)
        true, predicted = given[:split], given[split : split + self.width]
        return replace(
            self, true=true, predicted=predicted, weights=given[-1] if self.is_weighted else self.weights
        )

    def with_options(self, options: Mapping[str, str]) -> Sheet:
        return replace(self, options={**self.options, **options})

    def is_blank(self, row: int) -> bool:
        return not any(column[row].strip() for column in self.true + self.predicted)

    @property
    def used_height(self) -> int:
        """Blank rows at the end are waiting to be filled, and are not data."""
        height = self.height
        while height and self.is_blank(height - 1):
            height -= 1
        return height


def require_size(height: int, width: int) -> None:
    if height > MOST_ROWS or width > MOST_COLUMNS or height * width > MOST_CELLS:
        raise Refusal("size", rows=f"{MOST_ROWS:,}", columns=MOST_COLUMNS, cells=f"{MOST_CELLS:,}")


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
        name: "" if name == "labels" and value is None else option_text(value)
        for name, value in options.items()
    }


def _columns(values: list[Any]) -> tuple[Column, ...]:
    rows = [row if isinstance(row, list) else [row] for row in values]
    return tuple(tuple(map(cell_text, column)) for column in zip(*rows, strict=True))


def sheet_of(metric: Metric, example: Example) -> Sheet:
    given = {**metric.defaults, **example.options}
    predicted, weights = _columns(example.predicted), given.get("sample_weight")
    output_weights = [1] * len(predicted) * (metric.inputs.widens_by == "output")
    if isinstance(given.get("multioutput"), list):
        output_weights, given["multioutput"] = given["multioutput"], OWN_WEIGHTS
    classes = []
    if metric.inputs.holds == "scores" and len(predicted) > 1:
        classes, given["labels"] = sorted(given["labels"] or set(example.true)), None
    return Sheet(
        true=_columns(example.true),
        predicted=predicted,
        weights=_columns(weights or [1] * len(example.true))[0],
        is_weighted=weights is not None,
        classes=tuple(map(cell_text, classes)),
        output_weights=tuple(map(cell_text, output_weights)),
        options=option_texts({option.name: given[option.name] for option in metric.options}),
    )
