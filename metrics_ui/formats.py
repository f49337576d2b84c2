"""The formats that working can be written in."""

from __future__ import annotations

import json
from collections.abc import Callable

from metrics_core import Derivation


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
