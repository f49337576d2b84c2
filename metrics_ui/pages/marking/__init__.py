"""Marking the answers that a class gave on paper."""
