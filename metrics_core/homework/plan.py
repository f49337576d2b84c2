"""What a teacher sets: each problem's table and questions, before any variant is drawn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from metrics_core.locales import lookup

TableKind = Literal["rows", "matrix", "scores", "ranking", "numbers"]
QuestionKind = Literal["metric", "matrix", "curve", "concept", "choice"]
Rows = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Table:
    """A problem's data. A class is its position among the problem's classes.

    `rows`, `scores` and `numbers` have `true` and `predicted`. A `matrix` has `cells`, with a row for each
    actual class. A `ranking` has `cells` too: each query's relevances, from the first rank down.
    """

    kind: TableKind
    true: tuple[Any, ...] = ()
    predicted: tuple[Any, ...] = ()
    cells: Rows = ()

    def counts(self, classes: int) -> Rows:
        """The confusion matrix of rows or of a matrix."""
        return self.cells or tallied(self.true, self.predicted, classes)


def tallied(true: tuple[int, ...], predicted: tuple[int, ...], classes: int) -> Rows:
    counts = [[0] * classes for _ in range(classes)]
    for actual, given in zip(true, predicted, strict=True):
        counts[actual][given] += 1
    return tuple(map(tuple, counts))


@dataclass(frozen=True, slots=True)
class Question:
    """One part of a problem. `name` is its metric, its curve's function or its concept.

    `text` is the teacher's question, or their words before a built-in one. The first of `choices` is right.
    """

    kind: QuestionKind
    name: str = ""
    marks: float = 1
    # Sorted by name, with tuples for lists, so that a question can be a key of a cache.
    options: tuple[tuple[str, Any], ...] = ()
    # In place of the problem's own.
    positive: int | None = None
    # One for a metric or a matrix over scores. A curve without any has a point for each distinct score.
    thresholds: tuple[float, ...] = ()
    text: str = ""
    choices: tuple[str, ...] = ()
    why: str = ""
    # In place of the built-in sentence that asks for a metric, a matrix or a curve.
    wording: str = ""


@dataclass(frozen=True, slots=True)
class Situation:
    """A problem with several parts. Each variant gets a table like `table`, unless it `is_fixed`.

    `setting` is a built-in story, which supplies whatever words the teacher has not given.
    """

    table: Table | None
    questions: tuple[Question, ...]
    classes: tuple[str, ...] = ()
    positive: int | None = None
    truth_in_rows: bool = True
    is_fixed: bool = False
    title: str = ""
    story: str = ""
    # What one row is called, such as "Patient".
    sample: str = ""
    setting: str = ""

    def words(self, part: str, lang: str) -> Any:
        """The setting's own text, sample, classes or unit, if it has one."""
        return lookup(f"stories.{self.setting}", lang).get(part) if self.setting else None

    def class_names(self, lang: str) -> tuple[str, ...]:
        """A setting's own classes are translated."""
        english, own = self.words("classes", "en") or [], self.words("classes", lang)
        if self.classes and set(self.classes) <= set(english):
            return tuple([own[english.index(name)] for name in self.classes])
        return self.classes


@dataclass(frozen=True, slots=True)
class MetricProblem:
    """A problem that asks for one metric, with the data and the story that Practice would draw."""

    metric: str
    level: int = 1
    marks: float = 1


Plan = Situation | MetricProblem
