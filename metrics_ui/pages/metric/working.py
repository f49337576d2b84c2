"""One derivation written out for the page, with the marks that tie its numbers together."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from html import unescape

from metrics_core import Derivation
from metrics_core.engine import Labels
from metrics_core.engine.exact import Real, as_float
from metrics_core.lazy import cached_property
from metrics_core.render.document import Document
from metrics_core.render.html import section_html
from metrics_ui.pages.definition_html import outline_html

# Users' text cannot match this, because its quotation marks are escaped.
_CELL = re.compile(r' data-cell="([^"]*)"')

Values = dict[str, Real | str]


class Working:
    def __init__(self, derivation: Derivation, lang: str, row: int | None) -> None:
        self.derivation, self.lang, self.row = derivation, lang, row
        self.composer = derivation.composer(lang, row)
        self.context = self.composer.context
        self.result, self.outline = self.document.result, outline_html(self.document)

    @cached_property
    def document(self) -> Document:
        derivation = self.derivation
        return self.composer.document(derivation.metric, derivation.answer, derivation.steps)

    @cached_property
    def sections(self) -> list[str]:
        """The HTML of each step. The display tree is then let go, as only the projector reads it again."""
        written = [section_html(section, n, self.lang) for n, section in enumerate(self.document.sections, 1)]
        del self.document
        self.context.written.clear()
        return written

    @cached_property
    def values(self) -> Values:
        """Every number and class on show, by its key. A class's code may change while its name does not."""
        return {
            key: quantity.classes.name(int(quantity.number(cell.at)))
            if isinstance(quantity := cell.quantity, Labels)
            else quantity.exact(cell.at)
            for key, cell in self.context.cells.items()
        }

    def changed_since(self, before: Values) -> set[str]:
        """The keys of the numbers whose values differ from those in `before`."""
        values = self.values.items()
        changed = {
            key for key, now in values if (then := before.get(key, now)) is not now and _differ(now, then)
        }
        # A contingency table has no number for an empty cell. A shortened one may only have left it out.
        fresh = () if self.context.is_shortened else self.values.keys() - before.keys()
        return changed.union([key for key in fresh if self.values[key] and self._is_on_cells(key)])

    def _is_on_cells(self, key: str) -> bool:
        return any(axis.kind == "cell" for axis in self.context.cells[key].quantity.axes)


def _differ(first: Real | str, second: Real | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first != second
    first, second = as_float(first), as_float(second)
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
