"""HTML: fragments for the app and for notebooks, and a page that stands alone."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from html import escape
from pathlib import Path

from metrics_core.engine.notation import Math, Number, Words
from metrics_core.locales import Code, Label, Phrase, is_chinese, plain
from metrics_core.render.document import (
    Block,
    Definition,
    Document,
    Entry,
    Equations,
    FixedProse,
    Grid,
    Paragraph,
    Prose,
    Section,
    TokenLine,
    TokenRun,
)
from metrics_core.render.equations import Chain, Equation
from metrics_core.render.mathml import equation_html, escaped, marks, mathml
from metrics_core.render.paper import bands
from metrics_core.render.text import prose_text

ASSETS = Path(__file__).parent / "assets"
LANGUAGE_TAGS = {"en": "en", "zh": "zh-Hans"}
# A browser would break the line between a formula and its bracket or comma.
_OPENING, _CLOSING = ("(", "（"), "),.;:?），。；：、？"
# Only a page of its own gives its steps ids, since a notebook or a worksheet holds many workings.
_STEP = re.compile(r'(<section class="step"[^>]*><h2)(><span class="number">(\d+))')
_MARK_SIGNS = {"hit": "✓", "miss": "✗"}


def prose_html(prose: Prose, lang: str) -> str:
    if type(prose) is FixedProse:
        return _fixed_html(prose, lang)
    if len(prose) == 1:
        return _span(prose[0], lang)
    return _joined(prose, lang)


def _joined(prose: Prose, lang: str) -> str:
    # Text and formulas in turn.
    runs = [""]
    is_sentence = lang == "zh" and is_chinese(prose)
    for span in prose:
        if type(span) is str:
            runs[-1] += escaped(span)
        elif (html := _span(span, lang)).startswith("<math>"):
            runs += html, ""
        elif is_sentence and isinstance(span, Label | Words):
            runs[-1] += f"“{html}”"
        else:
            runs[-1] += html
    if len(runs) == 1:
        return runs[0]
    for place in range(1, len(runs), 2):
        before, formula, after = runs[place - 1 : place + 2]
        opening, rest = before[-1] if before.endswith(_OPENING) else "", after.lstrip(_CLOSING)
        if opening or rest != after:
            unbroken = f'<span class="unbroken">{opening}{formula}{after.removesuffix(rest)}</span>'
            runs[place - 1 : place + 2] = before.removesuffix(opening), unbroken, rest
    return "".join(runs)


_fixed_html = cache(_joined)


def _span(span: object, lang: str) -> str:
    if isinstance(span, Number) and "e" not in span.text:
        return f"<span{marks(span.cell, span.tone)}>{span.text.replace('-', '−')}</span>"
    if isinstance(span, str):
        return escaped(span)
    if isinstance(span, Label):
        return f'<bdi class="label">{escaped(span.text)}</bdi>'
    if isinstance(span, Code):
        return f"<code>{escape(span.text)}</code>"
    if isinstance(span, Words):
        return f'<bdi class="label"{marks(span.cell)}>{escaped(span.text)}</bdi>'
    return f"<math>{mathml(span, lang)}</math>" if isinstance(span, Math) else escape(str(span))


def _entry(entry: Entry, lang: str, is_heading: bool) -> str:
    text = entry.text
    content = _span(text[0], lang) if len(text) == 1 else prose_html(text, lang)
    if entry.mark in _MARK_SIGNS:
        content += f' <span class="sign">{_MARK_SIGNS[entry.mark]}</span>'
    if entry.note:
        content += f" <small>({prose_html(entry.note, lang)})</small>"
    if is_heading:
        return f'<th scope="row">{content}</th>'
    return f'<td class="{entry.mark}">{content}</td>' if entry.mark else f"<td>{content}</td>"


def _grid(grid: Grid, lang: str) -> str:
    head = "".join([f'<th scope="col">{prose_html(heading, lang)}</th>' for heading in grid.headings])
    if any(title for title, _ in grid.groups):
        titles = "".join(
            f'<th colspan="{span}" class="group">{prose_html(title, lang)}</th>' if title else "<td></td>"
            for title, span in grid.groups
        )
        head = f"{titles}</tr><tr>{head}"
    rows = []
    for first, *rest in grid.rows:
        entries = "".join([_entry(entry, lang, False) for entry in rest])
        rows.append(f"<tr>{_entry(first, lang, grid.has_row_headings)}{entries}</tr>")
    foot = f"<tfoot>{rows.pop()}</tfoot>" if grid.has_footer else ""
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody>{foot}</table>"
    return f'<div class="table">{table}</div>'


def _token_run(run: TokenRun, lang: str) -> str:
    tokens = [f"<bdi>{escaped(token)}</bdi>" for token in run.tokens]
    if run.notes:
        notes = [f"<small>{prose_html(note.text, lang)}</small>" for note in run.notes]
        tokens = [
            f'<span class="noted">{token} {note}</span>' for token, note in zip(tokens, notes, strict=True)
        ]
    if not run.mark:
        return " ".join(tokens)
    verdict = f"{prose_html(run.label, lang)} {_MARK_SIGNS.get(run.mark, '')}".strip()
    tokens += [f'<small class="sign">{verdict}</small>'] if verdict else []
    return f'<span{marks(run.cell)} class="run {run.mark}">{" ".join(tokens)}</span>'


def _token_line(line: TokenLine, lang: str) -> str:
    title = prose_html(line.title, lang)
    if below := prose_html(line.note_title, lang):
        title += f" <span>{below}</span>"
    runs = [_token_run(run, lang) for run in line.runs]
    runs += [f"<small>{prose_html(line.rest, lang)}</small>"] if line.rest else []
    return f'<div class="sentence"><b>{title}</b> <div class="tokens">{" ".join(runs)}</div></div>'


def block_html(block: Block | Equation, lang: str) -> str:
    if isinstance(block, Paragraph):
        if not block.notice:
            return f"<p>{prose_html(block.text, lang)}</p>"
        lead = plain(Phrase("words.note"), lang)
        return (
            f'<p class="notice" data-notice="{block.notice}"><b>{lead}</b>{prose_html(block.text, lang)}</p>'
        )
    if isinstance(block, Equations):
        return f'<div class="equations">{"".join([block_html(line, lang) for line in block.lines])}</div>'
    if isinstance(block, Equation):
        caption = f'<p class="caption">{prose_html(block.caption, lang)}</p>' if block.caption else ""
        return caption + equation_html(block, lang)
    return _token_line(block, lang) if isinstance(block, TokenLine) else _grid(block, lang)


def section_html(section: Section, number: int, lang: str) -> str:
    blocks = "".join([block_html(block, lang) for block in section.blocks])
    title = f'<span class="number">{number}</span> {prose_html(section.title, lang)}'
    return f'<section class="step" data-step="{section.id}"><h2>{title}</h2>{blocks}</section>'


def sections_html(document: Document) -> str:
    return "".join(section_html(s, n, document.lang) for n, s in enumerate(document.sections, start=1))


@lru_cache(maxsize=512)
def formulas_html(definition: Definition, lang: str, with_supporting: bool = True) -> str:
    """The general formulas, without the meanings of their symbols."""

    def group(name: str, lines: Sequence[Chain]) -> str:
        html = "".join([equation_html(line, lang, "equation general") for line in lines])
        return html and f'<div class="{name}">{html}</div>'

    return group("leading", definition.leading) + group(
        "supporting", definition.supporting if with_supporting else ()
    )


@lru_cache(maxsize=512)
def symbols_html(definition: Definition, lang: str) -> str:
    """What each symbol of the general formulas means."""
    symbols = "".join(
        f"<div><dt><math>{mathml(name, lang)}</math></dt><dd>{prose_html(meaning, lang)}</dd></div>"
        for name, meaning in definition.symbols
    )
    notes = " ".join([prose_html(note, lang) for note in definition.notes])
    return (symbols and f'<dl class="symbols">{symbols}</dl>') + (notes and f'<p class="reading">{notes}</p>')


def definition_html(definition: Definition, lang: str) -> str:
    return f'<div class="definition">{formulas_html(definition, lang)}{symbols_html(definition, lang)}</div>'


def outline_html(document: Document, link: str) -> str:
    """The map of a long working. `link` is the markup of one step, with `{number}` and `{title}` in it."""
    items = "".join(
        f"<li>{link.format(number=number, title=prose_html(title, document.lang))}</li>"
        for number, title in enumerate(document.outline, start=1)
    )
    return items and f'<nav class="outline" aria-label="{document.caption("map")}"><ol>{items}</ol></nav>'


@cache
def stylesheet() -> str:
    return (ASSETS / "working.css").read_text(encoding="utf-8")


@cache
def _embedded_font() -> str:
    font = b64encode((ASSETS / "stix-two-math.woff2").read_bytes()).decode()
    return f'@font-face{{font-family:"Worked Math";src:url(data:font/woff2;base64,{font})}}'


def styled(body: str, lang: str, extra_style: str = "") -> str:
    """The HTML of a working with its own styles and font, to sit inside another page."""
    style = f"<style>{_embedded_font()}{stylesheet()}{extra_style}</style>"
    return f'{style}<div class="working" lang="{LANGUAGE_TAGS[lang]}">{body}</div>'


def _on_paper(blocks: Sequence[Block], lang: str) -> list[Block]:
    return [part for block in blocks for part in (bands(block, lang) if isinstance(block, Grid) else [block])]


def _part(caption: str, content: str) -> str:
    return content and f'<h2 class="part">{caption}</h2>{content}'


def to_fragment(document: Document, figures: str = "", link: str = "{title}") -> str:
    """`figures` is the HTML of any pictures."""
    lang = document.lang
    title = f"<h1>{prose_html(document.title, lang)} <code>{document.metric}</code></h1>"

    def written(blocks: Sequence[Block]) -> str:
        return "".join([block_html(block, lang) for block in _on_paper(blocks, lang)])

    sections = [replace(section, blocks=_on_paper(section.blocks, lang)) for section in document.sections]
    parts = {
        "title": definition_html(document.definition, lang) if document.definition else "",
        "result": f'<div class="answer">{written([document.result])}</div>',
        "input": written(document.input),
        "pictures": figures,
        "working": outline_html(document, link) + sections_html(replace(document, sections=sections)),
        "appendix": written(document.appendix),
    }
    return styled(
        title + "".join([_part(document.caption(name), html) for name, html in parts.items()]), lang
    )


def page(title: str, body: str, lang: str) -> str:
    return (
        f'<!doctype html>\n<html lang="{LANGUAGE_TAGS[lang]}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{escape(title)}</title>'
        "<style>@supports (color:light-dark(#000,#fff)){:root{color-scheme:light dark}}@page{margin:18mm}"
        "body{max-width:48rem;margin:2rem auto;padding:0 1rem;font-family:system-ui,sans-serif}"
        "@media print{:root{color-scheme:light}body{margin:0;padding:0;font-size:10.5pt}}</style>"
        f"</head><body><main>{body}</main></body></html>\n"
    )


def to_html(document: Document, figures: str = "") -> str:
    body = to_fragment(document, figures, '<a href="#step-{number}">{title}</a>')
    body = _STEP.sub(r'\1 id="step-\3"\2', body)
    return page(prose_text(document.title, document.lang), body, document.lang)
