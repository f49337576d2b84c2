"""The role of one column, and the refusal of a table whose columns cannot take their roles."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Phrase, plain
from metrics_core.tables.table import Table

Kind = Literal["ignore", "truth", "prediction", "score", "weight", "group", "coordinate"]
KINDS: tuple[Kind, ...] = ("ignore", "truth", "prediction", "score", "weight", "group", "coordinate")


@dataclass(frozen=True, slots=True)
class Role:
    """`label` is the class of a score or, with several columns of truth, the output, label or item."""

    kind: Kind = "ignore"
    model: str = ""
    label: str | None = None
    # Whether it is a proposal that the learner must confirm.
    is_guess: bool = False
    # What parts the labels in a cell: "" if nothing does, and None while that is left to the cells.
    separator: str | None = None
    # Whether a score is the probability of the predicted class, and so not of any one class.
    is_confidence: bool = False
    # True for the column of a ranking's queries. False on the truth if all the rows are one query's.
    is_query: bool | None = None
    # The learner has given the column another use, or none, than to count the samples of each row.
    is_uncounted: bool = False
    # Pairs of a predicted class and the true class that it stands for.
    renames: Sequence[Sequence[str]] = ()
    # It is the third column of a metric that takes one: the groups, or the second of two models.
    is_third: bool = False


def columns_of(roles: Sequence[Role], *kinds: str) -> list[int]:
    return [n for n, role in enumerate(roles) if role.kind in kinds]


def without_stray_scores(roles: Sequence[Role]) -> list[Role]:
    """With several truths, scores that do not cover them are left out if some other columns do."""
    outputs = {roles[n].label for n in columns_of(roles, "truth")}
    sides: dict[tuple[str, str], set[str | None]] = {}
    for n in columns_of(roles, "prediction", "score"):
        sides.setdefault((roles[n].kind, roles[n].model), set()).add(roles[n].label)
    whole = {side for side, labels in sides.items() if labels >= outputs}
    return [
        Role()
        if whole and r.kind == "score" and (("score", r.model) not in whole or r.label not in outputs)
        else r
        for r in roles
    ]


def title(table: Table, column: int) -> str:
    return table.names[column] or str(column + 1)


def column_flag(table: Table, flag: str, columns: Sequence[int]) -> str:
    """Shell text that names columns. One whose name would not find it again is given by number."""

    def spelled(n: int) -> str:
        name = table.names[n]
        is_plain = name.isprintable() and not name.startswith("-") and not set(name) & set(",，、'\"[]")
        return name if name and is_plain and table.names.count(name) == 1 else str(n + 1)

    return f"{flag} {shlex.quote(','.join(map(spelled, columns)))}" if columns else ""


class RoleError(InputError):
    """A refusal whose words are under `roles.refused`."""

    def __init__(self, id: str, **facts: object) -> None:
        self._reason = Phrase(f"roles.refused.{id}", **facts)
        super().__init__(f"roles.{id}", "file")
        self.phrase = self._reason

    def message(self, lang: str = "en") -> str:
        return plain(self._reason, lang)
