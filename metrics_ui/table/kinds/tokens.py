"""A text's tokens, each with the probability that a language model gave it. The tokens may be left empty."""

from __future__ import annotations

from typing import Any

from metrics_core.registry import Metric
from metrics_core.tables.texts.fields import Imported
from metrics_core.tables.texts.numbers import read_probabilities
from metrics_ui.table.kinds.lines import LineInput, numbers_in
from metrics_ui.table.problems import Problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView


class Tokens(LineInput):
    name = "tokens"

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        tokens = view.columns[0].window(range(view.used_height))
        return [text or f"w{n}" for n, text in enumerate(tokens, start=1)], numbers_in(view, 1, problems)

    def read_one(self, source: Source, metric: Metric) -> Imported:
        return read_probabilities(source)


KIND = Tokens()
