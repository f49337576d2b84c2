"""The files that a lesson is saved and printed as."""

from __future__ import annotations

import re

from metrics_ui.lessons.files import SUFFIX, write_record
from metrics_ui.lessons.model import Record, lesson_of

# The ending of each one's name.
ENDINGS = {"lesson": SUFFIX, "handout": ".handout.html", "key": ".key.html", "answers": ".answers.html"}
_LONGEST_NAME = 60


def file_stem(text: str) -> str:
    """A title or a file's name, as both a file system and an address can hold it."""
    return "-".join(re.findall(r"\w+", text.lower()))[:_LONGEST_NAME].strip("-") or "lesson"


def file_text(record: Record, kind: str) -> str:
    if kind == "lesson":
        return write_record(record)
    # It brings in the printers of pictures, which the editor does not otherwise need.
    from metrics_ui.pages.lessons.handout import handout

    return handout(lesson_of(record), kind)
