"""A text's tokens, each with the probability that a language model gave it. The tokens may be left empty."""

from __future__ import annotations

from typing import Any

from metrics_core.inputs.typed import looks_numeric
from metrics_core.registry import Metric
from metrics_core.tables.texts.fields import Imported
from metrics_core.tables.texts.numbers import read_probabilities
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.lines import LineInput, numbers_in
from metrics_ui.table.paste import WholeTable
from metrics_ui.table.problems import Event, Problem
from metrics_ui.table.source import Source
from metrics_ui.table.view import TableView


class Tokens(LineInput):
    name = "tokens"

    def arguments(self, view: TableView, problems: list[Problem]) -> tuple[Any, Any]:
        tokens = view.columns[0].window(range(view.used_height))
        return [text or f"w{n}" for n, text in enumerate(tokens, start=1)], numbers_in(view, 1, problems)

    def edited(self, view: TableView, event: Event) -> Dataset | None:
        if event["do"] == "paste" and not event["column"]:
            # Probabilities among the tokens would leave the table's own to be scored.
            items = event["text"][:2_000].split()
            if (
                items[1:]
                and all(map(looks_numeric, items))
                and "\t" not in event["text"]
                and not all(map(str.isdecimal, items))
            ):
                raise WholeTable
        return super().edited(view, event)

    def read_one(self, source: Source, metric: Metric) -> Imported:
        return read_probabilities(source)


KIND = Tokens()
