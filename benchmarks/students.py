"""Students without browsers: each sends over real websockets what its page would."""

import asyncio
import json
import random
import re
import secrets
import sys
import time
from copy import deepcopy
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import sklearn.metrics
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.edit import COMMON
from metrics_core.registry import METRICS
from metrics_ui.table.examples import named_example
from tests.browsing import Server

PATIENCE = 60
_FIRST_PATIENCE = 10
_LONGEST_BATCH = 3_000_000
_FILE_PART = 2**20
_SCORE = re.compile(r'data-testid="score"[^>]*>(.*?)</(?:output|table)>', re.DOTALL)


def plain_server():
    """Only what keeps it on this computer departs from the defaults."""
    flags = "server.address=127.0.0.1 server.port={port} server.headless=true browser.gatherUsageStats=false"
    page = Path(__file__).with_name("plain_page.py")
    return Server([sys.executable, "-m", "streamlit", "run", page, *[f"--{flag}" for flag in flags.split()]])


async def request(url, lines):
    """Several requests on one connection. A whole HTTP client would take the core that the server needs."""
    address, received = urlsplit(url), 0
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=2**22)
    for line in lines:
        headers = f"Host: {address.netloc}\r\nAccept-Encoding: gzip"
        writer.write(f"{line} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        assert head.split()[1] == b"200", (line, head)
        if b"content-length:" in head:
            received += len(await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0])))
        while b"chunked" in head:
            size = int(await reader.readline(), 16)
            received += len(await reader.readexactly(size + 2))
            head = head if size else b""
    writer.close()
    return received


class Tab:
    """One connection. `elements` are those of the last run, by their place on the page."""

    def __init__(self, url, page="", lang="en"):
        self.url, self.page, self.lang = url, page, lang
        self.widgets, self.elements, self.page_hash = {}, {}, ""
        # For each edit: the table as it then stood, and the score that came back.
        self.answers = []

    async def open_socket(self, address, **settings):
        return await connect(
            f"{self.url.replace('http', 'ws', 1)}/{address}",
            origin=self.url,
            max_size=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            proxy=None,
            **settings,
        )

    async def open(self):
        self.socket = await self.open_socket("_stcore/stream", subprotocols=["streamlit"])
        await self.rerun()

    def close(self):
        self.socket.transport.abort()

    async def rerun(self):
        """Seconds until the whole page has come back."""
        asked = BackMsg()
        state = asked.rerun_script
        state.page_name, state.page_script_hash = self.page, self.page_hash
        state.query_string = f"lang={self.lang}"
        for id, (kind, value) in self.widgets.items():
            state.widget_states.widgets.add(id=id, **{kind: json.dumps(value)})
        start = time.perf_counter()
        await self.socket.send(asked.SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while True:
                message = ForwardMsg.FromString(await self.socket.recv())
                if message.HasField("delta"):
                    self.elements[tuple(message.metadata.delta_path)] = message.delta
                elif message.HasField("navigation"):
                    self.page_hash = message.navigation.page_script_hash
                elif message.HasField("script_finished") and (
                    message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    return time.perf_counter() - start

    def all(self, kind):
        deltas = [delta for delta in self.elements.values() if delta.new_element.HasField(kind)]
        return [getattr(delta.new_element, kind) for delta in deltas]


class Visitor(Tab):
    """A tab of the app. It keeps the protocol as static/outbox.js and static/storage.js do."""

    def __init__(self, url, page, lang="en"):
        super().__init__(url, page, lang)
        self.sent = self.answered = 0
        self.waiting, self.texts, self.pieces, self.entries = [], {}, {}, {}
        self.contents = self.download = None
        # Seconds after which a request is sent again, on a new connection.
        self.patience = _FIRST_PATIENCE

    def shown(self, region):
        return self.texts[self.contents["regions"][region]]

    async def open(self):
        """After a restart, this hands back what the tab holds."""
        await super().open()
        assert self.all("bidi_component")
        self.address, self.answered = f"events/{secrets.token_hex(16)}", 0
        self.events = await self.open_socket(self.address)
        for id, text in self.pieces.items():
            self._queue({"do": "piece", "id": id, "text": text})
        address, is_revisit = f"{self.url}/{self.page}?lang={self.lang}", self.contents is not None
        await self.send(do="arrive", address=address, visited=is_revisit, saved=self.entries)

    def close(self):
        super().close()
        self.events.transport.abort()

    def _queue(self, event, file=None):
        self.sent += 1
        self.waiting.append(([self.sent, self.page, event], file))

    async def _ask(self):
        room, batch = _LONGEST_BATCH, []
        for entry, file in self.waiting:
            room -= len(entry[2].get("text", ""))
            batch.append(entry)
            if file:
                await self.events.send(file)
            if file or room <= 0:
                break
        request = {"events": batch, "answered": self.answered, "held": [*self.texts, *self.pieces]}
        await self.events.send(json.dumps({**request, "more": len(batch) < len(self.waiting)}))
        try:
            async with asyncio.timeout(self.patience):
                answer = json.loads(await self.events.recv())
        except TimeoutError:
            if self.patience > PATIENCE / 2:
                raise
            self.patience *= 2
            self.events.transport.abort()
            self.events = await self.open_socket(self.address)
            return False
        self.patience = _FIRST_PATIENCE
        self.answered = answer["received"]
        self.waiting = [(entry, file) for entry, file in self.waiting if entry[0] > self.answered]
        for command in answer["commands"]:
            self.download = command.get("download", self.download)
        if answer["contents"]:
            self._keep(answer["contents"])
        return answer["contents"] is not None

    def _keep(self, contents):
        self.contents, self.page, saved = contents, contents["page"], contents["saved"]
        known = self.texts | self.pieces | contents["fresh"]
        digests = [contents["layout"], *contents["regions"].values(), *contents["charts"].values()]
        self.texts = {digest: known[digest] for digest in digests}
        self.entries |= saved["entries"]
        if saved["pieces"] is not None:
            self.pieces = {id: known[id] for id in saved["pieces"] if id in known}

    async def send(self, **event):
        """Seconds until the page shows an answer. It returns once the server has nothing more to send."""
        start = time.perf_counter()
        self._queue(event)
        while not await self._ask():
            pass
        taken = time.perf_counter() - start
        while self.waiting or self.contents["unfinished"]:
            await self._ask()
        return taken

    async def upload(self, files, purpose=None):
        """`files` gives each file's bytes by its name."""
        named = []
        for key, (name, data) in enumerate(files.items()):
            for offset in range(0, len(data), _FILE_PART):
                part = {"do": "file_part", "key": str(key), "size": len(data), "offset": offset}
                self._queue(part, data[offset : offset + _FILE_PART])
            named.append({"key": str(key), "name": name, "size": len(data)})
        await self.send(do="uploaded", files=named, purpose=purpose)

    async def go(self, page):
        await self.send(do="go", page=page)

    @property
    def score(self):
        return _SCORE.search(self.shown("score"))[1]


class Student(Visitor):
    def __init__(self, url, page=None):
        super().__init__(url, page or random.choice(COMMON), random.choice(("en", "zh")))
        self.metric = METRICS[self.page]
        example = self.metric.examples[0]
        named = named_example(self.metric, example, self.lang).true
        self.names = (
            dict(zip(example.true, named, strict=True)) if self.metric.inputs.kind == "classes" else {}
        )
        self.true, self.options = example.true, dict(example.options)
        self.predicted = np.array(example.predicted, dtype=object).tolist()

    async def edit(self):
        row, kind = random.randrange(len(self.predicted)), self.metric.inputs.kind
        if kind in ("classes", "groups"):
            column, value = 1, random.choice(self.true)
            self.predicted[row] = value
        elif not isinstance(cells := self.predicted[row], list):
            column, value = 1, random.randrange(1, 100) / (10 if kind == "numbers" else 100)
            self.predicted[row] = value
        else:
            column, value = np.size(self.true[0]), random.randrange(1, 100) / 100
            cells[0] = value
        stay = self.sent
        taken = await self.send(
            do="set", row=row, column=column, text=str(self.names.get(value, value)), typed=stay
        )
        assert json.loads(self.texts[self.contents["charts"]["picture0"]])["marks"]["kind"]
        self.answers.append((deepcopy(self.predicted), self.score))
        return taken

    def is_right(self, predicted, shown):
        sides = (predicted, self.true) if self.metric.inputs.kind == "points" else (self.true, predicted)
        right = getattr(sklearn.metrics, self.page)(*sides, **self.options)
        if self.metric.is_score:
            return abs(float(shown.replace("−", "-")) - right) < 0.000051
        if self.page == "classification_report":
            # The page rounds a tie such as 0.125 up, where scikit-learn's text rounds it to even.
            right = sklearn.metrics.classification_report(*sides, digits=6, **self.options)
        numbers = list(map(float, re.findall(r"data-cell[^>]*>([\d.]+)<", shown)))
        wanted = list(map(float, re.findall(r"(?<![\w.])\d[\d.]*(?![\w-])", str(right))))
        return len(numbers) == len(wanted) and np.allclose(numbers, wanted, rtol=0, atol=0.005001)


class PlainStudent(Tab):
    def __init__(self, url):
        super().__init__(url)
        self.true, self.predicted = [0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1]

    async def edit(self):
        self.predicted[random.randrange(6)] = random.randrange(3)
        edited = {row: {"y_pred": value} for row, value in enumerate(self.predicted)}
        changes = {"edited_rows": edited, "added_rows": [], "deleted_rows": []}
        self.widgets[self.all("dataframe")[0].id] = "string_value", changes
        taken = await self.rerun()
        self.answers.append((list(self.predicted), self.all("metric")[0].body))
        return taken

    def is_right(self, predicted, shown):
        return shown == f"{sklearn.metrics.f1_score(self.true, predicted, average='macro'):.4f}"
