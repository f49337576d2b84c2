"""Tagged sentences: CoNLL's token on each line, a table of tokens, lines of tags, or JSON with lists."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from unicodedata import normalize

from metrics_core.inputs.tags import TAG
from metrics_core.inputs.texts import MOST_TEXTS
from metrics_core.lazy import cached_property
from metrics_core.locales import Label, Phrase
from metrics_core.tables.limits import MOST_ROWS
from metrics_core.tables.texts.fields import ColumnQuestion, Entry, Fields, Imported, OneSide, fault, lines_of
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.json_fields import json_fields
from metrics_core.tables.texts.names import side_named, words_in
from metrics_core.tables.texts.reading import header_of, read_fields, rows_of
from metrics_core.tables.texts.tag_rows import WORD_NAME, is_tag, tags_across
from metrics_core.tables.texts.variables import code_in, tag_fields

_TAG_NAMES = {"tag", "tags", "ner", "bio", "iob", "pos", "chunk", "标记"}
# CoNLL-2003 has a column of phrases before its column of entities, and their tags look alike.
_PHRASES = {"NP", "VP", "PP"}
_SENTENCE_NUMBER = re.compile(r"\D{0,12}\d[\w.-]*")
_SPACES = re.compile(r"[ \t]+")


@dataclass(frozen=True)
class _Tagged:
    """For each column, each sentence's items. `lines` has the line that each sentence starts on."""

    fields: Fields
    columns: Sequence[list[list[str]]]
    lines: Sequence[int]

    @cached_property
    def tag_columns(self) -> list[int]:
        """The columns in which most items are tags. A mistyped tag is reported later, by its row."""
        found = []
        for n, sentences in enumerate(self.columns):
            items = [item for sentence in sentences[:200] for item in sentence]
            is_tags = sum(map(is_tag, items)) * 2 > len(items)
            is_phrases = (
                n < len(self.columns) - 1
                and "NP" in (types := {i[2:] for i in items})
                and len(types & _PHRASES) > 1
            )
            if (
                is_tags
                and not is_phrases
                and not (self.fields.has_header and _names_words(self.fields.names[n]))
            ):
                found.append(n)
        return found

    def named(self, side: str) -> list[int]:
        return [
            n for n in self.tag_columns if self.fields.has_header and side_named(self.fields.names[n]) == side
        ]

    @property
    def words(self) -> list[list[str]] | None:
        tags, lengths = self.tag_columns, list(map(len, self.columns[self.tag_columns[-1]]))
        rest = [
            n for n, column in enumerate(self.columns) if n not in tags and list(map(len, column)) == lengths
        ]
        if self.fields.has_header:
            rest = [n for n in rest if _names_words(self.fields.names[n])]
        elif rest[1:] and all(item.isdecimal() for item in self.columns[rest[0]][0]):
            del rest[0]
        return self.columns[rest[0]] if rest else None


def _names_words(name: str) -> bool:
    return bool(found := words_in(name)) and all(map(WORD_NAME.fullmatch, found)) and not name.endswith("#")


def _is_header(cells: Sequence[str]) -> bool:
    known = [side_named(c) in ("true", "predicted") or bool(set(words_in(c)) & _TAG_NAMES) for c in cells]
    return (
        any(known)
        and not any(TAG.fullmatch(cell.strip()) for cell in cells)
        and (sum(known) > 1 or any(map(_names_words, cells)))
    )


def _split(column: Sequence[Entry]) -> list[list[str]]:
    return [cell.split() if isinstance(cell, str) else cell or [] for cell in column]


def _fields(file: TextFile, layout: str) -> Fields:
    if file.is_workbook:
        fields = read_fields(file, _is_header, keeps_blank_rows=True)
        rows = [*[fields.names] * fields.has_header, *zip(*fields.columns, strict=True)]
        return tags_across(["\t".join(map(str, row)) for row in rows], layout) or fields
    text, code = file.text(), code_in(file)
    if code and re.search("[\"'“‘]", code):
        return tag_fields(code)
    if found := json_fields(text):
        return found
    lines = lines_of(text, MOST_ROWS)
    return tags_across(lines, layout) or (tag_fields(code) if code else _conll_fields(lines, file))


def _read(file: TextFile, layout: str = "one_side") -> _Tagged:
    fields = _fields(file, layout)
    has_lists = any(isinstance(column[0], list) for column in fields.columns)
    is_sentence_a_row = has_lists or any(
        len(cell) > 1 and all(map(TAG.fullmatch, cell))
        for column in fields.columns
        for cell in _split(column[:200])
    )
    tagged = (
        _Tagged(fields, list(map(_split, fields.columns)), fields.lines)
        if is_sentence_a_row
        else _grouped(fields)
    )
    if not tagged.tag_columns:
        raise fault("no_tags")
    if len(tagged.lines) > MOST_TEXTS:
        raise fault("many_sentences", most=f"{MOST_TEXTS:,}")
    return tagged


def _conll_fields(lines: Sequence[str], file: TextFile) -> Fields:
    """Quotation marks and commas are tokens here, unless a header or the file's name says that it is CSV."""
    header = header_of(lines, _is_header) if file.has_header is not False else None
    is_csv = file.name.lower().endswith(".csv") or all(
        "\t" not in line
        and TAG.fullmatch(line.rpartition(",")[2].strip(' "').partition(" ")[0])
        and "," in line[1:]
        for line in lines[:200]
        if line.strip(", ")
    )
    top, delimiter, _ = header or (0, "," if is_csv else "", 0)
    if delimiter and delimiter != "\t":
        rows = rows_of(lines, top, delimiter)
    else:
        rows = [
            (n, line.split("\t") if "\t" in line.strip() else _SPACES.split(line.strip(" \t")))
            for n, line in enumerate(lines[top:], start=top + 1)
        ]
    rows = [(n, [] if _is_comment(cells) else cells) for n, cells in rows]
    filled = [(n, cells) for n, cells in rows if any(map(str.strip, cells))]
    if not filled:
        raise fault("no_tags")
    if header or (file.has_header is not False and _is_header(filled[0][1])):
        return Fields.of_rows([row for row in rows if row[0] > filled[0][0]] or [(0, [])], filled[0][1])
    widths = [len(cells) for _, cells in filled]
    if max(widths) > 1 and not delimiter and _are_tag_lines(filled):
        return Fields.of_rows([(n, lines[n - 1].split("\t")) for n, _ in filled])
    usual = max(set(widths), key=widths[:500].count)
    if odd := next((row for row in filled if len(row[1]) != usual), None):
        raise fault("token_line", line=odd[0], found=len(odd[1]), expected=usual)
    return Fields.of_rows(rows)


def _are_tag_lines(filled: Sequence[tuple[int, list[str]]]) -> bool:
    """Whether each line is a whole sentence's tags. Lines of two tags are an actual and a predicted one."""
    head = [cells for _, cells in filled[:200]]
    return {len(cells) for cells in head} != {2} and all(
        TAG.fullmatch(cell) for cells in head for cell in cells
    )


def _is_comment(cells: Sequence[str]) -> bool:
    """Whether a line starts a document or is a comment. The token # is told apart by its tags."""
    first = cells[0].strip() if cells else ""
    return first == "-DOCSTART-" or (first.startswith("#") and not TAG.fullmatch(cells[-1].strip()))


def _grouped(fields: Fields) -> _Tagged:
    """A row for each token. A sentence ends where its number changes, or else at a blank row."""
    rows = [[str(cell or "") for cell in row] for row in zip(*fields.columns, strict=True)]
    numbered = [
        n
        for n, name in enumerate(fields.names if fields.has_header else ())
        if {"sentence", "sent", "句子"} & set(words_in(name)) or name.startswith("句")
        if any(_SENTENCE_NUMBER.fullmatch(row[n]) for row in rows[:5])
    ]
    keys, key, last = [], 0, ""
    for row in rows:
        own = normalize("NFKC", row[numbered[0]]) if numbered and row[numbered[0]] else last
        key, last = key + (own != last or not (numbered or any(row))), own
        keys.append(key if any(row) else None)
    filled = [row for row, key in enumerate(keys) if key is not None]
    runs = [list(run) for _, run in groupby(filled, keys.__getitem__)]
    if not runs:
        raise fault("no_tags")
    columns = [[[rows[row][n] for row in run] for run in runs] for n in range(len(fields.names))]
    return _Tagged(fields, columns, [fields.lines[run[0]] for run in runs])


def _imported(
    words: list[list[str]] | None,
    true: list[list[str]],
    predicted: list[list[str]],
    lines: Sequence[int],
    note: Phrase,
) -> Imported:
    def joined(sentences: list[list[str]]) -> list[str]:
        """A cell's items are separated by white space, so an item cannot be empty or contain any."""
        return [" ".join(["_".join(item.split()) or "_" for item in sentence]) for sentence in sentences]

    shown = [""] * len(true) if words is None else joined(words)
    return Imported(["tokens", "y_true", "y_pred"], [shown, joined(true), joined(predicted)], lines, [note])


def read_tagged(file: TextFile) -> Imported:
    """Without names, the last two columns are the actual and the predicted tags, as for CoNLL's script."""
    tagged = _read(file, file.layout)
    fields, tags = tagged.fields, tagged.tag_columns
    predicted = fields.find(file.predicted) if file.predicted else tagged.named("predicted")
    true = fields.find(file.true) if file.true else [n for n in tagged.named("true") if n not in predicted]
    if len(tags) < 2 and not (true and predicted):
        raise OneSide("one_tag_column")
    if not (true or predicted or fields.has_header):
        true, predicted = tags[-2:-1], tags[-1:]
    true = true or [n for n in tags if n not in predicted]
    if len(true) != 1:
        raise ColumnQuestion("true", fields, true or tags, "tags")
    predicted = [n for n in predicted or tags if n not in true]
    if len(predicted) != 1:
        raise ColumnQuestion("predicted", fields, predicted or tags, "tags")
    names = [
        Label(fields.names[n]) if fields.has_header else Phrase("data.match.column", number=n + 1)
        for n in true + predicted
    ]
    note = Phrase("data.match.tags", true=names[0], predicted=names[1])
    return _imported(tagged.words, tagged.columns[true[0]], tagged.columns[predicted[0]], tagged.lines, note)


def joined_tags(*files: TextFile) -> Imported:
    """Tagged sentences from two files, of which the predictions' comes first."""
    read, sides = list(map(_read, files)), []
    names = [Label(file.name or str(n)) for n, file in enumerate(files, start=1)]
    for tagged, side, wanted in zip(
        read, ("predicted", "true"), (files[0].predicted, files[1].true), strict=True
    ):
        chosen = tagged.fields.find(wanted) if wanted else tagged.named(side) or tagged.tag_columns
        sides.append(tagged.columns[chosen[-1]])
    words = [tagged.words for tagged in read]
    for row, (one, other) in enumerate(zip(*sides, strict=False)):
        if len(one) != len(other):
            lines = read[0].lines[row], read[1].lines[row]
            raise fault("tokens_differ", first=names[0], one=lines[0], second=names[1], other=lines[1])
    if len(sides[0]) != len(sides[1]):
        raise fault(
            "sentences_differ", first=names[0], one=len(sides[0]), second=names[1], other=len(sides[1])
        )
    if words[0] and words[1]:
        for row, pair in enumerate(zip(words[0], words[1], strict=True)):
            # A tagger may lower the case of a word or replace an unknown one, but not most of a sentence.
            if sum(a.casefold() != b.casefold() for a, b in zip(*pair, strict=True)) * 2 > len(pair[0]) + 1:
                lines = read[0].lines[row], read[1].lines[row]
                raise fault("tokens_differ", first=names[0], one=lines[0], second=names[1], other=lines[1])
    note = Phrase("data.match.tags", true=names[1], predicted=names[0])
    return _imported(words[1] or words[0], sides[1], sides[0], read[1].lines, note)
