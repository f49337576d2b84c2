from metrics_core.charts.cut import *  # noqa: F403
