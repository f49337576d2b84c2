"""Every metric that fits the data, for several models or groups side by side."""

from metrics_ui.hosts.server.mount import show

show("compare")
