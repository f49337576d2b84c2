"""The grid and the option controls."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import lookup
from metrics_core.registry import Option
from metrics_core.tables.limits import LONGEST_PASTE
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.editor import PAGE_PARTS, PAGE_ROWS
from metrics_ui.table.kinds import kind_of
from metrics_ui.table.matrix import Matrix
from metrics_ui.table.options import OWN_WEIGHTS, applies, option_text
from metrics_ui.table.problems import LONGEST_CELL
from metrics_ui.table.spelling import class_name, class_names
from metrics_ui.table.view import TableView

_PROBLEMS_SHOWN = 3
_CLASSES_OFFERED = 50


@dataclass(frozen=True, slots=True)
class Control:
    option: Option
    text: str
    choices: list[str]
    applies: bool
    help: str
    placeholder: str


def _control(option: Option, view: TableView) -> Control:
    text, choices = view.options[option.name], [option_text(choice) for choice in option.choices]
    is_used = applies(option, view)
    if option.kind == "outputs":
        choices.append(OWN_WEIGHTS)
    elif option.kind == "class":
        choices = view.class_names[:_CLASSES_OFFERED]
        is_unanswered = "pos_label" not in view.implied and text not in choices
        text = "" if is_unanswered else text
    elif option.kind == "classes" and view.classes:
        text = ", ".join(class_names(view.classes))
    offered = choices if text in choices else [text, *choices]
    placeholder = view.implied.get(option.name, "") if option.kind == "classes" else ""
    return Control(option, text, offered, is_used, _help(option, text, is_used), placeholder)


def _help(option: Option, text: str, is_used: bool) -> str:
    """The key of the sentence beside a control: about its present choice, where there is one."""
    words = f"options.{option.words or option.name}"
    has_own = option.choices and text in lookup(words, "en")
    return f"{words}.{'idle' if not is_used else text if has_own else 'help'}"


def _lit_counts(state: MetricState, matrix: Matrix, lit: Array) -> set[tuple[int, int]]:
    """The cells, as they are shown, that hold a traced row."""
    reading, names = state.editor.reading, matrix.names
    true, predicted = [np.asarray(side)[lit].astype(str) for side in (reading.true, reading.predicted)]
    places = {name: n for n, name in enumerate(names)} if matrix.against_rest is None else {}
    if matrix.against_rest is not None:
        places = {class_name(matrix.against_rest, state.editor.view.class_names) or "": 0}
    return {
        (places.get(u, 1), places.get(v, 1))
        for u, v in set(zip(true.tolist(), predicted.tolist(), strict=True))
    }


def _light(state: MetricState) -> Callable[[int, int], str]:
    """Whether a cell is behind the traced number, in a row that is, or neither."""
    trace, editor = state.trace, state.editor
    if trace is None or (lit := trace.lit) is None:
        return lambda row, column: ""
    if matrix := editor.matrix:
        cells = _lit_counts(state, matrix, lit)
        return lambda true, predicted: "lit" if (true, predicted) in cells else "dim"

    def light(row: int, column: int) -> str:
        if row >= len(lit) or not lit[row]:
            return "dim"
        return "lit" if column in trace.cells and trace.cells[column][row] else ""

    return light


def _row_ranges(state: MetricState) -> list[range]:
    """For each cell of a confusion matrix, the rows that the steps give its cases."""
    ends = list(accumulate(count or 0 for _, _, count in state.editor.reading.tallies))
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def editor_html(state: MetricState, with_options: bool = True, is_locked: bool = False) -> str:
    editor = state.editor
    if editor.shown.question:
        return ""
    metric, view, reading, matrix = editor.metric, editor.view, editor.reading, editor.matrix
    parts, split, titles = editor.visible_parts, len(view.true_sources), view.titles
    places = [*(parts if split > 1 else [0]), *[split + part for part in parts]]
    places = [] if matrix else [*places, len(view.sources) - 1] if view.is_weighted else places
    problems = [editor.refusal, *reading.problems] if editor.refusal else reading.problems
    return render(
        "editor",
        state.lang,
        light=_light(state),
        editor=editor,
        metric=metric,
        view=view,
        dataset=view.dataset,
        matrix=matrix,
        layout=editor.layout,
        row_ranges=_row_ranges(state),
        cells={place: view.columns[place].window(editor.visible_rows) for place in places},
        parts=parts,
        page_parts=PAGE_PARTS,
        can_remove=view.width > kind_of(metric).fewest_columns,
        titles=titles,
        names={place: " ".join(titles[place]).strip() for place in places},
        rows=editor.visible_rows,
        page_rows=PAGE_ROWS,
        longest=LONGEST_CELL,
        longest_paste=LONGEST_PASTE,
        problems=problems[:_PROBLEMS_SHOWN],
        more_problems=max(0, len(problems) - _PROBLEMS_SHOWN),
        faulty={problem.at for problem in reading.problems},
        hints=reading.hints,
        controls=[_control(option, view) for option in metric.options],
        with_options=with_options,
        is_locked=is_locked,
    )
