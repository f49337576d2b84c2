"""Tagged sentences. A row's cells are its words, its actual tags and its predicted tags."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from metrics_core.inputs.tags import TAG
from metrics_core.locales import Phrase
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.texts.fields import Imported
from metrics_core.tables.texts.tag_rows import has_labelled_tags
from metrics_core.tables.texts.tags import joined_tags, read_tagged
from metrics_ui.table.cells import with_block
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import view_of
from metrics_ui.table.kinds.lines import LineInput, used_texts
from metrics_ui.table.kinds.special import Columns
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.paste_lines import pasted_lines
from metrics_ui.table.problems import Event, Problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView

_CHINESE_TOKEN = re.compile(r"[\u2e80-\U0003ffff]|[^\u2e80-\U0003ffff]+")


def tags_in(cell: str) -> list[str]:
    """Tags as people type them: in full-width letters, with a small prefix, or as a Python list."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("、", " ")
    tags = re.sub(r"""[][,'"]""", " ", cell).split()
    return [tag if tag[0] < "a" or tag[1:2] not in ("", "-") else tag[0].upper() + tag[1:] for tag in tags]


def words_in(cell: str, tags: int) -> list[str]:
    """Chinese with no spaces has a tag for each character, unless one tag stands for it all."""
    words = cell.split()
    return _CHINESE_TOKEN.findall(words[0]) if len(words) == 1 and tags != 1 else words


class Tagged(LineInput):
    name, grid = "tags", "tags"
    width, longest_cell = 3, 10_000

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        words, *sides = used_texts(view)
        true, predicted = [list(map(tags_in, side)) for side in sides]
        if not words:
            problems.append(Problem(Phrase("sheet.problem.no_tags")))
        for row, (cell, tags) in enumerate(zip(words, true, strict=True)):
            if (count := len(words_in(cell, len(tags)))) not in (0, len(tags)):
                phrase = Phrase("sheet.problem.tag_count", row=row + 1, words=count, tags=len(tags))
                problems.append(Problem(phrase, (row, 1)))
        return true, predicted

    def column_options(self, view: TableView) -> dict[str, Any]:
        cells, true, _ = used_texts(view)
        if not any(map(str.strip, cells)):
            return {}
        counts = [len(tags_in(cell)) for cell in true]
        numbered = [
            words_in(cell, n) or list(map(str, range(1, n + 1)))
            for cell, n in zip(cells, counts, strict=True)
        ]
        return {"tokens": numbered}

    def places(self, view: TableView) -> dict[str, Sequence[int]]:
        return {"tokens": [0], "y_true": [1], "y_pred": [2]}

    def example_columns(self, example: Example) -> Columns:
        words = example.options.get("tokens") or [[]] * len(example.true)
        return self.with_roles(
            [Column(map(" ".join, side)) for side in (words, example.true, example.predicted)]
        )

    def translated(self, example: Example, given: dict[str, Any]) -> Example:
        """Each of `given` is a list of lines."""
        sides = {name: [line.split() for line in lines] for name, lines in given.items()}
        words = sides.pop("tokens", example.options["tokens"])
        return replace(example, options={**example.options, "tokens": words}, **sides)  # type: ignore[arg-type]

    def read_one(self, source: Source, metric: Metric) -> Imported:
        return read_tagged(source)

    def read_two(self, predictions: Source, truth: Source) -> Imported:
        return joined_tags(predictions, truth)

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        match event:
            case {"do": "set", "row": int(row), "column": 0, "text": str(text)} if 0 <= row < view.height:
                return with_block(view, row, 0, [_with_words([column[row] for column in view.columns], text)])
            case {
                "do": "edit",
                "row": int(row),
                "column": 1 | 2 as column,
                "token": int(token),
                "text": str(text),
            }:
                tags = tags_in(view.columns[column][row]) if 0 <= row < view.height else []
                if not 0 <= token < len(tags):
                    return view.dataset
                return with_block(view, row, column, [[" ".join([*tags[:token], text, *tags[token + 1 :]])]])
            case {"do": "paste", "row": int(row), "column": int(column), "text": str(text)}:
                return self._pasted(view, row, column, text)
        return super().edited(view, event)

    def _pasted(self, view: TableView, row: int, column: int, text: str) -> Dataset:
        lines = [
            line.replace(",", " ").split() for line in text[:20_000].splitlines()[:20] if line.strip(", \t")
        ]
        is_conll = lines[1:] and all(line[1:] and TAG.fullmatch(line[-1]) for line in lines[1:])
        if is_conll and max(map(len, lines[1:])) <= 6 and not all(TAG.fullmatch(line[0]) for line in lines):
            raise WholeTable
        pasted = [tags_in(line) for line in text[:20_000].splitlines()[:20]]
        are_tags = [len(tags) > 1 and all(map(TAG.fullmatch, tags)) for tags in pasted]
        if (any(are_tags) and not column) or has_labelled_tags(text[:20_000].splitlines()):
            raise WholeTable
        if column and max(map(len, pasted), default=0) > 2 and all(are_tags) and " " not in text:
            # A spreadsheet's row of tags.
            text = text.replace("\t", " ")
        if column and all(len(line) == 1 for line in lines) and "\t" not in text:
            # A spreadsheet's column of tags, with an empty cell between sentences.
            text = "\n".join(" ".join(block.split()) for block in re.split(r"\n\s*\n", text.strip()))
        view = view_of(pasted_lines(view, row, column, text), view.metric)
        if column or "\t" in text:
            return view.dataset
        rows = range(row, min(view.height, row + text.rstrip("\r\n").count("\n") + 1))
        cells = zip(*[each.window(rows) for each in view.columns], strict=True)
        return with_block(
            view, row, 0, [line if any(line[1:]) else _with_words(["", "", ""], line[0]) for line in cells]
        )


def _with_words(row: Sequence[str], text: str) -> list[str]:
    """The row with other words. Tags that fitted stay with their words, and a new word is tagged O."""
    sides = [tags_in(cell) for cell in row[1:]]
    old, new = words_in(row[0], len(sides[0])), words_in(text, 0)
    if not new or len(old) == len(new) or any(len(tags) != len(old) for tags in sides):
        return [text, *row[1:]]
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    kept = min(len(old), len(new)) - tail
    added = ["O"] * (len(new) - kept - tail)
    return [text, *[" ".join([*tags[:kept], *added, *tags[len(old) - tail :]]) for tags in sides]]


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (one, other) in pairs if one != other), min(len(first), len(second)))


KIND = Tagged()
