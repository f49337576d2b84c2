"""Driving the app through its events, without a browser."""

import json

import pytest

from metrics_core.locales import plain
from metrics_ui.app.session import Session
from metrics_ui.app.urls import SECTIONS
from metrics_ui.charts.drawing import drawing
from metrics_ui.hosts.server.blocks import MOST_PICTURES
from metrics_ui.pages.compare.page import compare_heading_html, compare_html
from metrics_ui.pages.metric.check_html import check_html
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.figures_html import caption_html, slider_html, threshold_html
from metrics_ui.pages.metric.heading_html import heading_html
from metrics_ui.pages.metric.results_html import lesson_html, score_html, working_html
from metrics_ui.pages.metric.source_html import importer_html, source_html
from metrics_ui.pages.metric.trace_html import trace_html


def metric_state(name, *events):
    """The page is drawn before each event, as it would be for a learner."""
    return visited(name, *events).metric_page(name)


def visited(address, *events):
    session = Session("en")
    session.turn_to(address)
    for event in events:
        send(session, event)
    return session


def send(session, *events):
    """Events on the session's present page, each followed by the page that it leads to."""
    for event in events:
        drawn(session)
        name = session.page
        session.handle(event, getattr(session, name) if name in SECTIONS else session.metric_page(name))
        settle(session)
    return session


def settle(session):
    destination, session.destination = session.destination, None
    session.turn_to(session.page if destination is None else destination)
    while session.work():
        pass


def drawn(session):
    """The HTML of a metric's page or of Compare."""
    html, lang = importer_html(session.importer, session.question, session.lang), session.lang
    if session.page == "compare":
        settle(session)
        views = compare_heading_html, compare_html
        return html + "".join(view(session.compare, session.importer.is_open, lang) for view in views)
    if session.page in SECTIONS:
        return html
    state = session.metric_page(session.page)
    return html + source_html(state, session.importer.is_open) + page(state)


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
        session.uploads[str(key)] = content = content.encode() if isinstance(content, str) else content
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
    session.origin = session.origin or "http://127.0.0.1/"
    entries, writers = session.saved_state.entries(session)
    return json.loads(json.dumps(entries)), {id: write() for id, write in (writers or {}).items()}


def resumed(page, entries, pieces, fragment="", visited=True, lang="en"):
    """A new session, as after a reload or a restart."""
    session = Session(lang)
    session.turn_to(page)
    for id, text in pieces.items():
        session.handle({"do": "piece", "id": id, "text": text}, None)
    address = f"http://127.0.0.1/{page}?lang={lang}{fragment}"
    session.handle({"do": "arrive", "address": address, "keepsakes": entries, "visited": visited}, None)
    settle(session)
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
    return pytest.approx(editor.reading.derivation.value)


def page(state, lang=None):
    state.lang = lang or state.lang
    parts = [
        view(state) for view in (editor_html, score_html, check_html, working_html, trace_html, lesson_html)
    ]
    parts.append(heading_html(state))
    pictures = list(state.pictures)
    assert len(pictures) <= MOST_PICTURES
    parts += threshold_html(state), slider_html(state)
    if slider := state.slider:
        pictures.append(slider.picture(state.lang, "x"))
    for picture in pictures:
        assert json.loads(drawing(picture))["marks"]["kind"]
    return "".join(parts + [caption_html(picture, state.lang) for picture in pictures])
