"""Answers as a class would give them, and marking them."""

import csv
import io
import random

from metrics_core.homework.marking.answer_sheet import read_answers
from metrics_core.homework.marking.marker import Marker
from metrics_core.homework.marking.marks import ClassMarks, Decisions, has_decimal_commas


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def class_rows(worksheet, students, right=1.0, seed=0):
    """A header and a row for each student. Half of the wrong answers come from known mistakes."""
    rng, variants = random.Random(seed), list(worksheet.variants())

    def answer(blank):
        if rng.random() < right:
            return blank.text
        if blank.choices:
            return rng.choice(blank.choices).letter
        if blank.wrong and rng.random() < 0.5:
            return blank.written(rng.choice(blank.wrong[:3]).value)
        return blank.written(blank.value + (1 if blank.is_count else rng.uniform(-0.3, 0.3)))

    rows = [["student", "variant", *[blank.label for blank in variants[0].blanks]]]
    for number in range(students):
        variant = variants[number % len(variants)]
        rows.append([f"{number + 1:04}", str(variant.number), *map(answer, variant.blanks)])
    return rows


def marked(worksheet, content, lang="en", **decisions):
    sheet = read_answers(as_csv(content) if isinstance(content, list) else content)
    marks = ClassMarks(Marker(worksheet, lang, has_decimal_commas(sheet)), sheet, Decisions(**decisions))
    list(marks.work())
    return marks
