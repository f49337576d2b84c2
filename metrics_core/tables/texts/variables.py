"""Sentences, tags and numbers in the variables of pasted Python, which is read and never run."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Phrase
from metrics_core.tables.texts.fields import Fields, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.json_fields import entry_of
from metrics_core.tables.texts.names import side_named

VALUES_ONLY = Phrase("data.match.code")

_HEAD = 5_000
_LIST = r"(?:[\w.]+\(\s*)?[\[({]"
_ASSIGNED = re.compile(
    rf"""^ *([^\W\d]\w*) *(?:[=＝] *(?:{_LIST}|(?:[\w.]+\()?["'“‘])|: *\[+["'])""", re.MULTILINE
)
_STATEMENT = re.compile(
    r""">>> |In ?\[\d*\]:|import [\w.]+(?: as \w+)?\s*$|from [\w.]+ import \w"""
    r"""|(?:print\()?[A-Za-z_][\w.]+\(\s*(?:\w+ ?= ?)?\[*["']""",
    re.MULTILINE,
)


def _from_first_statement(text: str) -> str:
    return re.sub(r"\A(?:\s|#.*)*+", "", text[:_HEAD])


def is_code(text: str) -> bool:
    """Whether a text is Python that holds the data. Labelled lines or a table may hold code to be scored."""
    head = _from_first_statement(text)
    first, names = head.partition("\n")[0], _ASSIGNED.findall(head)
    if "\t" in first:
        return False
    is_named = any(side_named(name, ("true", "predicted")) for name in names)
    if _ASSIGNED.match(head):
        return is_named or len(set(names)) > 1 or bool(re.match(rf"\w+ *= *{_LIST}", head))
    # A line with separators may be a table's header.
    return bool(_STATEMENT.match(head)) or (is_named and not re.search(r"[,;|{]", first))


def code_in(file: TextFile) -> str:
    """The file's text if it is such Python, or else nothing."""
    if file.is_workbook or file.name.lower().endswith((".csv", ".tsv", ".json", ".jsonl")):
        return ""
    text = file.text()
    return text if is_code(text) else ""


def is_one_side_in_code(text: str) -> bool:
    """Whether one of several files is a variable, and not lines of generated code that are to be scored."""
    found = _ASSIGNED.match(_from_first_statement(text))
    return bool(found and side_named(found[1], ("true", "predicted")))


def variables_in(text: str) -> dict[str, Any]:
    """The texts, numbers and lists, without those that only make up a later one."""
    from metrics_core.tables.code.python import read_python

    program = read_python(text)
    known = {
        name: value.tolist() if isinstance(value, np.ndarray) else value
        for name, value in program.variables.items()
        if isinstance(value, str | int | float | list | dict | np.ndarray)
    }
    for value in known.values():
        program.budget.pay_for(value if not isinstance(value, str) else "")
    for name, value in program.variables.items():
        side = side_named(name, ("true", "predicted"))
        is_needed = not known or (side and side not in [side_named(each, (side,)) for each in known])
        if isinstance(value, InputError) and is_needed:
            raise value
    parts = {
        part for name in known if isinstance(known[name], list) for part in program.sources.get(name, ())
    }
    return {name: value for name, value in known.items() if name not in parts}


def depth_of(value: Any) -> int:
    """How deeply lists of texts nest: 0 for a text. Refuses anything else, and lists of mixed depth."""
    if isinstance(value, InputError):
        raise value
    if isinstance(value, str):
        return 0
    if not isinstance(value, list) or len(depths := {depth_of(item) for item in value if item != []}) > 1:
        raise fault("code.shape")
    return 1 + max(depths, default=1 if value else 0)


def as_fields(columns: dict[str, list[Any]]) -> Fields:
    if not columns:
        raise fault("code.unnamed")
    (first, one), *others = columns.items()
    for second, other in others:
        if len(other) != len(one):
            raise fault("json_lengths", first=first[:40], one=len(one), second=second[:40], other=len(other))
    if not one:
        raise fault("no_text")
    return Fields(list(columns), [list(map(entry_of, cells)) for cells in columns.values()], [0] * len(one))


def number_fields(text: str, shared: tuple[str, ...] = ()) -> Fields:
    """A column for each list, or else one row of the single numbers. A dictionary has tokens for keys.

    A single number with one of the names in `shared` stands for every row.
    """
    found = variables_in(text)
    columns = {name: value for name, value in found.items() if isinstance(value, list)}
    if not columns and len(found) == 1 and isinstance(pairs := next(iter(found.values())), dict):
        columns = {"token": list(pairs), next(iter(found)): list(pairs.values())}
    if columns:
        height = len(next(iter(columns.values())))
        columns |= {name: [found[name]] * height for name in shared if isinstance(found.get(name), int)}
    columns = columns or {name: [value] for name, value in found.items() if not isinstance(value, dict)}
    for cell in (cell for cells in columns.values() for cell in cells):
        if not isinstance(cell, str | int | float):
            raise cell if isinstance(cell, InputError) else fault("code.flat")
    return as_fields(columns)


def tag_fields(text: str) -> Fields:
    """A column for each list of sentences. A flat list is one sentence."""
    lists: dict[str, Any] = {
        name: value for name, value in variables_in(text).items() if isinstance(value, list | str)
    }
    return as_fields({name: value if depth_of(value) > 1 else [value] for name, value in lists.items()})
