"""Driving the app through its events, without a browser."""

import json

import pytest

from metrics_core.locales import plain
from metrics_ui.app.session import Session
from metrics_ui.pages.metric.page import MetricPage
from metrics_ui.pages.metric.pictures import MOST_PICTURES
from metrics_ui.pages.page import Context
from metrics_ui.table.importer import Importer


def metric_state(name, *events):
    """The page is drawn before each event, as it would be for a learner."""
    return visited(name, *events).metric_page(name)


def visited(name, *events, host=None):
    session = Session(host)
    session.go(name)
    return send(session, *events)


def send(session, *events):
    """Events on the session's present page, each followed by the page that it leads to."""
    for event in events:
        drawn(session)
        session.handle(event)
        finish(session)
    return session


def finish(session):
    while session.current.work():
        pass


def drawn(session):
    """The HTML of the page's regions. Its charts are drawn too."""
    finish(session)
    for draw in session.current.charts().values():
        assert not (drawing := draw()) or json.loads(drawing)["marks"]["kind"]
    return "".join(write() for name, write in session.regions().items() if name != "bar")


def editor(session):
    return session.metric_page(session.page).editor


def score(session):
    return value(editor(session))


def is_own(session):
    """Whether the page is scoring the learner's latest table."""
    return editor(session).dataset is session.data.latest and not session.question


def go(session, page):
    return send(session, {"do": "go", "page": page})


def upload(session, data, name="table.csv", *others, purpose=None):
    """`others` are further pairs of content and name."""
    files = []
    for key, (content, title) in enumerate([(data, name), *others]):
        content = content.encode() if isinstance(content, str) else content
        session.handle({"do": "file_part", "key": str(key), "size": len(content), "offset": 0}, file=content)
        files.append({"key": str(key), "name": title, "size": len(content)})
    return send(session, {"do": "uploaded", "files": files, "purpose": purpose})


def answer(session, text):
    """Press the button with those words, under the page's question or one of its problems."""
    problems = [session.importer.complaint, session.question]
    if session.page != "compare":
        problems += [editor(session).shown.unfit, editor(session).refusal, *editor(session).reading.problems]
    fixes = [fix for problem in problems if problem for fix in problem.fixes]
    found = [fix for fix in fixes if text in plain(fix.text, "en")]
    assert found, [plain(fix.text, "en") for fix in fixes]
    return send(session, found[0].event)


def saved_by(session):
    """What the browser tab would be holding: its entries, and the pieces by id."""
    session.base = session.base or "http://127.0.0.1/"
    entries, writers = session.saved_state.entries(session)
    return json.loads(json.dumps(entries)), {id: write() for id, write in (writers or {}).items()}


def resumed(page, entries, pieces, fragment="", visited=True, lang="en", host=None):
    """A new session, as after a reload or a restart."""
    session = Session(host)
    for id, text in pieces.items():
        session.handle({"do": "piece", "id": id, "text": text})
    address = f"http://127.0.0.1/{page}?lang={lang}{fragment}"
    session.handle({"do": "arrive", "address": address, "saved": entries, "visited": visited})
    finish(session)
    return session


def restarted(session):
    return resumed(session.page, *saved_by(session), lang=session.lang)


def typed(row, column, text, stay=True):
    return {"do": "set", "row": row, "column": column, "text": text, "typed": stay}


def counted(true, predicted, text, stay=True):
    return {"do": "count", "true": true, "predicted": predicted, "text": text, "typed": stay}


def pasted(text, row=0, column=0):
    return {"do": "paste", "row": row, "column": column, "text": text}


def option(name, text):
    return {"do": "option", "name": name, "text": text}


def layout(name):
    return {"do": "layout", "layout": name}


def data(what, **details):
    return {"do": "data", "what": what, **details}


def value(editor):
    assert [plain(problem.phrase, "en") for problem in editor.reading.problems] == []
    return pytest.approx(editor.reading.derivation.value, nan_ok=True)


def page(state, lang=None):
    """The HTML of a metric's page, from its state alone."""
    state.lang = lang or state.lang
    importer = Importer(state.editor.data, lambda size: None)
    context = Context(state.lang, importer, "", False, lambda is_embedded: "/", "browser")
    assert len(state.pictures) <= MOST_PICTURES
    for draw in MetricPage.charts(state).values():
        assert not (drawing := draw()) or json.loads(drawing)["marks"]["kind"]
    return "".join(
        write() for name, write in MetricPage.regions(state, context).items() if name != "importer"
    )
