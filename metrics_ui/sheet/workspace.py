"""One visitor's work on one metric: the sheet, its history, and the events that change it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core import Derivation, InputError
from metrics_core.catalog import Example, Metric
from metrics_core.inputs.typed import TypingError, parse_label
from metrics_ui.sheet import columns, counts, rows
from metrics_ui.sheet.model import LONGEST_CELL, LONGEST_OPTION, Event, Refusal, Sheet, sheet_of
from metrics_ui.sheet.paste import pasted
from metrics_ui.sheet.problems import Problem
from metrics_ui.sheet.reading import Reading, read

PAGE_ROWS = 50
PAGE_PARTS = 10
_UNDO_DEPTH = 60
# Adding or removing a row copies the columns, so a long sheet remembers fewer steps.
_UNDO_CELLS = 8_000_000


class Workspace:
    def __init__(self, metric: Metric, examples: Sequence[Example] = ()) -> None:
        self.metric, self.examples = metric, examples or metric.examples
        self.example = self.examples[0]
        self.sheet = sheet_of(metric, self.example)
        self._start = self.example, self.sheet
        self.past: deque[tuple[Sheet, str]] = deque(maxlen=_UNDO_DEPTH)
        self.future: deque[tuple[Sheet, str]] = deque(maxlen=_UNDO_DEPTH)
        self.page = self.first_column = 0
        self.focus_text = ""
        self.shows_long_call = False
        self.refusal: Problem | None = None
        # The newest working that could be computed, shown dimmed while the sheet has a problem.
        self.last_solved: Derivation | None = None
        # The working as it stood before the latest change.
        self.before: Derivation | None = None
        self._typing_in: object = None
        self._read: tuple[Sheet, Reading] | None = None

    @property
    def reading(self) -> Reading:
        sheet, known = self.sheet, self._read
        if known is None or known[0] is not sheet:
            known = self._read = sheet, read(self.metric, sheet)
            self.last_solved = known[1].derivation or self.last_solved
        return known[1]

    @property
    def is_edited(self) -> bool:
        if self._start[0] is not self.example:
            self._start = self.example, sheet_of(self.metric, self.example)
        return self.sheet != self._start[1]

    @property
    def is_touched(self) -> bool:
        return self.is_edited or self.example is not self.examples[0]

    def rest(self) -> None:
        """Let go of what can be worked out again, and of the long tables that Undo would bring back."""
        self._read = self.before = self.last_solved = None
        for history in self.past, self.future:
            if any(sheet.is_long for sheet, _ in history):
                history.clear()

    @property
    def visible_rows(self) -> range:
        first = min(self.page, (self.sheet.height - 1) // PAGE_ROWS) * PAGE_ROWS
        return range(first, min(first + PAGE_ROWS, self.sheet.height))

    @property
    def visible_parts(self) -> range:
        """Which of the classes, labels or outputs are on screen."""
        first = min(self.first_column, self.sheet.width - 1) // PAGE_PARTS * PAGE_PARTS
        return range(first, min(first + PAGE_PARTS, self.sheet.width))

    def focus_row(self, rows: int) -> int | None:
        """The row, from 1, that shortened working should include."""
        try:
            row = int(parse_label(self.focus_text, as_number=True))
        except TypingError:
            return None
        return row if 1 <= row <= rows else None

    def handle(self, event: Event) -> None:
        self.refusal = None
        match event["do"]:
            case "undo":
                self._travel(self.past, self.future)
            case "redo":
                self._travel(self.future, self.past)
            case "page":
                self.page = max(0, int(event["row"])) // PAGE_ROWS
            case "columns":
                self.first_column = max(0, int(event["first"]))
            case "focus":
                self.focus_text = event["text"][:LONGEST_CELL]
            case "show_call":
                self.shows_long_call = True
            case "example":
                example = next(example for example in self.examples if example.id == event["id"])
                self.load(sheet_of(self.metric, example), example)
            case _:
                self._edit(event)

    def load(self, sheet: Sheet, example: Example) -> None:
        """Replace the whole sheet. Undo brings the old one back."""
        self.commit(sheet, None)
        self.sheet, self.example, self.page, self.first_column, self.before = sheet, example, 0, 0, None

    def forget(self) -> None:
        """Back to the example, with no way back to what was here."""
        self.load(sheet_of(self.metric, self.example), self.example)
        self.past.clear()
        self.future.clear()
        self.rest()

    def _edit(self, event: Event) -> None:
        try:
            sheet = self._edited(event)
        except Refusal as refusal:
            self.refusal = Problem(refusal.phrase, fixes=refusal.fixes)
            return
        except InputError as error:
            self.refusal = Problem(error.phrase)
            return
        self.commit(sheet, {**event, "text": ""} if event.get("typed") else None)
        if event["do"] == "set":
            self.focus_text = str(event["row"] + 1)
        elif event["do"] == "add_row":
            self.page = (sheet.height - 1) // PAGE_ROWS

    def _edited(self, event: Event) -> Sheet:
        sheet, inputs = self.sheet, self.metric.inputs
        if event["do"] == "layout" and inputs.kind == "classes":
            return counts.laid_out(sheet, event["layout"], self.reading.derivation is not None)
        if sheet.counts and event["do"] not in ("option", "options"):
            return counts.edited(sheet, event)
        match event:
            case {"do": "set", "row": int(row), "column": int(column), "text": str(text)}:
                return rows.with_block(sheet, row, column, [[text]]) if column < len(sheet.columns) else sheet
            case {"do": "paste", "row": int(), "column": int(), "text": str()}:
                return pasted(sheet, inputs, event)
            case {"do": "respell", "old": str(old), "new": str(new)}:
                return rows.respelled(sheet, old, new)
            case {"do": "take_literally"}:
                return replace(sheet, is_literal=True)
            case {"do": "add_row"}:
                return rows.grown(sheet, sheet.height + 1)
            case {"do": "remove_row", "row": int(row)}:
                return rows.without_rows(sheet, np.arange(sheet.height) == row)
            case {"do": "remove_blank_rows"}:
                return rows.without_rows(sheet, sheet.blank_rows())
            case {"do": "clear"}:
                return rows.cleared(sheet)
            case {"do": "add_column"} if inputs.widens_by:
                return columns.widened(sheet, inputs, event.get("name"))
            case {"do": "remove_column", "index": int(index)}:
                return columns.narrowed(sheet, inputs, index) if index < sheet.width else sheet
            case {"do": "name_class", "index": int(index), "text": str(text)}:
                return columns.renamed(sheet, index, text[:LONGEST_CELL])
            case {"do": "name_classes", "names": list(names)} if len(names) == len(sheet.classes):
                return replace(sheet, classes=tuple(names))
            case {"do": "weights", "text": str(text)} if self.metric.takes_weights:
                return replace(sheet, is_weighted=text == "True")
            case {"do": "output_weight", "index": int(index), "text": str(text)}:
                weights = [
                    text[:LONGEST_CELL] if n == index else w for n, w in enumerate(sheet.output_weights)
                ]
                return replace(sheet, output_weights=tuple(weights))
            case {"do": "option", "name": str(name), "text": str(text)} if name in sheet.options:
                return sheet.with_options({name: text[:LONGEST_OPTION]})
            case {"do": "options", "options": dict(options)} if options.keys() <= sheet.options.keys():
                return sheet.with_options(options)
        return sheet

    def commit(self, sheet: Sheet, field: object) -> None:
        """Successive changes to the same `field` count as one."""
        if sheet == self.sheet:
            return
        if field is None or field != self._typing_in:
            self.past.append((self.sheet, self.example.id))
            self.before = self.reading.derivation or self.last_solved
        while len(self.past) > max(2, _UNDO_CELLS // (sheet.height * len(sheet.columns))):
            self.past.popleft()
        self.future.clear()
        self.sheet, self._typing_in = sheet, field

    def _travel(self, source: deque[tuple[Sheet, str]], trail: deque[tuple[Sheet, str]]) -> None:
        if source:
            self.before = self.reading.derivation or self.last_solved
            trail.append((self.sheet, self.example.id))
            self.sheet, id = source.pop()
            self.example = next(example for example in self.examples if example.id == id)
            self._typing_in = None
