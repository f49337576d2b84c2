"""The terms, in both languages."""

from metrics_ui.hosts.server.mount import show

show("glossary")
