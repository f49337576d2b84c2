"""Options that follow a table from one metric to another, until that one is given its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from metrics_core.locales import Phrase
from metrics_core.registry import METRICS, Metric, Option
from metrics_ui.table.classes import positive_class
from metrics_ui.table.option_grid import Cells, grid_cells, grid_text
from metrics_ui.table.options import listed
from metrics_ui.table.view import TableView


def _chosen(view: TableView, meaning: str) -> Iterator[tuple[Option, Mapping[str, str]]]:
    """Each option of this meaning that has been chosen for the table, with all its metric's choices."""
    for name, own in view.dataset.options.items():
        for option in METRICS[name].options if name in METRICS else ():
            if option.shared_as == meaning and option.name in own:
                yield option, own


def _text(view: TableView, meaning: str) -> str | None:
    return next((own[option.name] for option, own in _chosen(view, meaning)), None)


def _two_by_two(view: TableView) -> tuple[Cells, list[str]] | None:
    """A matrix of costs that has been chosen, with its classes."""
    for option, own in _chosen(view, "costs"):
        cells, names = grid_cells(own[option.name]), listed(own.get(option.headed_by, "")) or view.class_names
        if {len(names), len(cells), *map(len, cells)} == {2}:
            return cells, names
    return None


def _error_cost(view: TableView, is_missed: bool) -> str | None:
    cells, names = _two_by_two(view) or ([], [])
    if view.scored_class not in names:
        return None
    positive = names.index(str(view.scored_class))
    return cells[positive][1 - positive] if is_missed else cells[1 - positive][positive]


def _cost_matrix(view: TableView) -> str | None:
    costs = [_text(view, "miss_cost"), _text(view, "false_alarm_cost")]
    if costs == [None, None] or len(names := view.class_names) != 2:
        return None
    if (positive := positive_class(view.dataset, names)) not in names:
        return None
    miss, false_alarm = ["1" if cost is None else cost for cost in costs]
    upper, lower = (miss, false_alarm) if positive == names[0] else (false_alarm, miss)
    return grid_text([["0", upper], [lower, "0"]])


def _shared(view: TableView, meaning: str) -> str | None:
    if meaning == "costs":
        return _cost_matrix(view)
    if meaning in ("miss_cost", "false_alarm_cost"):
        return _error_cost(view, is_missed=meaning == "miss_cost")
    return _text(view, meaning)


def shared_options(view: TableView, metric: Metric) -> dict[str, str]:
    texts = {option.name: _shared(view, option.shared_as) for option in metric.options if option.shared_as}
    return {name: text for name, text in texts.items() if text is not None}


def cost_hints(view: TableView) -> list[Phrase]:
    """The cheapest threshold has no place for the cost of a right prediction."""
    own = view.dataset.options.get(view.metric.name, {})
    costs = [each.name for each in view.metric.options if each.shared_as in ("miss_cost", "false_alarm_cost")]
    if not any(name in view.implied and name not in own for name in costs) or not (
        found := _two_by_two(view)
    ):
        return []
    cells = found[0]
    return [] if cells[0][0] == cells[1][1] == "0" else [Phrase("sheet.hint.error_costs")]
