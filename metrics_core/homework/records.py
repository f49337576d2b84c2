"""A worksheet as the plain values that its file holds, and back. docs/formats.md is the specification.

A number may be given as text, as the page's fields hold it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from metrics_core.homework.calls import CURVES, as_lists, as_tuples
from metrics_core.homework.checks import MOST_PARTS, naming, refusal
from metrics_core.homework.plan import MetricProblem, Plan, Question, Rows, Situation, Table
from metrics_core.homework.setting import part_label
from metrics_core.homework.worksheet import MOST_PROBLEMS, Worksheet, random_seed, read_seed, whole_number
from metrics_core.inputs.errors import shown
from metrics_core.inputs.typed import TypingError, looks_numeric, parse_number
from metrics_core.locales import LANGUAGES, Code, Listing

T = TypeVar("T")
Record = dict[str, Any]
MATRIX = "confusion_matrix"
_TOP_KEYS = "format version language title variants seed exam terms problem"
_METRIC_KEYS = "metric level marks"
_TABLE_KEYS = ("predicted", "scores", "matrix", "ranking")
_SITUATION_KEYS = f"title story setting sample classes positive fixed true {' '.join(_TABLE_KEYS)} truth part"


def _only(record: object, keys: str) -> Mapping[str, Any]:
    if not isinstance(record, Mapping):
        raise refusal("not_a_section", value=shown(record))
    known = keys.split()
    for key in record:
        if key not in known:
            raise refusal("key", key=shown(key), keys=Listing("plain", list(map(Code, known)), len(known)))
    return record


def _text(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise refusal("not_text", key=Code(key), value=shown(value))
    return str(value).strip()


def _flag(value: object, key: str) -> bool:
    if not isinstance(value, bool):
        raise refusal("not_a_flag", key=Code(key), value=shown(value))
    return value


def number_of(value: object, key: str) -> float:
    """A whole number is an `int` however it is written, so that 2.0 draws the same variants as 2."""
    try:
        number = float(parse_number(value) if isinstance(value, str) else value)  # type: ignore[arg-type]
    except (TypingError, TypeError, OverflowError):
        number = math.nan
    if isinstance(value, bool) or not math.isfinite(number):
        raise refusal("not_a_number", key=Code(key), value=shown(value))
    return int(number) if number.is_integer() else number


def _whole(value: object, key: str) -> int:
    if not isinstance(number := number_of(value, key), int):
        raise refusal("not_whole", key=Code(key), value=shown(value))
    return number


def _list(value: object, key: str, read: Callable[[Any, str], T]) -> tuple[T, ...]:
    if not isinstance(value, list):
        raise refusal("not_a_list", key=Code(key), value=shown(value))
    return tuple([read(item, key) for item in value])


def _rows(value: object, key: str) -> Rows:
    return _list(value, key, lambda row, key: _list(row, key, _whole))


def _class(value: object, key: str, classes: Sequence[str]) -> int:
    if (name := _text(value, key)) not in classes:
        raise refusal("unknown_class", key=Code(key), value=shown(name))
    return classes.index(name)


def _option(value: object, key: str) -> object:
    if isinstance(value, list):
        return _list(value, key, _option)
    return value if isinstance(value, str | bool) else number_of(value, key)


def _question(record: Any, classes: Sequence[str]) -> Question:
    kind = next((key for key in ("ask", "concept", "right") if key in record), "")
    if not kind:
        raise refusal("no_question")
    keys = {"ask": "question options positive threshold thresholds", "concept": "", "right": "wrong why"}[
        kind
    ]
    _only(record, f"{kind} {keys} text marks")
    name, text = _text(record[kind], kind), _text(record.get("text", ""), "text")
    marks = number_of(record.get("marks", 1), "marks")
    if kind == "concept":
        return Question("concept", name, marks, text=text)
    if kind == "right":
        choices = name, *_list(record.get("wrong", []), "wrong", _text)
        return Question(
            "choice", "", marks, text=text, choices=choices, why=_text(record.get("why", ""), "why")
        )
    thresholds = _list(record.get("thresholds", []), "thresholds", number_of)
    if "threshold" in record:
        thresholds += (number_of(record["threshold"], "threshold"),)
    wording = _text(record.get("question", ""), "question")
    if name == MATRIX or name in CURVES:
        _only(record, "ask question threshold thresholds text marks")
        if name == MATRIX:
            return Question("matrix", "", marks, thresholds=thresholds, text=text, wording=wording)
        return Question("curve", name, marks, thresholds=thresholds, text=text, wording=wording)
    if not isinstance(given := record.get("options", {}), Mapping):
        raise refusal("not_a_section", value=shown(given))
    options = tuple([(key, _option(given[key], key)) for key in sorted(given)])
    positive = _class(record["positive"], "positive", classes) if "positive" in record else None
    return Question("metric", name, marks, options, positive, thresholds, text, wording=wording)


def _classes(record: Mapping[str, Any]) -> tuple[str, ...]:
    """Those listed, or else those of the table in the order in which they appear."""
    if "classes" in record:
        classes = _list(record["classes"], "classes", _text)
        if len(set(classes)) < len(classes) or not all(classes):
            raise refusal("class_names")
        return classes
    cells = [cell for key in ("true", "predicted") for cell in _list(record.get(key, []), key, _text)]
    # One mistyped number is then named as such.
    is_mostly_numeric = 2 * sum(map(looks_numeric, cells)) > len(cells)
    is_numbers = is_mostly_numeric and record.keys().isdisjoint(("scores", "positive"))
    return () if is_numbers else tuple(dict.fromkeys(cells))


def _table(record: Mapping[str, Any], classes: Sequence[str], truth_in_rows: bool) -> Table | None:
    given = [key for key in _TABLE_KEYS if key in record]
    if len(given) > 1 or ("true" in record) != (given in (["predicted"], ["scores"])):
        raise refusal("table")
    if not given:
        return None
    key = given[0]
    if key == "ranking":
        is_one_list = isinstance(record[key], list) and not any(isinstance(x, list) for x in record[key])
        return Table("ranking", cells=_rows([record[key]] if is_one_list else record[key], key))
    if key == "matrix":
        cells = _rows(record[key], key)
        is_square = all(len(row) == len(cells) for row in cells)
        return Table(
            "matrix", cells=tuple(zip(*cells, strict=True)) if is_square and not truth_in_rows else cells
        )

    def label(value: object, key: str) -> int:
        return _class(value, key, classes)

    true = _list(record["true"], "true", label if classes else number_of)
    if key == "scores":
        return Table("scores", true, _list(record[key], key, number_of))
    return Table(
        "rows" if classes else "numbers", true, _list(record[key], key, label if classes else number_of)
    )


def plan_of(record: Any, number: int) -> Plan:
    with naming("problem", number):
        if isinstance(record, Mapping) and "metric" in record:
            _only(record, _METRIC_KEYS)
            level, marks = _whole(record.get("level", 1), "level"), number_of(record.get("marks", 1), "marks")
            return MetricProblem(_text(record["metric"], "metric"), level, marks)
        _only(record, _SITUATION_KEYS)
        classes, truth = _classes(record), record.get("truth", "rows")
        if truth not in ("rows", "columns"):
            raise refusal("truth")
        parts = record.get("part", [])
        if (
            not isinstance(parts, list)
            or len(parts) > MOST_PARTS
            or not all(isinstance(p, Mapping) for p in parts)
        ):
            raise refusal("parts", most=MOST_PARTS)
        table, questions = _table(record, classes, truth == "rows"), []
        for place, part in enumerate(parts):
            with naming("part", part_label(number, place)):
                questions.append(_question(part, classes))
        return Situation(
            table,
            tuple(questions),
            classes,
            _class(record["positive"], "positive", classes) if "positive" in record else None,
            truth == "rows",
            _flag(record.get("fixed", False), "fixed"),
            *[_text(record.get(key, ""), key) for key in ("title", "story", "sample", "setting")],
        )


def worksheet_of(record: Mapping[str, Any]) -> Worksheet:
    """Raises `InputError`, which names the problem or the part at fault."""
    _only(record, _TOP_KEYS)
    if not isinstance(problems := record.get("problem", []), list):
        raise refusal("not_a_list", key=Code("[[problem]]"), value=shown(problems))
    if record.get("language", "en") not in LANGUAGES:
        raise refusal("language")
    if not isinstance(terms := record.get("terms", {}), Mapping):
        raise refusal("not_a_section", value=shown(terms))
    plans = [plan_of(problem, n) for n, problem in enumerate(problems[: MOST_PROBLEMS + 1], start=1)]
    return Worksheet(
        tuple(plans),
        whole_number(str(record.get("variants", 1))) or 0,
        read_seed(str(record["seed"])) if "seed" in record else random_seed(),
        _text(record.get("title", ""), "title"),
        _flag(record.get("exam", False), "exam"),
        record.get("language", "en"),
        tuple([(term.strip(), _text(own, "terms")) for term, own in terms.items()]),
    )


def _given(record: Record) -> Record:
    return {
        key: value for key, value in record.items() if value is not False and value not in (None, "", [], {})
    }


def _part_record(question: Question, classes: Sequence[str]) -> Record:
    asked: Record
    if question.kind == "choice":
        asked = {"right": question.choices[0], "wrong": list(question.choices[1:]), "why": question.why}
    elif question.kind == "concept":
        asked = {"concept": question.name}
    else:
        asked = {
            "ask": question.name or MATRIX,
            "question": question.wording,
            "options": {name: as_lists(value) for name, value in question.options},
            "positive": None if question.positive is None else classes[question.positive],
        }
        if question.kind == "curve":
            asked["thresholds"] = list(question.thresholds)
        elif question.thresholds:
            asked["threshold"] = question.thresholds[0]
    return _given({"text": question.text, **asked, "marks": question.marks})


def _table_record(situation: Situation) -> Record:
    table, classes = situation.table, situation.classes
    if table is None:
        return {}
    if table.kind == "ranking":
        return {"ranking": as_lists(table.cells)}
    if table.kind == "matrix":
        cells = table.cells if situation.truth_in_rows else as_tuples(list(zip(*table.cells, strict=True)))
        return {"matrix": as_lists(cells)}
    true = [classes[label] for label in table.true] if classes else list(table.true)
    if table.kind == "rows":
        return {"true": true, "predicted": [classes[label] for label in table.predicted]}
    return {"true": true, "scores" if table.kind == "scores" else "predicted": list(table.predicted)}


def _problem_record(plan: Plan) -> Record:
    if isinstance(plan, MetricProblem):
        return {"metric": plan.metric, "level": plan.level, "marks": plan.marks}
    has_layout = not plan.truth_in_rows or (plan.table and plan.table.kind == "matrix")
    return _given(
        {
            "title": plan.title,
            "story": plan.story,
            "setting": plan.setting,
            "sample": plan.sample,
            "classes": list(plan.classes),
            "positive": None if plan.positive is None else plan.classes[plan.positive],
            **_table_record(plan),
            "truth": ("rows" if plan.truth_in_rows else "columns") if has_layout else None,
            "fixed": plan.is_fixed,
            "part": [_part_record(question, plan.classes) for question in plan.questions],
        }
    )


def record_of(worksheet: Worksheet) -> Record:
    settings = {"variants": worksheet.count, "seed": worksheet.seed, "exam": worksheet.is_exam}
    return (
        _given({"language": worksheet.language, "title": worksheet.title})
        | settings
        | _given({"terms": dict(worksheet.terms)})
        | {"problem": list(map(_problem_record, worksheet.plans))}
    )
