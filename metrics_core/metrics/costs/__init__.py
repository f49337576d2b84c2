"""Metrics for choosing a test or a threshold, where errors differ in cost and classes in prevalence."""
