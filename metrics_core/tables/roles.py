"""What each column of a table is for, proposed from names and values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from metrics_core.inputs.typed import TypingError, are_numbers, looks_numeric, parse_label
from metrics_core.tables.column import Column
from metrics_core.tables.limits import MOST_CLASSES
from metrics_core.tables.names import kinds, own_words, role_in, words
from metrics_core.tables.table import Table

Kind = Literal["ignore", "truth", "prediction", "score", "weight", "group", "coordinate"]
KINDS: tuple[Kind, ...] = ("ignore", "truth", "prediction", "score", "weight", "group", "coordinate")
_SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Role:
    """`label` is the class that a score belongs to, or None while that is not settled."""

    kind: Kind = "ignore"
    model: str = ""
    label: str | None = None
    # Whether it was taken from the column's position alone.
    is_guess: bool = False


def is_numeric(column: Column) -> bool:
    sample = [text for text in column.head(_SAMPLE) if text]
    return sum(map(looks_numeric, sample)) * 2 > len(sample)


def has_fractions(column: Column) -> bool:
    if not is_numeric(column):
        return False
    values = column.numbers().values
    # The first rows nearly always settle it.
    return any((np.abs(part - np.rint(part)) > 0).any() for part in (values[:100], values))


def classes_of(column: Column) -> list[str] | None:
    """The sorted classes that a column spells, or None if it holds measurements or too many."""
    if has_fractions(column) or len(texts := column.distinct()[0]) > 2 * MOST_CLASSES:
        return None
    as_numbers, labels = are_numbers(texts), set()
    for text in texts:
        try:
            labels.add(parse_label(text, as_numbers))
        except TypingError:
            continue
    return [str(label) for label in sorted(labels)]


class ClassNames:
    """Finds a class in the name of a column, as in `VF`, `p_cat`, `lr_proba_1` or `P(cat)`."""

    def __init__(self, classes: Sequence[str]) -> None:
        self.exact = set(classes)
        spellings = Counter(tuple(words(name)) for name in classes)
        self.by_words = {key: name for name in classes if (key := tuple(words(name))) and spellings[key] == 1}
        if self.exact == {"0", "1"}:
            self.by_words |= {("false",): "0", ("true",): "1", ("0.0",): "0", ("1.0",): "1"}

    def split(self, name: str) -> tuple[str, list[str]] | None:
        """The class, and the words around it."""
        if name in self.exact:
            return name, []
        for cut in range(1, len(name)):
            if name[cut:] in self.exact and name[cut - 1] in "_ .:" and "score" in kinds(name[:cut]):
                return name[cut:], words(name[:cut])
        parts = words(name)
        if (
            parts
            and parts[-1][-1].isdigit()
            and parts[-1].rstrip("0123456789") in ("p", "prob", "proba", "score", "class")
        ):
            stem = parts[-1].rstrip("0123456789")
            parts = (
                parts if tuple(parts[-1:]) in self.by_words else [*parts[:-1], stem, parts[-1][len(stem) :]]
            )
        for size in range(len(parts), 0, -1):
            for inside, around in (parts[-size:], parts[:-size]), (parts[:size], parts[size:]):
                if tuple(inside) in self.by_words:
                    return self.by_words[tuple(inside)], around
        return None


def propose(table: Table, truth: Sequence[int] = (), taken: Sequence[int] = ()) -> list[Role]:
    """A role for each column. `truth` fixes the true values, and `taken` columns cannot be them."""
    named = [
        role_in(name) if table.has_header else _unnamed_role(table, n) for n, name in enumerate(table.names)
    ]
    named = [
        ("prediction" if role in (None, "truth", "answer") else role) if n in taken else role
        for n, role in enumerate(named)
    ]
    truth = truth or _truth_columns(table, named)
    is_guess = False
    if not truth:
        spare = [n for n, role in enumerate(named) if role is None and not is_row_number(table.columns[n])]
        spare = spare or [n for n, role in enumerate(named) if role is None]
        has_prediction = "prediction" in named or "score" in named
        truth, is_guess = spare[:1], len(spare) != 1 or not has_prediction
    classes = classes_of(table.columns[truth[0]]) if len(truth) == 1 else None
    finder = ClassNames(classes or ())
    outputs = [own_words(words(table.names[n])) for n in truth] if len(truth) > 1 else []
    roles = [
        Role("truth", is_guess=is_guess) if n in truth else _role(table, n, named[n], finder, outputs)
        for n in range(len(named))
    ]
    roles = _with_siblings(table, roles, classes or [])
    if not any(role.kind in ("prediction", "score") for role in roles):
        spare = [n for n, role in enumerate(roles) if role.kind == "ignore" and named[n] in (None, "answer")]
        spare = [n for n in spare if not is_row_number(table.columns[n])] or spare
        for n in spare[:1]:
            kind: Kind = "score" if _reads_as_score(table.columns[n], classes) else "prediction"
            roles[n] = Role(kind, is_guess=is_guess or len(spare) > 1)
    return [settled(role, classes) for role in roles]


def settled(role: Role, classes: Sequence[str] | None) -> Role:
    """With classes 0 and 1, or −1 and 1, a lone score is that of 1, as everywhere else."""
    is_plain = classes is not None and list(classes) in (["0", "1"], ["-1", "1"])
    return replace(role, label="1") if role.kind == "score" and role.label is None and is_plain else role


def _unnamed_role(table: Table, n: int) -> str | None:
    return "score" if table.names[n].startswith("y_score") else None


def is_row_number(column: Column) -> bool:
    head = column.head(_SAMPLE)
    return len(head) > 3 and any(head == [str(n + start) for n in range(len(head))] for start in (0, 1))


def _reads_as_score(column: Column, classes: Sequence[str] | None) -> bool:
    if classes is None or len(classes) != 2 or not is_numeric(column):
        return False
    return not are_numbers(classes) or (has_fractions(column) and list(classes) in (["0", "1"], ["-1", "1"]))


def _truth_columns(table: Table, named: list[str | None]) -> list[int]:
    for strength in "truth", "answer":
        found = [n for n, role in enumerate(named) if role == strength]
        parts = [own_words(words(table.names[n])) for n in found]
        if len(found) == 1 or (found and all(parts) and len(set(parts)) == len(parts)):
            return found
        if found:
            # Two columns with equal claim: neither is taken on trust.
            named[:] = [None if role == strength else role for role in named]
            return []
    return []


def _role(table: Table, n: int, named: str | None, finder: ClassNames, outputs: list[str]) -> Role:
    name, column = table.names[n], table.columns[n]
    if (found := finder.split(name) if table.has_header or named else None) and is_numeric(column):
        label, around = found
        said = kinds(" ".join(around))
        if (
            not around
            or "score" in said
            or (said & {"prediction", "answer"} and has_fractions(column) and len(finder.exact) < len(table))
        ):
            return Role("score", own_words(around), label)
    model = own_words(words(name))
    for output in outputs if named in ("prediction", "score") else ():
        if f"_{model}_".count(f"_{output}_"):
            kind: Kind = "score" if named == "score" else "prediction"
            return Role(kind, f"_{model}_".replace(f"_{output}_", "_", 1).strip("_"), output)
    if named == "prediction":
        return Role("score" if _reads_as_score(column, sorted(finder.exact)) else "prediction", model)
    if named == "score" and finder.exact and is_numeric(column):
        return Role("score", model)
    if named == "weight":
        return Role("weight")
    return Role("group") if named == "group" else Role()


def _with_siblings(table: Table, roles: list[Role], classes: list[str]) -> list[Role]:
    """Beside `p_cat` and `p_dog`, `p_eel` is the column of a class that no row has."""
    stems = {
        table.names[n].removesuffix(role.label): role.model
        for n, role in enumerate(roles)
        if role.label
        and role.kind == "score"
        and table.names[n] != role.label
        and table.names[n].endswith(role.label)
    }
    for n, role in enumerate(roles):
        for stem, model in stems.items() if role.kind == "score" and role.label is None else ():
            label = table.names[n].removeprefix(stem)
            if table.names[n].startswith(stem) and label and looks_numeric(label) == are_numbers(classes):
                roles[n] = Role("score", model, label)
    return roles
