"""Metrics of what happens as a threshold moves through the scores."""
