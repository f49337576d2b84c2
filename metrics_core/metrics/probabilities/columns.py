"""The steps that show which column of scores belongs to which class."""

from __future__ import annotations

from metrics_core.inputs.scores import Scored
from metrics_core.locales import Code, Label
from metrics_core.render.steps import Notice, Step, StepColumn, StepTable, heading


def positive_step(data: Scored) -> Step:
    """The step that names the positive class of a single column of scores."""
    is_absent = not (data.true.array == data.positive).any()
    return Step(
        "scores.positive",
        *([Notice("no_positives")] if is_absent else []),
        argument=Code(data.scores.argument),
        positive=data.classes.title(data.positive),
    )


def columns_step(data: Scored) -> Step:
    argument = Code(data.scores.argument)
    # 1 is the positive class to everyone, so naming it leaves nothing new to explain.
    if data.is_one_column and data.pos_label is not None and data.names not in ([0, 1], [-1, 1]):
        return _named_column_step(data)
    is_reordered = data.asked_order not in (None, data.names)
    notices = [Notice("labels_sorted")] if is_reordered else []
    if data.is_one_column:
        negative, positive = [Label(str(name)) for name in data.names]
        return Step("scores.one_column", *notices, argument=argument, negative=negative, positive=positive)
    places = StepColumn(heading("column", argument=argument), lambda place: place + 1)
    return Step(
        "scores.columns", StepTable(data.classes, heading("class"), [places]), *notices, argument=argument
    )


def _named_column_step(data: Scored) -> Step:
    negative, positive = data.classes.title(0), data.classes.title(1)
    differs = data.names != sorted(data.names)
    notices = (
        [Notice("positive_sorts_first", {"negative": negative, "positive": positive})] if differs else []
    )
    argument = Code(data.scores.argument)
    return Step("scores.named_column", *notices, argument=argument, negative=negative, positive=positive)
