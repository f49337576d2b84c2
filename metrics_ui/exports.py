"""The files that a page can be saved as."""

from __future__ import annotations

import json
from collections.abc import Callable

from metrics_core import Derivation
from metrics_ui.links import to_file
from metrics_ui.study.state import Study


def _to_json(derivation: Derivation, lang: str, row: int | None) -> str:
    return json.dumps(derivation.to_dict(lang, row), ensure_ascii=False, indent=2) + "\n"


# Each format's file ending and printer.
FORMATS: dict[str, tuple[str, Callable[[Derivation, str, int | None], str]]] = {
    "html": ("html", Derivation.to_html),
    "latex": ("tex", Derivation.to_latex),
    "markdown": ("md", Derivation.to_markdown),
    "text": ("txt", Derivation.to_text),
    "json": ("json", _to_json),
}


def export(study: Study, format: str) -> dict[str, str] | None:
    """A file's name and text: the working in one of `FORMATS`, or the sheet itself to open again."""
    if format == "sheet":
        return {"name": f"{study.metric.name}.worked.json", "text": to_file(study.saved)}
    working = study.working
    if not working or not study.is_solved:
        return None
    ending, printer = FORMATS[format]
    return {
        "name": f"{study.metric.name}.{ending}",
        "text": printer(working.derivation, study.lang, working.row),
    }
