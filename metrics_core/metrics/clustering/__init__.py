"""Metrics of how well two groupings agree."""
