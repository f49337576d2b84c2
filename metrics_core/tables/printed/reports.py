"""scikit-learn's classification report, and the confusion matrix behind it where only one fits."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from metrics_core.locales import Phrase
from metrics_core.tables.formats.recognition import REPORT_HEADER
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import MOST_MATRIX_CLASSES, bare_counts, count_in, counts_of
from metrics_core.tables.printed.headings import cells_of, lines_of
from metrics_core.tables.printed.matrices import labelled_counts

_FIGURE = re.compile(r"[01](?:\.\d*)?|nan")
_ENTRY = re.compile(r"""["']([^"'\n]{1,80})["']: *\{([^{}]{1,400})\}""")
_SUMMARIES = ("macro avg", "weighted avg", "avg / total", "micro avg", "samples avg")
_MOST_STEPS = 300_000


@dataclass(frozen=True, slots=True)
class _Row:
    # Precision, recall and F1.
    figures: tuple[float, ...]
    support: int


@dataclass(frozen=True, slots=True)
class _Report:
    classes: dict[str, _Row]
    summaries: dict[str, _Row]
    accuracy: float | None
    # How far a printed figure may be from the true one.
    slack: float


def report_counts(text: str) -> Counts:
    report = _report(text)
    if len(report.classes) > MOST_MATRIX_CLASSES:
        raise refusal("large_matrix", limit=MOST_MATRIX_CLASSES)
    if printed := _printed_matrix(text):
        return _named(printed, report)
    micro = report.summaries.get("micro avg")
    if "samples avg" in report.summaries or (micro and len(set(micro.figures)) > 1):
        raise refusal("report_partial")
    found = list(islice(_Search(report).matrices(), 2))
    if not found:
        raise refusal("report_inconsistent")
    if len(found) > 1:
        raise refusal("report_rounded" if _margins(found[0]) != _margins(found[1]) else "report_confusions")
    return counts_of(list(report.classes), found[0], notes=[Phrase("reading.note.recovered")])


def _margins(matrix: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """Each class's hits, and how often it was predicted."""
    return [(column[n], sum(column)) for n, column in enumerate(zip(*matrix, strict=True))]


def _as_lines(text: str) -> list[list[str]]:
    """The cells of each line below the header; or of each entry, for the report as a dictionary."""
    if len(headers := list(REPORT_HEADER.finditer(text))) > 1:
        raise refusal("several_matrices")
    if headers:
        return [cells_of(line) for line in lines_of(text[headers[0].end() :])]
    lines = [["accuracy", figure] for figure in re.findall(r"""["']accuracy["']: *([\d.]+)""", text)]
    for name, body in _ENTRY.findall(text):
        entry = dict(re.findall(r"""["']([\w-]+)["']: *(?:np\.\w+\()?([\d.]+)""", body))
        lines.append([name, *(entry.get(key, "") for key in ("precision", "recall", "f1-score", "support"))])
    return lines


def _report(text: str) -> _Report:
    rows: dict[str, _Row] = {}
    accuracy, digits = None, 0
    for cells in _as_lines(text):
        figures = cells[-4:-1]
        if cells[:1] == ["accuracy"] and len(cells) > 1 and _FIGURE.fullmatch(cells[1]):
            accuracy = float(cells[1])
        elif (
            len(cells) > 4
            and all(map(_FIGURE.fullmatch, figures))
            and (support := count_in(cells[-1])) is not None
        ):
            if (name := " ".join(cells[:-4])) in rows:
                raise refusal("several_matrices")
            rows[name] = _Row(tuple(map(float, figures)), support)
            digits = max(digits, *(len(figure.partition(".")[2]) for figure in figures))
    classes = {name: row for name, row in rows.items() if name not in _SUMMARIES}
    summaries = {name: row for name, row in rows.items() if name in _SUMMARIES}
    total = sum(row.support for row in classes.values())
    if len(classes) < 2 or not total or any(row.support != total for row in summaries.values()):
        raise refusal("report_inconsistent")
    return _Report(classes, summaries, accuracy, 0.5 * 10.0**-digits + 1e-12)


def _printed_matrix(text: str) -> Counts | None:
    squares = set(re.findall(r"\[\s*+(?:\[[\d\s,.]++\][\s,]*+)++\]", text))
    found = [
        bare_counts([re.findall(r"[\d.]+", row) for row in square.split("]")[:-2]], True)
        for square in squares
    ]
    if len(set(found) - {None}) > 1:
        raise refusal("several_matrices")
    return next(filter(None, found), None) or labelled_counts(text)


def _named(printed: Counts, report: _Report) -> Counts:
    """The report says which class each row is, and which axis is the truth."""
    names = list(report.classes)
    order = (
        [printed.classes.index(name) for name in names]
        if {*names} == {*printed.classes} and not printed.classes[0].isdecimal()
        else range(len(printed.classes))
    )
    rows = [[int(printed.cells[a][b]) for b in order] for a in order]
    for matrix in rows, [list(column) for column in zip(*rows, strict=True)]:
        if list(map(sum, matrix)) == [row.support for row in report.classes.values()] and all(
            _fits(row, *margin, report.slack)
            for row, margin in zip(report.classes.values(), _margins(matrix), strict=True)
        ):
            return replace(counts_of(names, matrix), notes=printed.notes)
    raise refusal("report_other_matrix")


def _figures(row: _Row, hits: int, predicted: int) -> list[float]:
    """Where a figure is 0 / 0, it is whichever of 0, 1 and NaN was printed."""
    ratios = (hits, predicted), (hits, row.support), (2 * hits, predicted + row.support)
    return [
        top / bottom if bottom else 0.0 if 0 < printed < 1 else printed
        for (top, bottom), printed in zip(ratios, row.figures, strict=True)
    ]


def _fits(row: _Row, hits: int, predicted: int, slack: float) -> bool:
    return all(
        abs(figure - printed) <= slack or math.isnan(figure)
        for figure, printed in zip(_figures(row, hits, predicted), row.figures, strict=True)
    )


class _Search:
    """Every matrix that rounds to the report: first its diagonal and column totals, then its other cells."""

    def __init__(self, report: _Report) -> None:
        self.report, self.rows, self.steps = report, list(report.classes.values()), 0
        self.total = sum(row.support for row in self.rows)
        # A small class leaves few choices, and the last class's column total follows from the others.
        self.order = sorted(range(len(self.rows)), key=lambda n: self.rows[n].support)

    def _step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > _MOST_STEPS:
            raise refusal("report_rounded")

    def matrices(self) -> Iterator[list[list[int]]]:
        for chosen in self._margins([], self.total):
            self._step(len(self.rows))
            margins = [margin for _, margin in sorted(zip(self.order, chosen, strict=True))]
            missed = [row.support - hits for row, (hits, _) in zip(self.rows, margins, strict=True)]
            extra = [predicted - hits for hits, predicted in margins]
            if _is_feasible(missed, extra) and self._fits_summaries(margins):
                for matrix in self._confusions(missed, extra):
                    yield [
                        [hits if a == b else cell for b, cell in enumerate(row)]
                        for a, (row, (hits, _)) in enumerate(zip(matrix, margins, strict=True))
                    ]

    def _margins(self, chosen: list[tuple[int, int]], left: int) -> Iterator[list[tuple[int, int]]]:
        if len(chosen) == len(self.rows):
            yield chosen
            return
        row, slack = self.rows[self.order[len(chosen)]], self.report.slack
        precision, recall = (0 if math.isnan(figure) else figure for figure in row.figures[:2])
        fewest, most = math.ceil((recall - slack) * row.support), math.floor((recall + slack) * row.support)
        for hits in range(max(fewest, 0), min(most, row.support) + 1):
            self._step()
            low = max(
                hits, math.ceil(hits / (precision + slack)), left if len(chosen) + 1 == len(self.rows) else 0
            )
            high = min(left, math.floor(hits / (precision - slack))) if precision > slack else left
            for predicted in range(low, high + 1):
                self._step()
                if _fits(row, hits, predicted, slack):
                    yield from self._margins([*chosen, (hits, predicted)], left - predicted)

    def _fits_summaries(self, margins: Sequence[tuple[int, int]]) -> bool:
        report, accuracy = self.report, sum(hits for hits, _ in margins) / self.total
        columns = list(
            zip(
                *[_figures(row, *margin) for row, margin in zip(self.rows, margins, strict=True)], strict=True
            )
        )
        weighted = [
            sum(f * row.support for f, row in zip(column, self.rows, strict=True)) / self.total
            for column in columns
        ]
        macro = [sum(column) / len(column) for column in columns]
        averages = {"macro avg": macro, "micro avg": [accuracy] * 3}
        pairs = [(accuracy, report.accuracy)] if report.accuracy is not None else []
        for name, row in report.summaries.items():
            pairs += zip(averages.get(name, weighted), row.figures, strict=True)
        return not any(abs(figure - printed) > report.slack for figure, printed in pairs)

    def _confusions(self, missed: list[int], extra: list[int]) -> Iterator[list[list[int]]]:
        """One way to fill the cells off the diagonal, and a second if there is any."""
        size = len(missed)
        matrix = [[0] * size for _ in missed]
        missed, extra = list(missed), list(extra)
        for a in range(size):
            for b in sorted(range(size), key=lambda b: -(missed[b] + extra[b])):
                if a != b:
                    # As many as leaves every other class room for its own errors.
                    room = [sum(missed) - missed[n] - extra[n] for n in range(size) if n not in (a, b)]
                    matrix[a][b] = count = min([missed[a], extra[b], *room])
                    missed[a], extra[b] = missed[a] - count, extra[b] - count
        yield matrix
        if any(missed) or _has_cycle(matrix):
            yield matrix


def _is_feasible(missed: Sequence[int], extra: Sequence[int]) -> bool:
    total = sum(missed)
    return all(a + b <= total for a, b in zip(missed, extra, strict=True))


def _has_cycle(matrix: Sequence[Sequence[int]]) -> bool:
    """Whether errors can be moved between cells without changing any row's or column's total."""
    size = len(matrix)
    for a, b in ((a, b) for a in range(size) for b in range(size) if matrix[a][b]):
        # Take one from (a, b); look for a way from row a back to column b through other cells.
        seen, pending = {a}, [a]
        while pending:
            row = pending.pop()
            columns = [c for c in range(size) if c != row and (row, c) != (a, b)]
            if b in columns:
                return True
            found = {r for c in columns for r in range(size) if matrix[r][c]} - seen
            seen, pending = seen | found, [*pending, *found]
    return False
