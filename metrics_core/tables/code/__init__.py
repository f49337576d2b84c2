"""Pasted Python and R. The text is parsed, never run."""

from __future__ import annotations

from metrics_core.tables.recognition import looks_like_python as is_code

__all__ = ["is_code"]
