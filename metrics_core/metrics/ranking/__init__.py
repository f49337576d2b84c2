"""Metrics of the order that scores put each row's items in."""
