"""The files that a page can be saved as."""

from __future__ import annotations

from metrics_core.charts.figures import figures_html
from metrics_core.locales import Phrase
from metrics_core.render.html import to_html
from metrics_core.tables.limits import LARGEST_FILE, MOST_ROWS
from metrics_ui.formats import FORMATS
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.links import Unreadable, to_file
from metrics_ui.table.problems import ProblemError


def export(state: MetricState, format: str) -> dict[str, str] | None:
    """A file's name and text: the working in one of `FORMATS`, or the table itself to open again."""
    if format == "sheet":
        text = to_file(state.editor.view, state.editor.example.id)
        if len(text.encode()) > LARGEST_FILE:
            raise Unreadable("unsaveable")
        return {"name": f"{state.metric.name}.worked.json", "text": text}
    working = state.working
    if not working or not state.is_solved:
        return None
    if format == "json" and state.metric.inputs.kind == "mask" and state.editor.reading.true.size > MOST_ROWS:
        raise ProblemError(Phrase("sheet.masks.too_large_for_json", most=f"{MOST_ROWS:,}"))
    ending, printer = FORMATS[format]
    if format == "html":
        # The pictures keep the threshold and the class that the page shows.
        document = working.derivation.document(state.lang, working.row)
        text = to_html(document, figures_html(state.pictures, state.lang))
    else:
        text = printer(working.derivation, state.lang, working.row)
    return {"name": f"{state.metric.name}.{ending}", "text": text}
