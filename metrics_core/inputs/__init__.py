"""Turns a caller's lists, arrays and tables into the leaves of the graph, or says what is wrong."""
