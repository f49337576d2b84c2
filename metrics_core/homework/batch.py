"""All of a homework's files, written in one pass over its variants, which can stop between any two."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable
from typing import Protocol

from metrics_core.homework.key import AnswerWriter, KeyWriter
from metrics_core.homework.moodle import MoodleWriter
from metrics_core.homework.qti import QtiWriter
from metrics_core.homework.sheets import SheetWriter
from metrics_core.homework.variant import Variant
from metrics_core.homework.worksheet import Worksheet


class Writer(Protocol):
    def add(self, variant: Variant) -> None: ...

    def finish(self) -> bytes: ...


# The key comes first, so that a full disk cannot leave sheets without one.
WRITERS: dict[str, Callable[[Worksheet, str], Writer]] = {
    "key.html": KeyWriter,
    "students.html": SheetWriter,
    "answers.csv": AnswerWriter,
    "moodle.xml": MoodleWriter,
    "qti.zip": QtiWriter,
}


class Batch:
    def __init__(self, worksheet: Worksheet, lang: str, names: Iterable[str] = WRITERS) -> None:
        self.worksheet, self.lang = worksheet, lang
        self._writers = {name: WRITERS[name](worksheet, lang) for name in names}
        # How many variants are written, and the files that are complete.
        self.done, self.files = 0, dict[str, bytes]()

    @property
    def is_finished(self) -> bool:
        return not self._writers

    def advance(self, seconds: float = math.inf) -> None:
        """Write at least one more variant or file, and stop once the time is up."""
        deadline = time.monotonic() + seconds
        while self._writers:
            if self.done < self.worksheet.count:
                variant = self.worksheet.variant(self.done + 1, self.lang)
                for writer in self._writers.values():
                    writer.add(variant)
                self.done += 1
            else:
                name = next(iter(self._writers))
                self.files[name] = self._writers.pop(name).finish()
            if time.monotonic() >= deadline:
                return


def write_files(worksheet: Worksheet, lang: str, names: Iterable[str] = WRITERS) -> dict[str, bytes]:
    batch = Batch(worksheet, lang, names)
    batch.advance()
    return batch.files
