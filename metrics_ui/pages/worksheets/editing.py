"""Changes to one problem of a draft."""

from __future__ import annotations

from inspect import Parameter

from metrics_core.homework.calls import CURVES, suits
from metrics_core.homework.checks import MOST_CLASSES, MOST_LISTS, MOST_PARTS, MOST_ROWS
from metrics_core.homework.records import MATRIX
from metrics_core.homework.statements import ALWAYS_STATED
from metrics_core.locales import Phrase, plain
from metrics_core.practice.concepts import concepts
from metrics_core.registry import SCORES
from metrics_ui.pages.worksheets.draft import (
    COSTS,
    OPTION,
    PART_FIELDS,
    DraftProblem,
    Fields,
    offered_options,
    typed,
)
from metrics_ui.table.option_grid import LONGEST_GRID_CELL, grid_text
from metrics_ui.table.options import option_text
from metrics_ui.table.problems import Event

_OWN_WORDS = ("story", "sample")
_UNTYPED = ("kind", "setting")


def askable(problem: DraftProblem) -> list[str]:
    """What a part may ask about the problem's table, the most taught first."""
    shapes = {"rows": [MATRIX], "scores": [MATRIX, *CURVES]}.get(problem.kind, [])
    metrics = [metric for metric in SCORES.values() if suits(metric, problem.kind)]
    return [*shapes, *[metric.name for metric in sorted(metrics, key=lambda metric: not metric.is_common)]]


def asking(problem: DraftProblem, part: Fields, ask: str) -> Fields:
    """The part with another question, and starting values for whatever that needs."""
    part = {name: text for name, text in part.items() if name in PART_FIELDS} | {"ask": ask, "positive": ""}
    part["concept"] = part["concept"] or next(iter(concepts()))
    if ask in CURVES:
        part["threshold"] = ""
    elif problem.uses_threshold(part) and (not part["threshold"] or "," in part["threshold"]):
        earlier = [other["threshold"] for other in problem.parts if other["ask"] not in CURVES]
        part["threshold"] = next(filter(None, earlier), "0.5")
    if metric := SCORES.get(ask):
        for option in offered_options(metric):
            default, start = metric.defaults[option.name], metric.starting_options[option.name]
            if option.kind == "matrix":
                size = range(len(problem.classes))
                part[OPTION + option.name] = option_text([[int(u != v) for v in size] for u in size])
            elif default is Parameter.empty or (option.name in ALWAYS_STATED and option.kind == "number"):
                part[OPTION + option.name] = option_text(list(start) if isinstance(start, tuple) else start)
        if "pos_label" in metric.defaults and not problem.fields["positive"]:
            part |= {OPTION + "average": "macro"} if "average" in metric.defaults else {"positive": "0"}
    return part


def most_rows(problem: DraftProblem) -> int:
    return MOST_LISTS if problem.kind == "ranking" else MOST_ROWS


def _resize_costs(problem: DraftProblem) -> None:
    for part in problem.parts:
        if COSTS in part:
            part[COSTS] = grid_text(problem.costs(part))


def _set_cost(problem: DraftProblem, part: Fields, row: int, column: int, text: str) -> None:
    cells = problem.costs(part)
    if COSTS in part and 0 <= row < len(cells) and 0 <= column < len(cells):
        cells[row][column] = typed(text)[:LONGEST_GRID_CELL]
        part[COSTS] = grid_text(cells)


def _add_class(problem: DraftProblem, lang: str) -> None:
    problem.take_over_words(lang)
    problem.classes.append(plain(Phrase("homework.page.class", number=len(problem.classes) + 1), lang))
    if problem.kind == "matrix":
        problem.cells = [*[[*row, "1"] for row in problem.cells], [*["1"] * len(problem.cells), "10"]]
    elif len(problem.cells) < MOST_ROWS:
        problem.cells.append([str(len(problem.classes) - 1)] * 2)


def _remove_last_class(problem: DraftProblem, lang: str) -> None:
    problem.take_over_words(lang)
    problem.classes.pop()
    gone = str(len(problem.classes))
    if problem.kind == "matrix":
        problem.cells = [row[:-1] for row in problem.cells[:-1]]
    else:
        problem.cells = [row for row in problem.cells if gone not in row]
    for fields in problem.fields, *problem.parts:
        if fields["positive"] == gone:
            fields["positive"] = ""


def _set_field(problem: DraftProblem, name: str, text: str, lang: str) -> None:
    if name in _OWN_WORDS:
        problem.take_over_words(lang)
    if name == "truth" and problem.kind == "matrix" and text != problem.fields[name]:
        problem.cells = [list(column) for column in zip(*problem.cells, strict=True)]
    problem.fields[name] = typed(text)


def edit(problem: DraftProblem, event: Event, lang: str) -> None:
    parts, cells, is_of_classes = problem.parts, problem.cells, problem.kind in ("rows", "matrix")
    has_rows = problem.kind not in ("matrix", "metric", "none")
    match event:
        case {"what": "field", "name": str(name), "text": str(text)}:
            if name in problem.fields and name not in _UNTYPED:
                _set_field(problem, name, text, lang)
        case {"what": "class", "at": int(at), "text": str(text)} if 0 <= at < len(problem.classes):
            problem.take_over_words(lang)
            problem.classes[at] = typed(text)
        case {"what": "add_class"} if is_of_classes and len(problem.classes) < MOST_CLASSES:
            _add_class(problem, lang)
            _resize_costs(problem)
        case {"what": "remove_class"} if is_of_classes and len(problem.classes) > 2:
            _remove_last_class(problem, lang)
            _resize_costs(problem)
        case {"what": "cell", "at": int(at), "column": int(column), "text": str(text)}:
            if 0 <= at < len(cells) and 0 <= column < len(cells[at]):
                cells[at][column] = typed(text)
        case {"what": "add_row"} if has_rows and len(cells) < most_rows(problem):
            blank = {"rows": ["0", "0"], "scores": ["0", ""], "numbers": ["", ""]}
            cells.append(blank.get(problem.kind) or list(cells[-1] if cells else [""]))
        case {"what": "remove_row", "at": int(at)} if has_rows and 0 <= at < len(cells):
            del cells[at]
        case {"what": "add_part"} if problem.kind != "metric" and len(parts) < MOST_PARTS:
            asked = {part["ask"] for part in parts}
            ask = next((name for name in askable(problem) if name not in asked), "concept")
            parts.append(asking(problem, PART_FIELDS, ask))
        case {"what": "remove_part", "at": int(at)} if 0 <= at < len(parts):
            del parts[at]
        case {"what": "raise_part", "at": int(at)} if 0 < at < len(parts):
            parts[at - 1], parts[at] = parts[at], parts[at - 1]
        case {"what": "cost", "at": int(at), "cell": [int(row), int(column)], "text": str(text)}:
            if 0 <= at < len(parts):
                _set_cost(problem, parts[at], row, column, text)
        case {"what": "part", "at": int(at), "name": str(name), "text": str(text)} if 0 <= at < len(parts):
            metric = SCORES.get(parts[at]["ask"])
            options = [OPTION + option.name for option in offered_options(metric)] if metric else []
            if name == "ask" and text in (*askable(problem), "concept", "choice"):
                parts[at] = asking(problem, parts[at], text)
            elif name != "ask" and name in (*PART_FIELDS, *options):
                parts[at][name] = typed(text)
