"""The costs of the two errors, which follow a table between the cost matrix and the cheapest threshold."""

from __future__ import annotations

from metrics_core.registry import Metric
from metrics_ui.table.classes import positive_class
from metrics_ui.table.option_grid import grid_cells, grid_text
from metrics_ui.table.options import listed
from metrics_ui.table.view import TableView

_MATRIX, _THRESHOLD = "expected_cost", "minimum_expected_cost"


def implied_costs(view: TableView, metric: Metric) -> dict[str, str]:
    """The options of either metric, from what was chosen for the other."""
    chosen = view.dataset.options
    if metric.name == _THRESHOLD and "cost_matrix" in (given := chosen.get(_MATRIX, {})):
        names, cells = listed(given.get("labels", "")) or view.class_names, grid_cells(given["cost_matrix"])
        is_square = {len(names), len(cells), *map(len, cells)} == {2}
        # A threshold's costs have no place for the cost of a right prediction.
        if is_square and view.scored_class in names and cells[0][0] == cells[1][1] == "0":
            positive = names.index(str(view.scored_class))
            return {"fn_cost": cells[positive][1 - positive], "fp_cost": cells[1 - positive][positive]}
    if metric.name == _MATRIX and {"fn_cost", "fp_cost"} & (given := chosen.get(_THRESHOLD, {})).keys():
        names, fn, fp = view.class_names, given.get("fn_cost", "1"), given.get("fp_cost", "1")
        if len(names) == 2 and (name := positive_class(view.dataset, names)) in names:
            upper, lower = (fn, fp) if name == names[0] else (fp, fn)
            return {"cost_matrix": grid_text([["0", upper], [lower, "0"]])}
    return {}
