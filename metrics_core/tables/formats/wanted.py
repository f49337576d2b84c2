"""What the page that a text was given to says about how to read it."""

from __future__ import annotations

from metrics_core.registry import METRICS


def wanted_kind(wanted: str) -> str:
    return METRICS[wanted].inputs.kind if wanted in METRICS else ""


def takes_counts(wanted: str) -> bool:
    """Whether a square of whole numbers is more likely a confusion matrix than rows of data."""
    return wanted_kind(wanted) in ("", "classes", "groups", "scores")


def takes_ranked_lists(wanted: str) -> bool:
    return wanted in METRICS and METRICS[wanted].inputs.widens_by == "item"
