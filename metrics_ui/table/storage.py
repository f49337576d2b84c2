"""The learner's data as pieces of text that the browser tab keeps, and hands back. See docs/formats.md."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Code, Label, Listing, Phrase, plain
from metrics_core.registry import METRICS
from metrics_core.tables.cells.column import Column
from metrics_core.tables.cells.packing import Unpacker, pack
from metrics_core.tables.limits import MOST_COLUMNS
from metrics_core.tables.roles.role import KINDS, Role
from metrics_core.tables.table import Table
from metrics_ui.table.damage import DAMAGE, require, texts_in
from metrics_ui.table.dataset import LAYOUTS, Dataset, Selection
from metrics_ui.table.links import counts_in, matrix_choices_in
from metrics_ui.table.user_data import MOST_TABLES, State

Writers = dict[str, Callable[[], str]]

_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_TEXTS = ("id", "kind", "origin", "name", "example", "edited_on", "layout")
_ROLE_FIELDS = [field.name for field in fields(Role)]
_FLAGS = (
    "is_private",
    "is_weighted",
    "are_logits",
    "is_padded",
    "is_literal",
    "are_rows_confirmed",
    "is_from_link",
)


@dataclass(frozen=True, slots=True)
class _Packed:
    dataset: Dataset
    id: str
    writers: Writers


class Packer:
    """A dataset is packed once, and an edit adds only the small piece that describes the new one."""

    def __init__(self) -> None:
        self._packed: dict[int, _Packed] = {}
        self._lines: dict[int, tuple[Array, Column]] = {}

    def pack(self, state: State) -> tuple[dict[str, Any], Writers]:
        """The manifest, and a function for each piece that it needs."""
        datasets = [*state.tables, *state.set_aside, *state.examples.values()]
        self._packed = packed = {id(d): self._packed.get(id(d)) or self._piece(d) for d in datasets}
        in_use = {id(d.table.lines) for dataset in datasets for d in (dataset, dataset.original) if d}
        self._lines = {key: found for key, found in self._lines.items() if key in in_use}
        manifest = {
            "tables": [[packed[id(table)].id, table.name] for table in state.tables],
            "set_aside": [[packed[id(table)].id, table.name] for table in state.set_aside],
            "examples": {page: packed[id(example)].id for page, example in state.examples.items()},
            "example_page": state.example_page,
        }
        return manifest, {name: write for piece in packed.values() for name, write in piece.writers.items()}

    def _piece(self, dataset: Dataset) -> _Packed:
        writers: Writers = {}
        text = _to_json(self._record(dataset, writers))
        name = hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
        return _Packed(dataset, name, {name: lambda: text, **writers})

    def _line_steps(self, lines: Array) -> Column:
        """The steps from one line number to the next, which are nearly all alike."""
        if id(lines) not in self._lines:
            steps, codes = np.unique(np.diff(lines, prepend=0), return_inverse=True)
            self._lines[id(lines)] = lines, Column.of_codes(list(map(str, steps.tolist())), codes)
        return self._lines[id(lines)][1]

    def _record(self, dataset: Dataset, writers: Writers) -> dict[str, Any]:
        def column(cells: Column) -> object:
            record, pieces = pack(cells)
            writers.update(pieces)
            return record

        table, counts, selection = dataset.table, dataset.counts, dataset.selection
        record = {
            **{name: getattr(dataset, name) for name in _TEXTS + _FLAGS},
            "selection": [selection.model, selection.where, selection.threshold],
            "positive": [dataset.positive, dataset.positive_index],
            "order": dataset.order,
            "truth_axis": dataset.truth_axis,
            "screening": dataset.screening,
            "options": dataset.options,
            "output_weights": dataset.output_weights,
            "notes": list(map(_fact_record, counts.notes if counts else table.notes)),
            "original": dataset.original and self._record(dataset.original, writers),
        }
        if counts:
            held = [counts.classes, counts.cells, counts.is_orientation_assumed]
            return record | {"counts": held, "clusters": counts.clusters}
        return record | {
            "names": table.names,
            "columns": list(map(column, table.columns)),
            "roles": [{name: getattr(role, name) for name in _ROLE_FIELDS} for role in dataset.roles],
            "lines": column(self._line_steps(table.lines)) if dataset.origin == "imported" else None,
            "has_header": table.has_header,
            "title": table.title,
        }


def _fact_record(fact: object) -> object:
    match fact:
        case Phrase():
            return {"phrase": fact.key, "facts": {k: _fact_record(v) for k, v in fact.facts.items()}}
        case Listing():
            return {"list": fact.kind, "items": list(map(_fact_record, fact.items)), "total": fact.total}
        case Label() | Code():
            return {type(fact).__name__.lower(): fact.text}
    return str(fact)


def _fact(record: object) -> object:
    match record:
        case {"phrase": str(key), "facts": dict(facts)}:
            return Phrase(key, **{name: _fact(fact) for name, fact in facts.items()})
        case {"list": str(kind), "items": list(items), "total": int(total)}:
            return Listing(kind, list(map(_fact, items)), total)
        case {"label": str(text)}:
            return Label(text)
        case {"code": str(text)}:
            return Code(text)
    return str(record)


def _notes(records: Iterable[object]) -> list[Phrase]:
    """A note that a later version no longer has is left out."""
    notes = []
    for record in records:
        with suppress(*DAMAGE):
            if isinstance(note := _fact(record), Phrase) and plain(note, "en").encode():
                notes.append(note)
    return notes


def _require_texts_or_none(*given: object) -> None:
    texts_in([text for text in given if text is not None])


def _role(record: dict[str, Any]) -> Role:
    """JSON has no tuples."""
    role = Role(**record)
    return replace(role, renames=tuple([texts_in(pair, 2) for pair in role.renames]))


def _table(record: dict[str, Any], unpacker: Unpacker) -> dict[str, Any]:
    require(0 < len(record["columns"]) == len(record["roles"]) <= 2 * MOST_COLUMNS)
    columns, roles = list(map(unpacker.column, record["columns"])), list(map(_role, record["roles"]))
    lines = np.zeros(len(columns[0]), np.int32)
    if record["lines"]:
        lines = np.nan_to_num(unpacker.column(record["lines"]).numbers().values).cumsum().astype(np.int32)
    require(len(lines) > 0 and all(len(column) == len(lines) for column in columns))
    require(all(role.kind in KINDS for role in roles))
    texts_in([record["title"], *[role.model for role in roles]])
    _require_texts_or_none(*[text for role in roles for text in (role.label, role.separator)])
    names, notes = list(texts_in(record["names"], len(columns))), _notes(record["notes"])
    return {
        "table": Table(names, columns, lines, bool(record["has_header"]), record["title"], notes),
        "roles": roles,
    }


def _dataset(record: dict[str, Any], unpacker: Unpacker) -> Dataset:
    (model, where, threshold), (positive, index) = record["selection"], record["positive"]
    if "counts" in record:
        names, cells, is_assumed = record["counts"]
        require(index in (None, *range(len(names))))
        counts = counts_in(names, record.get("clusters", []), cells)
        counts = replace(counts, is_orientation_assumed=bool(is_assumed), notes=_notes(record["notes"]))
        content = {"counts": counts}
    else:
        content = _table(record, unpacker)
        require(index is None)
    require(all(n in range(len(record.get("roles", ()))) for n, _ in where) and record["layout"] in LAYOUTS)
    require(not record["kind"] or any(metric.inputs.kind == record["kind"] for metric in METRICS.values()))
    _require_texts_or_none(model, positive, *[value for _, value in where])
    options = {name: dict(chosen) for name, chosen in record["options"].items() if name in METRICS}
    texts_in([text for chosen in options.values() for text in chosen.values()])
    return Dataset(
        **dict(zip(_TEXTS, texts_in([record[name] for name in _TEXTS]), strict=True)),  # type: ignore[arg-type]
        **{name: record.get(name) is True for name in _FLAGS},  # type: ignore[arg-type]
        **content,  # type: ignore[arg-type]
        selection=Selection(model, tuple(map(tuple, where)), None if threshold is None else float(threshold)),
        positive=positive,
        positive_index=index,
        order=texts_in(record.get("order", [])),
        **matrix_choices_in(record),
        options=options,
        output_weights=texts_in(record["output_weights"]),
        original=record["original"] and _dataset(record["original"], unpacker),
    )


def unpack(manifest: Any, pieces: Mapping[str, str]) -> tuple[State, list[str]]:
    """What can be restored, and the names of the tables that cannot."""
    unpacker, examples, lost = Unpacker(pieces), {}, []
    tables: dict[str, list[Dataset]] = {"tables": [], "set_aside": []}
    try:
        listed = [(key, *texts_in(entry, 2)) for key in tables for entry in manifest[key][:MOST_TABLES]]
        chosen, page = list(manifest["examples"].items())[: 2 * MOST_TABLES], manifest["example_page"]
    except DAMAGE:
        return State(), [""]
    for key, piece, name in listed:
        try:
            tables[key].append(_dataset(json.loads(pieces[piece]), unpacker))
        except DAMAGE:
            lost.append(name)
    for name, piece in chosen:
        with suppress(*DAMAGE):
            examples[name] = _dataset(json.loads(pieces[piece]), unpacker)
    page = page if isinstance(page, str) else None
    return State(tuple(tables["tables"]), examples, page, tuple(tables["set_aside"])), lost
