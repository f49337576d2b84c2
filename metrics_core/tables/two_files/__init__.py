"""A submission and its solution, or a run and its judgments, as one table."""
