"""Times the metrics of ranked lists against pytrec_eval, or a textbook's loops if that is not installed.

Run `python -m benchmarks.course_lists`. A size counts pairs of a query and an item.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from metrics_core.registry import METRICS

_ITEMS, _K = 10, 5
_MEASURES = {
    "precision_at_k": f"P_{_K}",
    "recall_at_k": f"recall_{_K}",
    "hit_rate_at_k": f"success_{_K}",
    "r_precision": "Rprec",
    "mean_reciprocal_rank": "recip_rank",
    "mean_average_precision": "map",
    "eleven_point_average_precision": "11pt_avg",
}


def _trec_eval(measure: str, true: Any, scores: Any) -> float:
    names = [f"d{item}" for item in range(_ITEMS)]
    qrels, run = [
        {str(query): dict(zip(names, row, strict=True)) for query, row in enumerate(side.tolist())}
        for side in (true, scores)
    ]
    results = import_module("pytrec_eval").RelevanceEvaluator(qrels, {measure}).evaluate(run)
    return float(sum(result[measure] for result in results.values()) / len(results))


def _seconds(call: Callable[[], object], repeats: int, rounds: int) -> float:
    """The least CPU time of a call."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for _ in range(repeats):
            call()
        times.append((time.process_time() - start) / repeats)
    return min(times)


def main() -> None:
    rng = np.random.default_rng(0)
    for name, loops in import_module("tests.course.lists").ORACLES.items():
        options = {"k": _K} if name.endswith("_at_k") else {}
        is_trec = name in _MEASURES and find_spec("pytrec_eval") is not None
        oracle = partial(_trec_eval, _MEASURES[name]) if is_trec else partial(loops, **options)
        for size, repeats, rounds in (10, 100, 3), (100, 100, 3), (1_000_000, 1, 1):
            data = rng.integers(0, 2, (size // _ITEMS, _ITEMS)), rng.random((size // _ITEMS, _ITEMS))
            ours = _seconds(partial(METRICS[name].call, *data, **options), repeats, 3)
            theirs = _seconds(partial(oracle, *data), repeats, rounds)
            print(f"{name:32}{size:>10,}{ours * 1e3:10.3f} ms{theirs * 1e3:10.3f} ms{theirs / ours:7.1f}x")


if __name__ == "__main__":
    main()
