"""What must be settled about a table's columns before anything is scored."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.asking import Asker, Question
from metrics_core.tables.roles.column_questions import (
    clusters_question,
    outputs_question,
    prediction_question,
    truth_question,
    weights_question,
)
from metrics_core.tables.roles.role import Role, columns_of
from metrics_core.tables.roles.value_questions import scores_question
from metrics_core.tables.table import Table


def role_question(parsed: Parsed, wanted: str = "") -> Question | None:
    """The first thing to settle about an arranged table.

    Given the `Inputs.kind` of a page, it passes over guesses that cannot change that page's score.
    """
    if not isinstance(parsed.content, Table):
        return None
    asker = Asker(parsed.content, without_idle_guesses(parsed.roles, wanted), wanted or parsed.kind)
    if parsed.kind == "points" or columns_of(parsed.roles, "coordinate"):
        return clusters_question(asker) or weights_question(asker)
    return (
        truth_question(asker)
        or prediction_question(asker)
        or scores_question(asker)
        or outputs_question(asker)
        or weights_question(asker)
    )


def without_idle_guesses(roles: Sequence[Role], wanted: str) -> list[Role]:
    """A metric of scores has no use for a guessed prediction, nor one of labels for a guessed score."""
    sure = {role.kind for role in roles if not role.is_guess and not role.is_confidence}
    has_confidence = any(role.is_confidence and role.kind == "score" for role in roles)
    idle = ""
    if wanted == "scores" and sure >= {"truth", "score"} and not has_confidence:
        idle = "prediction"
    elif wanted in ("classes", "groups") and sure >= {"truth", "prediction"}:
        idle = "score"
    return [Role() if role.is_guess and role.kind == idle else role for role in roles]
