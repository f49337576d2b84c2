"""The grid and the option controls."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metrics_core.catalog import Inputs, Option
from metrics_core.locales import Phrase, lookup
from metrics_core.tables.limits import LONGEST_PASTE
from metrics_ui.sheet.controls import applies
from metrics_ui.sheet.counts import positive_place
from metrics_ui.sheet.model import LONGEST_CELL, OWN_WEIGHTS, Sheet, option_text
from metrics_ui.sheet.problems import column_titles
from metrics_ui.sheet.spelling import class_names
from metrics_ui.sheet.workspace import PAGE_PARTS, PAGE_ROWS
from metrics_ui.study.state import Study
from metrics_ui.views.markup import render

_PROBLEMS_SHOWN = 3
_CLASSES_OFFERED = 50


@dataclass(frozen=True, slots=True)
class Control:
    option: Option
    text: str
    choices: list[str]
    applies: bool
    help: str


def _control(option: Option, sheet: Sheet, inputs: Inputs) -> Control:
    text, choices = sheet.options[option.name], [option_text(choice) for choice in option.choices]
    if option.kind == "outputs":
        choices.append(OWN_WEIGHTS)
    elif option.kind == "class":
        choices = class_names(*sheet.spelled_classes(inputs))[:_CLASSES_OFFERED]
    elif option.kind == "classes" and sheet.classes:
        text = ", ".join(class_names(sheet.classes))
    offered, is_used = choices if text in choices else [text, *choices], applies(option, sheet, inputs)
    return Control(option, text, offered, is_used, _help(option, text, is_used))


def _help(option: Option, text: str, is_used: bool) -> str:
    """The key of the sentence beside a control: about its present choice, where there is one."""
    words = f"options.{option.words or option.name}"
    has_own = option.choices and text in lookup(words, "en")
    return f"{words}.{'idle' if not is_used else text if has_own else 'help'}"


def _light(study: Study) -> Callable[[int, int], str]:
    """Whether a cell is behind the traced number, in a row that is, or neither."""
    trace, workspace = study.trace, study.workspace
    if trace is None or (lit := trace.lit) is None:
        return lambda row, column: ""
    if size := len(workspace.sheet.counts):
        cells = set(
            np.searchsorted(
                np.cumsum([count for _, _, count in workspace.reading.tallies]), np.flatnonzero(lit), "right"
            ).tolist()
        )
        return lambda true, predicted: "lit" if true * size + predicted in cells else "dim"

    def light(row: int, column: int) -> str:
        if row >= len(lit) or not lit[row]:
            return "dim"
        return "lit" if column in trace.cells and trace.cells[column][row] else ""

    return light


def editor_html(study: Study, with_options: bool = True, is_locked: bool = False) -> str:
    workspace = study.workspace
    metric, sheet, reading = workspace.metric, workspace.sheet, workspace.reading
    solved, parts, split = reading.derivation, workspace.visible_parts, len(sheet.true)
    places = [*(parts if split > 1 else [0]), *[split + part for part in parts]]
    places += [len(sheet.columns) - 1] * sheet.is_weighted
    problems = [workspace.refusal, *reading.problems] if workspace.refusal else reading.problems
    unkept = "share.private" if study.is_private else "share.not_in_address" if study.token is None else ""
    scored, titles = solved and solved.scored_class, column_titles(metric, sheet)
    return render(
        "editor",
        study.lang,
        light=_light(study),
        layout={0: "rows", 2: "outcomes"}.get(len(sheet.counts), "matrix"),
        positive_place=positive_place(sheet),
        workspace=workspace,
        metric=metric,
        sheet=sheet,
        cells={place: sheet.columns[place].window(workspace.visible_rows) for place in places},
        parts=parts,
        page_parts=PAGE_PARTS,
        titles=titles,
        names={place: " ".join(titles[place]).strip() for place in places},
        positive=scored.text if scored else None,
        rows=workspace.visible_rows,
        page_rows=PAGE_ROWS,
        longest=LONGEST_CELL,
        longest_paste=LONGEST_PASTE,
        problems=problems[:_PROBLEMS_SHOWN],
        more_problems=max(0, len(problems) - _PROBLEMS_SHOWN),
        faulty={problem.at for problem in reading.problems},
        hints=reading.hints + [Phrase(unkept)] * bool(with_options and unkept),
        controls=[_control(option, sheet, metric.inputs) for option in metric.options],
        with_options=with_options,
        is_locked=is_locked,
    )
