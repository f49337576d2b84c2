"""Finding the cells that are at fault, and naming them in a message."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np

from metrics_core import InputError
from metrics_core.engine import Array
from metrics_core.inputs.typed import looks_numeric
from metrics_core.locales import Code, Label, Phrase, labels
from metrics_core.snippet import literal
from metrics_ui.table import spelling
from metrics_ui.table.kinds import kind_of
from metrics_ui.table.options import option_texts
from metrics_ui.table.problems import Fix, Problem
from metrics_ui.table.questions import flag
from metrics_ui.table.view import Derived, TableView


def place_of(view: TableView, row: int, column: int) -> Phrase:
    """A cell as a message names it: on the page, and in the file that it came from."""
    argument, part = view.titles[column]
    facts = {"argument": Code(argument), "part": Label(part), "row": row + 1}
    dataset, header = view.dataset, view.header(column)
    if isinstance(view.sources[column], Derived) and dataset.origin == "imported":
        # What is worked out from scores is at fault where they are.
        scores, at = dataset.models[view.model].scores, view.row_in_dataset(row)
        header = dataset.title(
            next((n for n in scores if not looks_numeric(dataset.table.columns[n][at])), scores[0])
        )
    if dataset.is_private and view.line(row) > 0 and header:
        return Phrase("sheet.place.file", line=view.line(row), name=Label(header), **facts)
    return Phrase("sheet.place.cell" if part else "errors.place.row", **facts)


def problem_from(error: InputError, view: TableView, places: Mapping[str, Sequence[int]]) -> Problem:
    """A metric's own refusal, pointed at a cell or a control."""
    fixes = [
        Fix(
            Code(", ".join(f"{name}={literal(value)}" for name, value in fix.items())),
            {"do": "options", "options": option_texts(fix)},
            " ".join(flag("set", f"{name}={text}") for name, text in option_texts(fix).items()),
        )
        for fix in error.fixes
    ]
    if error.id == "pos_label" and "pos_label" not in view.dataset.options.get(view.metric.name, {}):
        # The value that the metric refused is only its default.
        return Problem(Phrase("sheet.problem.positive", names=labels(view.class_names)), "pos_label", fixes)
    if error.row is None or error.argument not in places:
        return Problem(error.phrase, error.argument, fixes)
    cell = error.row - 1, places[error.argument][(error.column or 1) - 1]
    facts = {**error.phrase.facts, "place": place_of(view, *cell)}
    return Problem(Phrase(error.phrase.key, **facts), cell, fixes)


def missing_marks(view: TableView) -> set[str]:
    """The classes, such as NA, that probably mark a missing value, unless the learner has said otherwise."""
    kind = kind_of(view.metric)
    if (
        view.dataset.is_literal
        or not kind.true_are_classes
        or (kind.predicted_are_classes and view.width > 1)
    ):
        return set()
    true = spelling.class_names(view.true[0])
    if not kind.predicted_are_classes:
        return spelling.missing_marks([true, view.classes])
    predicted = spelling.class_names(view.predicted[0])
    third = [spelling.class_names(column) for column in view.third]
    if view.metric.inputs.second_prediction:
        return spelling.missing_marks([true, predicted, *third])
    if kind.shares_classes:
        return spelling.missing_marks([true, predicted]) | (spelling.missing_marks(third) if third else set())
    return spelling.missing_marks([true]) | spelling.missing_marks([predicted])


def unreadable_rows(view: TableView) -> Array:
    """A mask of the rows with a cell that is empty, marked as missing, or no number or class."""
    kind, unreadable, marks = kind_of(view.metric), np.zeros(view.height, bool), missing_marks(view)
    are_classes = [kind.true_are_classes] * len(view.true) + [kind.predicted_are_classes] * view.width
    columns = list(zip_longest(view.columns, are_classes + [True] * len(view.third_sources)))
    # With an obstacle there are no predictions yet.
    for column, has_classes in columns[:1] if view.obstacle else columns[view.lacks_truth :]:
        if has_classes:
            texts, codes = column.distinct()
            # A column with more spellings is refused, whichever rows are left out.
            texts = texts[: spelling.MOST_SPELLINGS]
            found = spelling.labels_by_text(tuple(texts))
            is_missing = np.array(
                [*(text not in found or str(found[text]) in marks for text in texts), False]
            )
            unreadable |= is_missing.take(codes, mode="clip")
        else:
            unreadable |= np.isnan(column.numbers().values)
    return unreadable
