"""Roles after the learner has chosen some of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.confidence import prediction_beside
from metrics_core.tables.roles.names import OUTPUTS, role_in
from metrics_core.tables.roles.proposal import proposed_roles, with_distinct_models
from metrics_core.tables.roles.role import KINDS, Role, columns_of
from metrics_core.tables.roles.shapes import SPECIAL_SHAPES
from metrics_core.tables.table import Table


def reassigned(
    table: Table, roles: Sequence[Role], truth: Sequence[int], chosen: Sequence[int] = (), wanted: str = ""
) -> list[Role]:
    """The roles once `truth` is the truth and `chosen` are predictions or scores. Other choices stand."""
    settled = [n for n in columns_of(roles, *OUTPUTS) if not roles[n].is_guess and n not in truth]
    reserved = [n for n in columns_of(roles, "weight", "group") if n not in (*truth, *chosen)]
    had_truth = [n for n in columns_of(roles, "truth") if not roles[n].is_guess]
    is_same = had_truth == list(truth)
    fresh = proposed_roles(table, truth, [*chosen, *settled], wanted, reserved)

    def role(n: int, old: Role, new: Role) -> Role:
        if n in truth:
            return replace(old, is_guess=False) if is_same else new
        if n in chosen:
            if new.kind == "ignore":
                return Role("score")
            return new if new.is_confidence else replace(new, is_guess=False)
        if n in settled:
            # The classes come from the truth, so the names of the other columns are matched afresh.
            has_changed = not is_same or new.is_confidence
            return new if has_changed and (new.kind == old.kind or not had_truth) else old
        if old.kind == "truth" or old.is_guess:
            return new if new.kind in OUTPUTS and (new.is_confidence or not (chosen or had_truth)) else Role()
        is_found = old.kind == "ignore" and not is_same and role_in(table.names[n]) in (None, "answer")
        return (
            new if is_found and new.kind in OUTPUTS and not (new.is_guess and (chosen or had_truth)) else old
        )

    merged = [role(n, *pair) for n, pair in enumerate(zip(roles, fresh, strict=True))]
    for n in columns_of(merged, "score"):
        if merged[n].is_confidence and prediction_beside(merged, n) is None:
            merged[n] = replace(merged[n], is_guess=True)
    return with_distinct_models(table, merged)


def with_role(parsed: Parsed, column: int, kind: str) -> Parsed:
    """The roles after one is chosen in the preview. A chosen role replaces any guess at the same one."""
    table, chosen = parsed.content, next((known for known in KINDS if known == kind), None)
    if not isinstance(table, Table) or chosen is None:
        return parsed
    roles = list(parsed.roles or proposed_roles(table, wanted=parsed.kind))
    old, rivals = roles[column], OUTPUTS if chosen in OUTPUTS else (chosen,)
    for n in columns_of(roles, *rivals):
        if roles[n].is_guess and roles[n].separator is None and roles[n].is_query is None:
            roles[n] = Role() if roles[n].kind == chosen != "score" else roles[n]
    roles[column] = Role(chosen, old.model if chosen in OUTPUTS else "")
    if (old.kind, chosen) == ("weight", "ignore"):
        roles[column] = Role(is_uncounted=True)
    truth = columns_of(roles, "truth")
    if parsed.kind in SPECIAL_SHAPES or not truth:
        return replace(parsed, roles=roles)
    if "truth" in (chosen, old.kind):
        roles = _rematched(table, roles, column, parsed.kind)
    if chosen in OUTPUTS:
        taken = [n for n in columns_of(roles, *OUTPUTS) if not roles[n].is_guess]
        new = proposed_roles(table, truth, taken, parsed.kind)[column]
        is_proven = chosen == "score" and new.kind == "score" and new.is_confidence and not new.is_guess
        label = new.label if chosen == "score" or truth[1:] else None
        model = old.model or (new.model if role_in(table.names[column]) else "")
        roles[column] = Role(chosen, model, label, is_confidence=is_proven)
    if truth[1:]:
        roles = _paired(roles)
    roles = with_distinct_models(table, roles)
    return replace(parsed, roles=roles if truth[1:] else _with_named_models(table, roles))


def _with_named_models(table: Table, roles: list[Role]) -> list[Role]:
    """Beside other models, one that is a single column goes by that column's name."""
    outputs = columns_of(roles, *OUTPUTS)
    unnamed, names = [n for n in outputs if not roles[n].model], {roles[n].model for n in outputs}
    if len(unnamed) != 1 or len(names) == 1 or roles[column := unnamed[0]].kind != "prediction":
        return roles
    name = table.names[column]
    if name in names or role_in(name):
        return roles
    return [replace(role, model=name) if n == column else role for n, role in enumerate(roles)]


def _rematched(table: Table, roles: list[Role], changed: int, wanted: str) -> list[Role]:
    """The classes and outputs come from the truth, so the names of other columns are matched afresh."""
    truth = columns_of(roles, "truth")
    taken = [n for n in columns_of(roles, *OUTPUTS) if not roles[n].is_guess]
    fresh = proposed_roles(table, truth, taken, wanted)
    for n, (old, new) in enumerate(zip(roles, fresh, strict=True)):
        is_found = old.kind == "ignore" and new.kind == "score" and new.label and not role_in(table.names[n])
        if old.kind == "truth" or (old.kind == new.kind and n in taken) or (is_found and n != changed):
            is_guess = old.is_guess and old.separator is None and old.is_query is None
            roles[n] = replace(new, is_guess=is_guess, is_confidence=new.is_confidence and not new.is_guess)
    return roles


def _paired(roles: list[Role]) -> list[Role]:
    """Columns whose names share no output with the truths are one model's, and pair with them in order."""
    outputs = [roles[n].label for n in columns_of(roles, "truth")]
    for kind in OUTPUTS:
        found = columns_of(roles, kind)
        if len(found) <= len(outputs) and len({roles[n].label for n in found} & {*outputs}) < len(found):
            for n, output in zip(found, outputs, strict=False):
                roles[n] = replace(roles[n], model="", label=output)
    return roles
