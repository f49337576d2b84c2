"""A column of text that is quick at a million rows, and how it is stored and packed."""
