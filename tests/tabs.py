"""One browser tab behind one small interface: played through the app's events, or in Chromium.

Controls are named by the event that they send, which is the same in every language.
"""

import json
import re
import time
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import unescape
from itertools import count

from metrics_ui.app.protocol import answer
from metrics_ui.app.session import Session

_READ = ["heading", "importer", "source", "editor", "score", "lesson", "compare"]
FIELDS = "input[data-place], input[data-count]"
_TAG = r"""<(/?)([a-zA-Z][^\s/>]*)([^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*)>"""
_TAG_AND_TEXT = re.compile(rf"(?:{_TAG}|<![^>]*>)([^<]*(?:<(?![a-zA-Z/!])[^<]*)*)")
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?""")


@dataclass
class Element:
    tag: str
    written_attributes: str
    parents: list = field(repr=False)
    text: str = ""

    @cached_property
    def attributes(self):
        found = _ATTRIBUTE.findall(self.written_attributes)
        return {name: unescape("".join(value)) for name, *value in found}

    def __getitem__(self, name):
        return self.attributes.get(name) if name in self.written_attributes else None

    @cached_property
    def event(self):
        sent = self["data-send"] or self["data-input"]
        return json.loads(sent) if sent else {}

    def sends(self, event):
        return event.items() <= self.event.items()


@lru_cache(maxsize=64)
def _elements(html):
    """Most regions are the same from one event to the next. `html.parser` takes longer than the app does."""
    elements, within = [], []
    for is_end, tag, attributes, text in _TAG_AND_TEXT.findall(html):
        if is_end:
            within = within[:-1]
        elif tag:
            elements.append(Element(tag, attributes, within))
            if tag not in ("input", "br", "img") and not attributes.endswith("/"):
                within = [*within, elements[-1]]
        if text := text and unescape(text):
            for element in within:
                element.text += text
    return elements


class Screen:
    """What a learner can read on a page, given the HTML of its regions."""

    def __init__(self, page, lang, *regions):
        self.page, self.lang, self.regions = page, lang, regions

    @cached_property
    def elements(self):
        return [element for html in self.regions for element in _elements(html)]

    def controls(self, **event):
        return [e for e in self.elements if e.sends(event) and e["disabled"] is e["aria-disabled"] is None]

    def choices(self, **event):
        """The values that a list offers."""
        return [e["value"] for e in self._options(event)]

    def chosen(self, **event):
        return next((e["value"] for e in self._options(event) if e["selected"] is not None), None)

    def _options(self, event):
        return [e for e in self.elements if e.tag == "option" and e.parents[-1].sends(event)]

    def pressed(self, do, key):
        found = (e for e in self.controls(do=do) if e["aria-pressed"] == "true")
        return next((json.loads(e["data-send"])[key] for e in found), None)

    def text(self, id):
        return next((e.text.strip() for e in self.elements if e["data-testid"] == id), "")

    @property
    def fields(self):
        return [e for e in self.elements if e["data-place"] or e["data-count"]]

    @property
    def compared(self):
        """The values in Compare's table, by metric."""
        cells = [e for e in self.elements if e.tag == "td" and e.parents[-1]["data-metric"]]
        # A score's interval stands on a later line.
        return {cell.parents[-1]["data-metric"]: cell.text.strip().partition("\n")[0] for cell in cells}


class EventTab:
    """It does what the scripts in metrics_ui/static/ do."""

    def __init__(self, address):
        self.entries, self.pieces, self.numbers = {}, {}, count(1)
        # Each entry is an address, and the number of the document that it belongs to.
        self.history, self.place = [], -1
        self.open(address)

    def open(self, address):
        self.place += 1
        self.history[self.place :] = [[address, next(self.numbers)]]
        self._begin_session(is_visited=False)

    def move(self, by):
        self.place += by
        if self.history[self.place][1] != self.history[self.place - by][1]:
            self.reload()
        else:
            self._send(self._arrival(is_visited=True))

    def reload(self):
        self._begin_session(is_visited=True)

    restart = reload

    def _arrival(self, is_visited):
        address = f"http://127.0.0.1/{self.history[self.place][0]}"
        return {"do": "arrive", "address": address, "visited": is_visited}

    def _begin_session(self, is_visited):
        self.session = Session()
        pieces = [{"do": "piece", "id": id, "text": text} for id, text in self.pieces.items()]
        self._send(*pieces, {**self._arrival(is_visited), "saved": self.entries})

    def _send(self, *events, file=None):
        session = self.session
        numbered = [[next(self.numbers), session.page, event] for event in events]
        request = {"events": numbered, "answered": session.received, "held": list(self.pieces)}
        answered = json.loads(answer(session, json.dumps(request), file))
        assert session.complaint is None
        for command in answered["commands"]:
            if "push" in command:
                self.history[self.place + 1 :] = [[command["push"], self.history[self.place][1]]]
                self.place += 1
        contents = answered["contents"]
        known, saved = self.pieces | contents["fresh"], contents["saved"]
        self.entries |= saved["entries"]
        self.pieces = {id: known[id] for id in saved["pieces"] if id in known}
        self.history[self.place][0] = contents["tab"]["address"]
        shown = [known[digest] for name, digest in contents["regions"].items() if name in _READ]
        self.screen = Screen(session.page, session.lang, *shown)
        return self._send() if contents["unfinished"] else None

    def go(self, page):
        self._send({"do": "go", "page": page})

    def speak(self, lang):
        self._send({"do": "language", "lang": lang})

    def press(self, **event):
        self._send(json.loads(self.screen.controls(**event)[0]["data-send"]))

    def select(self, text, **event):
        assert text in self.screen.choices(**event)
        own = json.loads(self.screen.controls(**event)[-1]["data-input"])
        self._send({**own, "text": text, "typed": False})

    def focus(self, cell):
        self.cell, self.stay, self.text = cell, next(self.numbers), ""

    def _corner(self):
        if count := self.screen.fields[self.cell]["data-count"]:
            return tuple(map(int, count.split(",")))
        return divmod(self.cell, 2)

    def key(self, key):
        self.text = self.text[:-1] if key == "Backspace" else self.text + key
        (row, column), field = self._corner(), self.screen.fields[self.cell]
        event = json.loads(field["data-input"] or "null") or {"do": "set", "row": row, "column": column}
        self._send({**event, "text": self.text, "typed": self.stay})

    def paste(self, text):
        row, column = self._corner()
        self._send({"do": "paste", "row": row, "column": column, "text": text})

    def add_row(self):
        self._send({"do": "add_row"})

    def remove_row(self, row):
        self._send({"do": "remove_row", "row": row})

    def upload(self, content):
        self._send({"do": "file_part", "key": "1", "size": len(content), "offset": 0}, file=content)
        self._send({"do": "uploaded", "files": [{"key": "1", "name": "table.csv", "size": len(content)}]})

    def expect(self, check):
        check(self.screen)


# What is typed in a field is no part of its HTML until it is copied there.
_READ_PAGE = """(names) => [...document.querySelectorAll("[data-region]")]
.filter((region) => names.includes(region.dataset.region)).map((region) => {
  const copy = region.cloneNode(true);
  for (const field of copy.querySelectorAll("input[type=text]")) field.setAttribute("value", field.value);
  return copy.innerHTML;
}).join("")"""
_IMPORT_OUTBOX = "import('/assets/server.js').then((module) => { window.outbox = module.outbox; })"
_IS_ANSWERED = "(old) => window.outbox?.answered && outbox.transport.id !== old && !outbox.isBusy"


class ChromiumTab:
    def __init__(self, page, server):
        self.page, self.server = page, server
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self._settle()

    def _settle(self, old_session=None):
        self.page.wait_for_selector(".heading")
        self.page.evaluate(_IMPORT_OUTBOX)
        self.page.wait_for_function(_IS_ANSWERED, arg=old_session)

    @property
    def screen(self):
        path, lang = self.page.evaluate("[location.pathname, document.documentElement.lang]")
        return Screen(path[1:], lang[:2], self.page.evaluate(_READ_PAGE, _READ))

    def open(self, address):
        self.page.goto(f"{self.server.url}/{address}")

    def move(self, by):
        (self.page.go_back if by < 0 else self.page.go_forward)()

    def reload(self):
        self.page.reload()

    def restart(self):
        old_session = self.page.evaluate("outbox.transport.id")
        self.server.__exit__()
        self.server.__enter__()
        self._settle(old_session)

    def _control(self, event):
        found = self.screen.controls(**event)[-1]
        name = "data-send" if found["data-send"] else "data-input"
        return self.page.locator(f"[{name}='{found[name]}']").first

    def go(self, page):
        link = f"a[href^='./{page}?']"
        self.page.locator("[popovertarget=all-metrics]").click()
        for folded in self.page.locator(f"#all-metrics details:not([open]):has({link}) summary").all():
            folded.click()
        self.page.locator(f".bar {link}:visible").last.click()

    def speak(self, lang):
        self.page.locator(f".languages [lang^={lang}]").click()

    def press(self, **event):
        self._control(event).click()
        self._settle()

    def select(self, text, **event):
        self._control(event).select_option(text)

    def focus(self, cell):
        self.page.evaluate("document.activeElement.blur()")
        self.page.locator(FIELDS).nth(cell).focus()

    def key(self, key):
        (self.page.keyboard.press if key == "Backspace" else self.page.keyboard.type)(key)

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("ControlOrMeta+v")
        self._settle()

    def add_row(self):
        self.page.locator("[data-add-row]").click()

    def remove_row(self, row):
        self.page.locator("[data-remove-row]").nth(row).click()

    def upload(self, content):
        file = {"name": "table.csv", "mimeType": "text/csv", "buffer": content}
        self.page.locator(".drop input").set_input_files(file)
        self._settle()

    def expect(self, check):
        """The address may be written a moment after the answer has come."""
        self._settle()
        deadline = time.monotonic() + 15
        while True:
            try:
                return check(self.screen)
            except AssertionError:
                if time.monotonic() > deadline:
                    raise
                self.page.wait_for_timeout(50)
