"""The player of lessons, the path of walkthroughs, and the guide to choosing a metric."""
