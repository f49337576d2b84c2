"""The files that a page can be saved as."""

from __future__ import annotations

from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.formats import FORMATS
from metrics_ui.pages.metric.state import MetricPage
from metrics_ui.table.links import Unreadable, to_file


def export(study: MetricPage, format: str) -> dict[str, str] | None:
    """A file's name and text: the working in one of `FORMATS`, or the table itself to open again."""
    if format == "sheet":
        text = to_file(study.editor.view, study.editor.example.id)
        if len(text.encode()) > LARGEST_FILE:
            raise Unreadable("unsaveable")
        return {"name": f"{study.metric.name}.worked.json", "text": text}
    working = study.working
    if not working or not study.is_solved:
        return None
    ending, printer = FORMATS[format]
    return {
        "name": f"{study.metric.name}.{ending}",
        "text": printer(working.derivation, study.lang, working.row),
    }
