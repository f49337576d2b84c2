"""The working as plain lists and dictionaries, ready for JSON."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from metrics_core.engine import Data, Labels
from metrics_core.render.document import Block, Definition, Document, Equations, Grid, Paragraph, TokenLine
from metrics_core.render.equations import Chain, Equation
from metrics_core.render.latex import equation_latex, math_latex
from metrics_core.render.text import entry_text, equation_text, math_text, prose_text
from metrics_core.render.tokens import flattened


def jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: jsonable(part) for key, part in value.items()}
    if isinstance(value, np.ndarray):
        cells = value.astype(object)
        cells[~np.isfinite(value.astype(float))] = None
        return cells.tolist()
    if isinstance(value, tuple):
        return list(map(jsonable, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _chain_data(line: Chain, lang: str) -> dict[str, str]:
    return {"text": equation_text(line, lang), "latex": equation_latex(line, lang)}


def definition_data(definition: Definition, lang: str) -> dict[str, Any]:
    return {
        "formulas": [_chain_data(line, lang) for line in (*definition.leading, *definition.supporting)],
        "symbols": [
            {
                "text": math_text(name, lang),
                "latex": math_latex(name, lang).strip(),
                "meaning": prose_text(meaning, lang),
            }
            for name, meaning in definition.symbols
        ],
        "notes": [prose_text(note, lang) for note in definition.notes],
    }


def _items(block: Block | Equation, lang: str) -> list[dict[str, Any]]:
    if isinstance(block, TokenLine):
        block = flattened(block, lang)
    if isinstance(block, Paragraph):
        kind = {"type": "notice", "id": block.notice} if block.notice else {"type": "text"}
        return [{**kind, "text": prose_text(block.text, lang)}]
    if isinstance(block, Equations):
        return [item for line in block.lines for item in _items(line, lang)]
    if isinstance(block, Equation):
        caption = _items(Paragraph(block.caption), lang) if block.caption else []
        return [*caption, {"type": "equation", **_chain_data(block, lang)}]
    return [{"type": "table", **table_data(block, lang)}]


def table_data(grid: Grid, lang: str) -> dict[str, Any]:
    return {
        "headings": [prose_text(heading, lang, quote_labels=False) for heading in grid.flat_headings()],
        "rows": [[entry_text(entry, lang) for entry in row] for row in grid.rows],
    }


def given_data(document: Document) -> dict[str, Any] | None:
    """The fullest table of the inputs that the document has."""
    tables = [block for block in (*document.appendix, document.given) if isinstance(block, Grid)]
    return table_data(tables[0], document.lang) if tables else None


def input_data(node: Data) -> Any:
    """Every value of an argument, unrounded. Classes are given by name."""
    values = node.values()
    if isinstance(node, Labels):
        names = [node.classes.name(position) for position in range(node.classes.size)]
        return np.array(names, dtype=object)[values.astype(np.intp)].tolist()
    return (values.astype(np.int8) if values.dtype == bool else values).tolist()


def steps_data(document: Document) -> list[dict[str, Any]]:
    return [
        {
            "id": section.id,
            "title": prose_text(section.title, document.lang),
            "content": [item for block in section.blocks for item in _items(block, document.lang)],
        }
        for section in document.sections
    ]
