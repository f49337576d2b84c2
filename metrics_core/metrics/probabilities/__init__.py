"""Metrics of a score or probability for each class."""
