"""A file or pasted text, before it is read."""

from __future__ import annotations

import re
from dataclasses import dataclass

from metrics_core.inputs.errors import InputError
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.limits import LONGEST_PASTE, refusal, require_file_size
from metrics_core.tables.reading import decoded

_FENCE = re.compile(r"\s*```\w*\r?\n")


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file's bytes or pasted text, with what the learner has said about it."""

    name: str
    content: bytes | str
    has_header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    # The columns of the truth and of the predictions, by name or number.
    true: str = ""
    predicted: str = ""

    @property
    def is_workbook(self) -> bool:
        return isinstance(self.content, bytes) and file_format(self.content) in ("zip", "workbook")

    def text(self) -> str:
        if isinstance(self.content, str):
            if len(self.content) > LONGEST_PASTE:
                raise refusal("long_paste", limit=f"{LONGEST_PASTE:,}")
            text = self.content
        else:
            require_file_size(len(self.content))
            if (name := file_format(self.content)) == "old_workbook":
                raise refusal(name)
            if name != "text":
                raise InputError("text_file.not_text", "file")
            text = decoded(self.content, self.encoding)[0]
        if "\0" in text:
            raise refusal("not_text")
        text = text.removeprefix("\ufeff").encode(errors="replace").decode()
        # Copied from a chat or a notebook.
        if (fence := _FENCE.match(text)) and (body := text[fence.end() :].rstrip()).endswith("\n```"):
            return body[:-3]
        return text
