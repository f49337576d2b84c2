"""Metrics of how tight and how far apart clusters are, with no true classes to compare them with."""
