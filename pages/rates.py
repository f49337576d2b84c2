"""The confusion matrix as a whole: four counts, and every rate that they give."""

from metrics_ui.hosts.server.mount import show

show("rates")
