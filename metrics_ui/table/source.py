"""A file or pasted text, before it is read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.locales import Label, Phrase
from metrics_core.registry import Metric
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reading import parse_file, parse_text
from metrics_core.tables.texts.file import TextFile
from metrics_ui.table.problems import Fix, ProblemError


@dataclass(frozen=True, slots=True)
class Source(TextFile):
    """It is read as a table by `parse`, or by a special kind of input in its own way."""

    def parse(self, metric: Metric | None) -> list[Parsed]:
        wanted = metric.name if metric else ""
        if isinstance(self.content, str):
            return [parse_text(self.content, wanted, self.has_header)]
        return parse_file(self.content, wanted, self.has_header, self.encoding)


def require_few(files: Sequence[object], most: int = 2) -> None:
    if len(files) > most:
        many = Phrase("data.two_files.many_references", most=most - 1)
        raise ProblemError(many if most > 2 else Phrase("data.two_files.many"))


def which_is_truth(names: Sequence[str]) -> ProblemError:
    """The question about two files of which neither says that it holds the truth."""
    fixes = [
        Fix(Label(name or str(n + 1)), {"do": "import", "what": "solution", "first": n == 0})
        for n, name in enumerate(names)
    ]
    return ProblemError(Phrase("data.two_files.which"), fixes)
