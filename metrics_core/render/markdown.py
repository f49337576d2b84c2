"""Markdown with `$$` mathematics."""

from __future__ import annotations

import re

from metrics_core.engine.notation import Counted, Letter, Math, Name, Words
from metrics_core.locales import Code, Label, Phrase, is_chinese, plain
from metrics_core.render.document import (
    Block,
    Definition,
    Document,
    Entry,
    Equations,
    Grid,
    Paragraph,
    Prose,
    TokenLine,
)
from metrics_core.render.equations import Chain, Equation
from metrics_core.render.latex import equation_latex, is_plain, math_latex
from metrics_core.render.text import equation_text, math_text, one_line
from metrics_core.render.tokens import MARKS, flattened


def escape(text: str) -> str:
    """Text that no Markdown dialect reads as markup, a link or mathematics."""
    escaped = re.sub(r"[\\`*_\[\]|~#!]|(?<=\w)[:@](?=\S)|(?<=www)\.", r"\\\g<0>", one_line(text))
    # Notebooks look for dollar signs before they undo backslashes.
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace("$", r"<span>\$</span>")


def _has_only_plain_text(node: Math, lang: str) -> bool:
    if isinstance(node, Name):
        return all(isinstance(part, Letter) or is_plain(part) for part in node.subscripts)
    if isinstance(node, Words | Counted):
        return is_plain(math_text(node, lang))
    return all(_has_only_plain_text(child, lang) for child in node.operands)


def _prose(prose: Prose, lang: str, quote_labels: bool = True) -> str:
    return "".join(_span(span, lang, quote_labels) for span in prose)


def _span(span: object, lang: str, quote_labels: bool) -> str:
    if isinstance(span, Label):
        return escape(plain(span, lang) if quote_labels else span.text)
    if isinstance(span, Code):
        return escape(span.text) if "`" in span.text else f"`{span.text}`"
    return escape(math_text(span, lang) if isinstance(span, Math) else str(span))


def _entry(entry: Entry, lang: str) -> str:
    note = f" ({_prose(entry.note, lang)})" if entry.note else ""
    return _prose(entry.text, lang, is_chinese(entry.text)) + note + MARKS[entry.mark]


def _grid(grid: Grid, lang: str) -> str:
    head = [_prose(heading, lang, is_chinese(heading)) for heading in grid.flat_headings()]
    rows = [head, ["---"] * len(head), *[[_entry(entry, lang) for entry in row] for row in grid.rows]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _equation(line: Chain, lang: str) -> str:
    if all(_has_only_plain_text(side, lang) for side in line.sides):
        return f"$$\n{equation_latex(line, lang)}\n$$"
    # Renderers disagree on how to escape text inside mathematics; they agree on code blocks.
    return f"```text\n{equation_text(line, lang)}\n```"


def _block(block: Block | Equation, lang: str) -> str:
    if isinstance(block, TokenLine):
        block = flattened(block, lang)
    if isinstance(block, Paragraph):
        return (f"> {plain(Phrase('words.note'), lang)}" if block.notice else "") + _prose(block.text, lang)
    if isinstance(block, Equations):
        return "\n\n".join(_block(line, lang) for line in block.lines)
    if isinstance(block, Equation):
        return (_prose(block.caption, lang) + "\n\n" if block.caption else "") + _equation(block, lang)
    return _grid(block, lang)


def _definition(definition: Definition, lang: str) -> list[str]:
    symbols = [
        f"- ${math_latex(name, lang).strip()}$ – {_prose(text, lang)}" for name, text in definition.symbols
    ]
    return [
        *[_equation(line, lang) for line in (*definition.leading, *definition.supporting)],
        "\n".join(symbols),
        *[_prose(note, lang) for note in definition.notes],
    ]


def to_markdown(document: Document) -> str:
    lang = document.lang
    parts = [f"# {_prose(document.title, lang)} (`{document.metric}`)"]
    if document.definition:
        parts += [f"## {document.caption('title')}", *_definition(document.definition, lang)]
    for caption, blocks in document.opening:
        parts += [f"## {caption}", *[_block(block, lang) for block in blocks]]
    if outline := document.outline:
        titles = [f"{n}. {_prose(title, lang)}" for n, title in enumerate(outline, start=1)]
        parts += [f"## {document.caption('map')}", "\n".join(titles)]
    for number, section in enumerate(document.sections, start=1):
        parts.append(f"## {number}. {_prose(section.title, lang)}")
        parts += [_block(block, lang) for block in section.blocks]
    if document.appendix:
        parts += [f"## {document.caption('appendix')}", *[_block(block, lang) for block in document.appendix]]
    return "\n\n".join(parts) + "\n"
