"""The working of the number that a question asks for, where the part's own metric does not give it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.metrics.labels.rates import Rates
from metrics_core.render.document import Section
from metrics_ui.lessons.aliases import OUTCOMES
from metrics_ui.lessons.expressions import reference
from metrics_ui.lessons.model import LessonError
from metrics_ui.lessons.source import Found, Source
from metrics_ui.pages.metric.working import Working
from metrics_ui.pages.rates.solution import Solution


@dataclass(frozen=True, slots=True)
class AskedWorking:
    found: Found
    sections: Sequence[Section]
    # If the number is one of the rates of two classes.
    rate: str = ""


def asked_working(source: Source, expression: str, lang: str) -> AskedWorking | None:
    """None too for arithmetic, for an earlier part's number, and while the table cannot give it."""
    try:
        wanted = reference(expression)
        found, own = source.find(wanted.steps, wanted.positions), source.worked()
    except LessonError:
        return None
    derivation, symbol = found.derivation, found.cell and found.cell.quantity.symbol
    if symbol and isinstance(rates := derivation.basis, Rates):
        solution = Solution(derivation, lang)
        if symbol.id in rates.rates:
            return AskedWorking(found, solution.sections(symbol.id), symbol.id)
        if symbol.id in OUTCOMES and rates.opening and own.metric != "confusion_matrix":
            return AskedWorking(found, [solution.composer.section(step) for step in rates.opening])
        return None
    if derivation is own:
        return None
    return AskedWorking(found, Working(derivation, lang, None).document.sections)
