"""The files that a teacher has asked for. They are made a little with each answer, so that nobody waits."""

from __future__ import annotations

from base64 import b64encode
from pathlib import PurePath

from metrics_core.homework.archives import zipped
from metrics_core.homework.batch import WRITERS, Batch
from metrics_core.homework.file import FILE_NAME, homework_text
from metrics_core.homework.worksheet import Worksheet

EVERYTHING = "homework.zip"
FILES = tuple(dict.fromkeys([EVERYTHING, "students.html", *WRITERS, FILE_NAME]))
_SECONDS_AN_ANSWER = 0.1
# A large class's files run to many megabytes, which a session should not go on holding.
_LARGEST_KEPT = 5_000_000


def download(name: str, content: bytes, worksheet: Worksheet) -> dict[str, str]:
    """The letters that are printed on the sheets tell one homework's downloads from another's."""
    path = PurePath(name)
    named = {"name": f"{path.stem}-{worksheet.code}{path.suffix}"}
    return named | (
        {"base64": b64encode(content).decode()} if path.suffix == ".zip" else {"text": content.decode()}
    )


class Downloads:
    def __init__(self) -> None:
        self.batch: Batch | None = None
        self.wanted: list[str] = []

    def ask_for(self, name: str, worksheet: Worksheet) -> None:
        if self.batch is None or self.batch.worksheet != worksheet:
            self.batch = Batch(worksheet, worksheet.language)
        self.wanted = list(dict.fromkeys([*self.wanted, name]))

    def stop(self) -> bool:
        """Whether any file was still to come."""
        was_waiting, self.batch, self.wanted = bool(self.wanted), None, []
        return was_waiting

    def work(self) -> bool:
        if self.batch is None or not self.wanted:
            return False
        self.batch.advance(_SECONDS_AN_ANSWER)
        return not self.batch.is_finished

    def finished(self) -> list[dict[str, str]]:
        if not (batch := self.batch) or not batch.is_finished or not self.wanted:
            return []
        files, wanted, self.wanted = dict(batch.files), self.wanted, []
        if sum(map(len, files.values())) > _LARGEST_KEPT:
            self.batch = None
        if EVERYTHING in wanted:
            files[EVERYTHING] = zipped(files | {FILE_NAME: homework_text(batch.worksheet).encode()})
        return [download(name, files[name], batch.worksheet) for name in wanted]
