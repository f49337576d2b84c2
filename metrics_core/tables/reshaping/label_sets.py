"""Cells that hold several labels, as lists or with a separator, to a column of 0 and 1 for each label."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.inputs.typed import are_numbers, looks_numeric, tidy
from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import MOST_CLASSES, require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.derived import Derived, table_in, titles, with_derived
from metrics_core.tables.roles.class_names import ClassNames
from metrics_core.tables.roles.names import own_words
from metrics_core.tables.roles.role import Role, RoleError, columns_of, title, without_stray_scores
from metrics_core.tables.roles.samples import Sample

# Each with its full-width forms, in the order in which they are tried.
_SEPARATORS = {"|": "|｜", ";": ";；", "、": "、", ",": ",，", " ": " \u3000"}
_SELDOM_IN_NAMES = ("|", ";", "、")
_JUDGED = 5_000
_LIST = re.compile(
    r"(?:[\w.]+\((?=[\[{]))?(?:\[(.*)\]|\{(.*)\})(?:(?:, *dtype=.*)?\))?|(?:c|set)?\((.*)\)", re.S
)
_INTERVAL = re.compile(r"[\[(][-+\w.]+, ?[-+\w.]+[\])]")
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,，、;'"\s][^,，、;]*""")
_NUMPY_SCALAR = re.compile(r"""np\.\w+\(('[^']*'|"[^"]*"|[^()]*)\)""")


def _list_items(text: str) -> list[str] | None:
    """The items of a cell written as a list, set or tuple."""
    if not text.endswith(("]", "}", ")")) or not (match := _LIST.fullmatch(text)):
        return None
    inner = _NUMPY_SCALAR.sub(r"\1", match[match.lastindex or 1])
    if all(map(looks_numeric, pieces := inner.replace(",", " ").split())):
        return pieces
    return [_unquoted(item.strip()) for item in _ITEM.findall(inner)]


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    # JSON writes Chinese as \u escapes.
    is_escaped = re.fullmatch(r"""(?:[^\\\n\r\0]|\\['"\\]|\\u[0-9a-fA-F]{4})*""", item) and "\\" in item
    return str(ast.literal_eval(item)) if is_escaped else item[1:-1]


def _pieces(text: str, separator: str) -> list[str]:
    for form in _SEPARATORS.get(separator, "")[1:]:
        text = text.replace(form, separator)
    return [piece for part in text.split(separator) if (piece := tidy(part))]


def _labels_in(text: str, separator: str | None, has_lists: bool) -> list[str]:
    items = _list_items(text) if has_lists else None
    if items is None:
        items = _pieces(text, separator) if separator else [text]
    return [re.sub(r"^(-?\d+)\.0*$", r"\1", label) for item in items if (label := tidy(item))]


def _are_lists(texts: Sequence[str]) -> bool:
    bracketed = [text for text in texts if text.startswith(("[", "(", "{")) or _LIST.fullmatch(text)]
    is_binned = any(_INTERVAL.fullmatch(text) and _list_items(text) is None for text in bracketed)
    lists = [text for text in bracketed if _list_items(text) is not None]
    # One class may be called `[PAD]` or `(none)`.
    return not is_binned and (len(lists) * 2 >= len(texts) or any("," in text for text in lists))


def _is_separator(separator: str, true: Sequence[str], texts: Sequence[str]) -> bool | None:
    """Whether it parts labels, or None if it may as well be part of a class's name."""
    cells = [_pieces(text, separator) for text in texts if not _INTERVAL.fullmatch(text)]
    several = [cell for cell in cells if len(cell) > 1]
    if not several or (separator == "," and all(map(looks_numeric, texts))):
        return False
    alone = {cell[0] for cell in cells if len(cell) == 1}
    orders = Counter(frozenset(cell) for cell in {tuple(cell) for cell in several})
    is_combined = any(alone.issuperset(cell) for cell in several)
    if max(orders.values()) > 1 or all(piece.isdecimal() for cell in cells for piece in cell):
        return True
    if separator != " ":
        counts = Counter(piece for cell in cells for piece in set(cell))
        if max(counts.values()) == 1:
            return False
        is_varied = len(set(map(len, cells))) > 1
        return True if is_combined or (is_varied and separator in _SELDOM_IN_NAMES) else None
    # Most names with a space are one class, so only words that recombine raise the question.
    has_moved = not {cell[0] for cell in several}.isdisjoint(piece for cell in several for piece in cell[1:])
    is_nested = any(members - {piece} in orders for members in orders for piece in members)
    known = {piece for text in true for piece in _pieces(text, separator)}
    is_new = any(known.issuperset(_pieces(text, separator)) for text in set(texts) - set(true))
    is_tagged = any("_" in piece for cell in several for piece in cell)
    return None if is_combined or has_moved or is_nested or is_new or is_tagged else False


def _separator_in(true: Sequence[str], texts: Sequence[str]) -> tuple[str | None, bool]:
    """The separator, and whether the cells settle it."""
    for separator, forms in _SEPARATORS.items():
        holding = [text for text in texts if any(form in text for form in forms)]
        if holding and (verdict := _is_separator(separator, true, texts)) is not False:
            return separator, bool(verdict)
    return None, True


def _with_commas(parsed: Parsed, used: Sequence[int], wanted: str) -> Parsed:
    """Undoes the reading of `1,2` as 1.2, where the cells are sets of numbered classes or may well be."""
    table, roles = table_in(parsed), list(parsed.roles)
    truth, notes = roles[used[0]], [note for note in table.notes if note.key != "files.note.decimal_comma"]
    is_open = truth.separator is None and wanted == "classes"
    if len(notes) == len(table.notes) or not (is_open or truth.separator == ","):
        return parsed
    cells = [
        re.split("[.,]", text) for n in used for text in table.columns[n].first_distinct(_JUDGED) if text
    ]
    if is_open and not (Sample(table.columns[used[0]]).has_fractions and _are_numbered_sets(cells)):
        return parsed
    # No number has two commas.
    roles[used[0]] = replace(truth, separator=",", is_guess=is_open and max(map(len, cells)) < 3)
    if roles[used[0]].is_guess:
        return replace(parsed, roles=roles)
    columns = list(table.columns)
    for n in used:
        texts, codes = columns[n].distinct()
        columns[n] = Column.of_codes([text.replace(".", ",") for text in texts], codes)
    has_decimals = any(Sample(column).has_fractions for n, column in enumerate(columns) if n not in used)
    table = replace(table, columns=columns, notes=table.notes if has_decimals else notes)
    return replace(parsed, content=table, roles=roles)


def _are_numbered_sets(cells: Sequence[Sequence[str]]) -> bool:
    """Whether each cell has distinct whole numbers, and one that follows a comma also starts a cell."""
    are_whole = all(re.fullmatch(r"0|[1-9]\d*", piece) for cell in cells for piece in cell)
    recurs = not {cell[0] for cell in cells}.isdisjoint(piece for cell in cells for piece in cell[1:])
    return are_whole and recurs and all(len(set(cell)) == len(cell) for cell in cells)


def with_label_sets(parsed: Parsed, wanted: str = "") -> Parsed:
    """Where the cells leave it open whether they are label sets, the truth is marked as a guess."""
    table, roles = table_in(parsed), parsed.roles
    used = [*columns_of(roles, "truth"), *columns_of(roles, "prediction")]
    if len(columns_of(roles, "truth")) != 1 or any(roles[n].is_guess for n in used):
        return parsed
    if not columns_of(roles, "prediction", "score") and not roles[used[0]].separator:
        return parsed
    parsed = _with_commas(parsed, used, wanted)
    table, roles = table_in(parsed), parsed.roles
    if roles[used[0]].is_guess:
        return parsed
    separator, sample = roles[used[0]].separator, Sample(table.columns[used[0]])
    is_measured = sample.is_measured or (sample.is_numeric and not sample.repeats and len(table) > 200)
    if separator == "" or (separator is None and (parsed.calls or is_measured)):
        return parsed
    firsts = [table.columns[n].first_distinct(_JUDGED) for n in used]
    judged = list(dict.fromkeys(text for texts in firsts for text in texts if text))
    has_lists = bool(judged) and _are_lists(judged)
    if separator is None:
        bare = [text for text in judged if not has_lists or _list_items(text) is None]
        separator, is_settled = _separator_in(firsts[0], bare)
        has_repeats = has_lists and any(len(set(i)) < len(i) for t in judged if (i := _list_items(t)))
        if has_repeats or not (is_settled or has_lists):
            asked = replace(roles[used[0]], separator=separator or ",", is_guess=True)
            return replace(parsed, roles=[asked if n == used[0] else role for n, role in enumerate(roles)])
    if separator is None and not has_lists:
        return parsed
    cells = [table.columns[n].distinct() for n in used]
    sets = [[_labels_in(text, separator, has_lists) for text in texts] for texts, _ in cells]
    for n, (texts, codes) in zip(used, cells, strict=True):
        broken = (
            k for k, text in enumerate(texts) if text.startswith(("[", "{")) and _list_items(text) is None
        )
        if has_lists and (code := next(broken, None)) is not None:
            line = int(table.lines[np.argmax(codes == code)])
            raise RoleError(
                "broken_list", line=line, name=Label(title(table, n)), text=Label(texts[code][:40])
            )
    return _spread(parsed, used, sets)


def _spread(parsed: Parsed, used: Sequence[int], sets: Sequence[Sequence[list[str]]]) -> Parsed:
    """`sets` has, for each used column, the labels of each of its distinct texts."""
    table, roles, names = table_in(parsed), list(parsed.roles), titles(table_in(parsed), used)
    codes = [table.columns[n].distinct()[1] for n in used]
    if all(len(members) == 1 for column in sets for members in column):
        single = [
            (title(table, n), Column.of_codes([m[0] for m in column], rows), replace(roles[n], separator=""))
            for n, column, rows in zip(used, sets, codes, strict=True)
        ]
        return with_derived(parsed, used, single, Phrase("roles.note.one_label", names=names))
    found = {label for column in sets for members in column for label in members}
    if not 0 < len(found) <= MOST_CLASSES:
        raise RoleError("many_labels" if found else "no_labels", names=names, limit=f"{MOST_CLASSES:,}")
    is_counted = are_numbers(found) and all(re.fullmatch(r"-?\d{1,15}", label) for label in found)
    labels = sorted(found, key=int) if is_counted else sorted(found)
    require_shape(len(table), len(table.columns) + len(labels) * len(used))
    places = {label: place for place, label in enumerate(labels)}
    added: list[Derived] = []
    for n, column, rows in zip(used, sets, codes, strict=True):
        marks = np.zeros((len(labels), len(column)), np.uint8)
        for code, members in enumerate(column):
            marks[[places[label] for label in members], code] = 1
        added += [
            (
                f"{title(table, n)}: {label}",
                Column.of_codes(["0", "1"], marks[place].take(rows)),
                Role(roles[n].kind, roles[n].model, label),
            )
            for label, place in places.items()
        ]
    _match_scores(parsed, roles, labels)
    note = Phrase("roles.note.label_sets", names=names, count=len(labels))
    parsed = with_derived(replace(parsed, roles=roles), used, added, note)
    return replace(parsed, roles=without_stray_scores(parsed.roles))


def _match_scores(parsed: Parsed, roles: list[Role], labels: Sequence[str]) -> None:
    """The labels are known only now, so the columns of scores are matched to them afresh."""
    table, finder = table_in(parsed), ClassNames(labels)
    for n in columns_of(roles, "score", "ignore") if table.has_header else ():
        found = finder.split(table.names[n])
        if found and (roles[n].kind == "score" or (not found[1] and Sample(table.columns[n]).has_fractions)):
            roles[n] = Role("score", own_words(found[1]), found[0])
