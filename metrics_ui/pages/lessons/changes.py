"""The changes that a teacher makes to a draft and its parts. Each gives a new one."""

from __future__ import annotations

import json
import re
from dataclasses import replace

from metrics_core.locales import Phrase, plain
from metrics_core.tables.toml_files import LARGEST_FILE
from metrics_ui.lessons.model import MOST_CHOICES, MOST_PARTS, LessonError, Record
from metrics_ui.lessons.placeholders import split
from metrics_ui.lessons.tables import table_record
from metrics_ui.pages.lessons.drafts import Draft
from metrics_ui.pages.lessons.listed import ListedNumber
from metrics_ui.pages.lessons.review import Review
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.rates.page import RatesPage
from metrics_ui.pages.rates.solution import OWN_PAGES
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.problems import ProblemError

_HEAD_FIELDS = re.compile("title|summary|closing|language")
_PART_FIELDS = re.compile(
    r"title|text|explanation|try|matrix|threshold|rate"
    r"|question\.(text|answer|before|after|choice\.\d\.(text|feedback|correct))"
)
# For metrics that give no single score.
_FIRST_ASKED = {"confusion_matrix": "tp", "precision_recall_curve": "precision", "roc_curve": "fpr"}
_FIRST_ASKED |= {"confusion_matrix_at_thresholds": "tp", "det_curve": "fnr"}
# Text that is too long for a lesson stays in the draft, to be shortened there.
_LONGEST_KEPT = 100_000
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c]")
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")


def _typed_text(text: str) -> str:
    """Slides and documents paste with control characters, which no file could hold."""
    return _UNWRITABLE.sub("", _LINE_BREAK.sub("\n", text[:_LONGEST_KEPT]))


def with_field(record: Record, path: str, value: object) -> Record:
    """`path` is such as `question.choice.0.text`. Nothing changes if the question or choice has gone."""
    name, _, rest = path.partition(".")
    if not rest:
        return {key: given for key, given in (record | {name: value}).items() if given not in ("", False)}
    if name == "choice":
        number, _, rest = rest.partition(".")
        choices = enumerate(record.get(name, []))
        return record | {name: [with_field(c, rest, value) if n == int(number) else c for n, c in choices]}
    return record | {name: with_field(record[name], rest, value)} if name in record else record


def with_text(draft: Draft, id: str, path: str, text: str) -> Draft:
    """What a field now holds. The empty id stands for the lesson's own fields."""
    if not id and _HEAD_FIELDS.fullmatch(path):
        return replace(draft, head=with_field(draft.head, path, _typed_text(text)))
    if id in draft.parts and _PART_FIELDS.fullmatch(path):
        value = text == "True" if path.endswith("correct") else _typed_text(text)
        return draft.with_part(with_field(draft.parts[id], path, value))
    return draft


def require_room(draft: Draft) -> None:
    """A draft must stay within what a file can hold."""
    if len(draft.parts) > MOST_PARTS:
        raise ProblemError(Phrase("authoring.too_many_parts", most=MOST_PARTS))
    if len(json.dumps(draft.record, ensure_ascii=False).encode(errors="replace")) > LARGEST_FILE:
        raise ProblemError(Phrase("authoring.too_large", most=LARGEST_FILE // 1000))


def new_id_in(draft: Draft) -> str:
    """Not even a deleted part's id is used again while some text still quotes it."""
    numbers = re.findall(r"\bpart(\d{1,9})\b", json.dumps(draft.record))
    return f"part{max(map(int, numbers), default=0) + 1}"


def table_fields(state: MetricState) -> Record:
    """What a part takes from a page: its table, metric and options, and the chosen rate or threshold."""
    try:
        fields = {"table": table_record(state.editor.view)}
    except LessonError as error:
        raise ProblemError(Phrase("authoring.long_table", cause=error.cause)) from None
    if isinstance(state, RatesPage):
        return fields | ({"rate": state.rate} if state.rate else {})
    return fields | ({} if state.figures.level is None else {"threshold": repr(float(state.figures.level))})


def with_table(part: Record, fields: Record) -> Record:
    """The rate and threshold of the old table go with it. With no fields, the part is left as text."""
    dropped = ("table", "rate", "threshold", *(() if fields else ("matrix", "show")))
    return {key: value for key, value in part.items() if key not in dropped} | fields


def kind_of(part: Record) -> str:
    """The kind of its question, or an empty string."""
    if (question := part.get("question")) is None:
        return ""
    return str(question.get("kind") or ("choice" if question.get("choice") else "number"))


def metric_of(part: Record) -> str:
    """Empty if it has no table. A file may name one that the app lacks."""
    return str(part.get("table", {}).get("metric", ""))


def subject_of(part: Record) -> Phrase | None:
    """The name of a part's chosen rate, or else of its metric."""
    if (rate := part.get("rate")) in OWN_PAGES:
        return Phrase(f"rates.rate.{rate}.title")
    return Phrase(f"{metric_of(part)}.title") if metric_of(part) in TABLE_PAGES else None


def rate_of(part: Record) -> str:
    """The rate that keeps a part's score as it is, if the part turns to the whole confusion matrix."""
    same = (rate for rate, page in OWN_PAGES.items() if page and page == metric_of(part))
    return str(part.get("rate") or next(same, "accuracy"))


def first_number(part: Record, numbers: list[ListedNumber], before: Record) -> ListedNumber | None:
    """What a new question asks for: what the old one did, or else the part's likeliest number.

    `before` is the part that a prediction starts from.
    """
    question = part.get("question", {})
    asked = split(question.get("answer") or question.get("after") or "")[0]
    # At the part's own threshold, which is what a copy of it will change.
    asked = re.sub(r"\[[\d.]+\]$", "", asked) if "threshold" in part else asked
    asked = next((rate for rate, page in OWN_PAGES.items() if page and page == asked), asked)
    own = {number.name: number for number in numbers if not number.is_earlier}
    # A metric of scores, such as ROC AUC, does not move with the threshold.
    is_moved = before.get("table") == part.get("table") and before.get("threshold") != part.get("threshold")
    if is_moved and asked in ("", "score") and (metric := TABLE_PAGES.get(metric_of(part))):
        asked = "recall" if metric.is_score and metric.inputs.kind == "scores" else asked
    wanted = asked, part.get("rate"), "score", _FIRST_ASKED.get(metric_of(part)), *own
    return next((own[name] for name in wanted if name in own), None)


def first_question(kind: str, number: ListedNumber | None, earlier: str, lang: str) -> Record:
    """One that can be put as it stands, where the part allows. `earlier` is the last part with a table."""
    if kind == "choice":
        return {"kind": kind, "choice": [{"correct": True}, {}]}
    question, name = {"kind": kind}, number.name if number else "score"
    if number:
        question["text"] = number.question(kind, lang)
    return question | ({"answer": name} if kind == "number" else {"before": earlier, "after": name})


def own_wording(review: Review, id: str) -> str:
    """How the app would put a question, unless it is a choice.

    Even a half-typed name has a sentence, so that the next keystroke finds one to replace.
    """
    part, lang = review.draft.parts[id], review.draft.language
    if (kind := kind_of(part)) not in ("number", "prediction"):
        return ""
    question = part["question"]
    asked = split(question.get("answer" if kind == "number" else "after") or "score")[0]
    number, before = review.number(id, asked, lang), split(question.get("before") or "previous")[0]
    if kind == "prediction" and before not in ("previous", *review.draft.parts):
        return number.compared_with(review.number(id, before, lang), lang)
    return number.question(kind, lang)


def with_question_kept_true(before: Review, changed: Draft, id: str) -> Draft:
    """The app's own sentence in a question follows the number that it asks for."""
    old, new = before.draft.parts.get(id, {}), changed.parts.get(id, {})
    if "question" not in old or "question" not in new:
        return changed
    text = old["question"].get("text", "")
    if text != new["question"].get("text", ""):
        return changed
    said = own_wording(before, id)
    if text and not (said and said in text):
        return changed
    if (now := own_wording(Review(changed, before), id)) in ("", said):
        return changed
    return changed.with_part(with_field(new, "question.text", text.replace(said, now) if text else now))


def copy_of(part: Record, earlier: list[str], lang: str) -> Record:
    """The copy of a prediction starts from the original, where that started from an `earlier` part."""
    title = part.get("title") and plain(Phrase("authoring.copy_of", title=part["title"]), lang)
    if part.get("question", {}).get("before") in earlier:
        part = with_field(part, "question.before", part["id"])
    return with_field(part, "title", title or "")


def with_choices(part: Record, removed: int | None = None) -> Record:
    """With one choice fewer or, if none is named, one more."""
    choices = part["question"].get("choice", [])
    choices = [*choices, {}] if removed is None else [c for n, c in enumerate(choices) if n != removed]
    return part | {"question": part["question"] | {"choice": choices[:MOST_CHOICES]}}
