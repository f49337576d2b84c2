"""Ready-made problems with several parts, as courses set them. Their titles are in `homework.toml`."""

from __future__ import annotations

from typing import Any

from metrics_core.homework.plan import Question, Situation, Table


def _metric(
    name: str, threshold: float | None = None, positive: int | None = None, **options: Any
) -> Question:
    thresholds = () if threshold is None else (threshold,)
    return Question("metric", name, 1, tuple(sorted(options.items())), positive, thresholds)


def ready_made() -> dict[str, Situation]:
    return {
        "counting": Situation(
            Table("rows", (0, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0), (0, 1, 1, 1, 0, 0, 1, 1, 0, 1, 1, 1)),
            (Question("matrix", marks=2), *map(_metric, ("precision_score", "recall_score", "f1_score"))),
            ("scam", "normal"),
            positive=0,
            setting="scams",
        ),
        "screening": Situation(
            Table("matrix", cells=((42, 8), (95, 855))),
            (
                *map(_metric, ("accuracy_score", "recall_score", "precision_score")),
                Question("concept", "base_rate"),
            ),
            ("sick", "healthy"),
            positive=0,
            setting="clinic",
        ),
        "averages": Situation(
            Table("matrix", cells=((40, 6, 4), (5, 22, 3), (7, 2, 11))),
            (
                _metric("precision_score", positive=1),
                _metric("recall_score", average="macro"),
                _metric("accuracy_score"),
            ),
            ("bear", "cow", "dog"),
            setting="animals",
        ),
        "thresholds": Situation(
            Table("scores", (0, 0, 1, 0, 1, 1, 0, 1, 1), (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.35, 0.3, 0.1)),
            (
                _metric("precision_score", 0.5),
                Question("curve", "roc_curve", 3, thresholds=(0.7, 0.5, 0.3)),
                _metric("roc_auc_score"),
            ),
            ("defective", "acceptable"),
            positive=0,
            setting="factory",
        ),
        "probabilities": Situation(
            Table("scores", (0, 1, 0, 1, 0), (0.9, 0.2, 0.6, 0.7, 0.4)),
            (_metric("accuracy_score", 0.5), _metric("brier_score_loss"), _metric("log_loss")),
            ("rain", "no rain"),
            positive=0,
            setting="rain",
        ),
        "errors": Situation(
            Table("numbers", (18, 22, 15, 25, 20), (20, 21, 18, 21, 19)),
            tuple(map(_metric, ("mean_absolute_error", "root_mean_squared_error", "r2_score"))),
            setting="temperature",
        ),
        "search": Situation(
            Table("ranking", cells=((1, 0, 1, 1, 0, 0, 1, 0, 0, 0),)),
            (_metric("precision_at_k", k=5), _metric("recall_at_k", k=5), _metric("mean_average_precision")),
            setting="ranked",
        ),
    }
