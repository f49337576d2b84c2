"""A metric's page. Other pages show its table and working too."""
