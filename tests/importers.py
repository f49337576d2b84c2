"""Readers that take a Moodle file and a QTI package as Moodle and Canvas do, and mark answers to them.

They share no code with the writers.
"""

import io
import re
import zipfile
from dataclasses import dataclass
from decimal import Decimal
from html import unescape
from xml.etree import ElementTree

_NUMBER = r"-?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
_FIELD_START = re.compile(r"\{(\d*):(NUMERICAL|NM|MULTICHOICE(?:_[VH]?S?)?|MC[VH]?S?|SHORTANSWER|SA):")


def shown(html):
    """The text that a browser would show."""
    return unescape(re.sub(r"<[^>]*>", "", html))


@dataclass
class Option:
    share: float
    answer: str
    feedback: str

    @property
    def interval(self):
        centre, tolerance = re.fullmatch(rf"({_NUMBER}):({_NUMBER})", self.answer).groups()
        return Decimal(centre) - Decimal(tolerance), Decimal(centre) + Decimal(tolerance)


@dataclass
class Field:
    weight: int
    kind: str
    options: list

    def match(self, typed):
        """The first option that takes the number."""
        return next(
            o for o in self.options if o.answer == "*" or o.interval[0] <= Decimal(typed) <= o.interval[1]
        )


def _until(text, at, ends, escapes):
    while text[at] not in ends or text[:at].endswith(escapes):
        at += 1
    return at


def _decoded(text):
    return unescape(text).replace("\\}", "}").replace("\\#", "#")


def cloze(text):
    """The text around the fields, and the fields."""
    around, fields = "", []
    while start := _FIELD_START.search(text):
        around, text, options = around + text[: start.start()], text[start.end() - 1 :], []
        while text[0] != "}":
            share = re.match(r"=|%(-?\d+)%|", text[1:])
            text = text[1 + share.end() :]
            end = stop = _until(text, 1, "~#}", ("\\", "&", "&amp;"))
            if text[end] == "#":
                stop = _until(text, end + 1, "~}", ("\\",))
            fraction = 1 if share[0] == "=" else int(share[1] or 0) / 100
            options.append(Option(fraction, _decoded(text[:end]), _decoded(text[end + 1 : stop])))
            text = text[stop:]
        assert any(option.share == 1 for option in options)
        fields.append(Field(int(start[1] or 1), start[2], options))
        text = text[1:]
    return around + text, fields


def moodle_bank(content):
    """Each category's path, with its questions: the text, the fields and the general feedback."""
    bank = {}
    for question in ElementTree.fromstring(content):
        if question.get("type") == "category":
            path = tuple(re.split("(?<!/)/(?!/)", question.findtext("category/text")))
            bank[path] = []
        else:
            assert question.get("type") == "cloze"
            bank[path].append(
                (*cloze(question.findtext("questiontext/text")), question.findtext("generalfeedback/text"))
            )
    return bank


class CanvasQuestion:
    def __init__(self, item):
        fields = {
            f.findtext("{*}fieldlabel"): f.findtext("{*}fieldentry")
            for f in item.findall(".//{*}qtimetadatafield")
        }
        self.item, self.id, self.kind = item, item.get("ident"), fields["question_type"]
        self.text = item.findtext("{*}presentation/{*}material/{*}mattext")
        assert len(self.text) <= 16 * 1024
        self.feedback = {f.get("ident"): f.findtext(".//{*}mattext") for f in item.findall("{*}itemfeedback")}
        self.labels = {
            response.get("ident").removeprefix("response_"): {
                label.get("ident"): label.findtext(".//{*}mattext")
                for label in response.findall(".//{*}response_label")
            }
            for response in item.findall(".//{*}response_lid")
        }

    def share(self, *typed):
        """The share of the points. Canvas takes every listed number or text as right, whatever its score."""
        conditions = self.item.findall(".//{*}respcondition")
        if self.kind == "numerical_question":
            ranges = [each.find(".//{*}or") for each in conditions]
            return any(
                abs(Decimal(typed[0]) - (exact := Decimal(each.findtext("{*}varequal"))))
                <= Decimal(each.findtext(".//{*}varlte")) - exact
                for each in ranges
                if each is not None
            )
        if self.kind == "multiple_choice_question":
            [right] = [each.findtext(".//{*}varequal") for each in conditions if each.findtext("{*}setvar")]
            return self.labels["response1"][right] == typed[0]
        assert self.kind == "fill_in_multiple_blanks_question"
        assert all(self.text.count(f"[{name}]") == 1 for name in self.labels)
        accepted = [[text.lower() for text in labels.values()] for labels in self.labels.values()]
        return sum(text.strip().lower() in each for text, each in zip(typed, accepted, strict=True)) / len(
            typed
        )


def canvas_quiz(content):
    """The quiz's points, and each group's points and questions. A student gets one of every group."""
    package = zipfile.ZipFile(io.BytesIO(content))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    quiz, settings = [
        ElementTree.fromstring(package.read(f.get("href"))) for f in manifest.findall(".//{*}file")
    ]
    assert f"{quiz[0].get('ident')}/assessment_meta.xml" in package.namelist()
    groups = []
    for group in quiz.findall("{*}assessment/{*}section/{*}section"):
        assert group.findtext("{*}selection_ordering/{*}selection/{*}selection_number") == "1"
        points = float(group.findtext(".//{*}selection_extension/{*}points_per_item"))
        groups.append((points, [CanvasQuestion(item) for item in group.findall("{*}item")]))
    return float(settings.findtext("{*}points_possible")), groups
