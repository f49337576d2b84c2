"""Known mistakes, diagnosis, seeded problems, worksheets and walkthroughs."""
