"""The editor in which a teacher writes a lesson."""

from metrics_ui.hosts.server.mount import show

show("lessons")
