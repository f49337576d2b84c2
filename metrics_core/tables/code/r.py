"""Pasted R: vectors, factors and data frames, typed or printed.

The little of R that is read has Python's shape, so it is respelled and given to Python's parser.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from metrics_core.inputs.errors import InputError
from metrics_core.tables.code.r_values import DOT, RESERVED, Factor, REvaluator
from metrics_core.tables.code.source import bracket_depths, cell_value, masked, parsed
from metrics_core.tables.code.values import MOST_STATEMENTS, Frame, Program, excerpt
from metrics_core.tables.limits import LONGEST_CODE, refusal

_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_TOKEN = re.compile(
    rf"{_STRING}|#[^\n]*|`[^`\n]{{0,80}}`|"
    r"(?:(?<=[(,=])|(?<=[(,=] )|(?<=<- ))-\d++:-?\d++|\d++:-?\d++(?![.\w])|"
    r"\d[\d.]*+(?:[eE][+-]?\d+)?L?|\.\d++|[\w.]++(?:::)?|%>%|\|>|%in%|!=|\s+|."
)
_SPELLINGS = {"TRUE": "True", "FALSE": "False", "T": "True", "F": "False", "NA": "None", "$": ".", "^": "**"}
_SPELLINGS |= {"%>%": ">>", "|>": ">>", "!": "~", **RESERVED}
_ASSIGNMENT = re.compile(r"([\w.]++)(?:\$([\w.]++))? *(?:<<?-|=(?!=))\s*")
_CHANGED = re.compile(
    r"(?<![\w.$])([\w.]++)(?:\$[\w.]++|\[[^\n<]{0,200}?\]|\))* *(?:<<?-|%<>%)|->>? *([\w.]+)"
)
_PRINTED = re.compile(r" *\[(\d{1,9})\] +(.*)")


def read_r(text: str) -> REvaluator:
    if len(text) > LONGEST_CODE:
        raise refusal("long_code", limit=f"{LONGEST_CODE:,}")
    evaluator = REvaluator(program := Program())
    shown = ""
    for count, statement in enumerate(_statements(text)):
        if count > MOST_STATEMENTS:
            raise refusal("many_statements", limit=f"{MOST_STATEMENTS:,}")
        if isinstance(statement, str):
            _read(evaluator, statement)
            name = re.fullmatch(r"(?:print\()?(?:[\w.]+\$)?([\w.]+)\)?", statement)
            shown = name[1] if name else ""
        elif shown and not isinstance(program.variables.get(shown), list | dict):
            program.variables[shown], shown = statement, ""
        elif not shown and (isinstance(statement, InputError) or len(statement) > 1):
            program.outputs.append(statement)
    return evaluator


def _statements(text: str) -> Iterator[str | Factor | list[object] | InputError]:
    """Source text, and the values of printed vectors."""
    lines = [re.sub(r"^(?:#>|##(?= +(?:\[\d|Levels))) ?", "", line) for line in text.splitlines()]
    if any(line.startswith("> ") for line in lines):
        lines = [re.sub(r"^[>+] ", "", line) for line in lines]
    bare = [line.strip() for line in masked("\n".join(lines)).split("\n")]
    depths, start = bracket_depths(bare), 0
    while start < len(lines):
        end = start + 1
        if _PRINTED.match(lines[start]):
            while end < len(lines) and (more := _PRINTED.match(lines[end])) and more[1] != "1":
                end += 1
            levels = re.match(r" *(?:\d+ )?Levels: (.*)", lines[end]) if end < len(lines) else None
            yield _printed(lines[start:end], levels[1] if levels else None)
            end += bool(levels)
        elif bare[start]:
            while end < len(lines) and (
                depths[end] > depths[start]
                or bare[end - 1].endswith(("%>%", "|>", "<-", "+", "="))
                or (end == start + 1 and re.fullmatch(r"(?:for|if|while) *\(.*\)", bare[start]))
            ):
                end += 1
            source = "\n".join(lines[start:end]).strip()
            is_several = (
                end == start + 1
                and ";" in bare[start]
                and "{" not in source
                and source.count(";") == bare[start].count(";")
            )
            yield from filter(None, map(str.strip, source.split(";"))) if is_several else [source]
        start = end


def _printed(lines: list[str], levels: str | None) -> Factor | list[object] | InputError:
    cells: list[object] = []
    for row in filter(None, map(_PRINTED.match, lines)):
        if int(row[1]) != len(cells) + 1:
            return refusal("printed_vector")
        cells += map(_cell, re.findall(r'"[^"]*"|\S+', row[2]))
    if levels is None:
        return cells
    named = [_cell(level) for level in levels.split() if level != "<"]
    # A factor's names are printed without quotation marks, so those with spaces cannot be told apart.
    if len(set(named)) < len(named) or ("..." not in named and not {*cells} <= {*named, None}):
        return refusal("printed_vector")
    if len(lines) == 1 and not _is_aligned(lines[0]):
        return refusal("printed_vector")
    return Factor(cells, named)


def _is_aligned(line: str) -> bool:
    """Whether the words start or end at even distances, as R pads them, or have single spaces."""
    found = list(re.finditer(r"\S+", line))[1:]
    steps = [
        {b - a for a, b in pairwise(edges)}
        for edges in ([w.start() for w in found], [w.end() for w in found])
    ]
    return "  " not in line.strip() or any(len(step) <= 1 for step in steps)


def _cell(text: str) -> object:
    constants = {"TRUE": True, "FALSE": False, "NA": None, "<NA>": None}
    return text.strip('"') if text[0] == '"' else constants.get(text, cell_value(text))


def _respelled(token: str) -> str:
    if token[0] == "#" or token.isspace():
        return " "
    if token[0] in "\"'":
        return token
    if token.endswith("::"):
        return token[:-2].replace(".", DOT) + "."
    if span := re.fullmatch(r"(-?\d+):(-?\d+)", token):
        return f"seq({span[1]}, {span[2]})"
    if re.match(r"\.?\d", token):
        return token.removesuffix("L")
    return _SPELLINGS.get(token) or token.strip("`").replace(".", DOT)


def _read(evaluator: REvaluator, source: str) -> None:
    variables = evaluator.program.variables
    assignment = _ASSIGNMENT.match(source)
    rest = source[assignment.end() :] if assignment else source
    changed = [name for pair in _CHANGED.findall(masked(rest)) for name in pair if name]
    if re.match(r"(?:for|if|while|repeat)\b|[\w.$]+\[[^\n]*\] *=(?!=)|levels\([\w.$]+\) *=(?!=)", source):
        changed += re.findall(
            r"(?<![\w.$])([\w.]++)(?:\$[\w.]++|\[[^\n]{0,200}?\]|\))* *=(?!=)", masked(source)
        )
    value: object = refusal("changed" if changed else "bad_r", code=excerpt(source))
    variables.update(dict.fromkeys(changed, value))
    if not changed:
        match parsed("".join(map(_respelled, _TOKEN.findall(rest))).strip()):
            case [ast.Expr(node)]:
                value = evaluator.attempt(node, source)
    if assignment and assignment[2]:
        table = variables.get(assignment[1])
        variables[assignment[1]] = (
            Frame({**table, assignment[2]: value})
            if isinstance(table, Frame)
            else refusal("changed", code=excerpt(source))
        )
    elif assignment:
        variables[assignment[1]] = value
    elif re.match(r"(?:c|factor|matrix|rbind|structure|data\.frame|tibble)\(", source):
        evaluator.program.outputs.append(value)
