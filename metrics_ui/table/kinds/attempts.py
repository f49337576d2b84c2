"""For each problem, how many solutions were generated and how many of them passed."""

from __future__ import annotations

from typing import Any

from metrics_core.registry import Metric
from metrics_core.tables.texts.fields import Imported
from metrics_core.tables.texts.numbers import read_attempts
from metrics_ui.table.kinds.lines import LineInput, numbers_in
from metrics_ui.table.problems import Problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView


class Attempts(LineInput):
    name = "attempts"

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        return numbers_in(view, 0, problems), numbers_in(view, 1, problems)

    def read_one(self, source: Source, metric: Metric) -> Imported:
        return read_attempts(source)


KIND = Attempts()
