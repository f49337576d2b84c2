"""A submission and its solution as one table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.locales import Label, Phrase
from metrics_core.tables.arranging import arrange
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.derived import table_in
from metrics_core.tables.reshaping.vectors import classes_for
from metrics_core.tables.roles.clues import Clues
from metrics_core.tables.roles.names import (
    TRUTHS,
    kinds,
    own_words,
    role_in,
    words,
)
from metrics_core.tables.roles.proposal import proposed_roles
from metrics_core.tables.roles.role import Role, RoleError, title
from metrics_core.tables.roles.samples import Sample
from metrics_core.tables.table import Table
from metrics_core.tables.two_files.keys import Keys, pairing
from metrics_core.tables.two_files.runs import joined_run, trec_qrels, trec_run, with_unretrieved_marked


def join(submission: Parsed, solution: Parsed, wanted: str = "", key: str | None = None) -> Parsed:
    """The solution's rows, each with the submission's values for its id, arranged. Raises `InputError`.

    Both are as they were read. `key` is the name of the id column, or several with commas between them.
    """
    given, true = submission.content, solution.content
    if not isinstance(given, Table) or not isinstance(true, Table):
        raise RoleError("join_counts")
    if trec_run(true) and trec_qrels(given):
        raise RoleError("run_second")
    if ranking := joined_run(given, true, wanted):
        return with_unretrieved_marked(arrange(replace(ranking, encoding=submission.encoding), "relevance"))
    given, true = _with_first_classes(given, true)
    keys, rows = pairing(given, true, key)
    given = given.taken(rows)
    outputs, truth = _values(given, true, keys, wanted)
    table, truth, outputs = _side_by_side(given, true, keys, outputs, truth)
    roles = _roles(table, truth, outputs, len(true.names), keys.solution, wanted)
    if not given.has_header and outputs[1:] and len(truth) == 1:
        roles = _with_sorted_classes(table, roles, truth[0], outputs)
    joined = Parsed(table, roles, are_logits=submission.are_logits, encoding=submission.encoding)
    return arrange(joined, wanted)


def _with_first_classes(given: Table, true: Table) -> tuple[Table, Table]:
    """Puts back the first of a bare list of classes, if it was read as a header for not recurring."""

    def is_headed(table: Table) -> bool:
        return table.has_header and len(table.names) == 1 and role_in(table.names[0]) is None

    def restored(table: Table) -> Table:
        column = Column(table.names).followed_by(table.columns[0])
        return Table(["1"], [column], np.append(table.lines[0] - 1, table.lines), False, notes=table.notes)

    tables = [given, true]
    for n in 0, 1, 0:
        table, other = tables[n], tables[1 - n]
        if is_headed(table):
            is_one_short = len(other) == len(table) + 1 and not other.has_header
            is_class = table.names[0] in Sample(other.columns[-1]).texts
            is_text = not Sample(table.columns[0]).is_numeric
            tables[n] = restored(table) if is_text and (is_class or is_one_short) else table
    return tables[0], tables[1]


def _is_usage(name: str) -> bool:
    return words(name) == ["usage"]


def _is_id_or_metadata(table: Table, n: int) -> bool:
    """`no` may be a class, and `label_id` the values."""
    name, role = table.names[n], role_in(table.names[n])
    is_id = role == "id" and not Sample(table.columns[n]).has_fractions and kinds(name) <= {"id", "filler"}
    return is_id or _is_usage(name) or role in ("weight", "group")


def _values(given: Table, true: Table, keys: Keys, wanted: str) -> tuple[list[int], list[int]]:
    """The submission's columns of values, and the solution's, which are none if that is not clear."""
    outputs, truth = (
        [n for n in range(len(table.names)) if n not in used and not _is_id_or_metadata(table, n)]
        or [n for n in range(len(table.names)) if n not in used]
        for table, used in ((given, keys.submission), (true, keys.solution))
    )
    if not outputs or not truth:
        raise RoleError("only_ids" if truth else "only_true_ids")
    if not given.has_header or not true.has_header:
        named = [n for n in truth if role_in(true.names[n]) in TRUTHS]
        return outputs, named or (truth if len(truth) in (1, len(outputs)) or not true.has_header else [])
    places = {true.names[n].casefold(): n for n in truth}
    shared = {n: places[name] for n in outputs if (name := given.names[n].casefold()) in places}
    # Both files may repeat the inputs, which are then the same in each.
    copies = [n for n, m in shared.items() if Sample(given.columns[n]).texts == Sample(true.columns[m]).texts]
    inputs = [
        n
        for n in copies
        if not role_in(given.names[n]) and not Sample(given.columns[n]).classes <= {"0", "1"}
    ]
    if len(inputs) < len(outputs):
        outputs = [n for n in outputs if n not in inputs]
        truth = [m for m in truth if m not in [shared[n] for n in inputs]] or truth
    named = [n for n in outputs if role_in(given.names[n]) in ("prediction", "score") and n not in copies]
    matched = [shared[n] for n in outputs if n in shared]
    said = Clues(true, wanted=wanted).named
    claims = [n for n in truth if said[n] == "truth"] or [n for n in truth if said[n] == "answer"]
    if claims[1:] and set(claims) & set(matched):
        claims = [n for n in claims if n in matched]
    elif len({own_words(words(true.names[n])) for n in claims}) < len(claims):
        # Equal claims are left to a question.
        return outputs, []
    if named:
        # Beside named predictions, `label` is a prediction too, unless it repeats the solution's.
        outputs = [
            n for n in outputs if n in named or (n not in copies and _is_label(given.names[n], n in shared))
        ]
    elif matched and (not claims or set(claims) <= set(matched)):
        outputs = [
            n for n in outputs if n in shared or (Sample(given.columns[n]).has_fractions and not matched[1:])
        ]
        return outputs, (claims if len(claims) == 1 == len(outputs) else matched)
    return outputs, claims or (truth if len(truth) == 1 else matched)


def _is_label(name: str, is_shared: bool) -> bool:
    return role_in(name) == "answer" or (is_shared and role_in(name) is None)


def _side_by_side(
    given: Table, true: Table, keys: Keys, outputs: Sequence[int], truth: Sequence[int]
) -> tuple[Table, list[int], list[int]]:
    """A name that both files have, or that neither has, is marked as true or predicted."""
    rest = [n for n in range(len(given.names)) if n not in keys.submission]
    require_shape(len(true), len(true.names) + len(rest))
    clashes = {name.casefold() for name in true.names} & {given.names[n].casefold() for n in rest}

    def name(table: Table, n: int, values: Sequence[int], prefix: str) -> str:
        if not table.has_header and n in values:
            return f"y_{prefix}" if len(values) == 1 else f"y_{prefix} {values.index(n)}"
        if table.names[n].casefold() not in clashes:
            return table.names[n]
        if n in values:
            return f"{prefix}_{table.names[n]}"
        return f"{table.names[n]}′" if table is given else table.names[n]

    names = [name(true, n, truth, "true") for n in range(len(true.names))]
    names += [name(given, n, outputs, "pred") for n in rest]
    note = Phrase("roles.note.by_position")
    if not keys.is_positional:
        note = Phrase("roles.note.joined", name=Label(", ".join(title(true, n) for n in keys.solution)))
    notes = [*{(n.key, repr(n.facts)): n for n in [*true.notes, *given.notes]}.values(), note]
    table = Table(names, [*true.columns, *[given.columns[n] for n in rest]], true.lines, notes=notes)
    return table, list(truth), [len(true.names) + rest.index(n) for n in outputs]


def _roles(
    table: Table, truth: Sequence[int], outputs: Sequence[int], split: int, keys: Sequence[int], wanted: str
) -> list[Role]:
    """Columns before `split` are the solution's, and can only be the truth, a weight or a group."""
    aside = [n for n in range(split, len(table.names)) if n not in outputs]
    aside += [n for n in range(split) if n in keys or role_in(table.names[n]) in ("prediction", "score")]
    aside += [n for n in range(split) if truth or _is_usage(table.names[n])]
    reserved = [n for n in aside if n not in truth]
    roles = proposed_roles(table, truth, outputs, wanted, reserved)
    for n, name in enumerate(table.names):
        kind = "group" if _is_usage(name) and n < split else role_in(name)
        if n in reserved and n not in keys and (kind == "group" or (kind == "weight" and n < split)):
            roles[n] = Role("group" if kind == "group" else "weight")
    return roles


def _with_sorted_classes(table: Table, roles: list[Role], truth: int, outputs: Sequence[int]) -> list[Role]:
    """As in scikit-learn, the columns of a bare array of scores follow the sorted classes."""
    classes = classes_for(table.columns[truth], len(outputs))
    if len(classes) != len(outputs):
        raise RoleError("score_count", name=Label("y_pred"), width=len(outputs), count=len(classes))
    for n, label in zip(outputs, classes, strict=True):
        roles[n] = Role("score", label=label)
    return roles


def joined_names(
    submission: Parsed, solution: Parsed, joined: Parsed
) -> tuple[dict[str, str], dict[str, str]]:
    """For the solution and the submission, what each name that both have is called once they are joined."""
    given, true, names = (
        {name.casefold() for name in table_in(p).names} for p in (submission, solution, joined)
    )
    shared = given & true
    return (
        {name: f"true_{name}" for name in shared - names},
        {name: new for name in shared for new in (f"pred_{name}", f"{name}′") if new in names},
    )
