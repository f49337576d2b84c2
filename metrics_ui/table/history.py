"""A forecast's history, where the table's first rows hold it."""

from __future__ import annotations

import numpy as np

from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_ui.table.number_lists import LONGEST_LIST
from metrics_ui.table.problems import Fix
from metrics_ui.table.view import TableView


def history_option(metric: Metric) -> str | None:
    """A list of numbers that has no default is part of the data."""
    return next((o.name for o in metric.options if o.kind == "numbers" and o.start is not None), None)


def leading_history(view: TableView) -> list[str]:
    """The actual values before the first prediction, if they can all go into the history's field."""
    if history_option(view.metric) is None or view.width != 1:
        return []
    count = int(view.predicted[0].blanks().argmin())
    values = view.true[0].numbers().values[:count]
    if count > LONGEST_LIST or np.isnan(values).any():
        return []
    texts = [repr(value).removesuffix(".0") for value in values.tolist()]
    return texts if len(", ".join(texts)) <= LONGEST_LIST else []


def history_fixes(view: TableView) -> list[Fix]:
    count = len(leading_history(view))
    text = Phrase(f"sheet.fix.as_history.{'one' if count == 1 else 'many'}", count=f"{count:,}")
    return [Fix(text, {"do": "take_history"}, "--history-rows")] if count else []
