"""Options that follow a table from one metric to another, until that one is given its own."""

from __future__ import annotations

from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_ui.table.classes import positive_class
from metrics_ui.table.option_grid import grid_cells, grid_text
from metrics_ui.table.options import listed
from metrics_ui.table.view import TableView

_MATRIX, _THRESHOLD = "expected_cost", "minimum_expected_cost"
_ERROR_COSTS = {"fn_cost", "fp_cost"}


def _error_costs(view: TableView) -> dict[str, str]:
    given = view.dataset.options.get(_MATRIX, {})
    if not (cells := grid_cells(given.get("cost_matrix", ""))):
        return {}
    names = listed(given.get("labels", "")) or view.class_names
    if {len(names), len(cells), *map(len, cells)} != {2} or view.scored_class not in names:
        return {}
    positive = names.index(str(view.scored_class))
    return {"fn_cost": cells[positive][1 - positive], "fp_cost": cells[1 - positive][positive]}


def _cost_matrix(view: TableView) -> dict[str, str]:
    given = view.dataset.options.get(_THRESHOLD, {})
    if not _ERROR_COSTS & given.keys() or len(names := view.class_names) != 2:
        return {}
    if (positive := positive_class(view.dataset, names)) not in names:
        return {}
    fn, fp = given.get("fn_cost", "1"), given.get("fp_cost", "1")
    upper, lower = (fn, fp) if positive == names[0] else (fp, fn)
    return {"cost_matrix": grid_text([["0", upper], [lower, "0"]])}


def shared_options(view: TableView, metric: Metric) -> dict[str, str]:
    if "n_bins" in metric.defaults:
        chosen = view.dataset.options.values()
        return next(({"n_bins": own["n_bins"]} for own in chosen if "n_bins" in own), {})
    if metric.name == _THRESHOLD:
        return _error_costs(view)
    return _cost_matrix(view) if metric.name == _MATRIX else {}


def cost_hints(view: TableView) -> list[Phrase]:
    """The cheapest threshold has no place for the cost of a right prediction."""
    chosen = view.dataset.options
    if "fn_cost" not in view.implied or chosen.get(_THRESHOLD, {}).keys() >= _ERROR_COSTS:
        return []
    cells = grid_cells(chosen[_MATRIX]["cost_matrix"])
    return [] if cells[0][0] == cells[1][1] == "0" else [Phrase("sheet.hint.error_costs")]
