"""The columns of a file of texts, and the choice of the ones to score."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from metrics_core.inputs.errors import InputError
from metrics_core.inputs.texts import MOST_TEXTS
from metrics_core.locales import Label, Phrase, labels
from metrics_core.tables.limits import refusal

MOST_FIELDS = 200

# JSON may hold a list where a table has one text, or nothing at all.
Entry = str | list[str] | None
_LINE_END = re.compile(r"\r{0,2}\n|\r")


def fault(id: str, **facts: Any) -> InputError:
    return InputError(f"text_file.{id}", "file", **facts)


def lines_of(text: str, most: int = MOST_TEXTS) -> list[str]:
    """The lines of a text, split only at LF and CR. `splitlines` would also break a sentence at U+2028."""
    if max(text.count("\n"), text.count("\r") // 2) > most + 1:
        raise refusal("many_rows", limit=f"{most:,}")
    lines = _LINE_END.split(text) if "\r" in text else text.split("\n")
    return lines if lines[-1] else lines[:-1]


@dataclass(frozen=True, slots=True)
class Fields:
    """A file's columns, named by number if it has no header. `lines` has each row's line in the file."""

    names: Sequence[str]
    columns: Sequence[Sequence[Entry]]
    lines: Sequence[int]
    has_header: bool = True

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[int, Sequence[str]]], header: Sequence[str] = ()) -> Fields:
        """From each line's number and cells. A column that is empty and unnamed is left out."""
        width = max([len(header), *[len(cells) for _, cells in rows]])
        if width > MOST_FIELDS:
            raise refusal("many_columns", limit=MOST_FIELDS)
        names = [header[n].strip() if n < len(header) else "" for n in range(width)]
        columns = [[cells[n].strip() if n < len(cells) else "" for _, cells in rows] for n in range(width)]
        kept = [n for n in range(width) if names[n] or any(columns[n])] or [0]
        return cls(
            [names[n] or str(place) for place, n in enumerate(kept, start=1)],
            [columns[n] for n in kept],
            [line for line, _ in rows],
            bool(header),
        )

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, wanted: str) -> list[int]:
        """Columns by name, whatever its case, or else by number from 1. Several are separated by commas."""
        known, found = [name.casefold() for name in self.names], []
        for name in [wanted] if wanted in self.names else [part.strip() for part in wanted.split(",")]:
            if name.isdecimal() and len(name) < 5 and 1 <= int(name) <= len(known):
                found.append(int(name) - 1)
            elif name.casefold() in known:
                found.append(known.index(name.casefold()))
            else:
                raise fault("no_column", name=Label(name), names=labels(self.names))
        return found


@dataclass(frozen=True, slots=True)
class Imported:
    """The columns to score, with the prediction last, and sentences that say how they were found."""

    names: Sequence[str]
    columns: Sequence[Sequence[str]]
    # 0 for a row that is on no one line.
    lines: Sequence[int]
    notes: Sequence[Phrase]
    # Options that have a column, each with its distinct values.
    options: Sequence[tuple[str, str]] = ()


class OneSide(InputError):
    """An input has only the truth or only the predictions, so a second input may complete it."""

    def __init__(self, id: str, **facts: Any) -> None:
        super().__init__(f"text_file.{id}", "file", **facts)


class Answer(NamedTuple):
    """A button's title, the field of `TextFile` that it sets, the flag that does the same, and the value."""

    title: object
    field: str
    flag: str
    text: str


class Question(InputError):
    """An input can be read in several ways."""

    def __init__(self, id: str, answers: Sequence[Answer], **facts: Any) -> None:
        super().__init__(f"text_file.{id}", "file", **facts)
        self.answers = answers


class ColumnQuestion(InputError):
    """Asks which column is the `side`, "true" or "predicted". Each choice is a column's number and title."""

    def __init__(self, side: str, fields: Fields, columns: Sequence[int], subject: str = "text") -> None:
        super().__init__(f"text_file.which.{subject}.{side}", "file")
        self.side = side
        self.choices = [(n + 1, _title(fields, n)) for n in columns]


def _title(fields: Fields, column: int) -> str:
    if fields.has_header and fields.names[column] != str(column + 1):
        return fields.names[column]
    first = str(next(filter(None, fields.columns[column]), ""))
    return f"{column + 1}: {first[:40]}{'…' if first[40:] else ''}"
