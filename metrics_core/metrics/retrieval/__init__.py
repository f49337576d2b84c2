"""Metrics of the lists that a search returns."""
