"""Lessons: their file, the numbers that they quote, and their text. See docs/lessons-format.md."""
