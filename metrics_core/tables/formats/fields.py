"""Named lists and matrices, laid side by side as a table whose columns have roles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import TypingError, are_numbers, parse_label
from metrics_core.locales import Code, Phrase
from metrics_core.snippet import literal
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import MOST_CLASSES, refusal, require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.role import Role
from metrics_core.tables.table import Table

# Up to here, numbers are written as a person would type them, 1/3 included.
_FEW_NUMBERS = 2_000


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    """A list, or a matrix as its columns. `headings` name a matrix's columns, if anything does."""

    name: str
    columns: Sequence[Column]
    headings: Sequence[str] = ()

    @property
    def height(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        return len(self.columns)

    def numbers(self) -> Array:
        """NaN wherever a cell is not a number."""
        return np.column_stack([column.numbers().values for column in self.columns])

    def has_fractions(self) -> bool:
        return any((column.numbers().values % 1 > 0).any() for column in self.columns)

    def is_one_hot(self) -> bool:
        return self.width > 1 and is_one_hot(self.numbers())


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """A field's role. `labels` gives the class or label of each of its columns."""

    field: Field
    role: Role
    labels: Sequence[str | None] = ()


def cell_text(value: Any) -> str:
    if value is None or value != value:
        return ""
    return value if isinstance(value, str) else literal(value).replace("np.inf", "inf")


def is_one_hot(array: Array) -> bool:
    if array.ndim != 2 or array.shape[1] < 2 or array.dtype.kind not in "biuf":
        return False
    return bool(((array == 0) | (array == 1)).all() and (array.sum(1) == 1).all())


def column_of(values: Array, is_short: bool = False) -> Column:
    if values.dtype == object:
        return Column([cell_text(value) for value in values.tolist()])
    if values.dtype.kind == "f":
        if not is_short:
            return Column.of_numbers(values.astype(float), are_exact=True)
        # A float32 is written with the digits that it prints with.
        return Column([cell_text(float(str(value))) for value in values])
    if values.dtype.kind in "iu" and not is_short and _FEW_NUMBERS < abs(values.astype(float)).max() < 1e15:
        return Column.of_numbers(values, are_exact=True)
    distinct, codes = np.unique(values, return_inverse=True)
    return Column.of_codes(list(map(str, distinct.tolist())), codes)


def field_of(name: str, array: Array, headings: Sequence[str] = ()) -> Field:
    if array.ndim not in (1, 2) or not array.size:
        raise refusal("bad_list", name=Code(name or "[…]"))
    matrix = np.asarray(array).reshape(len(array), -1)
    require_shape(*matrix.shape)
    return Field(name, [column_of(column, array.size <= _FEW_NUMBERS) for column in matrix.T], headings)


def spelled(values: Sequence[Any]) -> list[str]:
    """Classes as roles spell them."""
    texts = [cell_text(value) for value in values]
    as_numbers = are_numbers(texts)
    try:
        return [str(parse_label(text, as_numbers)) for text in texts]
    except TypingError:
        return texts


def classes_in(field: Field) -> list[str]:
    """The sorted classes of a list; none if it holds measurements."""
    texts = [text for text in field.columns[0].distinct()[0] if text]
    if len(texts) > 2 * MOST_CLASSES:
        return []
    as_numbers = are_numbers(texts)
    try:
        return [str(label) for label in sorted({parse_label(text, as_numbers) for text in texts})]
    except TypingError:
        return []


def score_classes(classes: Sequence[str], width: int) -> list[str]:
    """The class of each column of scores. Classes numbered from 0 need not all occur."""
    numbered = [str(n) for n in range(width)]
    if len(classes) == width:
        return list(classes)
    if classes and set(classes) <= set(numbered):
        return numbered
    raise refusal("scores_without_classes", columns=width, count=len(classes))


def table_of_fields(fields: Sequence[Field], notes: Sequence[Phrase] = ()) -> Table:
    """Without any name, the columns are numbered."""
    first = fields[0]
    for place, field in enumerate(fields, start=1):
        if field.height != first.height:
            name, other = Code(field.name or str(place)), Code(first.name or "1")
            raise refusal("list_lengths", name=name, rows=field.height, other=other, other_rows=first.height)
    columns = [column for field in fields for column in field.columns]
    require_shape(first.height, len(columns))
    names = [
        f"{field.name} {heading}".strip() if field.width > 1 else field.name
        for field in fields
        for heading in field.headings or range(1, field.width + 1)
    ]
    has_header = any(field.name or field.headings for field in fields)
    names = [name if name and has_header else str(n) for n, name in enumerate(names, start=1)]
    return Table(names, columns, np.arange(1, first.height + 1), has_header, notes=tuple(notes))


def parsed_of(parts: Sequence[Part], kind: str = "", notes: Sequence[Phrase] = ()) -> Parsed:
    fields = [
        replace(part.field, headings=[label for label in part.labels if label] or part.field.headings)
        for part in parts
    ]
    roles = [
        replace(part.role, label=label)
        for part in parts
        for label in part.labels or [None] * part.field.width
    ]
    return Parsed(table_of_fields(fields, notes), roles, kind)
