"""Edits to cells and rows, made through a page's view and written to the dataset behind it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.typed import TypingError, parse_number, tidy
from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.roles.role import Role
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.history import history_option, leading_history
from metrics_ui.table.kinds import kind_of, typed_roles, view_of
from metrics_ui.table.kinds.base import stored
from metrics_ui.table.kinds.third import with_third_chosen
from metrics_ui.table.options import cell_text
from metrics_ui.table.problems import LONGEST_CELL, Refusal, require_size
from metrics_ui.table.view import Derived, TableView

_SAMPLE = 200


def _written(column: Column, rows: Array | range, texts: Sequence[str]) -> Column:
    if rows[-1] - rows[0] + 1 == len(rows):
        return column.with_texts(int(rows[0]), texts)
    order = np.arange(len(column))
    order[rows] = len(column) + np.arange(len(rows))
    return column.followed_by(Column(texts)).taken(order)


def _with_rows(dataset: Dataset, kept: Array, added: int = 0) -> Dataset:
    """Some of the rows, and then new ones, which have weight 1 and are in the groups on show."""
    table, order = dataset.table, np.append(kept, np.full(added, -1))
    columns = taken_together(table.columns, order)
    if added:
        starting_texts = dict.fromkeys(dataset.columns_for("weight"), "1") | dataset.filters
        for n, text in starting_texts.items():
            columns[n] = columns[n].with_texts(len(kept), [text] * added)
    lines = np.append(table.lines[kept], np.zeros(added, table.lines.dtype))
    return replace(dataset, table=replace(table, columns=columns, lines=lines))


def _with_third_kept(view: TableView, dataset: Dataset) -> Dataset:
    """A column that was taken for the groups stays so, even if an edit leaves it a single value."""
    third = view.metric.inputs.third
    if third is None or third.role != "group":
        return dataset
    column = stored(view, view.third_places[0])
    return dataset if dataset.roles[column].is_third else with_third_chosen(dataset, column, third.role)


def with_new_rows(view: TableView, count: int) -> Dataset:
    height = len(view.dataset.table)
    require_size(height + count, view.width)
    return _with_rows(view.dataset, np.arange(height), count)


def without_rows(view: TableView, is_removed: Array) -> Dataset:
    """The last row is emptied rather than removed, so there is always somewhere to type."""
    if not is_removed.any():
        return view.dataset
    removed = np.flatnonzero(is_removed) if view.rows is None else view.rows[is_removed]
    kept = np.delete(np.arange(len(view.dataset.table)), removed)
    return _with_rows(_with_third_kept(view, view.dataset), kept, added=int(is_removed.all()))


def with_history_taken(view: TableView) -> Dataset:
    """The rows before the first prediction leave the table, and become the history."""
    name, history = history_option(view.metric), leading_history(view)
    if not name or not history:
        return view.dataset
    dataset = without_rows(view, np.arange(view.height) < len(history))
    return dataset.with_options(view.metric.name, {name: ", ".join(history)})


def _with_derived_stored(view: TableView, places: range) -> TableView:
    """A column that was worked out becomes the dataset's own, in place of any that it stood in for."""
    for source in view.sources[places.start : places.stop]:
        if isinstance(source, Derived):
            if source.role is None:
                raise Refusal("derived")
            dataset = view.dataset
            if source.role.kind == "prediction":
                dataset = dataset.dropping(*dataset.models[view.model].predictions)
                dataset = dataset.selecting(threshold=None, model=view.model)
            else:
                (column,) = dataset.models[view.model].scores
                other = next(name for name in view.dataset.classes if name != source.role.label)
                dataset = dataset.with_roles({column: replace(dataset.roles[column], label=other)})
            return view_of(dataset.adding((source.cells, source.role)), view.metric)
    return view


def with_block(view: TableView, row: int, column: int, block: Sequence[Sequence[str]]) -> Dataset:
    """Write rows of equal length with their corner at one cell, adding rows as needed."""
    longest = kind_of(view.metric).longest_cell
    if any(len(text) > longest for line in block for text in line):
        raise Refusal("long_cell", characters=f"{longest:,}")
    places = range(column, column + len(block[0]))
    rows: Array | range = range(row, row + len(block))
    given = list(zip(*block, strict=True))
    if rows[-1] < view.height and all(
        tuple(view.columns[place].window(range(row, row + len(block)))) == texts
        for place, texts in zip(places, given, strict=True)
    ):
        return view.dataset
    view = _with_derived_stored(view, places)
    dataset, added = view.dataset, max(0, row + len(block) - view.height)
    if view.rows is not None:
        rows = np.append(view.rows, len(dataset.table) + np.arange(added))[row : row + len(block)]
    if added:
        dataset = with_new_rows(view, added)
    changes = {stored(view, place): texts for place, texts in zip(places, given, strict=True)}
    dataset = _with_third_kept(view, dataset)
    changes = {**_complements(view, changes), **changes}
    return dataset.with_columns({n: _written(dataset.table.columns[n], rows, t) for n, t in changes.items()})


def _complement(text: str) -> str:
    try:
        return cell_text(float(1 - parse_number(text)))
    except TypingError:
        return ""


def _complements(view: TableView, changes: dict[int, tuple[str, ...]]) -> dict[int, tuple[str, ...]]:
    """Where only one of two probabilities is on screen, the other is kept adding up to 1 with it."""
    pair = view.dataset.models[view.model].scores if view.scored_class else []
    if len(pair) != 2 or (shown := view.predicted_sources[0]) not in changes:
        return {}
    first, second = [view.dataset.table.columns[n].numbers().values[:_SAMPLE] for n in pair]
    sums = (first + second)[~np.isnan(first + second)]
    if not np.allclose(sums, 1, atol=1e-3):
        return {}
    assert isinstance(shown, int)
    return {pair[1 - pair.index(shown)]: tuple(map(_complement, changes[shown]))}


def with_weights(view: TableView, is_on: bool) -> Dataset:
    dataset = replace(view.dataset, is_weighted=is_on)
    if dataset.columns_for("weight") or not is_on:
        return dataset
    return dataset.adding((Column.filled("1", len(dataset.table)), Role("weight")))


def respelled(view: TableView, old: str, new: str) -> Dataset:
    """Every true or predicted cell that says `old` now says `new`, for all models alike."""
    dataset, changed = view.dataset, {}
    third = [source for source in view.third_sources if isinstance(source, int)]
    for n in {*dataset.truth, *dataset.columns_for("prediction"), *view.true_sources, *third}:
        column = dataset.table.columns[n]
        if alike := {text: new for text in column.distinct()[0] if tidy(text) == old}:
            changed[n] = column.mapped(alike)
    named = {n: replace(role, label=new) for n, role in enumerate(dataset.roles) if role.label == old}
    return dataset.with_columns(changed).with_roles(named)


def with_class_names(view: TableView, names: dict[int, str]) -> Dataset:
    """Rename some of the columns of scores."""
    dataset = view.dataset
    columns = dataset.models[view.model].scores
    return dataset.with_roles(
        {
            columns[n]: replace(dataset.roles[columns[n]], label=name[:LONGEST_CELL])
            for n, name in names.items()
        }
    )


def blank_like(view: TableView) -> Dataset:
    """A new table with the view's columns and one empty row."""
    kind, true, width = kind_of(view.metric), max(len(view.true_sources), 1), max(view.width, 1)
    columns = [(Column([""]), role) for role in typed_roles(view.metric, true, width, view.classes)]
    blank = view.dataset.continued_as(columns).without_options("labels", "pos_label")
    blank = replace(blank, kind=kind.name, is_private=False, is_literal=False, positive=None, layout="rows")
    if width == 1:
        # How classes are averaged depends on how many will be typed.
        blank = blank.without_options("average")
    return replace(blank, are_logits=view.dataset.are_logits and "from_logits" in view.options)
