"""Walkthroughs, and the guide to choosing a metric."""
