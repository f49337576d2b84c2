"""Confusion matrices and classification reports, as programs print them and people type them."""
