"""The step that shows which column of scores belongs to which class."""

from __future__ import annotations

from metrics_core.inputs.scores import Scored
from metrics_core.locales import Code, Label
from metrics_core.render.steps import Column, Notice, Step, Table, heading


def columns_step(data: Scored) -> Step:
    is_reordered = data.asked_order not in (None, data.names)
    notices = [Notice("labels_sorted")] if is_reordered else []
    argument = Code(data.scores.argument)
    if data.is_one_column:
        negative, positive = [Label(str(name)) for name in data.names]
        return Step("scores.one_column", *notices, argument=argument, negative=negative, positive=positive)
    places = Column(heading("column", argument=argument), lambda place: place + 1)
    return Step(
        "scores.columns", Table(data.classes, heading("class"), [places]), *notices, argument=argument
    )
