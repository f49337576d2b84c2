"""The steps that show which column of scores belongs to which class."""

from __future__ import annotations

import numpy as np

from metrics_core.engine import Constant, Sum
from metrics_core.inputs.options import read_eps
from metrics_core.inputs.scores import Scored
from metrics_core.locales import Code, Label
from metrics_core.render.steps import Column, Notice, Step, Table, heading, notice_where


def positive_step(data: Scored) -> Step:
    """For one column whose class `pos_label` names."""
    is_absent = not (data.true.array == data.positive).any()
    return Step(
        "scores.positive",
        *[Notice("no_positives")] * is_absent,
        argument=Code(data.scores.argument),
        positive=data.classes.title(data.positive),
    )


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


def row_sum_notices(data: Scored, dtype: np.dtype[np.generic]) -> list[Notice]:
    tolerance = Constant(read_eps("auto", dtype) ** 0.5)
    return notice_where("row_sum", abs(Sum(data.scores, data.classes) - 1) > tolerance)
