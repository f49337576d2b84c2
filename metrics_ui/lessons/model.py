"""A lesson, and making one from its record, which is a lesson file's TOML as plain lists and dicts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from metrics_core.locales import LANGUAGES, Code, Label, Phrase

FORMAT, VERSION = "worked-metrics-lesson", 1
MOST_PARTS, MOST_CHOICES, MOST_SHOWN = 60, 8, 6
LONGEST_TITLE, LONGEST_TEXT = 200, 8_000
QUESTION_KINDS = ("number", "prediction", "choice")
MATRIX_STYLES = ("given", "revealed", "turned")

# The keys of each kind of record, in the order that a file has them.
LESSON_KEYS = ("format", "version", "language", "title", "summary", "closing", "part")
PART_KEYS = (
    *("id", "title", "text", "explanation", "try"),
    *("show", "matrix", "threshold", "rate", "table", "question"),
)
QUESTION_KEYS = ("kind", "text", "answer", "before", "after", "choice")
CHOICE_KEYS = ("id", "text", "correct", "feedback")
_ID = re.compile(r"[a-z][a-z0-9_]{0,29}")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_PUNCTUATION = str.maketrans("。【】", ".[]")

Record = dict[str, Any]


class LessonError(ValueError):
    """A fault in a lesson. `part` counts from 0, and is None for a fault of the whole."""

    def __init__(self, id: str, **facts: object) -> None:
        super().__init__(id)
        self.id, self.cause = id, Phrase(f"lesson_file.fault.{id}", **facts)
        self.part: int | None = None
        self._title = ""

    def in_part(self, index: int, title: object) -> LessonError:
        self.part, self._title = index, shortened(title) if isinstance(title, str) else ""
        return self

    @property
    def phrase(self) -> Phrase:
        """The cause, after the part's number and title."""
        if self.part is None:
            return self.cause
        key = "lesson_file.in_titled_part" if self._title else "lesson_file.in_part"
        return Phrase(key, number=self.part + 1, title=Label(self._title), cause=self.cause)


def shortened(text: str) -> str:
    """A lesson's text as an error message quotes it."""
    return _CONTROL.sub("?", text if len(text) <= 60 else f"{text[:60]}…")


def half_width(text: str) -> str:
    """A name or a number that was typed with a Chinese input method, in ASCII where it can be."""
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)


@dataclass(frozen=True, slots=True)
class Choice:
    id: str
    text: str
    is_correct: bool
    feedback: str


@dataclass(frozen=True, slots=True)
class Question:
    """`answer`, `before` and `after` are written as placeholders are, without the braces.

    `before` may also name just a part, for the same number as `after` on that part's table.
    """

    kind: str
    text: str
    answer: str
    before: str
    after: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True, slots=True)
class Part:
    """`table` is a saved file's record. `show` names other scores to keep beside it."""

    id: str
    title: str
    text: str
    table: Mapping[str, Any] | None
    question: Question | None
    explanation: str
    try_it: str
    show: tuple[str, ...]
    matrix: str
    threshold: float | None
    rate: str


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    language: str
    summary: str
    closing: str
    parts: tuple[Part, ...]


class _Fields:
    """A record's values, each held to its type."""

    def __init__(self, record: object, name: str, keys: tuple[str, ...]) -> None:
        if not isinstance(record, dict):
            raise LessonError("not_a_section", key=Code(name))
        if unknown := [key for key in record if key not in keys]:
            raise LessonError("unknown_key", key=Code(shortened(unknown[0])), keys=Code(", ".join(keys)))
        self.record: Record = record

    def text(self, key: str, longest: int = LONGEST_TEXT, default: str = "") -> str:
        return _text(self.record.get(key, default), key, longest)

    def one_of(self, key: str, choices: tuple[str, ...], default: str = "") -> str:
        if (value := self.record.get(key, default)) not in choices and (value != "" or default):
            raise LessonError("not_one_of", key=Code(key), values=Code(", ".join(choices)))
        return str(value)

    def items(self, key: str, most: int) -> list[Any]:
        items = self.record.get(key, [])
        if not isinstance(items, list):
            raise LessonError("not_a_list", key=Code(key))
        if len(items) > most:
            raise LessonError("too_many", key=Code(key), most=most)
        return items

    def id(self, default: str) -> str:
        id = self.text("id", default=default)
        if not _ID.fullmatch(id) or id == "previous":
            raise LessonError("id", name=Code(shortened(id)))
        return id


def _text(value: object, key: str, longest: int) -> str:
    if not isinstance(value, str):
        raise LessonError("not_text", key=Code(key))
    if len(value) > longest:
        raise LessonError("long_text", key=Code(key), most=f"{longest:,}")
    # Between double quotes, TOML reads the \f of \frac and the \b of \beta as control characters.
    if _CONTROL.search(value):
        raise LessonError("backslash", key=Code(key))
    return value


def _choice(record: object, index: int) -> Choice:
    fields = _Fields(record, "choice", CHOICE_KEYS)
    if not isinstance(is_correct := fields.record.get("correct", False), bool):
        raise LessonError("not_one_of", key=Code("correct"), values=Code("true, false"))
    return Choice(fields.id(f"choice{index + 1}"), fields.text("text"), is_correct, fields.text("feedback"))


def _question(record: object) -> Question:
    fields = _Fields(record, "question", QUESTION_KEYS)
    choices = tuple(_choice(each, n) for n, each in enumerate(fields.items("choice", MOST_CHOICES)))
    _require_distinct([choice.id for choice in choices])
    return Question(
        fields.one_of("kind", QUESTION_KINDS, "choice" if choices else "number"),
        fields.text("text"),
        fields.text("answer", LONGEST_TITLE) or "score",
        fields.text("before", LONGEST_TITLE) or "previous",
        fields.text("after", LONGEST_TITLE) or "score",
        choices,
    )


def _require_distinct(ids: list[str]) -> None:
    if repeated := [id for n, id in enumerate(ids) if id in ids[:n]]:
        raise LessonError("same_id", name=Code(repeated[0]))


def threshold_of(given: object) -> float | None:
    if given is None or not (text := half_width(str(given)).strip().replace("−", "-")):
        return None
    if not re.fullmatch(r"-?(\d{1,15}|\d{0,15}\.\d{1,20})(e[-+]?\d\d?)?", text):
        raise LessonError("not_a_number", key=Code("threshold"))
    return float(text)


def _part(record: object, index: int) -> Part:
    fields = _Fields(record, "part", PART_KEYS)
    table, question = fields.record.get("table"), fields.record.get("question")
    if table is not None and not isinstance(table, dict):
        raise LessonError("not_a_section", key=Code("table"))
    return Part(
        fields.id(f"part{index + 1}"),
        fields.text("title", LONGEST_TITLE),
        fields.text("text"),
        table,
        None if question is None else _question(question),
        fields.text("explanation"),
        fields.text("try"),
        tuple(_text(each, "show", LONGEST_TITLE) for each in fields.items("show", MOST_SHOWN)),
        fields.one_of("matrix", MATRIX_STYLES),
        threshold_of(fields.record.get("threshold")),
        fields.text("rate", LONGEST_TITLE),
    )


def lesson_of(record: Mapping[str, Any]) -> Lesson:
    """Raises `LessonError` for a wrong key, type or size. `checks.faults` finds the rest."""
    fields = _Fields(record, "lesson", LESSON_KEYS)
    parts: list[Part] = []
    for index, each in enumerate(fields.items("part", MOST_PARTS)):
        try:
            parts.append(_part(each, index))
            _require_distinct([part.id for part in parts])
        except LessonError as error:
            raise error.in_part(index, isinstance(each, dict) and each.get("title")) from None
    return Lesson(
        fields.text("title", LONGEST_TITLE),
        fields.one_of("language", LANGUAGES, "en"),
        fields.text("summary"),
        fields.text("closing"),
        tuple(parts),
    )
