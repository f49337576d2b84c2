"""Small lessons for tests."""

from pathlib import Path

from editing import resumed

from metrics_core.locales import plain
from metrics_ui.lessons import files
from metrics_ui.lessons.checks import faults
from metrics_ui.lessons.model import LessonError, lesson_of

SPAM = Path(__file__).parent / "data" / "spam.lesson.toml"
HEAD = 'format = "worked-metrics-lesson"\nversion = 1\n'
# TP = 2, FP = 1, FN = 2 and TN = 2.
TABLE = {
    "metric": "precision_score",
    "true": [["cat", "cat", "cat", "cat", "dog", "dog", "dog"]],
    "predicted": [["cat", "cat", "dog", "dog", "cat", "dog", "dog"]],
    "positive": "cat",
}


def spam():
    return files.read_record(SPAM.read_bytes())


def playing(record, fields="", kept=None, lang="en"):
    return resumed("learn", kept or {}, {}, f"#lesson={files.to_token(record)}{fields}", lang=lang)


def messages(source, lang="en"):
    try:
        found = faults(lesson_of(files.read_record(source)))
    except LessonError as error:
        found = [error]
    return [plain(fault.phrase, lang) for fault in found]
