"""Cells that hold a list of numbers, spread over columns, and one-hot columns gathered into one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.derived import Derived, table_in, titles, with_derived
from metrics_core.tables.roles.role import Role, RoleError, columns_of, title
from metrics_core.tables.roles.samples import Sample, classes_of, loose_label
from metrics_core.tables.table import Table

_WRAPPING = re.compile(r"[A-Za-z][\w.]*\(|\b\w+=[^\s,)]*")
_PUNCTUATION = str.maketrans("[](),", "     ")
_END = "\x01"
_BLOCK = 50_000


def _numbers_in(texts: Sequence[str]) -> list[str]:
    """The numbers of all the cells, with `_END` after each cell's."""
    text = f" {_END} ".join(texts) + f" {_END}"
    return (_WRAPPING.sub(" ", text) if "(" in text else text).translate(_PUNCTUATION).split()


def _width(text: str) -> int:
    return len(_numbers_in([text])) - 1


def _spread(table: Table, n: int) -> list[Column]:
    column = table.columns[n]
    width = _width(Sample(column).filled[0])
    require_shape(len(table), len(table.columns) + width)
    parts: list[list[str]] = [[] for _ in range(width)]
    for start in range(0, len(table), _BLOCK):
        texts = column.window(range(start, min(start + _BLOCK, len(table))))
        numbers = _numbers_in(texts)
        if numbers[width :: width + 1] != [_END] * len(texts) or len(numbers) != len(texts) * (width + 1):
            row = next((row for row, text in enumerate(texts) if _width(text) != width), 0)
            line = int(table.lines[start + row])
            raise RoleError("uneven_lists", line=line, name=Label(title(table, n)), count=width)
        for place, part in enumerate(parts):
            part += numbers[place :: width + 1]
    return [Column(part) for part in parts]


def _with_columns(
    parsed: Parsed, columns: Sequence[int], labels: Sequence[str | None], note: Phrase
) -> Parsed:
    table, roles = table_in(parsed), parsed.roles
    added = [
        (f"{title(table, n)}: {label or 1}", column, Role(roles[n].kind, roles[n].model, label))
        for n in columns
        for label, column in zip(labels, _spread(table, n), strict=True)
    ]
    return with_derived(parsed, columns, added, note)


def with_true_vectors(parsed: Parsed, wanted: str) -> Parsed:
    """`[0, 1, 1]` marks three labels and `[1.5, 2]` holds two outputs, where `[0, 2]` is a label set."""
    table, roles = table_in(parsed), parsed.roles
    truth, outputs = columns_of(roles, "truth"), columns_of(roles, "prediction", "score")
    if len(truth) != 1 or roles[truth[0]].separator is not None or any(r.is_guess for r in roles):
        return parsed
    if not outputs or not (true := Sample(table.columns[truth[0]])).is_number_list:
        return parsed
    samples = {n: sample for n in truth + outputs if (sample := Sample(table.columns[n])).is_number_list}
    widths = {_width(text) for sample in samples.values() for text in sample.texts}
    cells = [_numbers_in([text])[:-1] for text in true.texts]
    is_vector = (
        wanted in ("numbers", "relevance")
        or true.has_fraction_lists
        or {loose_label(number) for cell in cells for number in cell} <= {"0", "1"}
        or any(len(set(cell)) < len(cell) for cell in cells)
    )
    if len(widths) != 1 or not is_vector:
        return parsed
    (width,) = widths
    labels = [str(place) for place in range(width)] if width > 1 else [None]
    note = Phrase("roles.note.vectors", names=titles(table, list(samples)), count=width)
    return _with_columns(parsed, list(samples), labels, note)


def with_output_vectors(parsed: Parsed) -> Parsed:
    """As in scikit-learn, a list of scores follows the sorted classes."""
    table, truth = table_in(parsed), columns_of(parsed.roles, "truth")
    for n in columns_of(parsed.roles, "prediction", "score") if truth else ():
        role, sample = parsed.roles[n], Sample(table.columns[n])
        if role.is_guess or parsed.roles[truth[0]].is_guess or not sample.is_number_list:
            continue
        width, name = _width(sample.filled[0]), Label(title(table, n))
        if width == 1 and (role.kind == "score" or sample.has_fraction_lists):
            parsed = _with_columns(parsed, [n], [None], Phrase("roles.note.vectors", names=name, count=1))
        elif role.kind == "score":
            labels = _score_labels(parsed, n, width)
            note = Phrase("roles.note.score_lists", name=name, classes=listed(labels))
            parsed = _with_columns(parsed, [n], labels, note)
    return parsed


def classes_for(truth: Column, width: int) -> list[str]:
    """The classes of unnamed columns of scores, which may number classes that no row has."""
    classes, numbers = classes_of(truth) or [], [str(place) for place in range(width)]
    return numbers if classes and set(classes) <= set(numbers) else classes


def _score_labels(parsed: Parsed, n: int, width: int) -> list[str]:
    table, roles = table_in(parsed), parsed.roles
    truth = columns_of(roles, "truth")
    labels = (
        [roles[m].label or "" for m in truth] if truth[1:] else classes_for(table.columns[truth[0]], width)
    )
    if len(labels) != width:
        raise RoleError("score_count", name=Label(title(table, n)), width=width, count=len(labels))
    own = [m for m in columns_of(roles, "prediction") if roles[m].model == roles[n].model]
    if truth[1:] or not own:
        return labels
    # Some tools order the classes by frequency. The predictions show which is which.
    places = [
        (int(np.argmax(Column(_numbers_in([text])[:-1]).numbers().values)), label)
        for text, label in zip(
            Sample(table.columns[n]).texts, Sample(table.columns[own[0]]).labels, strict=True
        )
        if _width(text) == width
    ]
    by_place, spelled = dict(places), {loose_label(label): label for label in labels}
    if len(set(places)) == width == len(by_place) and set(by_place.values()) == set(spelled):
        return [spelled[by_place[place]] for place in range(width)]
    return labels


def _hot_places(table: Table, columns: Sequence[int]) -> Array | None:
    """The place of each row's 1, if every row has one and is otherwise 0."""
    if not all(Sample(table.columns[n]).classes <= {"0", "1"} for n in columns[:20]):
        return None
    places, totals = np.zeros(len(table), np.int32), np.zeros(len(table), np.int32)
    for place, n in enumerate(columns):
        texts, codes = table.columns[n].distinct()
        marks = [{"0": 0, "1": 1}.get(loose_label(text), 2) for text in texts[:10]]
        if len(texts) > len(marks):
            return None
        totals += (marked := np.array(marks, np.int32).take(codes))
        places += marked * place
    return places if (totals == 1).all() else None


def with_one_hot_classes(parsed: Parsed) -> Parsed:
    """One-hot truth beside a score for each class. Without scores it may be labels, and is left as it is."""
    table, roles = table_in(parsed), parsed.roles
    truth, scores = columns_of(roles, "truth"), columns_of(roles, "score")
    if len(truth) < 2 or not scores or any(role.is_guess for role in roles):
        return parsed
    labels = [roles[n].label or str(place) for place, n in enumerate(truth)]
    sides: dict[tuple[str, str], list[int]] = {}
    for n in columns_of(roles, "truth", "prediction", "score"):
        sides.setdefault((roles[n].kind, roles[n].model), []).append(n)
    added: list[Derived] = []
    for (kind, model), columns in sides.items():
        own = [roles[n].label or label for n, label in zip(columns, labels, strict=False)]
        if len(columns) != len(labels) or sorted(own) != sorted(labels):
            return parsed
        if kind == "score":
            roles = [
                Role("score", model, own[columns.index(n)]) if n in columns else r
                for n, r in enumerate(roles)
            ]
        elif (places := _hot_places(table, columns)) is None:
            return parsed
        else:
            role = Role(roles[columns[0]].kind, model, separator="")
            name = "y_true" if kind == "truth" else f"y_pred {model}".strip()
            added.append((name, Column.of_codes(own, places), role))
    note = Phrase("roles.note.one_hot", names=titles(table, truth))
    return with_derived(replace(parsed, roles=roles), columns_of(roles, "truth", "prediction"), added, note)
