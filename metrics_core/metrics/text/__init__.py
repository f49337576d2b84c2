"""Metrics of sentences, and of the models that write them."""
