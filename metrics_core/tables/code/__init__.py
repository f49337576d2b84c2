"""Pasted Python and R. The text is parsed, never run."""
