"""Compare on a million rows: the server's peak memory, and how soon a moved threshold is answered."""

import asyncio
import re
import time

import numpy as np
import sklearn.metrics

from benchmarks import tables
from benchmarks.memory import peak
from benchmarks.students import Visitor
from benchmarks.timing import duration, percentile, row, table
from tests.browsing import Server

_MOVES = 8


def _twelve():
    """Two decimals and no leading zero, so that the file is within the limit."""
    columns = tables.models(12, digits=2)
    return {name: values.clip(0.01, 0.99) if "proba" in name else values for name, values in columns.items()}


CASES = {
    "two models": lambda: tables.models(2),
    "with their predicted classes": lambda: tables.models(2, has_predictions=True),
    "with named classes": lambda: tables.models(2, classes=("ham", "spam"), has_predictions=True),
    "with four groups side by side": lambda: (
        tables.models(2) | {"region": tables.rng.choice(["east", "west", "north", "south"], tables.MILLION)}
    ),
    "twelve models": _twelve,
}


async def _timed(work):
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


def _check(visitor, columns, threshold):
    """The first value of F1 is scikit-learn's."""
    true, chances = np.unique(columns["y_true"], return_inverse=True)[1], columns["anet_proba"]
    rows = columns["region"] == columns["region"][0] if "region" in columns else slice(None)
    shown = re.search(r'data-metric="f1_score".*?<button[^>]*>([\d.]+)', visitor.shown("compare"), re.DOTALL)
    assert abs(float(shown[1]) - sklearn.metrics.f1_score(true[rows], chances[rows] >= threshold)) < 0.000051


async def _moves(visitor, columns):
    stops = tables.rng.permutation(np.arange(10, 90))[:_MOVES].tolist()
    times = [await _timed(visitor.send(do="threshold", text=str(n), typed=1)) for n in stops]
    _check(visitor, columns, stops[-1] / 100)
    return times


async def _run(server, title, columns):
    visitor, data = Visitor(server.url, "compare"), tables.as_csv(columns).replace(b",0.", b",.")
    await visitor.open()
    loading = await _timed(visitor.upload({"models.csv": data}))
    await visitor.send(do="import", what="toggle")
    if "region" in columns:
        column = list(columns).index("region")
        await visitor.send(do="data", what="kind", column=column, text="group")
        await visitor.send(do="by", text=str(column))
    times, returns = await _moves(visitor, columns), []
    for metric in "roc_auc_score", "log_loss", "f1_score":
        await visitor.send(do="open_working", metric=metric, contender=1)
        assert visitor.page == metric and visitor.score
        returns.append(await _timed(visitor.go("compare")))
    times += await _moves(visitor, columns)
    spread = [duration(percentile(times, share)) for share in (0.5, 1)]
    row(title, len(data) >> 20, duration(loading), *spread, duration(max(returns)), peak(server))
    visitor.close()


def main():
    headings = "file's MB", "upload to last score", "threshold p50", "slowest", "back from a working"
    table("Compare on a million rows", "data", *headings, "peak MB")
    for title, make in CASES.items():
        with Server() as server:
            asyncio.run(_run(server, title, make()))
