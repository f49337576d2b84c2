"""The roles when the command line names some of the columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.locales import Label, Listing
from metrics_core.locales import labels as listed
from metrics_core.tables.arranging import arrange
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.confidence import prediction_beside
from metrics_core.tables.reshaping.derived import titles
from metrics_core.tables.roles.choices import reassigned
from metrics_core.tables.roles.class_names import ClassNames
from metrics_core.tables.roles.column_questions import without_guessed_counts
from metrics_core.tables.roles.names import has_word, role_in
from metrics_core.tables.roles.proposal import proposed_roles, with_distinct_models
from metrics_core.tables.roles.questions import without_idle_guesses
from metrics_core.tables.roles.role import Kind, Role, RoleError, columns_of, title
from metrics_core.tables.roles.samples import Sample, classes_of, has_fractions
from metrics_core.tables.roles.shapes import (
    SPECIAL_SHAPES,
    SUMMARIES,
    curve_roles,
    point_roles,
    summary_roles,
)
from metrics_core.tables.table import Table

_LISTED_COLUMNS = 30


def named_roles(
    parsed: Parsed,
    kind: str,
    truth: Sequence[int],
    predicted: Sequence[int],
    weight: Sequence[int],
    labels: Sequence[str] = (),
    separator: str | None = None,
    *,
    groups: Sequence[int] = (),
    query: int | None = None,
    renames: Sequence[Sequence[str]] = (),
) -> Parsed:
    """What was read, with its roles and arranged for a metric of that `kind`. Raises `InputError`.

    The columns are those of `--true`, `--pred`, `--weight`, `--where` and `--query`. `labels` is from
    `--set labels=`, `renames` from each `--rename OLD=NEW`, and `separator` is "" for `--as-is`.
    """
    named = [*truth, *predicted, *weight]
    if not isinstance(table := parsed.content, Table):
        if named or groups:
            raise RoleError("counts")
        return parsed
    if len(set(named)) < len(named) or len(weight) > 1 or query in named:
        raise RoleError("overlap")
    reserved = [*weight, *groups, *([] if query is None else [query])]
    if kind == "points":
        roles = _point_roles(table, parsed.roles, truth, predicted, reserved)
    elif kind in ("curve", *SUMMARIES):
        roles = _pair_roles(table, kind, parsed.roles if parsed.kind == kind else (), truth, predicted)
    else:
        roles = _scored_roles(parsed, table, kind, truth, predicted, reserved)
        if predicted:
            roles = _only_predicted(table, roles, kind, truth, predicted, separator == "")
        roles = _with_labels(table, roles, predicted, labels, kind)
    for n, role in enumerate(roles):
        if n in weight or (weight and role.kind == "weight"):
            # No metric of clusters takes weights, so for those a column of counts repeats its rows.
            roles[n] = Role("weight", is_uncounted=kind != "groups") if n in weight else Role()
        elif role.kind == "truth" and (separator is not None or query is not None):
            is_guess = role.is_guess and role.separator is None and role.is_query is None
            is_query = False if separator == "" else None
            roles[n] = replace(role, separator=separator, is_query=is_query, is_guess=is_guess)
        elif role.kind == "prediction" and renames:
            roles[n] = replace(role, renames=renames, is_guess=role.is_guess and not role_in(table.names[n]))
        elif n in groups or n == query:
            roles[n] = Role("group") if n in groups else Role(is_query=True)
    shape = kind if kind in SPECIAL_SHAPES else parsed.kind
    parsed = arrange(replace(parsed, roles=without_idle_guesses(roles, kind), kind=shape), kind)
    return (
        replace(parsed, roles=without_guessed_counts(parsed.roles)) if weight or separator == "" else parsed
    )


def _all_titles(table: Table) -> Listing:
    shown = range(min(len(table.names), _LISTED_COLUMNS))
    return Listing("plain", [Label(title(table, n)) for n in shown], len(table.names))


def _scored_roles(
    parsed: Parsed,
    table: Table,
    kind: str,
    truth: Sequence[int],
    predicted: Sequence[int],
    reserved: Sequence[int],
) -> list[Role]:
    roles = parsed.roles
    if roles and not truth and not predicted:
        return list(roles)
    truth = truth or [n for n in columns_of(roles, "truth") if not roles[n].is_guess and n not in predicted]
    if roles and not predicted:
        return reassigned(table, roles, truth, wanted=kind)
    return proposed_roles(table, truth, predicted, kind, reserved)


def _kind_of(table: Table, role: Role, n: int, kind: str, is_beside_score: bool) -> Kind:
    sample = Sample(table.columns[n])
    if kind == "numbers" or not (sample.is_numeric or sample.is_number_list):
        return "prediction"
    if kind in ("scores", "relevance"):
        return "prediction" if is_beside_score and role.kind == "prediction" and sample.classes else "score"
    is_cut = sample.has_fractions and (role.kind == "score" or sample.is_probability)
    is_class_score = role.kind == "score" and role.label is not None
    return "score" if is_cut or is_class_score or sample.has_fraction_lists else "prediction"


def _only_predicted(
    table: Table,
    roles: list[Role],
    kind: str,
    order: Sequence[int],
    predicted: Sequence[int],
    is_literal: bool,
) -> list[Role]:
    """The named columns as one model, and no other predictions but those that a confidence is of."""
    truth = order or columns_of(roles, "truth")
    is_pair = (
        len(predicted) == 2 and len(truth) == 1 and any(roles[n].kind != "prediction" for n in predicted)
    )
    kinds = {n: _kind_of(table, roles[n], n, kind, is_pair) for n in predicted}
    named = [Role() if role.kind in ("prediction", "score") or role.is_confidence else role for role in roles]
    outputs = [roles[n].label for n in truth] if truth[1:] else []
    said = [roles[n].label for n in predicted if has_word(table.names[n], str(roles[n].label).split("_"))]
    is_matched = sorted(map(str, said)) == sorted(map(str, outputs))
    for place, n in enumerate(predicted):
        role, label = roles[n], roles[n].label if kinds[n] == "score" else None
        if outputs:
            label = role.label if is_matched else outputs[place] if len(outputs) == len(predicted) else None
        named[n] = Role(kinds[n], label=label)
        if not role.is_confidence or is_literal or kinds[n] != "score":
            continue
        if role.kind == "ignore":
            raise RoleError("confidence", name=Label(title(table, n)))
        beside = next((m for m in predicted if kinds[m] == "prediction"), prediction_beside(roles, n))
        if beside is not None and (beside in predicted or not (role.is_guess or roles[beside].is_guess)):
            named[n], named[beside] = Role("score", is_confidence=True), Role("prediction")
    is_several = kind == "relevance" or not columns_of(named, "score")[1:]
    return with_distinct_models(table, named) if is_several else named


def _with_labels(
    table: Table, roles: list[Role], predicted: Sequence[int], labels: Sequence[str], kind: str
) -> list[Role]:
    """Gives each of one model's columns of scores its class, by name or else in the order of `labels`."""
    truth = columns_of(roles, "truth")
    scores = [n for n in predicted or columns_of(roles, "score") if roles[n].kind == "score"]
    if len(truth) != 1 or kind == "relevance" or not scores or not (predicted or labels):
        return roles
    classes = classes_of(table.columns[truth[0]]) or []
    finder = ClassNames(labels if kind == "scores" and labels else classes)
    found = [
        roles[n].label or (match[0] if table.has_header and (match := finder.split(table.names[n])) else None)
        if predicted[1:] or labels
        else roles[n].label
        for n in scores
    ]
    is_miscounted = len(labels) == len(scores) and set(found) != set(labels)
    if scores[1:] and (None in found or len(set(found)) < len(found) or is_miscounted):
        if len(labels) == len(scores) and (predicted or all(roles[n].is_guess for n in scores)):
            found = list(labels)
        elif predicted and not roles[truth[0]].is_guess:
            raise RoleError("match", names=titles(table, scores), classes=listed(classes))
        else:
            return roles
    for n, label in zip(scores, found, strict=True):
        if not roles[n].is_confidence and (scores[1:] or not roles[n].model):
            roles[n] = Role("score", roles[n].model, label)
    return roles


def _pair_roles(
    table: Table, kind: str, given: Sequence[Role], across: Sequence[int], up: Sequence[int]
) -> list[Role]:
    roles = given or (curve_roles(table) if kind == "curve" else summary_roles(table, kind)) or ()
    across, up = across or columns_of(roles, "truth"), up or columns_of(roles, "prediction")
    if len(across) != 1 or len(up) != 1 or across[0] == up[0]:
        raise RoleError("no_curve" if kind == "curve" else "no_pair", names=_all_titles(table))
    return [
        Role("truth" if n in across else "prediction" if n in up else "ignore")
        for n in range(len(table.names))
    ]


def _point_roles(
    table: Table,
    given: Sequence[Role],
    coordinates: Sequence[int],
    clusters: Sequence[int],
    reserved: Sequence[int],
) -> list[Role]:
    """The flags follow the call, `X` and then `labels`; but whichever has several columns is `X`."""
    if columns_of(given, "coordinate") and not coordinates and not clusters:
        return list(given)
    if len(coordinates) <= 1 and (clusters[1:] or any(has_fractions(table.columns[n]) for n in clusters)):
        coordinates, clusters = clusters, coordinates
    proposed = given or proposed_roles(table, wanted="points", reserved=reserved)
    roles = point_roles(table, proposed, clusters[0] if clusters else None)
    for n, role in enumerate(roles):
        if n in coordinates:
            roles[n] = Role("coordinate")
        elif n in reserved or (coordinates and role.kind != "prediction"):
            roles[n] = Role()
    is_guess = any(role.is_guess for role in roles) or not (coordinates or table.has_header)
    if is_guess or clusters[1:] or not columns_of(roles, "coordinate") or not columns_of(roles, "prediction"):
        raise RoleError("no_points", names=_all_titles(table))
    return roles
