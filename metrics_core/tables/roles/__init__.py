"""What each column is for: proposed from names and values, or asked about."""
