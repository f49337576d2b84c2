"""A teacher's browser: tabs that share one storage for drafts, played through the app's events."""

import json
from itertools import count

from tabs import Screen

from metrics_ui.app.protocol import answer
from metrics_ui.app.session import Session


class TeacherTab:
    """`storage` is the browser's drafts by id, as static/drafts.js keeps them."""

    def __init__(self, address="lessons", storage=None, host=None):
        self.storage, self.host, self.numbers = {} if storage is None else storage, host, count(1)
        self.address, self.entries, self.downloads = address, {}, []
        self.reload()

    def reload(self):
        self.session, self.known = Session(self.host), dict(self.storage)
        address = f"http://127.0.0.1/{self.address}"
        self.send(do="arrive", address=address, drafts=self.known, saved=self.entries)

    def catch_up(self):
        ids = {*self.known, *self.storage}
        changed = {id: self.storage.get(id) for id in ids if self.storage.get(id) != self.known.get(id)}
        self.known = dict(self.storage)
        self.send(do="drafts", drafts=changed, at_risk=False)

    def send(self, content=None, /, **event):
        session = self.session
        events = [[next(self.numbers), session.page, event]]
        request = json.dumps({"events": events, "answered": session.received, "held": []})
        answered = json.loads(answer(session, request, content))
        for command in answered["commands"]:
            if change := command.get("draft"):
                for texts in self.storage, self.known:
                    texts.pop(change["id"], None)
                    texts.update({change["id"]: change["text"]} if change["text"] else {})
            self.downloads += filter(None, [command.get("download")])
        contents = answered["contents"]
        self.address = contents["tab"]["address"]
        self.entries |= contents["saved"]["entries"]
        self.regions = {name: contents["fresh"][digest] for name, digest in contents["regions"].items()}
        self.html = "".join(self.regions.values())
        assert "on our side" not in self.html and "我们这边" not in self.html

    @property
    def screen(self):
        return Screen(self.session.page, self.session.lang, *self.regions.values())

    @property
    def complaint(self):
        found = Screen("", "", self.regions["bar"]).elements
        return next((e.text for e in found if "complaint" in (e["class"] or "")), "")

    def press(self, **event):
        self.send(**json.loads(self.screen.controls(**event)[0]["data-send"]))

    def enter(self, text, typed=False, **event):
        self.send(**json.loads(self.screen.controls(**event)[0]["data-input"]), text=text, typed=typed)

    def write(self, field, text, typed=False):
        self.enter(text, typed, do="write", field=field)

    def upload(self, content, name="week.lesson.toml", purpose=None):
        self.send(content, do="file_part", key="1", size=len(content), offset=0)
        self.send(do="uploaded", files=[{"key": "1", "name": name, "size": len(content)}], purpose=purpose)

    def download(self, file):
        self.send(do="download", file=file)
        return self.downloads.pop()

    @property
    def lessons(self):
        """The stored drafts, the latest first."""
        records = sorted(map(json.loads, self.storage.values()), key=lambda record: -record["edited"])
        return [record["lesson"] for record in records]

    @property
    def parts(self):
        return self.lessons[0]["part"]
