from metrics_core.charts.drawers import draw

__all__ = ["draw"]
