"""Seeded problems, marked step by step, and challenges checked live."""

from metrics_ui.hosts.server.mount import show

show("practice")
