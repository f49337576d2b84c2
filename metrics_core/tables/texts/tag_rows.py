"""Tags that run across the page, with a line for each side of a sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from metrics_core.inputs.tags import TAG
from metrics_core.tables.texts.fields import Entry, Fields, fault
from metrics_core.tables.texts.file import LayoutQuestion
from metrics_core.tables.texts.names import side_named, words_in

WORD_NAME = re.compile("tokens?|words?|form|text|sentence|词|字|词语|词元|单词|句子|文本")

_LABEL = re.compile(r"([^:=\t]{1,40})[:=](?<!\d:(?=\d))|\W{0,3}\d+[.)] ")
_INNER_LABEL = re.compile(r"(?<![\w-])(\w{1,20}+) ?[:：=]")
_ITEM = re.compile(r"""[^\s,;、|\[\]"'*]+""")
_TWO_SENTENCES = re.compile(r"\w +[\w-]+\"?[\t,] ?\"?[\w-]+ +\w")
_HEAD = 60
_MOST_LABELS = 6


class _Row(NamedTuple):
    line: int
    label: str
    # Whether a colon or a side's name sets the label apart. Any other may be a token of CoNLL.
    is_marked: bool
    tags: list[str]
    rest: str


def is_tag(item: str) -> bool:
    return bool(TAG.fullmatch(item.capitalize() if item[1:2] in ("", "-") else item))


def _side(label: str) -> str | None:
    return side_named(label, ("true", "predicted", "either"))


def _row(number: int, line: str) -> _Row:
    line = normalize("NFKC", line).strip()
    if marked := _LABEL.match(line):
        label, rest = (marked[1] or "").strip(" #*-|\"'"), line[marked.end() :]
        items = _ITEM.findall(rest)
    else:
        items = _ITEM.findall(line)
        start = next((n for n, item in enumerate(items[:4]) if is_tag(item)), 0)
        label, rest, items = " ".join(items[:start]), line, items[start:]
    is_named = bool(label and _side(label))
    has_tags = sum(map(is_tag, items)) * 2 > len(items) - is_named
    # What stands after a side's name is kept whatever it is, for the table to point at.
    has_tags |= bool(marked and is_named and items[1:])
    return _Row(number, label, bool(marked) or is_named, items if has_tags else [], rest)


def _rows(lines: Sequence[str]) -> list[_Row]:
    return [
        _row(n, part) for n, line in enumerate(lines, start=1) for part in _sides_in(line) if part.strip()
    ]


def _sides_in(line: str) -> list[str]:
    """Both sides may share a line, as in `Gold: O O; Pred: O O`."""
    starts = [found.start() for found in _INNER_LABEL.finditer(line) if _side(found[1])]
    return [line[start:stop] for start, stop in pairwise([0, *starts[1:], len(line)])]


def has_labelled_tags(lines: Sequence[str]) -> bool:
    """Whether some tags follow a label, or stand under a side's name."""
    rows = _rows(lines[:_HEAD])
    tagged = [row for row in rows if row.tags and _is_tags(row)]
    has_heading = any(not row.tags and _side(row.label or row.rest) and len(row.rest) < 15 for row in rows)
    return any(row.is_marked or (not row.label and has_heading) for row in tagged)


def _is_header(row: _Row) -> bool:
    """Whether it names several columns, where a heading names only what is below it."""
    names = _ITEM.findall(row.rest)[:20]
    has_words = any(map(WORD_NAME.fullmatch, words_in(row.rest))) and not row.rest.endswith(":")
    sides = {_side(name) for name in names} - {None}
    return not (row.tags or row.label) and ({"true", "predicted"} <= sides or (has_words and bool(sides)))


def _words(rows: Sequence[_Row], tags: Sequence[_Row]) -> list[Entry]:
    """Each sentence's tokens, if lines without tags have as many, in order."""
    found: list[Entry] = []
    for row in rows:
        if not row.tags and len(found) < len(tags) and not _side(row.label) and re.search(r"\w", row.rest):
            readings = [row.rest.split(), _ITEM.findall(row.rest)]
            if not row.label:
                readings += [words[1:] for words in readings if WORD_NAME.match("".join(words[:1]).lower())]
            if not row.rest.isascii():
                readings.append(list("".join(row.rest.split())))
            found += [words for words in readings if len(words) == len(tags[len(found)].tags)][:1]
    return found if len(found) == len(tags) else []


def _fields(sides: dict[str, list[_Row]], rows: Sequence[_Row]) -> Fields:
    (name, first), *others = sides.items()
    for second, other in others:
        if len(other) != len(first):
            raise fault("tag_lines", first=name, one=len(first), second=second, other=len(other))
    columns: dict[str, list[Entry]] = {name: [row.tags for row in side] for name, side in sides.items()}
    if words := _words(rows, first):
        columns = {"tokens": words} | columns
    return Fields(list(columns), list(columns.values()), [row.line for row in first])


def _by_label(rows: Sequence[_Row]) -> dict[str, list[_Row]]:
    """The lines of each label. One with none, or with only a sentence's number, takes the label above."""
    sides: dict[str, list[_Row]] = {}
    # `last` is a line whose tags the next may continue: a wrapped one, or one of a column.
    heading, last = "", -1
    for row in rows:
        title = row.label or ("" if row.tags else row.rest.strip("#* "))
        if _side(title) and len(title) < 40:
            heading = title
        if not row.tags or (all(map(WORD_NAME.fullmatch, words_in(row.label) or [""])) and not _is_tags(row)):
            continue
        is_own = words_in(row.label) and not (heading and re.search(r"\d", row.label) and title != heading)
        side = sides.setdefault(row.label if is_own else heading, [])
        if side and not row.is_marked and not row.label and last == row.line - 1:
            side[-1].tags.extend(row.tags)
        else:
            side.append(row._replace(tags=list(row.tags)))
        is_continued = bool(row.label) or last == row.line - 1 or (bool(heading) and len(row.tags) == 1)
        last = row.line if is_continued else -1
    # The numbers in "Gold 1" and "Gold 2" count sentences, and those in "Model 1" and "Model 2" do not.
    merged: dict[str, list[_Row]] = {}
    for label, side in sides.items():
        merged.setdefault(" ".join(words_in(label)).capitalize(), []).extend(side)
    is_numbered = len(merged) < len(sides) and len(set(map(len, merged.values()))) == 1
    return {name: sorted(side) for name, side in merged.items()} if is_numbered else sides


def _is_tags(row: _Row) -> bool:
    return all(map(TAG.fullmatch, row.tags))


def _unlabelled(tagged: list[_Row], rows: Sequence[_Row], layout: str) -> Fields | None:
    """Nothing says whether such lines hold both sides, unless each pair is under its tokens."""
    widths, half = [len(row.tags) for row in tagged], len(tagged) // 2
    pairs = {"alternate": (tagged[::2], tagged[1::2]), "halves": (tagged[:half], tagged[half:])}
    fitting = [
        name
        for name, (true, predicted) in list(pairs.items())[:half]
        if [len(row.tags) for row in true] == [len(row.tags) for row in predicted]
    ]
    if "alternate" in fitting and _words(rows, tagged[::2]):
        layout = layout or "alternate"
    elif set(widths) == {2} and (len(tagged) != 2 or tagged[0].tags[1] == tagged[1].tags[0]):
        return None
    if layout in fitting:
        return _fields(dict(zip(("y_true", "y_pred"), pairs[layout], strict=True)), rows)
    if layout == "conll":
        return None
    choices = [*fitting, *["conll"] * (len(set(widths)) == 1 < len(widths) and widths[0] < 4)]
    if choices and layout != "one_side":
        raise LayoutQuestion("tags", [*choices, "one_side"])
    return _fields({"tags": tagged}, rows)


def tags_across(lines: Sequence[str], layout: str) -> Fields | None:
    """A column for each label, with a list of tags for each sentence. None if the tags run down the page."""
    head = _rows(lines[:_HEAD])
    tagged = [row for row in head if row.tags]
    tokens = {row.label for row in tagged if row.label and not row.is_marked}
    is_named = all(_side(row.label) for row in tagged)
    if not tagged or len(tokens) > _MOST_LABELS or (not is_named and any(map(_is_header, head))):
        return None
    if tokens and (layout == "conll" or any(len(row.tags) < 3 or "B-NP" in row.tags for row in tagged)):
        return None
    if not is_named and any(_TWO_SENTENCES.search(row.rest[:2_000]) for row in tagged):
        return None
    is_column = all(len(row.tags) == 1 for row in tagged)
    if is_column and not any(_side(row.label or row.rest) for row in head):
        return None
    if head[4:] and all(len(row.tags) == 2 and not row.label for row in head):
        return None
    rows = _rows(lines)
    sides = _by_label(rows)
    if list(sides) == [""]:
        is_pairs = layout == "one_side" and all(len(row.tags) == 2 for row in sides[""])
        return None if is_pairs else _unlabelled(sides[""], rows, layout)
    if not sides or "" in sides:
        return None
    if tokens and not any(map(_side, sides)):
        if len(sides) > 3 or len(set(map(len, sides.values()))) > 1 or len(sides) == 1:
            return None
        if layout != "labelled":
            raise LayoutQuestion("tags", ["labelled", "conll"])
    return _fields(sides, rows)
