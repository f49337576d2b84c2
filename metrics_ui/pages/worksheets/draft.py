"""A homework as its fields hold it: text as typed, which need not yet make sense.

A problem's `cells` are its table, in which a class is its position, so that renaming one changes no cell.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from metrics_core.homework.calls import CURVES, as_lists
from metrics_core.homework.checks import (
    LONGEST_STORY,
    MOST_CLASSES,
    MOST_PARTS,
    MOST_ROWS,
    MOST_TERMS,
    UNOFFERED_OPTIONS,
    check_plan,
    check_terms,
    naming,
    refusal,
)
from metrics_core.homework.plan import MetricProblem, Plan, Question, Situation
from metrics_core.homework.records import MATRIX, Record, number_of, plan_of
from metrics_core.homework.setting import part_label
from metrics_core.homework.terms import Terms
from metrics_core.homework.worksheet import Worksheet
from metrics_core.inputs.costs import resized
from metrics_core.inputs.typed import looks_numeric, tidy
from metrics_core.locales import Phrase, labels, plain
from metrics_core.registry import SCORES, Metric, Option
from metrics_ui.table.dataset import new_id
from metrics_ui.table.option_grid import Cells, grid_cells
from metrics_ui.table.options import option_text

MOST_PROBLEMS = 150
Fields = dict[str, str]
SETTINGS = {"title": "", "variants": "30", "seed": "", "exam": "False", "terms": ""}
PROBLEM_FIELDS = dict.fromkeys(("kind", "metric", "title", "story", "sample", "setting", "positive"), "")
PROBLEM_FIELDS |= {"level": "1", "marks": "1", "truth": "rows", "fixed": "False"}
PART_FIELDS = dict.fromkeys(("ask", "concept", "text", "positive", "threshold", "right", "wrong", "why"), "")
PART_FIELDS |= {"question": "", "marks": "1"}
# A part's options are among its fields, under this and their names.
OPTION = "option_"
COSTS = OPTION + "cost_matrix"
_KINDS = ("metric", "none", "rows", "matrix", "scores", "ranking", "numbers")


def typed(text: str) -> str:
    """One character too many is kept, so that a text that was cut short is refused."""
    return text[: LONGEST_STORY + 1].encode(errors="replace").decode()


def terms_in(text: str) -> Terms:
    """Those of `recall = sensitivity; precision = PPV`. Raises `InputError`."""
    pairs = [re.split("[=＝]", item) for item in re.split("[;；]", text) if item.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise refusal("terms", most=MOST_TERMS)
    terms = tuple({term.strip(): own.strip() for term, own in pairs}.items())
    check_terms(terms)
    return terms


def offered_options(metric: Metric) -> list[Option]:
    unused = (*UNOFFERED_OPTIONS, "average") if metric.inputs.kind == "scores" else UNOFFERED_OPTIONS
    return [option for option in metric.options if option.name not in unused]


def _items(text: str) -> list[str]:
    return [cell for row in grid_cells(text.replace("、", ",")) for cell in row]


def _option_value(option: Option, text: str) -> object:
    if option.kind == "flag":
        return text == "True"
    if option.kind == "matrix":
        return [[number_of(cell, option.name) for cell in row] for row in grid_cells(text)]
    if option.kind == "numbers":
        return [number_of(item, option.name) for item in _items(text)]
    return number_of(text, option.name) if option.kind == "number" or looks_numeric(text) else text


@dataclass
class DraftProblem:
    fields: Fields
    classes: list[str] = field(default_factory=list)
    # A ranked list is one text.
    cells: list[list[str]] = field(default_factory=list)
    parts: list[Fields] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.fields["kind"]

    def _class(self, position: str) -> str:
        return dict(zip(map(str, range(MOST_CLASSES)), self.classes, strict=False)).get(position, "")

    def uses_threshold(self, part: Fields) -> bool:
        metric = SCORES.get(part["ask"])
        is_counted = metric.inputs.kind == "classes" if metric else part["ask"] in (MATRIX, *CURVES)
        return self.kind == "scores" and is_counted

    def costs(self, part: Fields) -> Cells:
        """The cells of a part's cost matrix, for the classes that the problem has now."""
        cells = resized(grid_cells(part.get(COSTS, "")), len(self.classes))
        return [list(map(str, row)) for row in cells]

    @property
    def names_samples(self) -> bool:
        return self.kind not in ("none", "matrix")

    def _part_record(self, part: Fields) -> Record:
        record: Record = {"text": part["text"], "marks": part["marks"]}
        if part["ask"] == "concept":
            return record | {"concept": part["concept"]}
        if part["ask"] == "choice":
            wrong = [line for line in part["wrong"].splitlines() if line.strip()]
            return record | {"right": part["right"], "wrong": wrong, "why": part["why"]}
        record |= {"ask": part["ask"], "question": part["question"]}
        if self.uses_threshold(part):
            record["thresholds"] = _items(part["threshold"]) if part["ask"] in CURVES else [part["threshold"]]
        if metric := SCORES.get(part["ask"]):
            given = [(o, part.get(OPTION + o.name, "")) for o in offered_options(metric)]
            options = {option.name: _option_value(option, text) for option, text in given if tidy(text)}
            record["options"] = {name: v for name, v in options.items() if v != metric.defaults[name]}
            if part["positive"] and metric.inputs.kind == "classes":
                record["positive"] = self._class(part["positive"])
        return record

    def _table_record(self) -> Record:
        if self.kind in ("none", "matrix"):
            return {"matrix": self.cells} if self.kind == "matrix" else {}
        if self.kind == "ranking":
            return {"ranking": [_items(text) for text, *_ in self.cells]}
        for number, row in enumerate(self.cells, start=1):
            if not all(map(tidy, row)):
                raise refusal("blank_cell", number=number)
        true, predicted = [[row[side] for row in self.cells] for side in (0, 1)]
        return {
            "true": true if self.kind == "numbers" else list(map(self._class, true)),
            "scores" if self.kind == "scores" else "predicted": (
                list(map(self._class, predicted)) if self.kind == "rows" else predicted
            ),
        }

    def plan(self, number: int) -> Plan:
        """Raises `InputError`, which names the problem or the part at fault."""
        fields = self.fields
        record: Record
        if self.kind == "metric":
            record = {key: fields[key] for key in ("metric", "level", "marks")}
        else:
            record = {key: fields[key] for key in ("title", "story", "setting", "truth")}
            record["sample"] = fields["sample"] if self.names_samples else ""
            record |= {"classes": self.classes, "fixed": fields["fixed"] == "True", "part": []}
            if fields["positive"]:
                record["positive"] = self._class(fields["positive"])
            with naming("problem", number):
                record |= self._table_record()
            for place, part in enumerate(self.parts):
                with naming("part", part_label(number, place)):
                    record["part"].append(self._part_record(part))
        check_plan(plan := plan_of(record, number), number)
        return plan

    def words(self, lang: str) -> tuple[str, str, list[str]]:
        """The story, the word for a sample, and the classes, with whatever the built-in setting supplies."""
        fields = self.fields
        told = Situation(None, (), tuple(self.classes), setting=fields["setting"])
        classes = list(told.class_names(lang))
        if not told.words("text", lang):
            return fields["story"], fields["sample"], classes
        story = plain(Phrase(f"stories.{told.setting}.text", classes=labels(classes)), lang)
        return fields["story"] or story, fields["sample"] or told.words("sample", lang) or "", classes

    def take_over_words(self, lang: str) -> None:
        """Once the teacher changes any of a setting's words, they are all the teacher's."""
        self.fields["story"], self.fields["sample"], self.classes = self.words(lang)
        self.fields["setting"] = ""


def _position(value: int | None) -> str:
    return "" if value is None else str(value)


def part_of(question: Question) -> Fields:
    asked = {"matrix": MATRIX, "concept": "concept", "choice": "choice"}.get(question.kind, question.name)
    return {
        **PART_FIELDS,
        "ask": asked,
        "concept": question.name if question.kind == "concept" else "",
        "marks": str(question.marks),
        "text": question.text,
        "question": question.wording,
        "positive": _position(question.positive),
        "threshold": ", ".join(map(str, question.thresholds)),
        "right": "".join(question.choices[:1]),
        "wrong": "\n".join([" ".join(choice.splitlines()) for choice in question.choices[1:]]),
        "why": question.why,
        **{OPTION + name: option_text(as_lists(value)) for name, value in question.options},
    }


def problem_of(plan: Plan) -> DraftProblem:
    if isinstance(plan, MetricProblem):
        given = {"kind": "metric", "metric": plan.metric, "level": str(plan.level), "marks": str(plan.marks)}
        return DraftProblem(PROBLEM_FIELDS | given)
    table = plan.table
    rows: Any = []
    if table and table.kind == "ranking":
        rows = [[" ".join(map(str, row))] for row in table.cells]
    elif table and table.kind == "matrix":
        rows = table.cells if plan.truth_in_rows else zip(*table.cells, strict=True)
    elif table:
        rows = zip(table.true, table.predicted, strict=True)
    fields = PROBLEM_FIELDS | {
        "kind": table.kind if table else "none",
        "title": plan.title,
        "story": plan.story,
        "sample": plan.sample,
        "setting": plan.setting,
        "positive": _position(plan.positive),
        "truth": "rows" if plan.truth_in_rows else "columns",
        "fixed": str(plan.is_fixed),
    }
    cells = [list(map(str, row)) for row in rows]
    return DraftProblem(fields, list(plan.classes), cells, list(map(part_of, plan.questions)))


@dataclass
class Draft:
    settings: Fields
    problems: list[DraftProblem]
    # The browser stores each homework under its own.
    id: str = field(default_factory=new_id, compare=False)

    @classmethod
    def of(cls, worksheet: Worksheet) -> Draft:
        terms = "; ".join(map(" = ".join, worksheet.terms))
        settings = worksheet.title, worksheet.count, worksheet.seed, worksheet.is_exam, terms
        return cls(
            dict(zip(SETTINGS, map(str, settings), strict=True)), list(map(problem_of, worksheet.plans))
        )

    def as_json(self) -> dict[str, Any]:
        problems = [
            {
                "fields": dict(problem.fields),
                "classes": list(problem.classes),
                "cells": list(map(list, problem.cells)),
                "parts": list(map(dict, problem.parts)),
            }
            for problem in self.problems
        ]
        return {"id": self.id, "settings": dict(self.settings), "problems": problems}

    @classmethod
    def from_json(cls, kept: Any) -> Draft | None:
        """None if it has been damaged."""
        try:
            problems = [_stored_problem(each) for each in kept["problems"][:MOST_PROBLEMS]]
            return cls(
                _stored_fields(kept["settings"], SETTINGS), problems, typed(kept.get("id") or new_id())
            )
        except (TypeError, KeyError, AttributeError, ValueError):
            return None


def _stored_fields(kept: Any, defaults: Fields) -> Fields:
    names = [*defaults, *[name for name in kept if name.startswith(OPTION)][:MOST_PARTS]]
    return {name: typed(kept.get(name, defaults.get(name))) for name in names}


def _stored_problem(kept: Any) -> DraftProblem:
    problem = DraftProblem(
        _stored_fields(kept["fields"], PROBLEM_FIELDS),
        [typed(name) for name in kept["classes"][:MOST_CLASSES]],
        [[typed(cell) for cell in row[:MOST_CLASSES]] for row in kept["cells"][:MOST_ROWS]],
        [_stored_fields(part, PART_FIELDS) for part in kept["parts"][:MOST_PARTS]],
    )
    width = {"matrix": len(problem.classes), "ranking": 1}.get(problem.kind, 2)
    is_square = problem.kind != "matrix" or len(problem.cells) == width
    if problem.kind not in _KINDS or not is_square or any(len(row) != width for row in problem.cells):
        raise ValueError
    return problem
