"""A metric's definition and the map of its steps, as a page shows them. Each goes inside a `.working`."""

from __future__ import annotations

from markupsafe import Markup

from metrics_core import Derivation
from metrics_core.render import html
from metrics_core.render.document import Document

_STEP_LINK = """<button type="button" data-send='{{"do":"step","step":{number}}}'>{title}</button>"""


def definition_parts(derivation: Derivation, lang: str) -> tuple[Markup, Markup]:
    """What is always on show, and what a page may fold away. A table of counts has only words to show."""
    definition = derivation.definition(lang)
    formulas, symbols = html.formulas_html(definition, lang), html.symbols_html(definition, lang)
    return (Markup(formulas), Markup(symbols)) if formulas else (Markup(symbols), Markup())


def headline_html(derivation: Derivation, lang: str) -> Markup:
    """The result's own formula. It is empty for a table of counts, which has none."""
    return Markup(html.formulas_html(derivation.definition(lang), lang, with_supporting=False))


def outline_html(document: Document) -> Markup:
    """The steps of a long working, each a button that goes to it. It is empty for a short one."""
    return Markup(html.outline_html(document, _STEP_LINK))
