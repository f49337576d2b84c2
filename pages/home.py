"""The home page: a live example, and a way to find any metric."""

from metrics_ui.hosts.server.mount import show

show("")
