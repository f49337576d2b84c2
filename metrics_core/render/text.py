"""Plain text."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from metrics_core.engine.notation import (
    APPLIED,
    Counted,
    Form,
    Gap,
    Infix,
    Math,
    Name,
    Number,
    Over,
    Undefined,
    Words,
    is_fraction,
)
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
from metrics_core.render.equations import Chain
from metrics_core.render.tokens import MARKS, flattened

_FORMS = {
    "group": "({})",
    "minus": "−{}",
    "abs": "|{}|",
    "square": "{}²",
    "root": "√({})",
    "test": "[{}]",
    "choose": "C({})",
}


def one_line(text: str) -> str:
    """A label with its line breaks and other control characters made visible."""
    return text if text.isprintable() else "".join(_visible(character) for character in text)


def _visible(character: str) -> str:
    return ascii(character)[1:-1] if unicodedata.category(character) in ("Cc", "Zl", "Zp") else character


def math_text(node: Math, lang: str) -> str:
    match node:
        case Number():
            return "−" + node.text[1:] if node.text[0] == "-" else node.text
        case Undefined():
            return node.text
        case Words():
            return one_line(node.text)
        case Name():
            below = ",".join(node.subscripts)
            return f"{node.text}[{one_line(below)}]" if below else node.text
        case Gap():
            return plain(Phrase("words.gap", count=node.count), lang)
        case Counted():
            return one_line(plain(Phrase("words.counted", members=node.members), lang))
        case Over():
            top, bottom = [math_text(part, lang) for part in node.on_one_line().operands]
            return f"{top} / {bottom}" if " " in top + bottom else f"{top}/{bottom}"
        case Infix(operator="·"):
            factors = [Form("group", (f,)) if is_fraction(f) else f for f in node.operands]
            return "·".join(math_text(factor, lang) for factor in factors)
        case Infix():
            if node.operator == APPLIED:
                return "".join(math_text(operand, lang) for operand in node.operands)
            sign = ", " if node.operator == "," else f" {node.operator} "
            return sign.join(math_text(operand, lang) for operand in node.operands)
        case Form():
            operands = [math_text(operand, lang) for operand in node.operands]
            if node.kind in ("sigma", "sum"):
                return f"Σ[{operands[0]}] {operands[1]}"
            if node.kind == "log":
                return f"log[{operands[0]}]({operands[1]})"
            if node.kind == "power":
                return f"{operands[0]}^({operands[1]})"
            return _FORMS.get(node.kind, node.kind + "({})").format(", ".join(operands))


def equation_text(line: Chain, lang: str) -> str:
    first, *rest = [math_text(side, lang) for side in line.sides]
    return first + "".join(f" {sign} {side}" for sign, side in zip(line.relations, rest, strict=True))


def prose_text(prose: Prose, lang: str, quote_labels: bool = True) -> str:
    return "".join(_span_text(span, lang, quote_labels) for span in prose)


def _span_text(span: object, lang: str, quote_labels: bool) -> str:
    if isinstance(span, Label):
        return one_line(plain(span, lang) if quote_labels else span.text)
    if isinstance(span, Code):
        return span.text
    return math_text(span, lang) if isinstance(span, Math) else str(span)


def entry_text(entry: Entry, lang: str) -> str:
    note = f" ({prose_text(entry.note, lang)})" if entry.note else ""
    return prose_text(entry.text, lang, is_chinese(entry.text)) + note + MARKS[entry.mark]


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def _padded(texts: Sequence[str], widths: Sequence[int]) -> str:
    return "  ".join(
        text + " " * (width - text_width(text)) for text, width in zip(texts, widths, strict=True)
    ).rstrip()


def _grid_lines(grid: Grid, lang: str) -> list[str]:
    head = [prose_text(heading, lang, is_chinese(heading)) for heading in grid.headings]
    body = [[entry_text(entry, lang) for entry in row] for row in grid.rows]
    widths = [max(map(text_width, column)) for column in zip(head, *body, strict=True)]
    titles, spans, start = [], [], 0
    for title, count in grid.groups:
        titles.append(prose_text(title, lang, is_chinese(title)))
        # A title that is wider than its columns widens them all alike.
        lacking = text_width(titles[-1]) - sum(widths[start : start + count]) - 2 * (count - 1)
        widths[start : start + count] = [
            w + max(0, math.ceil(lacking / count)) for w in widths[start : start + count]
        ]
        spans.append(sum(widths[start : start + count]) + 2 * (count - 1))
        start += count
    above = [_padded(titles, spans)] if any(titles) else []
    return above + [_padded(row, widths) for row in (head, ["-" * width for width in widths], *body)]


def block_lines(block: Block, lang: str) -> Iterable[str]:
    if isinstance(block, TokenLine):
        block = flattened(block, lang)
    if isinstance(block, Paragraph):
        prefix = plain(Phrase("words.note"), lang) if block.notice else ""
        yield prefix + prose_text(block.text, lang)
    elif isinstance(block, Equations):
        for line in block.lines:
            if isinstance(line, Paragraph):
                yield "  " + prose_text(line.text, lang)
                continue
            if line.caption:
                yield prose_text(line.caption, lang)
            yield "  " + equation_text(line, lang)
    else:
        yield from ("  " + line for line in _grid_lines(block, lang))


@lru_cache(maxsize=256)
def _definition_lines(definition: Definition, lang: str) -> list[str]:
    names = [math_text(name, lang) for name, _ in definition.symbols]
    widths = max(map(text_width, names)), 0
    lines = [equation_text(line, lang) for line in (*definition.leading, *definition.supporting)]
    lines += [""] if lines else []
    for name, (_, meaning) in zip(names, definition.symbols, strict=True):
        lines.append(_padded((name, prose_text(meaning, lang)), widths))
    lines += [prose_text(note, lang) for note in definition.notes]
    return [line and "    " + line for line in lines]


def to_text(document: Document) -> str:
    lang = document.lang
    lines = [f"{prose_text(document.title, lang)} ({document.metric})"]
    if document.definition:
        lines += ["", document.caption("title"), *_definition_lines(document.definition, lang)]
    for caption, blocks in document.opening:
        lines += ["", caption, *[line for block in blocks for line in block_lines(block, lang)]]
    if outline := document.outline:
        lines += ["", document.caption("map")]
        lines += [f"    {n}. {prose_text(title, lang)}" for n, title in enumerate(outline, start=1)]
    for number, section in enumerate(document.sections, start=1):
        lines += ["", f"{number}. {prose_text(section.title, lang)}"]
        lines += ["   " + line for block in section.blocks for line in block_lines(block, lang)]
    if document.appendix:
        lines += [
            "",
            document.caption("appendix"),
            *[line for block in document.appendix for line in block_lines(block, lang)],
        ]
    return "\n".join(lines) + "\n"
