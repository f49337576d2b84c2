"""Confidence intervals, and tests of whether two models really differ."""
