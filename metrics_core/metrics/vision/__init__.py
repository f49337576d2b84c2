"""Metrics for images: the overlap of boxes and masks, and the scores of object detectors."""
