"""Every metric that fits a table, side by side."""
