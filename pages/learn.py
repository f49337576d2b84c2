"""Guided walkthroughs, and a guide to choosing a metric."""

from metrics_ui.hosts.server.mount import show

show("learn")
