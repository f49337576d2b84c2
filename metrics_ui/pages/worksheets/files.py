"""A homework's own file, and the file of a draft that is not yet a whole homework."""

from __future__ import annotations

import json
from contextlib import suppress

from metrics_core.homework.checks import refusal
from metrics_core.homework.file import read_homework
from metrics_core.tables.nesting import require_shallow_json
from metrics_ui.pages.worksheets.draft import MOST_PROBLEMS, Draft

_FORMAT = {"format": "worked-metrics-homework-draft", "version": 1}


def draft_file(draft: Draft) -> dict[str, str]:
    """A download with the fields as they were typed, faults and all."""
    text = json.dumps(_FORMAT | draft.as_json(), ensure_ascii=False, indent=1)
    return {"name": "homework-draft.json", "text": text}


def draft_in(content: bytes | str) -> Draft:
    """Of either kind of file. Raises `InputError`."""
    with suppress(ValueError, RecursionError):
        require_shallow_json(content)
        record = json.loads(content)
        is_draft = isinstance(record, dict) and all(record.get(key) == _FORMAT[key] for key in _FORMAT)
        if is_draft and (draft := Draft.from_json(record | {"id": ""})):
            return draft
    worksheet = read_homework(content)
    if len(worksheet.plans) > MOST_PROBLEMS:
        raise refusal("page_full", most=MOST_PROBLEMS)
    return Draft.of(worksheet)
