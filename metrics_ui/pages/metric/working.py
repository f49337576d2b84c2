"""One derivation written out for the page, with the marks that tie its numbers together."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from html import unescape

from metrics_core import Derivation
from metrics_core.engine.exact import Real
from metrics_core.lazy import cached_property
from metrics_core.render.html import section_html

# Users' text cannot match this, because its quotation marks are escaped.
_CELL = re.compile(r' data-cell="([^"]*)"')


class Working:
    def __init__(self, derivation: Derivation, lang: str, row: int | None) -> None:
        self.derivation, self.lang, self.row = derivation, lang, row
        self.composer = derivation.composer(lang, row)
        self.context = self.composer.context
        self.document = self.composer.document(derivation.metric, derivation.answer, derivation.steps)

    @cached_property
    def sections(self) -> list[str]:
        return [
            section_html(section, n, self.lang) for n, section in enumerate(self.document.sections, start=1)
        ]

    @cached_property
    def values(self) -> dict[str, Real]:
        """Every number on show, by its key."""
        return {key: cell.quantity.exact(cell.at) for key, cell in self.context.cells.items()}

    def changed_since(self, before: dict[str, Real]) -> set[str]:
        """The keys of the numbers whose values differ from those in `before`."""
        shared = [(key, value, before.get(key, value)) for key, value in self.values.items()]
        return {key for key, value, earlier in shared if value is not earlier and _differ(value, earlier)}


def _differ(first: Real, second: Real) -> bool:
    first, second = float(first), float(second)
    return not (math.isclose(first, second, rel_tol=1e-12) or (math.isnan(first) and math.isnan(second)))


def traceable(html: str, traced: Collection[str] = (), changed: Collection[str] = ()) -> str:
    """Make each number a tab stop, and mark those that are traced or have changed."""
    parts = _CELL.split(html)
    for place in range(1, len(parts), 2):
        escaped = parts[place]
        key = unescape(escaped) if "&" in escaped else escaped
        parts[place] = (
            f' data-cell="{escaped}" tabindex="0"'
            f"{' data-traced' if key in traced else ''}{' data-changed' if key in changed else ''}"
        )
    return "".join(parts)


def untraceable(html: str) -> str:
    """The HTML without its cell keys, for working that is shown away from its table."""
    return _CELL.sub(" data-number", html)
