"""Confusion matrices with no headings: a bare square of numbers, or TP, FP, FN and TN by name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.locales import Code, Phrase
from metrics_core.tables.formats.wanted import wanted_kind
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts

MOST_MATRIX_CLASSES = 30
_MOST_MENTIONS = 60
_COUNT = re.compile(r"(\d{1,15}|\d{1,3}(?:,\d{3}){1,4})(?:\.0*)?")
_OUTCOMES = {
    "TP": r"tp|true[ _-]?pos(?:itives?)?|真正例|真正类|真阳性?",
    "FP": r"fp|false[ _-]?pos(?:itives?)?|假正例|假正类|假阳性?",
    "FN": r"fn|false[ _-]?neg(?:atives?)?|假[负反][例类]|假阴性?",
    "TN": r"tn|true[ _-]?neg(?:atives?)?|真[负反][例类]|真阴性?",
}
_OUTCOME = rf"(?<![a-z_])(?:{'|'.join(_OUTCOMES.values())})(?![a-z_])"
_NUMBER = r"(?<![\d.])(\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?!\d|\.\d| *[-+*/%] *[\w(]|%)"
_NAME_FIRST = re.compile(
    rf"(?i)({_OUTCOME})[)）\"'*]{{0,3}}(?: ?[(（]\w\w[)）])?[ \t*]{{0,20}}"
    r"[=:：＝,|为]?[ \t*]{0,20}" + _NUMBER + r"(?![,\t;|]\d)"
)
# A row of a table that has a column of outcomes: three cells or more, and no sign that names a count.
_OUTCOME_CELL = re.compile(
    r"(?im)^(?=(?:[^\s,;|]++[ \t,;|]++){2}[^\s,;|])[^=:：(\n]*?\b[tf][pn]\b[^=:：(\n]*+$"
)
_NUMBER_FIRST = re.compile(rf"(?i){_NUMBER} ?[(（]?({_OUTCOME})")


def count_in(text: str) -> int | None:
    match = _COUNT.fullmatch(text)
    return int(match[1].replace(",", "")) if match else None


def is_matrix_name(name: str) -> bool:
    return bool(
        re.search(r"(?i)confusion|(?<![a-z])(?:cm|c(?:on|n)?f_?m(?:at(?:rix)?|x)?)(?![a-z])|混淆", name)
    )


def counts_of(
    classes: Sequence[str],
    rows: Sequence[Sequence[int]],
    is_assumed: bool = False,
    notes: Sequence[Phrase] = (),
) -> Counts:
    if len(classes) > MOST_MATRIX_CLASSES:
        raise refusal("large_matrix", limit=MOST_MATRIX_CLASSES)
    return Counts(tuple(classes), tuple(tuple(map(str, row)) for row in rows), is_assumed, tuple(notes))


def bare_counts(cells: Sequence[Sequence[str]], is_claimed: bool = False) -> Counts | None:
    """Unless something `is_claimed` to be a confusion matrix, 0s and 1s alone are taken for labels."""
    if len(cells) < 2 or any(len(row) != len(cells) for row in cells):
        return None
    rows = [[count for cell in row if (count := count_in(cell)) is not None] for row in cells]
    if any(len(row) != len(cells) for row in rows):
        if is_claimed:
            raise refusal("not_counts")
        return None
    if not is_claimed and max(map(max, rows)) <= 1:
        return None
    notes = []
    if (
        len(rows) > 2
        and rows[-1][-1]
        and all(sum(line) == 2 * line[-1] for line in [*rows, *zip(*rows, strict=True)])
    ):
        rows, notes = [row[:-1] for row in rows[:-1]], [Phrase("reading.note.totals")]
    return counts_of([str(n) for n in range(len(rows))], rows, True, notes)


def are_shares(cells: Sequence[Sequence[str]], wanted: str) -> bool:
    """Whether it is a normalised confusion matrix. To a metric of scores, it would be probabilities."""
    texts = [cell for row in cells for cell in row]
    is_square = len(cells) > 1 and all(len(row) == len(cells) for row in cells)
    if wanted_kind(wanted) != "classes" or not is_square or all(count_in(x) is not None for x in texts):
        return False
    if not all(re.fullmatch(r"(?:\d++\.?\d*+|\.\d++)%?", text) for text in texts):
        return False
    rows = [[float(cell.rstrip("%")) for cell in row] for row in cells]
    sums = [*map(sum, rows)], [*map(sum, zip(*rows, strict=True))], [sum(map(sum, rows))]
    return any(all(abs(total / whole - 1) < 0.025 for total in side) for side in sums for whole in (1, 100))


def with_classes(counts: Counts, lists: Sequence[Sequence[object]]) -> Counts:
    """The classes take their names from the one list beside the matrix, if it has a name for each."""
    names = tuple(dict.fromkeys(map(str, lists[0]))) if len(lists) == 1 else ()
    return replace(counts, classes=names) if len(names) == len(counts.classes) else counts


def outcome_counts(text: str) -> Counts | None:
    """The matrix of a text that gives TP, FP, FN and TN. Class 1 is the positive one."""
    if len(names := re.findall(_OUTCOME, text, re.IGNORECASE)) < 3 or re.search(r"\+=|\[\s*[\d\[]", text):
        return None
    is_column = len(_OUTCOME_CELL.findall(text)) == len(names)
    if is_column or len(names) > _MOST_MENTIONS:
        return None
    readings = [
        _in_a_row(text),
        _NAME_FIRST.findall(text),
        [pair[::-1] for pair in _NUMBER_FIRST.findall(text)],
    ]
    pairs = max(readings, key=lambda pairs: len({_outcome(name) for name, _ in pairs}))
    found: dict[str, int] = {}
    is_repeated = False
    for name, number in pairs:
        if found.setdefault(_outcome(name), count := int(number.replace(",", ""))) != count:
            is_repeated = True
    # With no sign to tie names to counts, anything short of one count for each outcome is a table.
    is_whole = len(found) == len(_OUTCOMES) and not is_repeated and max(found.values()) > 1
    if len(found) < 3 or not (is_whole or re.search("[=:：]", text) or readings[0]):
        return None
    if is_repeated:
        raise refusal("several_matrices")
    for name in _OUTCOMES.keys() - found.keys():
        raise refusal("missing_outcome", name=Code(name))
    return counts_of(["0", "1"], [[found["TN"], found["FP"]], [found["FN"], found["TP"]]])


def _outcome(name: str) -> str:
    return next((key for key, pattern in _OUTCOMES.items() if re.fullmatch(pattern, name, re.IGNORECASE)), "")


def _in_a_row(text: str) -> list[tuple[str, str]]:
    """Names side by side, and then their numbers, as in a table or in `tn, fp, fn, tp = 5, 1, 2, 4`."""
    if not (heading := re.search(rf"(?i)(?:{_OUTCOME}[\"', \t;|]{{0,20}}){{3,4}}", text)):
        return []
    names = re.findall(_OUTCOME, heading[0], re.IGNORECASE)
    rest = text[heading.end() :]
    rows = [
        row
        for line in rest.split("\n")
        if len(row := re.findall(r"(?<![\w.])\d{1,15}(?![\w.])", line)) >= len(names)
    ]
    if any(len(row) > len(names) + 1 for row in rows) or not rows:
        return []
    if len(rows) > 1:
        raise refusal("several_matrices")
    # One more number is taken only for pandas' index.
    is_fit = len(rows[0]) == len(names) or (rows[0][0] == "0" and not rest.split("\n")[0].strip())
    return list(zip(names, rows[0][-len(names) :], strict=True)) if is_fit else []
