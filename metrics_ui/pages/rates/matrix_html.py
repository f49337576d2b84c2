"""The matrix of the rates page, with the chosen rate's cells lit, and the figures of a test that fill it."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from metrics_core.inputs.typed import parse_number
from metrics_core.tables.limits import LONGEST_PASTE
from metrics_ui.pages.markup import render
from metrics_ui.pages.rates.dots import Dots
from metrics_ui.pages.rates.solution import Solution, count_text
from metrics_ui.table.matrix import Matrix, positive_choice
from metrics_ui.table.rates_editor import STOPS, RatesEditor
from metrics_ui.table.screening import FIGURES, Unusable, proportion_text, proportions

_PROBLEMS_SHOWN = 3
_DOTS_WIDTH, _DOTS_HEIGHT, _WIDEST_PITCH = 150, 42, 10


class _Cell(NamedTuple):
    # Its true and its predicted class, as they are shown, and its row and column.
    true: int
    predicted: int
    place: tuple[int, int]
    # "tp" and so on, or empty until a class is positive.
    outcome: str
    text: str
    part: str
    dots: str
    is_faulty: bool


class _Total(NamedTuple):
    text: str
    is_denominator: bool


class _Figure(NamedTuple):
    name: str
    text: str
    # How it was read, if that is not how it was typed.
    reading: str
    stop: int
    last_stop: int


def outcomes_shown(matrix: Matrix) -> list[list[str]]:
    """The outcome in each cell on screen."""

    def outcome(true: int, predicted: int) -> str:
        if matrix.positive is None:
            return ""
        if matrix.order[predicted] == matrix.positive:
            return "tp" if true == predicted else "fp"
        return "tn" if true == predicted else "fn"

    return [[outcome(*matrix.turned(row, column)) for column in range(2)] for row in range(2)]


def _figures(texts: tuple[str, ...]) -> list[_Figure]:
    try:
        values: list[Fraction | None] = [*proportions(texts)]
    except Unusable:
        values = [None] * len(STOPS)
    figures = []
    for (name, stops), text, value in zip(STOPS.items(), texts, values, strict=False):
        reading = "" if value is None else proportion_text(value)
        distances = [abs(parse_number(stop) - (value or 0)) for stop in stops]
        nearest = distances.index(min(distances))
        figures.append(
            _Figure(name, text, "" if reading == text.strip() else reading, nearest, len(stops) - 1)
        )
    return figures


def matrix_html(editor: RatesEditor, solution: Solution | None, rate: str) -> str:
    if editor.shown.question:
        return ""
    matrix, dataset, reading = editor.counted, editor.dataset, editor.reading
    solved = solution if reading.derivation else None
    faulty, outcomes = {problem.at for problem in reading.problems}, outcomes_shown(matrix)
    dots = solved and Dots.fitting(max(solved.counts.values()), _DOTS_WIDTH, _DOTS_HEIGHT, _WIDEST_PITCH)

    def cell(row: int, column: int) -> _Cell:
        true, predicted = matrix.turned(row, column)
        u, v, outcome = matrix.order[true], matrix.order[predicted], outcomes[row][column]
        text, part, drawn = "" if dataset.screening else matrix.counts.cells[u][v], "", Markup()
        if solved and dots:
            count, part = solved.counts[outcome], rate and solved.part(rate, outcome)
            text, drawn = (
                count_text(count) if dataset.screening else text,
                dots.svg([("", count)], _DOTS_HEIGHT),
            )
        is_faulty = matrix.against_rest is None and f"count:{u}:{v}" in faulty
        return _Cell(true, predicted, (row, column), outcome, text, part, drawn, is_faulty)

    def total(*summed: str) -> _Total:
        if solved is None:
            return _Total("", False)
        return _Total(
            count_text(solved.total(summed)), bool(rate) and set(summed) == set(solved.rates.cells(rate)[1])
        )

    offered, positive = positive_choice(editor.view, matrix)
    problems = [editor.refusal, *reading.problems] if editor.refusal else reading.problems
    return render(
        "rates_matrix",
        editor.lang,
        matrix=matrix,
        cells=[[cell(row, column) for column in range(2)] for row in range(2)],
        row_totals=[total(*line) for line in outcomes],
        column_totals=[total(*line) for line in zip(*outcomes, strict=True)],
        grand_total=total(*outcomes[0], *outcomes[1]),
        rate=rate,
        unit=dots.unit if dots else 0,
        has_fractions=bool(solved and any(count.denominator > 1 for count in solved.counts.values())),
        figures=_figures(dataset.screening) if dataset.screening else [],
        population=dataset.screening[FIGURES.index("population")] if dataset.screening else "",
        offered=offered,
        positive=positive,
        is_typed=bool(dataset.counts),
        is_imported=dataset.origin == "imported",
        faulty=faulty,
        problems=problems[:_PROBLEMS_SHOWN],
        can_undo=bool(editor.data.past),
        can_redo=bool(editor.data.future),
        longest_paste=LONGEST_PASTE,
    )
