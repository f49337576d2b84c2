"""What pasted code stands for: the data of its calls, else its variables, else what it printed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code
from metrics_core.tables.code.call_tables import parsed_calls
from metrics_core.tables.code.expressions import FAILURES
from metrics_core.tables.code.scorings import Scoring
from metrics_core.tables.code.values import Program, is_list, is_scalar
from metrics_core.tables.code.variables import (
    CLASS_LISTS,
    UNKNOWN,
    parsed_variables,
    with_left_out,
)
from metrics_core.tables.formats.field_roles import role_of
from metrics_core.tables.formats.fields import cell_text
from metrics_core.tables.formats.wanted import takes_counts
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.printed.counts import are_shares, bare_counts, is_matrix_name, with_classes
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS


def parsed_program(
    program: Program, calls: Sequence[tuple[str, list[Scoring] | InputError]], wanted: str
) -> Parsed:
    """`calls` gives each call's function, with its scorings or the reason that it has none."""
    scorings = [scoring for _, found in calls if isinstance(found, list) for scoring in found]
    errors = [(name, found) for name, found in calls if isinstance(found, InputError)]
    for name, error in errors if scorings and all(s.metric != wanted for s in scorings) else ():
        if name == wanted:
            raise error
    try:
        with np.errstate(all="ignore"):
            if scorings:
                return with_left_out(
                    parsed_calls(scorings, wanted), "unread_calls", [name for name, _ in errors]
                )
            if all(error.id in UNKNOWN for _, error in errors) and (counts := _counts(program, wanted)):
                return Parsed(counts, kind="classes")
            for error in [*(error for _, error in errors), *program.broken_calls]:
                raise error
            return parsed_variables(program, wanted)
    except InputError:
        raise
    except FAILURES:
        raise refusal("bad_list", name=Code("[…]")) from None


def _counts(program: Program, wanted: str) -> Counts | None:
    """A square of whole numbers that is named as a confusion matrix, or is all the data there is."""
    values = dict(program.variables)
    for table in program.outputs:
        values |= {str(key): value for key, value in table.items()} if isinstance(table, dict) else {}
    named = {name: value for name, value in values.items() if is_list(value) or isinstance(value, dict)}
    labels = [call.batches[0].keywords.get("labels") for call in program.calls]
    lists = {*CLASS_LISTS, *(given.name for given in labels if given)}
    classes = [named.pop(name) for name in list(named) if name in lists and isinstance(named[name], list)]
    if {role_of(name) for name in named} & {*TRUTHS, *OUTPUTS}:
        return None
    found = [*named.items(), *(("", value) for value in program.outputs if is_list(value))]
    claimed = [(name, value) for name, value in found if is_matrix_name(name)]
    is_claimed = bool(claimed) or any(call.function.name == "confusion_matrix" for call in program.calls)
    if not claimed and any(isinstance(value, dict) for value in [*named.values(), *program.outputs]):
        return None
    found = claimed or found
    if not found or not (is_claimed or takes_counts(wanted)):
        return None
    matrices = []
    for _, value in found:
        try:
            array = program.budget.array(value)
        except ValueError:
            return None
        if array.ndim != 2 or len(array) != array.shape[1] or array.size > 10_000:
            return None
        matrices.append([[cell_text(cell) for cell in row] for row in array.tolist()])
    is_claimed = is_claimed or (len(matrices) == 1 and are_shares(matrices[0], wanted))
    counts, *others = [bare_counts(matrix, is_claimed) for matrix in matrices]
    if others and not is_claimed and not (wanted and counts and all(others)):
        return None
    if any(other != counts for other in others):
        raise refusal("several_matrices")
    return (
        with_classes(counts, [names for names in classes if all(map(is_scalar, names))]) if counts else None
    )
