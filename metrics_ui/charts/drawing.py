from metrics_core.charts.drawing import *  # noqa: F403
