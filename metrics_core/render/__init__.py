"""From a metric's steps to a display tree, and from that tree to text, Markdown, LaTeX, HTML and data."""
