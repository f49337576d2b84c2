"""One derivation written out for the page, with the marks that tie its numbers together."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from html import unescape

from markupsafe import Markup

from metrics_core import Derivation
from metrics_core.engine import Cell, Labels
from metrics_core.engine.exact import Real, as_float
from metrics_core.lazy import cached_property
from metrics_core.render.document import Document
from metrics_core.render.equations import equation
from metrics_core.render.html import section_html
from metrics_core.render.writer import RenderContext
from metrics_ui.pages.definition_html import outline_html

# Users' text cannot match this, because its quotation marks are escaped.
_CELL = re.compile(r' data-cell="([^"]*)"')

Values = dict[str, Real | str]


class Working:
    """The result is composed at once and the steps on demand, so that a score need not wait for them."""

    def __init__(self, derivation: Derivation, lang: str, row: int | None) -> None:
        self.derivation, self.lang, self.row = derivation, lang, row
        self.composer = derivation.composer(lang, row)
        context = self.composer.context
        self.result, statistic = self.composer.result(derivation.answer), derivation.statistic
        self.statistic = equation(Cell(statistic, {}), context, with_working=False) if statistic else None
        self.result_values = _values(context.cells)

    @cached_property
    def document(self) -> Document:
        sections = list(map(self.composer.section, self.derivation.steps))
        return Document(self.lang, self.derivation.metric, (), self.result, sections)

    @cached_property
    def outline(self) -> Markup:
        return outline_html(self.document)

    @property
    def context(self) -> RenderContext:
        """With every number of the steps, which have been composed once there is an outline."""
        _ = self.outline
        return self.composer.context

    @cached_property
    def sections(self) -> list[str]:
        """The HTML of each step. The display tree is then let go, as only the projector reads it again."""
        written = [section_html(section, n, self.lang) for n, section in enumerate(self.document.sections, 1)]
        self.context.written.clear()
        del self.document
        return written

    @cached_property
    def values(self) -> Values:
        return _values(self.context.cells)

    def changed_since(self, before: Values) -> set[str]:
        """The keys of the numbers whose values differ from those in `before`."""
        # A contingency table has no number for an empty cell. A shortened one may only have left it out.
        fresh = () if self.context.is_shortened else self.values.keys() - before.keys()
        filled = [key for key in fresh if self.values[key] and self._is_on_cells(key)]
        return differing(self.values, before).union(filled)

    def _is_on_cells(self, key: str) -> bool:
        return any(axis.kind == "cell" for axis in self.context.cells[key].quantity.axes)


def _values(cells: Mapping[str, Cell]) -> Values:
    """Each number and class, by its key. A class's code may change while its name does not."""
    return {
        key: quantity.classes.name(int(quantity.number(cell.at)))
        if isinstance(quantity := cell.quantity, Labels)
        else quantity.exact(cell.at)
        for key, cell in cells.items()
    }


def differing(values: Values, before: Values) -> set[str]:
    return {
        key for key, now in values.items() if (then := before.get(key, now)) is not now and _differ(now, then)
    }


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
