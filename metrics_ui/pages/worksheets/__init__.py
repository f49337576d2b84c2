"""Printable problems for a class."""
