"""Limits on the few metrics whose work grows faster than their table. docs/your-data.md states them."""

from __future__ import annotations

from metrics_core.catalog import Metric
from metrics_core.locales import Phrase
from metrics_ui.sheet.model import Sheet

MOST_SILHOUETTES = 5_000
MOST_CLUSTERS = 100
MOST_COORDINATES = 200
MOST_PAIRED_CLASSES = 20


def too_costly(metric: Metric, sheet: Sheet, rows: int) -> Phrase | None:
    """Why the sheet would keep a whole class waiting, if it would."""
    if sheet.options.get("multi_class") == "ovo" and sheet.width > MOST_PAIRED_CLASSES:
        return Phrase("sheet.problem.many_pairs", most=MOST_PAIRED_CLASSES)
    if metric.inputs.kind != "points":
        return None
    if "metric" in sheet.options and rows > MOST_SILHOUETTES:
        return Phrase("sheet.problem.many_points", most=f"{MOST_SILHOUETTES:,}", rows=f"{rows:,}")
    if len(set(sheet.true[0].distinct()[0]) - {""}) > MOST_CLUSTERS:
        return Phrase("sheet.problem.many_clusters", most=MOST_CLUSTERS)
    if sheet.width > MOST_COORDINATES and sheet.options.get("metric") != "precomputed":
        return Phrase("sheet.problem.many_coordinates", most=MOST_COORDINATES)
    return None
