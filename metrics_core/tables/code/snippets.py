"""From the text of a Python or R snippet to its data."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.tables.code.calls import scorings_of
from metrics_core.tables.code.programs import parsed_program
from metrics_core.tables.code.python import read_python
from metrics_core.tables.code.r import read_r
from metrics_core.tables.code.r_calls import r_scorings
from metrics_core.tables.code.r_values import Factor, levels_of
from metrics_core.tables.code.values import Frame, Program, Reference, needed
from metrics_core.tables.formats.field_roles import role_of
from metrics_core.tables.formats.fields import field_of, spelled
from metrics_core.tables.limits import MOST_CLASSES
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.names import TRUTHS


def parsed_snippet(text: str, language: str, wanted: str) -> Parsed:
    if language == "r":
        r = read_r(text)
        parsed = parsed_program(r.program, [(call.function, r_scorings(r, call)) for call in r.calls], wanted)
        return replace(parsed, class_order=_level_order(r.program))
    program = read_python(text)
    return parsed_program(
        program, [(call.function.name, scorings_of(program, call)) for call in program.calls], wanted
    )


def _level_order(program: Program) -> list[str]:
    """The levels of the truth, or else of another factor, where they are not merely its values sorted."""
    named = list(program.variables.items())
    frames = [value for value in [*program.variables.values(), *program.outputs] if isinstance(value, Frame)]
    named += [column for frame in frames for column in frame.items()]
    for _, value in sorted(named, key=lambda pair: role_of(pair[0]) not in TRUTHS):
        if isinstance(value, Factor) and 2 < len(value.levels) <= MOST_CLASSES:
            with suppress(TypeError):
                if value.levels != levels_of(list(value)):
                    return list(spelled(value.levels))
    return []


def only_block(text: str, language: str) -> list[list[str]] | None:
    """The rows of the snippet's one value, whether or not it is given a name."""
    try:
        program = read_r(text).program if language == "r" else read_python(text)
        values = [v for v in [*program.variables.values(), *program.outputs] if not isinstance(v, Reference)]
        if program.calls or len(values) != 1 or not isinstance(needed(values[0]), list | np.ndarray):
            return None
        columns = field_of("", program.budget.array(values[0])).columns
    except (InputError, ValueError, RecursionError):
        return None
    return [list(row) for row in zip(*columns, strict=True)]
