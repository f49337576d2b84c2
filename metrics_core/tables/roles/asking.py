"""A question about a table, its answers, and what it takes to write them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from metrics_core.locales import Label, Phrase
from metrics_core.tables.reshaping.derived import source_columns
from metrics_core.tables.roles.clues import Clues
from metrics_core.tables.roles.role import Role, column_flag, columns_of, title
from metrics_core.tables.table import Table

MOST_ANSWERS = 6


@dataclass(frozen=True, slots=True)
class Answer:
    """It is taken by `arrange(replace(parsed, roles=answer.roles))`, or on the command line by `flags`."""

    text: Phrase
    roles: Sequence[Role]
    flags: str


@dataclass(frozen=True, slots=True)
class Question:
    phrase: Phrase
    answers: Sequence[Answer] = ()


class Asker:
    """A table with its proposed roles, which each answer changes and spells as flags."""

    def __init__(self, table: Table, roles: Sequence[Role], wanted: str) -> None:
        self.table, self.roles, self.wanted = table, roles, wanted
        self.true = columns_of(roles, "truth")
        self.sure = [n for n in columns_of(roles, "prediction", "score") if not roles[n].is_guess]
        self.clues = Clues(table, self.sure, wanted, columns_of(roles, "weight", "group"))

    def name(self, n: int) -> Label:
        return Label(title(self.table, n))

    def flags(self, truth: Sequence[int], predicted: Sequence[int] = (), more: str = "") -> str:
        predicted = source_columns(self.table, predicted)
        return " ".join(
            filter(
                None,
                [
                    column_flag(self.table, "--true", truth),
                    column_flag(self.table, "--pred", predicted),
                    more,
                ],
            )
        )

    def changed(self, changes: Mapping[int, Role]) -> list[Role]:
        return [changes.get(n, role) for n, role in enumerate(self.roles)]

    def free(self) -> list[int]:
        return [n for n, role in enumerate(self.roles) if role.kind == "ignore" or role.is_guess]
