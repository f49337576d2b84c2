"""Every sample of a long input, for an export to end with."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.engine import Array, Axis, Cell, Labels
from metrics_core.engine.notation import Gap, Number, Words
from metrics_core.locales import Phrase
from metrics_core.render.composer import Composer
from metrics_core.render.document import Block, Paragraph, Prose
from metrics_core.render.steps import Across, StepTable
from metrics_core.render.writer import SHOWN_WHOLE, RenderContext

# About 200 printed pages. JSON has no limit.
_MOST_CELLS = 20_000


class _Unshortened(Composer):
    """It leaves out no position and rounds no number."""

    def _shown(self, axis: Axis, only: Array | None = None) -> Sequence[int | Gap]:
        return range(axis.size)

    def _number(self, cell: Cell) -> Prose:
        node = cell.quantity
        number = node.number(cell.at)
        if isinstance(node, Labels):
            return (Words(node.classes.name(int(number))),)
        digits, _, exponent = repr(number + 0).removesuffix(".0").partition("e")
        return (Number(f"{digits}e{int(exponent)}" if exponent else digits),)


def whole_input(given: StepTable, lang: str) -> list[Block]:
    """Nothing if the table that opens the working is whole already."""
    widths = [column.axis.size if isinstance(column, Across) else 1 for column in given.columns]
    if max(given.axis.size, *widths) <= SHOWN_WHOLE:
        return []
    composer = _Unshortened(lang, RenderContext())
    if given.axis.size * sum(widths) > _MOST_CELLS:
        return [Paragraph(composer.prose(Phrase("definition.too_long")))]
    return list(composer.blocks([given]))
