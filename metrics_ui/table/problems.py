"""What stands between the learner's data and a score, and the buttons that would mend it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from metrics_core.inputs.typed import TypingError
from metrics_core.locales import Code, Phrase
from metrics_core.tables.limits import MOST_CELLS, MOST_CLASSES, MOST_ROWS

LONGEST_CELL = 100

Event = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Fix:
    """A button's text, the event that it sends, and the command-line flags that do the same."""

    text: object
    event: Event
    flags: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    """`at` is a cell's (row, column) or a control's name."""

    phrase: Phrase
    at: tuple[int, int] | str = ""
    fixes: Sequence[Fix] = ()


def cell_problem(error: TypingError, name: Phrase, row: int, column: int) -> Problem:
    """A cell that cannot be read, with a button for each thing that may have been meant."""
    event = {"do": "set", "row": row, "column": column}
    fixes = [Fix(Code(reading), {**event, "text": reading}) for reading in error.readings]
    return Problem(error.phrase(name), (row, column), fixes)


class ProblemError(Exception):
    def __init__(self, phrase: Phrase, fixes: Sequence[Fix] = ()) -> None:
        super().__init__(phrase.key)
        self.problem = Problem(phrase, fixes=fixes)


class Refusal(ProblemError):
    """An edit that was not made."""

    def __init__(self, id: str, fixes: Sequence[Fix] = (), **facts: object) -> None:
        super().__init__(Phrase(f"sheet.refused.{id}", **facts), fixes)


class Unfit(ProblemError):
    """The data lacks what a metric needs."""

    def __init__(self, id: str, fixes: Sequence[Fix] = (), **facts: object) -> None:
        super().__init__(Phrase(f"data.unfit.{id}", **facts), fixes)


class HalfInput(ProblemError):
    """It has only the truth or only the prediction, so the next input may complete it."""


class OpenQuestion(ProblemError):
    """The learner has to answer something before the data can be scored."""


def require_size(height: int, width: int) -> None:
    if height > MOST_ROWS or width > MOST_CLASSES or height * width > MOST_CELLS:
        raise Refusal("size", rows=f"{MOST_ROWS:,}", columns=f"{MOST_CLASSES:,}", cells=f"{MOST_CELLS:,}")
