"""What a picture is drawn from."""

from metrics_core.charts.marks import Scene

__all__ = ["Scene"]
