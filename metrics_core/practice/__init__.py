"""Known mistakes, diagnosis, seeded problems, worksheets and challenges."""
