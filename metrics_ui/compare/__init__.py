"""The Compare page: every metric that fits the data, for several models or groups."""
