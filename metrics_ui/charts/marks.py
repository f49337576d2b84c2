from metrics_core.charts.marks import *  # noqa: F403
