"""The grid and the option controls."""

from __future__ import annotations

from dataclasses import dataclass

from metrics_core.catalog import Option
from metrics_core.locales import lookup
from metrics_ui.markup import render
from metrics_ui.sheet.columns import class_names
from metrics_ui.sheet.model import LONGEST_CELL, OWN_WEIGHTS, Sheet, option_text
from metrics_ui.sheet.reading import applies, column_titles
from metrics_ui.sheet.workspace import PAGE_ROWS, Workspace

_PROBLEMS_SHOWN = 3
_CLASSES_OFFERED = 50


@dataclass(frozen=True, slots=True)
class Control:
    option: Option
    text: str
    choices: list[str]
    applies: bool
    help: str


def _control(option: Option, sheet: Sheet) -> Control:
    text, choices = sheet.options[option.name], [option_text(choice) for choice in option.choices]
    if option.kind == "outputs":
        choices.append(OWN_WEIGHTS)
    elif option.kind == "class":
        choices = class_names(*sheet.true, *sheet.predicted)[:_CLASSES_OFFERED]
    elif option.kind == "classes" and sheet.classes:
        text = ", ".join(class_names(sheet.classes))
    offered = choices if text in choices else [text, *choices]
    return Control(option, text, offered, applies(option, sheet), _help(option, sheet))


def _help(option: Option, sheet: Sheet) -> str:
    """The key of the sentence beside a control: about its present choice, where there is one."""
    topic = "help"
    if option.name == "labels" and "average" not in sheet.options:
        topic = "named" if sheet.classes else "two"
    elif not applies(option, sheet):
        topic = "idle"
    elif option.choices and sheet.options[option.name] in lookup(f"options.{option.name}", "en"):
        topic = sheet.options[option.name]
    return f"options.{option.name}.{topic}"


def editor_html(workspace: Workspace, lang: str, with_options: bool = True) -> str:
    metric, sheet, reading = workspace.metric, workspace.sheet, workspace.reading
    solved = reading.derivation
    is_one_score = metric.inputs.holds == "scores" and not sheet.classes and solved is not None
    return render(
        "editor",
        lang,
        workspace=workspace,
        metric=metric,
        sheet=sheet,
        columns=sheet.columns,
        titles=column_titles(metric, sheet),
        positive=str(max(reading.options.get("labels") or reading.true)) if is_one_score else None,
        rows=workspace.visible_rows,
        page_rows=PAGE_ROWS,
        longest=LONGEST_CELL,
        problems=reading.problems[:_PROBLEMS_SHOWN],
        more_problems=max(0, len(reading.problems) - _PROBLEMS_SHOWN),
        faulty={problem.at for problem in reading.problems},
        hints=reading.hints,
        controls=[_control(option, sheet) for option in metric.options],
        with_options=with_options,
    )
