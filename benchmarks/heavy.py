"""The heaviest actions within the limits, while a second visitor edits from another process."""

import asyncio
import multiprocessing
import re
import sys
import time
from contextlib import asynccontextmanager

import psutil

from benchmarks import tables
from benchmarks.students import Student, Visitor
from benchmarks.tables import MILLION, as_csv, rng
from benchmarks.timing import duration, percentile, row, table
from metrics_core import log_loss, roc_auc_score
from metrics_ui.formats import FORMATS
from tests.browsing import Server

_PAUSE = 0.05


def _neighbour(url, pipe):
    """Edits without end. Whenever it is asked, it gives the times of its edits since it was last asked."""

    async def edit():
        student, times = Student(url, "f1_score"), []
        await student.open()
        while True:
            times.append(await student.edit())
            if pipe.poll(_PAUSE):
                pipe.recv()
                pipe.send(times)
                times = []

    asyncio.run(edit())


class Bench:
    def __init__(self, server):
        self.url, self.process = server.url, psutil.Process(server.process.pid)
        context = multiprocessing.get_context("spawn")
        self.pipe, other_end = context.Pipe()
        self.neighbour = context.Process(target=_neighbour, args=(server.url, other_end), daemon=True)
        self.neighbour.start()

    def _edits(self):
        self.pipe.send(None)
        return self.pipe.recv()

    async def time(self, title, work):
        self._edits()
        cpu, start = sum(self.process.cpu_times()[:2]), time.perf_counter()
        await work
        taken, cpu = time.perf_counter() - start, sum(self.process.cpu_times()[:2]) - cpu
        edits = self._edits()
        row(
            title,
            duration(taken),
            f"{cpu:.2f} s",
            *[duration(percentile(edits, share)) for share in (0.5, 1)],
        )

    @asynccontextmanager
    async def visitor(self, page, title=None, files=None):
        """A tab on that page, which has uploaded the files and is shown their score."""
        visitor = Visitor(self.url, page)
        await visitor.open()
        if files:
            await self.time(title, visitor.upload(files))
            assert all(name in visitor.shown("source") + visitor.shown("importer") for name in files)
            assert 'class="problem' not in visitor.shown("importer") + visitor.shown("editor"), title
            await visitor.send(do="import", what="toggle")
        yield visitor
        visitor.close()

    async def change(self, title, visitor, key, **event):
        """An event that must change that part of the page."""
        before = visitor.shown(key)
        await self.time(title, visitor.send(**event))
        assert visitor.shown(key) != before, title


async def uploads(bench):
    columns, ids = tables.measurements(), rng.permutation(MILLION)
    pair = {
        "solution.csv": as_csv({"id": range(MILLION), "y_true": columns["y_true"]}),
        "submission.csv": as_csv({"id": ids, "y_pred": columns["y_pred"][ids]}),
    }
    workbook = {"table.xlsx": tables.as_xlsx(columns)}
    async with bench.visitor("r2_score") as visitor:
        visitor.patience = 0.5
        await bench.time("a million rows of xlsx, resent after 0.5, 1.5, 3.5 s…", visitor.upload(workbook))
        assert "table.xlsx" in visitor.shown("importer")
    for title, files in {
        "the same, sent once": workbook,
        "a million rows of JSON": {"table.json": tables.as_json(columns)},
        "two such files joined by id": pair,
    }.items():
        async with bench.visitor("r2_score", title, files):
            pass


async def editing(bench):
    files = {"table.csv": as_csv(tables.measurements())}
    async with bench.visitor("r2_score", "a million rows of CSV", files) as visitor:
        for title, text in ("their first edit", "7000"), ("another edit", "9000"):
            await bench.change(title, visitor, "editor", do="set", row=3, column=1, text=text)
        await bench.change("removing a row", visitor, "editor", do="remove_row", row=2)
        await bench.change("undo", visitor, "editor", do="undo")
        await bench.change("tracing a row", visitor, "trace", do="trace_row", row=3)
        score = visitor.score
        visitor.close()
        await bench.time("handing them back to a new session", visitor.open())
        assert visitor.score == score
        await bench.time("Save as a file", visitor.send(do="export", format="sheet"))
    async with bench.visitor("r2_score") as other:
        await bench.time(
            "opening that file", other.upload({"a.json": visitor.download["text"].encode()}, "saved")
        )
        assert other.score == score


async def _slide(bench, visitor, subject):
    await bench.change(f"opening the slider on {subject}", visitor, "slider", do="play")
    await bench.change("moving it", visitor, "slider", do="slide", text="3", typed=1)
    await bench.change("aiming it at another row", visitor, "slider", do="aim_row", text="9")
    await visitor.send(do="play")


async def _export_all(visitor):
    for format in FORMATS:
        await visitor.send(do="export", format=format)
        assert visitor.download["text"]


async def curves(bench):
    files = {"table.csv": as_csv(tables.models(1))}
    async with bench.visitor("roc_auc_score", "a million scores for ROC AUC", files) as visitor:
        await _slide(bench, visitor, "them")
        key = roc_auc_score([0, 1], [0, 1]).cells[0].key
        await bench.change("tracing their score", visitor, "trace", do="trace", cell=key, depth=0)
        await bench.time("all five exports", _export_all(visitor))
        await bench.time("their ROC curve", visitor.go("roc_curve"))
        await bench.time("all five exports", _export_all(visitor))
        await bench.time("Compare", visitor.go("compare"))
    files = {"table.csv": as_csv(tables.points(5_000, 200))}
    async with bench.visitor("silhouette_score", "a silhouette of 5,000 points by 200", files) as visitor:
        await _slide(bench, visitor, "it")
        await bench.change("tracing a point", visitor, "trace", do="trace_row", row=3)


async def classes(bench):
    for metric, count, rows in (
        (roc_auc_score, 300, 3_000),
        (roc_auc_score, 1_000, 5_000),
        (log_loss, 1_000, 5_000),
    ):
        files, page = {"table.csv": as_csv(tables.class_scores(count, rows))}, metric.__name__
        async with bench.visitor(page, f"{page} on {count:,} classes and {rows:,} rows", files) as visitor:
            await visitor.send(do="check")
            key = re.search(r'"cell": "(.*?)"', visitor.shown("check"))[1]
            await bench.change("Check my answer", visitor, "check", do="blank", cell=key, text="0.123")
    text = as_csv(tables.class_scores(1_000, 1_000)).decode().partition("\n")[2].replace(",", "\t")
    async with bench.visitor("log_loss") as visitor:
        title = "pasting 1,000 rows of 1,000 classes into the grid"
        await bench.change(title, visitor, "editor", do="paste", row=0, column=0, text=text)
        await bench.change("an edit of them", visitor, "editor", do="set", row=0, column=1, text="0.5")


async def worksheets(bench):
    async with bench.visitor("worksheets") as visitor:
        for name in "screening", "averages", "errors":
            await visitor.send(do="add_problem", name=name)
        await visitor.send(do="setting", name="variants", text="200")
        await bench.time("200 variants of five problems", visitor.send(do="download", name="key.html"))
        assert visitor.download["text"]


def main(only=()):
    table("Heavy actions", "action", "takes", "server CPU", "another's edit, p50", "slowest")
    for group in editing, uploads, curves, classes, worksheets:
        if not only or group.__name__ in only:
            with Server() as server:
                bench = Bench(server)
                try:
                    asyncio.run(group(bench))
                finally:
                    bench.neighbour.kill()


if __name__ == "__main__":
    main(sys.argv[1:])
