"""A class on one process, and on two behind nginx. Every score that comes back is checked."""

import asyncio
import random
import shutil
import sys
import time
import warnings
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

from benchmarks.students import PATIENCE, PlainStudent, Student, plain_server, request
from benchmarks.timing import duration, percentile, row, table
from tests.browsing import NO_BROWSER, Proxy, Server, chromium

STUDENTS = 400
OPENING_SECONDS = 10
SOAK_SECONDS = 600
HEADINGS = "work", "answered", "unanswered", "wrong", "p50", "p95", "slowest", "server CPU", "MB"


def first_visit(server, path, ready):
    """The files that a real browser fetches."""
    with chromium() as browser:
        if not browser:
            raise SystemExit(NO_BROWSER)
        page, paths = browser.new_page(), []
        page.on("response", lambda got: got.ok and got.url.startswith("http") and paths.append(got.url))
        page.goto(f"{server.url}/{path}")
        page.wait_for_selector(ready)
        return [urlsplit(url).path for url in paths]


class Hall:
    def __init__(self, servers, students):
        self.processes, self.students = [psutil.Process(server.process.pid) for server in servers], students

    def _cpu(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)

    async def report(self, title, work):
        """Each student does `work`, which adds the seconds that each answer took to a list."""
        times, cpu, start = [], self._cpu(), time.perf_counter()
        done = await asyncio.gather(
            *[work(student, times) for student in self.students], return_exceptions=True
        )
        busy = (self._cpu() - cpu) / (time.perf_counter() - start)
        lost = [s for s, fault in zip(self.students, done, strict=True) if fault]
        assert all(isinstance(fault, TimeoutError | None) for fault in done), set(map(repr, done))
        wrong = sum(not s.is_right(*s.answers.pop()) for s in self.students for _ in range(len(s.answers)))
        self.students = [student for student in self.students if student not in lost]
        spread = [duration(percentile(times, share)) if times else "" for share in (0.5, 0.95, 1)]
        memory = sum(process.memory_info().rss for process in self.processes) >> 20
        row(title, len(times), len(lost), wrong, *spread, f"{busy:.0%}", memory)

    async def open(self, files, seconds=OPENING_SECONDS):
        async def work(student, times):
            await asyncio.sleep(random.uniform(0, seconds))
            start = time.perf_counter()
            async with asyncio.timeout(PATIENCE):
                await request(student.url, [f"GET {path}" for path in files])
                await student.open()
            times.append(time.perf_counter() - start)

        await self.report(f"{len(self.students)} open a link within {seconds} s", work)

    async def burst(self):
        async def work(student, times):
            await asyncio.sleep(random.random())
            times.append(await student.edit())

        await self.report("all edit in the same second", work)

    async def lesson(self, title, seconds):
        end = time.perf_counter() + seconds

        async def work(student, times):
            due = time.perf_counter() + random.uniform(0, 4)
            while max(due, time.perf_counter()) < end:
                await asyncio.sleep(due - time.perf_counter())
                times.append(await student.edit())
                due += random.uniform(3, 5)

        await self.report(title, work)

    async def close(self):
        for student in self.students:
            with suppress(Exception):
                student.close()


async def _million(hall, url):
    lines = [f"{random.uniform(1, 99):.2f},{random.uniform(1, 99):.4f}\n" for _ in range(1_000_000)]
    data, student = ("y_true,y_pred\n" + "".join(lines)).encode(), Student(url, "r2_score")
    del lines
    await student.open()

    async def load():
        await asyncio.sleep(1)
        start, before = time.perf_counter(), student.shown("score")
        await student.upload({"million.csv": data})
        assert student.shown("score") != before
        return time.perf_counter() - start

    taken, _ = await asyncio.gather(load(), hall.lesson("the 5 s in which one loads a million rows", 5))
    row("that student's wait", 1, 0, "", "", "", duration(taken), "", "")


async def _ours(server, files, soak):
    # As the teacher's own visit would, this waits for the server to make the chart's script.
    await request(server.url, [f"GET {path}" for path in files])
    hall = Hall([server], [Student(server.url) for _ in range(STUDENTS)])
    await hall.open(files)
    await hall.burst()
    for start in range(0, soak, 120):
        await hall.lesson(f"editing, {start}–{min(start + 120, soak)} s", min(120, soak - start))
    await _million(hall, server.url)
    await hall.close()


async def _briefly(servers, students, files, opening):
    for server in servers:
        await request(server.url, [f"GET {path}" for path in files])
    hall = Hall(servers, students)
    await hall.open(files, opening)
    await hall.lesson("editing for 40 s", 40)
    await hall.close()


def main(soak=SOAK_SECONDS, parts=("one", "sizes", "peer", "replicas")):
    warnings.simplefilter("ignore")
    with Server() as server:
        files = first_visit(server, "f1_score", "svg.marks")
    if "one" in parts:
        table(f"{STUDENTS} students on one process", *HEADINGS)
        with Server() as server:
            asyncio.run(_ours(server, files, soak))
    if "sizes" in parts:
        table("Fewer and more students on one process", *HEADINGS)
        for count in 200, 600:
            with Server() as server:
                students = [Student(server.url) for _ in range(count)]
                asyncio.run(_briefly([server], students, files, OPENING_SECONDS))
    if "peer" in parts:
        table("The plain page", *HEADINGS)
        for count in 20, 200:
            with plain_server() as server:
                students = [PlainStudent(server.url) for _ in range(count)]
                asyncio.run(_briefly([server], students, [], OPENING_SECONDS))
    if "replicas" in parts and shutil.which("nginx"):
        table("Two replicas behind nginx", *HEADINGS)
        with Server() as first, Server() as second, Proxy(first, second) as proxy:
            students = [Student(proxy.url) for _ in range(2 * STUDENTS)]
            asyncio.run(_briefly([first, second], students, files, OPENING_SECONDS))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
