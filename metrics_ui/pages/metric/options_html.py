"""The controls of a metric's options. Those that change nothing here are folded away."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from metrics_core.locales import lookup
from metrics_core.registry import Option
from metrics_ui.pages.markup import render_cached
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.matrix_option import matrix_classes, matrix_grid
from metrics_ui.table.options import OWN_WEIGHTS, applies, option_text
from metrics_ui.table.spelling import class_names

_CLASSES_OFFERED = 50


class Control(NamedTuple):
    """An option as its field or menu shows it."""

    name: str
    kind: str
    text: str
    # Each choice's value, and what the menu calls it.
    choices: tuple[tuple[str, str], ...]
    applies: bool
    is_folded: bool
    # The keys of its title and of the sentence beside it.
    title: str
    help: str
    placeholder: str
    # For a matrix that is shown as a grid.
    classes: tuple[str, ...] = ()
    cells: tuple[tuple[str, ...], ...] = ()


def _is_needed(option: Option, editor: TableEditor) -> bool:
    """Whether the table has what the option is about."""
    if option.kind == "outputs":
        return editor.view.width > 1
    if option.name != "zero_division":
        return True
    derivation = editor.reading.derivation or editor.last_solved
    return derivation is not None and any(notice.id == "zero_division" for notice in derivation.notices)


def _control(option: Option, editor: TableEditor, faulty: Collection[object]) -> Control:
    view = editor.view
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
    words = option.words if "." in option.words else f"options.{option.words or option.name}"
    has_own_help = option.choices and text in lookup(words, "en")
    names = lookup(words, editor.lang).get("names", {})
    offered = choices if text in choices else [text, *choices]
    cells = matrix_grid(view, option.name) if option.kind == "matrix" else []
    return Control(
        option.name,
        option.kind,
        text,
        tuple([(choice, names.get(choice, choice)) for choice in offered]),
        is_used,
        is_folded=option.name not in faulty and not (is_used and _is_needed(option, editor)),
        title=f"{words}.title",
        help=f"{words}.{'idle' if not is_used else text if has_own_help else 'help'}",
        placeholder=view.implied.get(option.name, "") if option.kind == "classes" else "",
        classes=tuple(matrix_classes(view)) if cells else (),
        cells=tuple(map(tuple, cells)),
    )


def options_html(editor: TableEditor, faulty: Collection[object], is_matrix: bool) -> str:
    metric, view = editor.metric, editor.view
    return render_cached(
        "options",
        editor.lang,
        {},
        controls=tuple([_control(option, editor, faulty) for option in metric.options]),
        output_weights=view.output_weights if OWN_WEIGHTS in view.options.values() else (),
        faulty=frozenset([at for at in faulty if isinstance(at, str)]),
        takes_weights=metric.takes_weights,
        is_weighted=view.is_weighted,
        is_matrix=is_matrix,
    )
