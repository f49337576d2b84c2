"""From what was read to what can be scored: roles for the columns, and the shape that those call for."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.locales import LISTED_ITEMS, Label, Listing, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.confidence import class_probabilities, prediction_beside
from metrics_core.tables.reshaping.derived import table_in, with_derived
from metrics_core.tables.reshaping.frequencies import with_frequencies
from metrics_core.tables.reshaping.label_sets import with_label_sets
from metrics_core.tables.reshaping.rankings import with_ranking
from metrics_core.tables.reshaping.vectors import with_one_hot_classes, with_output_vectors, with_true_vectors
from metrics_core.tables.roles.names import names_logits
from metrics_core.tables.roles.proposal import proposed_roles
from metrics_core.tables.roles.role import Role, columns_of, title
from metrics_core.tables.roles.samples import classes_of, loose_label
from metrics_core.tables.roles.shapes import (
    SPECIAL_SHAPES,
    curve_roles,
    point_roles,
    summary_roles,
)
from metrics_core.tables.table import Table
from metrics_core.tables.two_files.runs import trec_half


def arrange(parsed: Parsed, wanted: str = "") -> Parsed:
    """Proposes roles if there are none, and reshapes the table wherever its settled roles call for it.

    `wanted` is the `Inputs.kind` of the page. Arranging twice changes nothing. Raises `InputError`.
    """
    if not isinstance(table := parsed.content, Table):
        return parsed
    wanted, is_new = wanted or parsed.kind, not parsed.roles
    if is_new:
        parsed = replace(parsed, roles=proposed_roles(table, wanted=wanted))
        if trec_half(table):
            parsed = replace(parsed, roles=[Role()] * len(table.names))
    if wanted in SPECIAL_SHAPES:
        return _shaped(parsed, wanted) if is_new or parsed.kind != wanted else parsed
    if columns_of(parsed.roles, "coordinate"):
        return parsed
    parsed = with_true_vectors(_renamed(parsed), wanted)
    if wanted != "numbers":
        parsed = with_label_sets(parsed, wanted)
    parsed = with_output_vectors(parsed)
    if wanted not in ("numbers", "relevance"):
        parsed = with_one_hot_classes(parsed)
    return with_frequencies(with_ranking(_with_logits(_without_confidences(parsed)), wanted), wanted)


def _shaped(parsed: Parsed, wanted: str) -> Parsed:
    table = table_in(parsed)
    if wanted != "points":
        roles = curve_roles(table) if wanted == "curve" else summary_roles(table, wanted)
        return replace(parsed, roles=roles, kind=wanted) if roles else parsed
    if columns_of(parsed.roles, "coordinate"):
        return replace(parsed, kind=wanted)
    roles = point_roles(table, parsed.roles)
    if not table.has_header:
        roles = [replace(role, is_guess=True) if role.kind == "prediction" else role for role in roles]
    return replace(parsed, roles=roles, kind=wanted)


def _renamed(parsed: Parsed) -> Parsed:
    for n, role in enumerate(parsed.roles):
        if role.renames:
            table, renames = table_in(parsed), {loose_label(old): new for old, new in role.renames}
            texts, codes = table.columns[n].distinct()
            column = Column.of_codes([renames.get(loose_label(text), text) for text in texts], codes)
            note = Phrase("roles.note.renamed", name=Label(title(table, n)), pairs=renames_phrase(role))
            parsed = with_derived(
                parsed, [n], [(f"{title(table, n)}′", column, replace(role, renames=()))], note
            )
    return parsed


def renames_phrase(role: Role) -> Listing:
    pairs = [Phrase("roles.answer.pair", old=Label(old), new=Label(new)) for old, new in role.renames]
    return Listing("plain", pairs[:LISTED_ITEMS], len(pairs))


def _without_confidences(parsed: Parsed) -> Parsed:
    """With two classes a confidence gives both probabilities. With more it is of no use."""
    for n, role in enumerate(parsed.roles):
        table = table_in(parsed)
        roles = parsed.roles
        truth = role.is_confidence and columns_of(parsed.roles, "truth")
        if not truth:
            continue
        beside, name = prediction_beside(roles, n), Label(title(table, n))
        if role.is_guess or roles[truth[0]].is_guess or (beside is not None and roles[beside].is_guess):
            continue
        classes, columns = classes_of(table.columns[truth[0]]) or [], None
        if role.kind == "score" and beside is not None:
            if len(classes) == 1:
                classes = sorted({*classes, *(classes_of(table.columns[beside]) or ())})
            columns = class_probabilities(table.columns[n], table.columns[beside], classes)
        if columns is None or beside is None:
            parsed = with_derived(parsed, [n], [], Phrase("roles.note.unused_confidence", name=name))
            continue
        model = roles[beside].model
        added = [
            (f"{model} P({label})".strip(), column, Role("score", model, label))
            for label, column in zip(classes, columns, strict=True)
        ]
        parsed = with_derived(parsed, [n], added, Phrase("roles.note.confidence", name=name))
    return parsed


def _with_logits(parsed: Parsed) -> Parsed:
    names, scores = table_in(parsed).names, columns_of(parsed.roles, "score")
    if parsed.calls or not any(map(names_logits, names)):
        return parsed
    are_logits = bool(scores) and all(names_logits(names[n]) for n in scores)
    return parsed if are_logits == parsed.are_logits else replace(parsed, are_logits=are_logits)
