"""Roles in tables that are not a truth beside a prediction: clustered points, a curve, and summaries."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.tables.roles.names import role_in, words
from metrics_core.tables.roles.role import Role
from metrics_core.tables.roles.samples import has_fractions, is_numeric, is_row_number
from metrics_core.tables.table import Table

_ACROSS = frozenset({"x", "fpr", "recall", "召回率"})
_UP = frozenset({"y", "tpr", "precision", "精确率"})
FOLD_WORDS = frozenset({"fold", "folds", "cv", "resample", "折", "折数", "折次"})
# The names of the two columns of each kind of summary.
_SUMMARY_NAMES = {
    "folds": ({"scores_a"}, {"scores_b"}),
    "tally": ({"count", "correct", "successes", "k"}, {"nobs", "total", "trials", "n"}),
    "agreement": ({"b_correct"}, {"b_wrong"}),
}
# Kinds of input that hold results, not samples: scores by fold, k of n, and two models' 2 × 2 table.
SUMMARIES = tuple(_SUMMARY_NAMES)
# Kinds of input whose columns are not a truth and its predictions.
SPECIAL_SHAPES = ("points", "curve", *SUMMARIES)


def point_roles(table: Table, roles: Sequence[Role], clusters: int | None = None) -> list[Role]:
    """One column of clusters, unless that is given, and every unclaimed column of numbers as a coordinate."""
    named = [role_in(name) if table.has_header else None for name in table.names]
    axis_names = [words(name) for name in table.names]
    if ["y"] in axis_names and ["x"] in axis_names:
        named[axis_names.index(["y"])] = None
    is_guess = False
    if clusters is None:
        fit = [n for n, column in enumerate(table.columns) if not has_fractions(column)]
        claims = (
            [n for n in fit if named[n] == "prediction"],
            [n for n in fit if named[n] in ("answer", "truth", "group")],
            [n for n in fit if named[n] is None and not is_numeric(table.columns[n])],
        )
        found = next(filter(None, claims), [])
        clusters, is_guess = (found or fit or [len(named) - 1])[0 if found else -1], len(found) != 1

    def role(n: int, old: Role) -> Role:
        column = table.columns[n]
        if n == clusters:
            return Role("prediction", is_guess=is_guess)
        is_index = n == 0 and len(named) > 3 and axis_names[0][:1] != ["x"] and is_row_number(column)
        is_named_for_class = old.kind == "score" and old.label == table.names[n] and not old.label.isdecimal()
        if named[n] is None and is_numeric(column) and not is_index and not is_named_for_class:
            return Role("coordinate")
        return Role() if old.is_guess or old.kind == "prediction" else old

    return [role(n, old) for n, old in enumerate(roles)]


def curve_roles(table: Table) -> list[Role] | None:
    """x as the truth and y as the prediction: by name, or else in order if there is nothing else."""
    across, up = [
        [n for n, name in enumerate(table.names) if names & set(words(name))] for names in (_ACROSS, _UP)
    ]
    if len(across) != 1 or len(up) != 1 or across == up:
        if len(table.names) != 2 or (table.has_header and any(map(role_in, table.names))):
            return None
        across, up = [0], [1]
    return [
        Role("truth" if n in across else "prediction" if n in up else "ignore")
        for n in range(len(table.names))
    ]


def summary_roles(table: Table, kind: str, is_asked_for: bool = True) -> list[Role] | None:
    """The two columns of a summary: by name or, if it `is_asked_for`, the only two columns of numbers."""
    names = [name.strip().lower() for name in table.names]
    chosen = [n for wanted in _SUMMARY_NAMES[kind] for n, name in enumerate(names) if name in wanted]
    if len(chosen) != 2:
        folds = [n for n, name in enumerate(table.names) if FOLD_WORDS & set(words(name))]
        # With a column of actual values, the rows are samples.
        has_samples = table.has_header and any(role_in(name) == "truth" for name in table.names)
        if has_samples or not (is_asked_for or (kind == "folds" and folds)):
            return None
        chosen = [n for n, column in enumerate(table.columns) if n not in folds and is_numeric(column)]
        if len(chosen) == 3 and is_row_number(table.columns[chosen[0]]):
            del chosen[0]
    if len(chosen) != 2:
        return None
    roles = {chosen[0]: Role("truth"), chosen[1]: Role("prediction")}
    return [roles.get(n, Role()) for n in range(len(names))]
