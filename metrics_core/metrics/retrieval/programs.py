"""Programs that give the same scores. The usual tool, trec_eval, takes files and not arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from metrics_core.metrics.records import Program

Options = Mapping[str, Any]
_PRECISION = ("found = rel.cumsum(axis=1)", "precision = found / np.arange(1, rel.shape[1] + 1)")


def _program(measure: str, options: Options, *lines: str) -> Program:
    start = [
        f"# scikit-learn lacks this metric. {measure}",
        'order = np.argsort(-np.array(y_score, dtype=float), axis=1, kind="stable")',
        "rel = np.take_along_axis(np.array(y_true) > 0, order, axis=1)",
    ]
    if any("total" in line for line in lines):
        given = options["n_relevant"]
        totals = "rel.sum(axis=1)" if given is None else f"np.array({np.ravel(given).astype(int).tolist()})"
        start.append(f"total = np.maximum({totals}, 1)  # with nothing relevant, a query scores 0")
    if options.get("k") is not None:
        start += [f"k = {options['k']}", "rel = rel[:, :k]"]
    return Program(("import numpy as np",), (*start, *lines))


def _measure(name: str, *lines: str) -> Callable[[Options], Program]:
    return lambda options: _program(f"In trec_eval and pytrec_eval it is {name}.", options, *lines)


precision = _measure("P", "score = np.mean(rel.sum(axis=1) / k)")
recall = _measure("recall", "score = np.mean(rel.sum(axis=1) / total)")
hit_rate = _measure("success", "score = np.mean(rel.any(axis=1))")
r_precision = _measure(
    "Rprec",
    "in_top = np.arange(rel.shape[1]) < total[:, None]",
    "score = np.mean((rel & in_top).sum(axis=1) / total)",
)
reciprocal_rank = _measure("recip_rank", "score = np.mean(rel.any(axis=1) / (rel.argmax(axis=1) + 1))")
eleven_point = _measure(
    "11pt_avg, which rounds recall",
    *_PRECISION,
    "recall = found / total[:, None]",
    "score = np.mean([(precision * (recall >= n / 10)).max(axis=1) for n in range(11)])",
)


def average_precision(options: Options) -> Program:
    bottom = {"relevant": "total", "k": "k", "min": "np.minimum(total, k)"}[options["denominator"]]
    measure = "trec_eval's map and map_cut divide by the number of relevant items."
    last = f"score = np.mean((precision * rel).sum(axis=1) / {bottom})"
    return _program(measure, options, *_PRECISION, last)


def exponential_ndcg(options: Options) -> Program:
    k = "" if options["k"] is None else f", k={options['k']}"
    imports = "import numpy as np", "from sklearn.metrics import ndcg_score"
    return Program(imports, (f"score = ndcg_score(np.exp2(y_true) - 1, y_score{k})",))
