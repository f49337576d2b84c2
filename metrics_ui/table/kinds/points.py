"""Points with their clusters. The clusters stand in the place of the truth."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.locales import Phrase
from metrics_core.registry import Metric
from metrics_core.tables.roles.role import Role
from metrics_core.tables.roles.shapes import point_roles
from metrics_ui.table import questions
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds.base import InputKind, chosen_model, filler, headers, stored
from metrics_ui.table.problems import Unfit
from metrics_ui.table.view import TableView

# docs/your-data.md states these.
MOST_SILHOUETTES = 5_000
MOST_CLUSTERS = 100
MOST_COORDINATES = 200


class Points(InputKind):
    name = "points"
    true_are_classes = True

    def require_answers(self, dataset: Dataset, metric: Metric) -> None:
        if dataset.kind == "points":
            super().require_answers(dataset, metric)

    def columns(self, dataset: Dataset, metric: Metric) -> TableView:
        coordinates, clusters, model = dataset.columns_for("coordinate"), dataset.truth, ""
        if coordinates and dataset.models:
            model, chosen = chosen_model(dataset)
            clusters = chosen.predictions or clusters
        elif not coordinates and dataset.origin == "imported":
            roles = point_roles(dataset.table, dataset.roles)
            coordinates = [n for n, role in enumerate(roles) if role.kind == "coordinate"]
            clusters = [n for n, role in enumerate(roles) if role.kind == "prediction" and not role.is_guess]
        if not coordinates or len(clusters) != 1:
            raise Unfit("no_clusters" if coordinates else "no_coordinates")
        questions.require_rows(dataset, clusters + coordinates)
        return TableView(dataset, metric, clusters, coordinates, model)

    def too_costly(self, view: TableView) -> Phrase | None:
        rows = view.used_height
        if "metric" in view.options and rows > MOST_SILHOUETTES:
            return Phrase("sheet.problem.many_points", most=f"{MOST_SILHOUETTES:,}", rows=f"{rows:,}")
        if len(set(view.true[0].distinct()[0]) - {""}) > MOST_CLUSTERS:
            return Phrase("sheet.problem.many_clusters", most=MOST_CLUSTERS)
        if view.width > MOST_COORDINATES and view.options.get("metric") != "precomputed":
            return Phrase("sheet.problem.many_coordinates", most=MOST_COORDINATES)
        return None

    def roles(self, true: int, predicted: int, names: Sequence[str] = ()) -> list[Role]:
        return [Role("prediction"), *[Role("coordinate")] * predicted]

    def _marked(self, view: TableView) -> Dataset:
        """With the roles that the page shows, which may so far only have been proposed."""
        roles = {stored(view, 1 + n): Role("coordinate") for n in range(view.width)}
        if not view.dataset.columns_for("prediction"):
            roles[view.true_sources[0]] = Role("prediction")
        return view.dataset.with_roles(roles)

    def add_column(
        self, view: TableView, name: str | None = None, is_blank: bool = False, count: int = 1
    ) -> Dataset:
        return self._marked(view).adding(*[(filler(view, is_blank), Role("coordinate"))] * count)

    def remove_column(self, view: TableView, index: int) -> Dataset:
        return self._marked(view).dropping(stored(view, 1 + index))

    def description(self, view: TableView) -> list[Phrase]:
        clusters, coordinates = headers(view)
        return [Phrase("data.match.points", first=clusters, second=coordinates)]
