"""Timings, each beside its peer in the same run. See docs/benchmarks.md."""

import sys
from pathlib import Path

# The tests' helpers import each other by name, as pytest lets them.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
