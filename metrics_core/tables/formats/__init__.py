"""Readers of files and text: CSV, workbooks, JSON and NumPy. Code and printouts have their own packages."""
