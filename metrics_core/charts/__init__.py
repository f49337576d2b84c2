"""The pictures of a derivation, drawn from the same graph as its working."""
