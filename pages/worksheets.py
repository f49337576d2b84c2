"""Printable problems for a class, their key, and Moodle questions."""

from metrics_ui.hosts.server.mount import show

show("worksheets")
