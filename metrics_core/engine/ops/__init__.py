"""Specialised operations, each of which serves a few metrics. The kernel imports none of them."""
