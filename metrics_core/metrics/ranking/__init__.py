"""Metrics of the order that scores put each sample's items in."""
