"""Marks and feedback for the answers that a class gave on paper."""

from metrics_ui.hosts.server.mount import show

show("marking")
