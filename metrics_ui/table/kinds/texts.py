"""Sentences: one or more references beside each prediction. A cell is never split, trimmed or converted."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any
from unicodedata import is_normalized

import numpy as np

from metrics_core import InputError
from metrics_core.inputs.texts import LONGEST_TEXT, MOST_REFERENCES
from metrics_core.locales import Label, Listing, Phrase
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_core.tables.texts.fields import Imported
from metrics_core.tables.texts.marks import Marks, marks_in
from metrics_core.tables.texts.names import side_named
from metrics_core.tables.texts.sentences import BY_ID, ID_COLUMN, read_sentences
from metrics_core.tables.texts.two_files import holds_truth_first, joined_sentences, read_sides
from metrics_ui.table.cells import with_block, without_rows
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.lines import LineInput, used_texts
from metrics_ui.table.kinds.special import Columns
from metrics_ui.table.paste_lines import pasted_lines
from metrics_ui.table.problems import Event, Fix, Problem, ProblemError, Refusal
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

# In speech recognition a column named `text` is the reference. Elsewhere it may well be the source.
_OF_TRANSCRIPTS = ("wer", "cer")
STRIP_MARKS = {"do": "edit", "strip": True}
_ABOUT_MARKS = (
    Fix(Phrase("data.marks.strip"), STRIP_MARKS, "--strip-marks"),
    Fix(Phrase("data.marks.keep"), {"do": "take_literally"}, "--as-is"),
)


class Texts(LineInput):
    name, grid = "texts", "sentences"
    longest_cell = LONGEST_TEXT
    most_files = MOST_REFERENCES + 1

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        truth = dataset.truth if metric.inputs.widens_by else dataset.truth[:1]
        return TableView(dataset, metric, truth, dataset.columns_for("prediction"))

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        *references, predictions = used_texts(view)
        if not view.dataset.is_literal and (marks := _marks(view)):
            problems.append(Problem(marks.phrase("ask"), fixes=_ABOUT_MARKS))
        if not predictions:
            problems.append(Problem(Phrase("sheet.problem.no_sentences")))
        if len(references) == 1:
            return references[0], predictions
        # An empty cell is no reference, unless the row has no other. Each keeps its column, for tracing.
        rows = [[text if text.strip() else None for text in row] for row in zip(*references, strict=True)]
        return [_without_trailing_blanks(row) or [""] for row in rows], predictions

    def hints(self, view: TableView) -> list[Phrase]:
        blanks = [column.blanks()[: view.used_height] for column in view.columns]
        hints = []
        for side, is_empty in ("reference", np.logical_and.reduce(blanks[:-1])), ("prediction", blanks[-1]):
            if len(rows := np.flatnonzero(is_empty) + 1):
                listing = Listing("table_row", rows[: 8 if len(rows) <= 8 else 3].tolist(), len(rows))
                hints.append(Phrase(f"sheet.hint.empty_{side}", rows=listing))
        written = "".join(map("".join, used_texts(view)))
        if not written.isascii():
            # These look just like the usual characters, and do not match them.
            if not is_normalized("NFC", written):
                hints.append(Phrase("sheet.hint.separate_accents"))
            if "\xa0" in written and view.metric.name == "cer":
                hints.append(Phrase("sheet.hint.no_break_space"))
        if len(view.dataset.truth) > len(view.true_sources):
            hints.append(Phrase("sheet.hint.first_reference", count=len(view.dataset.truth)))
        return hints

    def example_columns(self, example: Example) -> Columns:
        rows = [[row] if isinstance(row, str) else row for row in example.true]
        references = [Column([text or "" for text in column]) for column in zip_longest(*rows)]
        return self.with_roles([*references, Column(example.predicted)])

    def read_one(self, source: Source, metric: Metric) -> Imported:
        return read_sentences(source, metric.name in _OF_TRANSCRIPTS, bool(metric.inputs.widens_by))

    def read_files(self, sources: Sequence[Source], is_ordered: bool) -> Imported:
        if len(sources) == 2:
            return super().read_files(sources, is_ordered)
        sides = [side_named(source.name, ("true", "predicted")) for source in sources]
        if sides.count("predicted") > 1 and "true" in sides:
            raise ProblemError(Phrase("data.two_files.one_model"))
        first = 0 if is_ordered else _predictions_among(sources, sides)
        return joined_sentences(sources[first], *sources[:first], *sources[first + 1 :])

    def read_two(self, predictions: Source, truth: Source) -> Imported:
        return joined_sentences(predictions, truth)

    def is_truth_first(self, sources: Sequence[Source]) -> bool | None:
        with suppress(InputError):
            return holds_truth_first(sources, read_sides(sources))
        return super().is_truth_first(sources)

    def takes(self, columns: int) -> bool:
        return 2 <= columns <= MOST_REFERENCES + 1

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        dataset, references = view.dataset, view.true_sources
        match event:
            case {"do": "paste", "row": int(row), "column": int(column), "text": str(text)}:
                changed = pasted_lines(view, row, column, text)
                if changed is dataset:
                    return dataset
                # What was known of other sentences does not hold for these.
                notes = [note for note in changed.table.notes if not _is_about_ids(note)]
                return replace(changed, table=replace(changed.table, notes=notes), is_literal=False)
            case {"do": "edit", "strip": True}:
                return _without_marks(view)
            case {"do": "add_column"} if view.metric.inputs.widens_by:
                if len(references) == MOST_REFERENCES:
                    raise Refusal("references", most=MOST_REFERENCES)
                return dataset.adding((Column.filled("", len(dataset.table)), Role("truth")))
            case {"do": "remove_column", "index": int(index)}:
                return dataset.dropping(references[index]) if 0 <= index < len(references) > 1 else dataset
        return super().edited(view, event)


def _is_about_ids(note: Phrase) -> bool:
    return note.key in (BY_ID.key, ID_COLUMN.key)


def _marks(view: TableView) -> Marks | None:
    return marks_in(used_texts(view), has_ids=any(map(_is_about_ids, view.dataset.table.notes)))


def _without_marks(view: TableView) -> Dataset:
    if not (marks := _marks(view)):
        return view.dataset
    dataset = with_block(view, 0, 0, list(zip(*marks.columns, strict=True)))
    if (height := len(marks.columns[0])) < view.used_height:
        dataset = without_rows(KIND.columns(dataset, view.metric), np.arange(view.height) >= height)
    notes = [*dataset.table.notes, marks.phrase("removed")]
    return replace(dataset, table=replace(dataset.table, notes=notes))


def _predictions_among(sources: Sequence[Source], sides: Sequence[str | None]) -> int:
    found = [n for n, side in enumerate(sides) if side == "predicted"]
    if len(found := found or [n for n, side in enumerate(sides) if side is None]) == 1:
        return found[0]
    fixes = [
        Fix(Label(source.name), {"do": "import", "what": "predictions_file", "index": n})
        for n, source in enumerate(sources)
    ]
    raise ProblemError(Phrase("errors.text_file.which.text.predicted"), fixes)


def _without_trailing_blanks(row: list[str | None]) -> list[str | None]:
    while row and row[-1] is None:
        row.pop()
    return row


KIND = Texts()
