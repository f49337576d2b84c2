"""The printable formula sheet."""

from metrics_ui.hosts.server.mount import show

show("formulas")
