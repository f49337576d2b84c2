"""Metrics of how tight and how far apart clusters are, with no truth to compare them with."""
