"""Students without browsers: each speaks Streamlit's protocol over a real websocket, as its page would."""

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
        self.widgets, self.elements, self.page_hash, self.cookie = {}, {}, "", ""
        # For each edit: the table as it then stood, and the score that came back.
        self.answers = []

    async def connect(self):
        self.socket = await connect(
            f"{self.url.replace('http', 'ws', 1)}/_stcore/stream",
            subprotocols=["streamlit"],
            origin=self.url,
            additional_headers={"Cookie": self.cookie} if self.cookie else None,
            max_size=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            proxy=None,
        )
        await self.rerun()

    async def rerun(self, fragment=""):
        """Seconds until the whole page has come back."""
        asked = BackMsg()
        state = asked.rerun_script
        state.page_name, state.page_script_hash = self.page, self.page_hash
        state.query_string, state.fragment_id = f"lang={self.lang}", fragment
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
        return [(getattr(delta.new_element, kind), delta.fragment_id) for delta in deltas]


class Student(Tab):
    def __init__(self, url, page=None):
        super().__init__(url, page or random.choice(PAGES), random.choice(("en", "zh")))
        self.metric, self.sent, self.html = METRICS[self.page], 0, {}
        example = self.metric.examples[0]
        self.true, self.options = example.true, dict(example.options)
        self.predicted = np.array(example.predicted, dtype=object).tolist()

    async def rerun(self, fragment=""):
        taken = await super().rerun(fragment)
        self.courier = next(found for found in self.all("bidi_component") if found[0].id.endswith("-courier"))
        self.delivery = json.loads(self.courier[0].json)
        html = self.html | self.delivery["html"]
        self.html = {digest: html[digest] for digest in self.delivery["parts"].values()}
        return taken

    def shown(self, key):
        return self.html[self.delivery["parts"][f"{self.page}/{key}"]]

    async def send(self, key, **event):
        self.sent += 1
        component, fragment = self.courier
        name = key if key in ("bar", "importer") else f"{self.page}/{key}"
        outbox = {
            "visit": self.delivery["visit"],
            "events": [[self.sent, name, event]],
            "held": list(self.html),
        }
        self.widgets[component.id] = "json_value", {"outbox": outbox}
        return await self.rerun(fragment)

    async def open(self):
        await self.connect()
        await self.send("bar", do="arrive", address=f"{self.url}/{self.page}?lang={self.lang}")

    async def edit(self):
        row, holds = random.randrange(len(self.predicted)), self.metric.inputs.holds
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
        assert self.all("vega_lite_chart") and not self.all("alert")
        self.answers.append((deepcopy(self.predicted), _SCORE.search(self.shown("score"))[1]))
        return taken

    def is_right(self, predicted, shown):
        sides = (predicted, self.true) if self.metric.inputs.holds == "points" else (self.true, predicted)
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

    async def open(self):
        await self.connect()

    async def edit(self):
        self.predicted[random.randrange(6)] = random.randrange(3)
        edited = {row: {"y_pred": value} for row, value in enumerate(self.predicted)}
        changes = {"edited_rows": edited, "added_rows": [], "deleted_rows": []}
        self.widgets[self.all("dataframe")[0][0].id] = "string_value", changes
        taken = await self.rerun()
        self.answers.append((list(self.predicted), self.all("metric")[0][0].body))
        return taken

    def is_right(self, predicted, shown):
        return shown == f"{sklearn.metrics.f1_score(self.true, predicted, average='macro'):.4f}"
