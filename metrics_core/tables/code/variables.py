"""The table in the variables and the output of code that calls no metric."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code, Listing, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.code.values import Frame, Program, Reference, is_list, is_scalar, needed
from metrics_core.tables.formats.field_roles import model_of, role_of, with_roles
from metrics_core.tables.formats.fields import Field, field_of, table_of_fields
from metrics_core.tables.formats.records import Records, is_pipeline_output, parsed_fields, parsed_records
from metrics_core.tables.formats.wanted import wanted_kind
from metrics_core.tables.limits import refusal
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS, names_logits, words

UNKNOWN = ("table.computed", "table.undefined", "table.changed")
CLASS_LISTS = {"labels", "classes", "class_names", "target_names", "display_labels", "categories"}
_MOST_FIELDS = 200


def with_left_out(parsed: Parsed, id: str, names: Sequence[str]) -> Parsed:
    if not names:
        return parsed
    listed = [Code(name) for name in dict.fromkeys(names)]
    note = Phrase(f"reading.note.{id}", names=Listing("plain", listed[:8], len(listed)))
    return replace(parsed, content=replace(parsed.content, notes=(*parsed.content.notes, note)))


def parsed_variables(program: Program, wanted: str) -> Parsed:
    values, tables = _candidates(program)
    roles = {name: role_of(name) for name in values}
    known = {name: value for name, value in values.items() if is_list(value)}
    truths = [name for name in known if roles[name] == "truth"] or [n for n in known if roles[n] == "answer"]
    outputs = [name for name in known if roles[name] in OUTPUTS]
    if tables and not (truths and outputs):
        return _frame(program, tables, wanted)
    unknown = [
        name for name in values if isinstance(values[name], InputError) and roles[name] in TRUTHS + OUTPUTS
    ]
    for name in unknown:
        if _is_missed(name, truths, outputs, wanted):
            needed(values[name])
    if not (truths and outputs):
        return _unnamed(program, known, wanted)
    truths = _plainest(truths, {len(known[name]) for name in outputs}, known)
    outputs = _independent(program, outputs, truths, known)
    extras = [n for n in known if roles[n] == "weight" or (n == "X" and wanted_kind(wanted) == "points")]
    extras = [name for name in extras if len(known[name]) == len(known[truths[0]])]
    chosen = {name: known[name] for name in known if name in (*truths, *outputs, *extras)}
    lost = [name for name in unknown if roles[name] == "prediction"]
    return with_left_out(_read(program, chosen, wanted), "unknown_variables", lost)


def _candidates(program: Program) -> tuple[dict[str, Any], list[dict[Any, Any]]]:
    """The variables, with dictionaries of models opened; and the tables."""
    values: dict[str, Any] = {}
    tables = [value for value in program.outputs if isinstance(value, dict)]
    has_truth = any(role_of(name) in TRUTHS and is_list(value) for name, value in program.variables.items())
    for name, value in program.variables.items():
        if isinstance(value, Reference) and not value.is_imported:
            values[name] = refusal("undefined", name=Code(value.path))
        elif not isinstance(value, dict):
            values[name] = value
        elif isinstance(value, Frame) and role_of(name) in TRUTHS + OUTPUTS and not _has_truth(value):
            values[name] = program.budget.array(value)
        elif has_truth and not _has_truth(value) and value and all(map(is_list, value.values())):
            if role_of(name) in OUTPUTS or "models" in words(name):
                values |= {
                    f"{name if role_of(name) in OUTPUTS else 'pred'} {key}": v for key, v in value.items()
                }
        elif any(map(is_list, value.values())):
            tables.append(value)
    return values, tables


def _has_truth(table: dict[Any, Any]) -> bool:
    return any(role_of(str(key)) in TRUTHS for key in table)


def _is_missed(name: str, truths: Sequence[str], outputs: Sequence[str], wanted: str) -> bool:
    """Whether going without an unknown variable would mean scoring something else in its place."""
    role, is_plain = role_of(name), not model_of(name)
    if role in TRUTHS:
        return not truths or (
            role == "truth" and is_plain and any(model_of(t) or role_of(t) != role for t in truths)
        )
    is_wanted = (role == "score") == (wanted_kind(wanted) in ("scores", "relevance"))
    has_rival = any(role_of(other) == role and not model_of(other) for other in outputs)
    is_result = words(name) in (["score"], ["p"], ["scores"]) or "loss" in words(name)
    return not outputs or (is_plain and is_wanted and not has_rival and not is_result)


def _plainest(truths: list[str], heights: set[int], known: dict[str, Any]) -> list[str]:
    fitting = [name for name in truths if len(known[name]) in heights] or truths
    return [name for name in fitting if not model_of(name)] or fitting


def _independent(program: Program, outputs: list[str], truths: list[str], known: dict[str, Any]) -> list[str]:
    """Leave out errors and the like, worked out from both sides, and the earlier forms of a result."""
    kept = [
        name
        for name in outputs
        if not ((sources := program.sources.get(name, set())) & {*truths} and sources & {*outputs})
    ]
    if any(map(names_logits, kept)):
        kept = [name for name in kept if names_logits(name) or program.logits_of(known[name]) is None]
    for name in list(kept):
        for source in program.sources.get(name, set()) & {*kept}:
            if role_of(source) == role_of(name) and model_of(source) == model_of(name):
                kept.remove(source)
    return [name for name in kept if len(known[name]) == len(known[truths[0]])] or kept or outputs


def _frame(program: Program, tables: list[dict[Any, Any]], wanted: str) -> Parsed:
    if _are_rows(tables):
        return _records(program, tables, wanted)
    table = ([table for table in tables if _has_truth(table)] or tables)[-1]
    columns = {
        str(name): needed(value)
        for name, value in table.items()
        if is_list(value) or (isinstance(value, InputError) and role_of(str(name)) in TRUTHS + OUTPUTS)
    }
    if not columns:
        raise refusal("no_lists")
    return parsed_fields(_fields(program, columns), wanted)


def _are_rows(tables: list[dict[Any, Any]]) -> bool:
    """Whether dictionaries were printed one for each row."""
    return all(
        table.keys() == tables[0].keys() and any(map(is_scalar, table.values())) for table in tables
    ) and (len(tables) > 1 or not any(map(is_list, tables[0].values())))


def _records(program: Program, rows: list[Any], wanted: str) -> Parsed:
    program.budget.pay_for(rows, 10)
    return parsed_records(Records.of(_plain(rows)), wanted)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.ndarray) else needed(value)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and (isinstance(value[0], dict) or is_pipeline_output(value[0]))


def _is_header(row: Any) -> bool:
    is_text = isinstance(row, list) and all(isinstance(cell, str) for cell in row)
    return is_text and len(set(row)) == len(row) and any(role_of(cell) in TRUTHS + OUTPUTS for cell in row)


def _unnamed(program: Program, known: dict[str, Any], wanted: str) -> Parsed:
    """Lists whose names do not say what they are, for the reader to be asked about."""
    for name in known.keys() & CLASS_LISTS - {"labels"}:
        del known[name]
    if len(known) < 2:
        printed = [needed(value) for value in program.outputs if not isinstance(value, Reference)]
        known |= {" " * n: value for n, value in enumerate(printed[:_MOST_FIELDS]) if is_list(value)}
    if len(known) < 2:
        for value in program.variables.values():
            if isinstance(value, InputError) and (not known or value.id not in UNKNOWN):
                needed(value)
    if not known:
        raise refusal("no_lists")
    first = next(iter(known.values()))
    if len(known) == 1 and _is_records(first):
        return _records(program, first, wanted)
    if len(known) == 1 and len(first) > 1 and _is_header(first[0]):
        program.budget.pay_for(first)
        columns = dict(zip(first[0], map(list, zip(*first[1:], strict=True)), strict=True))
        return parsed_fields(_fields(program, columns), wanted)
    if len(known) == 1 and len(first) == 2 and all(is_list(row) and len(row) > 2 for row in first):
        # Two long rows are two lists.
        known = {"": first[0], " ": first[1]}
    height, count = Counter(map(len, known.values())).most_common(1)[0]
    fitting = {
        n: v
        for n, v in known.items()
        if count < 2 or len(v) == height or role_of(n) in ("truth", *OUTPUTS) or not n.strip()
    }
    return _read(program, fitting, wanted)


def _read(program: Program, values: dict[str, Any], wanted: str) -> Parsed:
    if (
        wanted_kind(wanted) == "relevance"
        and len(values) == 2
        and all(is_scalar(v[0]) or np.isscalar(v[0]) for v in values.values())
    ):
        values = {name: [value] for name, value in values.items()}
    fields = _fields(program, values)
    has_sets = any(field.width == 1 and field.columns[0][0].startswith("[") for field in fields)
    return Parsed(table_of_fields(fields)) if has_sets else with_roles(fields, wanted)


def _fields(program: Program, values: dict[str, Any]) -> list[Field]:
    are_sets = any(_are_label_sets(value) for value in values.values())
    fields = []
    for name, value in values.items():
        program.budget.pay_for(value)
        if _is_records(value):
            found = _records(program, value, "").content
            if not is_pipeline_output(value) or isinstance(found, Counts):
                raise refusal("bad_list", name=Code(name.strip() or "[…]"))
            fields.append(Field(name.strip(), found.columns[:1]))
        elif are_sets and all(isinstance(row, list) for row in value):
            fields.append(
                Field(name.strip(), [Column(json.dumps(row, ensure_ascii=False) for row in _plain(value))])
            )
        else:
            try:
                fields.append(field_of(name.strip(), program.budget.array(value)))
            except ValueError as error:
                raise (
                    error
                    if isinstance(error, InputError)
                    else refusal("bad_list", name=Code(name.strip() or "[…]"))
                ) from None
    return fields


def _are_label_sets(value: Any) -> bool:
    """Lists of names, or of class numbers in lists of several lengths."""
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return False
    types = {type(cell) for row in value for cell in row}
    is_ragged = len(set(map(len, value))) > 1
    is_distinct = types <= {int, str} and all(len(set(row)) == len(row) for row in value)
    return is_distinct and (is_ragged or (types == {str} and len(value[0]) > 1))
