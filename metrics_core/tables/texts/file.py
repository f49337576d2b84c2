"""A file or pasted text, before it is read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.inputs.errors import InputError
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.limits import refusal, require_file_size, require_paste_size
from metrics_core.tables.reading import decoded
from metrics_core.tables.texts.fields import fault

_FENCE = re.compile(r"\s*```\w*\r?\n")


class LayoutQuestion(InputError):
    """An input can be read in several ways. Each choice is a value of `TextFile.layout`."""

    def __init__(self, id: str, choices: Sequence[str], name: object = "") -> None:
        super().__init__(f"text_file.which.layout.{id}", "file", name=name)
        self.choices = choices


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file's bytes or pasted text, with the learner's choices for reading it."""

    name: str
    content: bytes | str
    has_header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    # The columns of the truth and of the predictions, by name or number.
    true: str = ""
    predicted: str = ""
    # The answer to a `LayoutQuestion`, and the one wanted of several values that it states, as in "k=5".
    layout: str = ""
    setting: str = ""
    # Not even ids or gaps are to be taken out of its sentences.
    is_literal: bool = False

    @property
    def is_workbook(self) -> bool:
        return isinstance(self.content, bytes) and file_format(self.content) in ("zip", "workbook")

    def text(self) -> str:
        if isinstance(self.content, str):
            require_paste_size(self.content)
            text = self.content
        else:
            require_file_size(len(self.content))
            if (name := file_format(self.content)) == "old_workbook":
                raise refusal(name)
            if name != "text":
                raise fault("not_text")
            text = decoded(self.content, self.encoding)[0]
        if "\0" in text:
            raise refusal("not_text")
        # Old Windows programs end a file with Ctrl-Z.
        text = text.removeprefix("\ufeff").rstrip("\x1a").encode(errors="replace").decode()
        # Copied from a chat or a notebook.
        if (fence := _FENCE.match(text)) and (body := text[fence.end() :].rstrip()).endswith("\n```"):
            return body[:-3]
        return text
