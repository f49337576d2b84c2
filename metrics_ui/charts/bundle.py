import sys

from metrics_core.charts.bundle import *  # noqa: F403
from metrics_core.charts.bundle import script

if __name__ == "__main__":
    sys.stdout.buffer.write(script().encode())
