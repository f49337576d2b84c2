"""Driving a metric's page through its events, without a browser."""

import json

import pytest

from metrics_core.locales import plain
from metrics_ui.addresses import SECTIONS
from metrics_ui.blocks import MOST_PICTURES
from metrics_ui.data.holder import Holder
from metrics_ui.pictures.chart import drawing
from metrics_ui.views.editor import editor_html
from metrics_ui.views.figures import caption_html, slider_html, threshold_html
from metrics_ui.views.heading import heading_html
from metrics_ui.views.learning import check_html
from metrics_ui.views.results import lesson_html, score_html, working_html
from metrics_ui.views.trace import trace_html
from metrics_ui.visit import Visit


def studied(name, *events):
    """The page is drawn before each event, as it would be for a learner."""
    return visited(name, *events).study(name)


def visited(address, *events):
    visit = Visit("en")
    visit.turn_to(address)
    for event in events:
        send(visit, event)
    return visit


def send(visit, event):
    """An event on the visit's present page, and the rerun after it."""
    visit.handle(event, getattr(visit, visit.page) if visit.page in SECTIONS else drawn(visit))
    destination, visit.destination = visit.destination, None
    visit.turn_to(destination or visit.page)


def drawn(visit):
    page(visit.study(visit.page))
    return visit.study(visit.page)


def upload(visit, data, name="table.csv"):
    visit.uploaded = data.encode() if isinstance(data, str) else data
    send(visit, {"do": "uploaded", "name": name, "size": len(visit.uploaded)})
    return visit


def typed(row, column, text):
    return {"do": "set", "row": row, "column": column, "text": text, "typed": True}


def pasted(text, row=0, column=0):
    return {"do": "paste", "row": row, "column": column, "text": text}


def option(name, text):
    return {"do": "option", "name": name, "text": text}


def value(workspace):
    assert [plain(problem.phrase, "en") for problem in workspace.reading.problems] == []
    return pytest.approx(workspace.reading.derivation.value)


def page(study, lang=None):
    study.lang = lang or study.lang
    parts = [
        view(study) for view in (editor_html, score_html, check_html, working_html, trace_html, lesson_html)
    ]
    parts.append(heading_html(study, Holder()))
    pictures = list(study.pictures)
    assert len(pictures) <= MOST_PICTURES
    parts += threshold_html(study), slider_html(study)
    if slider := study.slider:
        pictures.append(slider.picture(study.lang, "x"))
    for picture in pictures:
        assert json.loads(drawing(picture))["marks"]["kind"]
    return "".join(parts + [caption_html(picture, study.lang) for picture in pictures])
