"""The last step of the metrics that average, or add up, one term for each row."""

from __future__ import annotations

from collections.abc import Iterable

from metrics_core.engine import Axis, Divide, Quantity, mean, total
from metrics_core.locales import Phrase
from metrics_core.render.steps import Lines, Notice, Part, Step, StepColumn, column, heading, notice_where


def mean_or_total(term: Quantity, rows: Axis, weights: Quantity | None, normalize: bool) -> Quantity:
    return mean(term, rows, weights) if normalize else total(term, rows, weights)


def weight_notices(weights: Quantity | None) -> list[Notice]:
    return [] if weights is None else notice_where("negative_weight", weights < 0)


def weight_column(weights: Quantity | None) -> list[StepColumn]:
    return [] if weights is None else [column(heading("weight"), weights)]


def ending_in_mean(
    steps: Iterable[Step], id: str, score: Quantity, rows: Axis, weights: Quantity | None
) -> list[Step]:
    """Some steps, and then the mean over the rows, unless there is only one to average."""
    *earlier, last = steps
    if rows.size > 1 or weight_notices(weights):
        return [*earlier, last, row_mean_step(id, score, weights)]
    last.parts += (Phrase(f"{id}.only_one"),)
    return [*earlier, last]


def row_mean_step(id: str, score: Quantity, weights: Quantity | None, *extra: Part, **facts: object) -> Step:
    """The step that averages or adds the rows. The text of `id` has a `{weights}` slot."""
    kind = "weighted_rows" if isinstance(score, Divide) else "weighted_total"
    sentence = "" if weights is None else Phrase(f"words.{kind}")
    return Step(id, Lines(score), *weight_notices(weights), *extra, weights=sentence, **facts)
