"""Students without browsers: each sends over real websockets what its page would."""

import asyncio
import json
import random
import re
import sys
import time
from copy import deepcopy
from pathlib import Path

import numpy as np
import sklearn.metrics
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from metrics_core.catalog import METRICS
from tests.browsing import Server

PAGES = [
    metric.name
    for metric in METRICS.values()
    if metric.is_common and (metric.is_score or metric.name in ("confusion_matrix", "classification_report"))
]
PATIENCE = 60
_SCORE = re.compile(r'data-testid="score"[^>]*>(.*?)</(?:output|table)>', re.DOTALL)


def plain_server():
    """Only what keeps it on this computer departs from the defaults."""
    flags = "server.address=127.0.0.1 server.port={port} server.headless=true browser.gatherUsageStats=false"
    page = Path(__file__).with_name("plain_page.py")
    return Server([sys.executable, "-m", "streamlit", "run", page, *[f"--{flag}" for flag in flags.split()]])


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


class Student(Tab):
    def __init__(self, url, page=None):
        super().__init__(url, page or random.choice(PAGES), random.choice(("en", "zh")))
        self.metric, self.sent, self.texts = METRICS[self.page], 0, {}
        example = self.metric.examples[0]
        self.true, self.options = example.true, dict(example.options)
        self.predicted = np.array(example.predicted, dtype=object).tolist()

    def shown(self, key):
        return self.texts[self.contents["parts"][f"{self.page}/{key}"]]

    async def send(self, key, **event):
        """Seconds until the whole answer has come."""
        self.sent += 1
        name = key if key in ("bar", "importer") else f"{self.page}/{key}"
        start = time.perf_counter()
        await self.events.send(json.dumps({"events": [[self.sent, name, event]], "held": list(self.texts)}))
        async with asyncio.timeout(PATIENCE):
            self.contents = json.loads(await self.events.recv())["contents"]
        texts, digests = (
            self.texts | self.contents["fresh"],
            self.contents["parts"] | self.contents["pictures"],
        )
        self.texts = {digest: texts[digest] for digest in digests.values()}
        return time.perf_counter() - start

    async def open(self):
        await super().open()
        self.address = json.loads(self.all("bidi_component")[0].json)["socket"]
        self.events = await self.open_socket(self.address)
        await self.send("bar", do="arrive", address=f"{self.url}/{self.page}?lang={self.lang}")

    def close(self):
        super().close()
        self.events.transport.abort()

    async def edit(self):
        row, holds = random.randrange(len(self.predicted)), self.metric.inputs.kind
        if holds in ("classes", "groups"):
            column, value = 1, random.choice(self.true)
            self.predicted[row] = value
        elif not isinstance(cells := self.predicted[row], list):
            column, value = 1, random.randrange(1, 100) / (10 if holds == "numbers" else 100)
            self.predicted[row] = value
        else:
            column, value = np.size(self.true[0]), random.randrange(1, 100) / 100
            cells[0] = value
        taken = await self.send("editor", do="set", row=row, column=column, text=str(value), typed=True)
        assert json.loads(self.texts[self.contents["pictures"]["picture0"]])["marks"]["kind"]
        self.answers.append((deepcopy(self.predicted), _SCORE.search(self.shown("score"))[1]))
        return taken

    def is_right(self, predicted, shown):
        sides = (predicted, self.true) if self.metric.inputs.kind == "points" else (self.true, predicted)
        right = getattr(sklearn.metrics, self.page)(*sides, **self.options)
        if self.metric.is_score:
            return abs(float(shown.replace("−", "-")) - right) < 0.000051
        numbers = re.findall(r"data-cell[^>]*>([\d.]+)<", shown)
        wanted = re.findall(r"(?<![\w.])\d[\d.]*(?![\w-])", str(right))
        return list(map(float, numbers)) == list(map(float, wanted))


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
