"""Expressions as MathML."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from html import escape

from metrics_core.engine.notation import (
    ATOM,
    FRACTION,
    OVER,
    PRIME,
    Computed,
    Form,
    Infix,
    Letter,
    Math,
    Name,
    Number,
    Over,
    Undefined,
    Words,
)
from metrics_core.render.equations import Chain
from metrics_core.render.line_breaks import pieces
from metrics_core.render.text import math_text

# What fits across a phone.
_WIDEST_UNBROKEN = 32
# The font places these accents. With <mover>, WebKit sets them far above the letter and Chromium on it.
_ACCENTED = {"ŷ": "𝑦\u0302", "ȳ": "𝑦\u0304", "ē": "𝑒\u0304", "x̄": "𝑥\u0304"}
_FENCES = {"group": "()", "abs": "||", "test": "[]"}
_has_markup = re.compile("[&<>\"']").search


def escaped(text: str) -> str:
    """Looking is quicker than replacing, and most text needs no escapes."""
    return escape(text) if _has_markup(text) else text


def marks(cell: str = "", tone: str = "") -> str:
    """The attributes that tie a number to its cell and its colour."""
    key = cell and f' data-cell="{escape(cell) if _has_markup(cell) else cell}"'
    return f'{key} class="tone-{tone}"' if tone else key


def _number(node: Number) -> str:
    attributes = marks(node.cell, node.tone)
    if node.precedence == ATOM:
        return f"<mn{attributes}>{node.text}</mn>"
    sign = '<mo form="prefix">−</mo>' if node.text[0] == "-" else ""
    text = node.text.removeprefix("-")
    if "/" in text:
        top, bottom = text.split("/")
        return f"<mrow{attributes}>{sign}<mfrac><mn>{top}</mn><mn>{bottom}</mn></mfrac></mrow>"
    digits, _, exponent = text.partition("e")
    if exponent:
        power = f"<msup><mn>10</mn><mn>{exponent.replace('-', '−')}</mn></msup>"
        return f"<mrow{attributes}>{sign}<mn>{digits}</mn><mo>×</mo>{power}</mrow>"
    return f"<mn{attributes}>{'−' if sign else ''}{digits}</mn>"


@lru_cache(maxsize=1024)
def _base(text: str) -> str:
    """A symbol without its subscripts."""
    if text in _ACCENTED:
        return f"<mi>{_ACCENTED[text]}</mi>"
    return f"<msup><mi>{text[:-1]}</mi><mn>2</mn></msup>" if text.endswith("²") else f"<mi>{text}</mi>"


def _subscript(part: str) -> str:
    if isinstance(part, Computed):
        return mathml(part.math, "en")
    return f"<mi>{part}</mi>" if isinstance(part, Letter) else f"<mtext>{escaped(part)}</mtext>"


def _name(node: Name) -> str:
    attributes, base = marks("", node.tone), _base(node.text.removesuffix(PRIME))
    if node.text.endswith(PRIME):
        base = f"<mrow>{base}<mtext>{PRIME}</mtext></mrow>"
    if not node.subscripts:
        return base.replace(">", f"{attributes}>", 1)
    below = "<mtext>,</mtext>".join(map(_subscript, node.subscripts))
    if node.is_called:
        return f"<mrow{attributes}>{base}{_fenced(below, '()', is_tall=False)}</mrow>"
    # The browser's work on an edit grows with the number of elements, so a lone subscript has no row.
    below = f"<mrow>{below}</mrow>" if len(node.subscripts) > 1 else below
    return f"<msub{attributes}>{base}{below}</msub>"


def _fenced(inner: str, fences: str, is_tall: bool) -> str:
    opening = f'<mo stretchy="{"true" if is_tall else "false"}" lspace="0" rspace="0">'
    return f"<mrow>{opening}{fences[0]}</mo>{inner}{opening}{fences[1]}</mo></mrow>"


def _form(node: Form, operands: list[str]) -> str:
    match node.kind:
        case "minus":
            return f'<mrow><mo form="prefix">−</mo>{operands[0]}</mrow>'
        case "square":
            return f"<msup>{operands[0]}<mn>2</mn></msup>"
        case "power":
            return f"<msup>{operands[0]}<mrow>{operands[1]}</mrow></msup>"
        case "log":
            return f"<mrow><msub><mi>log</mi>{operands[0]}</msub>{_fenced(operands[1], '()', False)}</mrow>"
        case "root":
            return f"<msqrt>{operands[0]}</msqrt>"
        case "sigma":
            return f'<mrow><msub><mo largeop="false">∑</mo>{operands[0]}</msub>{operands[1]}</mrow>'
        case "sum":
            return f'<mrow><munder><mo lspace="0.1em">∑</mo>{operands[0]}</munder>{operands[1]}</mrow>'
        case "choose":
            return _fenced(f'<mfrac linethickness="0">{"".join(operands)}</mfrac>', "()", is_tall=True)
    is_tall = bool(node.contents & (FRACTION | OVER))
    fenced = _fenced("<mo>,</mo>".join(operands), _FENCES.get(node.kind, "()"), is_tall)
    return fenced if node.kind in _FENCES else f"<mrow><mi>{node.kind}</mi>{fenced}</mrow>"


def mathml(node: Math, lang: str) -> str:
    if node.mathml:
        return node.mathml
    if type(node) is Number:
        node.mathml = _number(node)
        return node.mathml
    if node.operands:
        operands = []
        for operand in node.operands:
            operands.append(operand.mathml or mathml(operand, lang))
        if type(node) is Infix:
            return f"<mrow>{_operator(node.operator).join(operands)}</mrow>"
        return _form(node, operands) if type(node) is Form else f"<mfrac>{''.join(operands)}</mfrac>"
    if type(node) is Name:
        node.mathml = _name(node)
        return node.mathml
    attributes = marks(node.cell) if isinstance(node, Words | Undefined) else ' class="aside"'
    return f"<mtext{attributes}>{escape(math_text(node, lang))}</mtext>"


@cache
def _operator(sign: str) -> str:
    return f"<mo>{escape(sign)}</mo>"


@cache
def _sign(piece: str, is_first: bool = False) -> str:
    if piece in ("(", ")"):
        return f'<mo stretchy="false">{piece}</mo>'
    if piece.endswith("("):
        return f'<mi>{piece[:-1]}</mi><mo stretchy="false">(</mo>'
    if piece == "/":
        return '<mo form="infix" lspace="0.2em" rspace="0.2em">/</mo>'
    return f'<mo form="{"prefix" if is_first else "infix"}">{escape(piece)}</mo>'


def _formulas(side: Math, lang: str, opening: str = "") -> str:
    """A side as a run of small formulas, because browsers do not wrap inside one."""
    if side.width <= _WIDEST_UNBROKEN:
        return f'<math displaystyle="true">{opening}{mathml(side, lang)}</math>'
    runs, has_operand = [opening], False
    for piece in pieces(side, _WIDEST_UNBROKEN):
        if not isinstance(piece, str):
            runs[-1] += mathml(piece, lang)
            has_operand = True
        elif piece == ",":
            runs[-1:] = [runs[-1] + _sign(piece), ""]
        elif has_operand and piece in ("+", "−", "·", "/"):
            runs.append(_sign(piece))
        else:
            runs[-1] += _sign(piece, not has_operand)
    return "".join([f'<math displaystyle="true">{run}</math>' for run in runs])


def _wide_fraction(side: Over, lang: str) -> str:
    """A fraction that the style sheet stacks, so that it can wrap. The brackets are for screen readers."""
    top, bottom = [f'<span class="tier">{_formulas(part, lang)}</span>' for part in side.operands]
    opening, stroke, closing = [f'<span class="unseen">{signs}</span>' for signs in ("(", ")/(", ")")]
    stack = f'{opening}{top}<span class="stroke">{stroke}</span>{bottom}{closing}'
    return f'<span class="over"><span>{stack}</span></span>'


def equation_html(line: Chain, lang: str, style: str = "equation") -> str:
    sides, sign = [], ""
    for place, side in enumerate(line.sides):
        if place:
            sign = _sign(line.relations[place - 1])
        kind = "side result" if place >= line.result_from else "side"
        if side.width <= _WIDEST_UNBROKEN:
            formula = side.mathml or mathml(side, lang)
            sides.append(f'<span class="{kind}"><math displaystyle="true">{sign}{formula}</math></span>')
        elif isinstance(side, Over):
            # Firefox gives no space to an operator that stands alone, so it has an empty operand.
            formulas = f"<math>{sign}<mi></mi></math>{_wide_fraction(side, lang)}"
            sides.append(f'<span class="side stacked">{formulas}</span>')
        else:
            sides.append(f'<span class="{kind}">{_formulas(side, lang, sign)}</span>')
    return f'<div class="{style}">{sides[0]}<span class="chain">{"".join(sides[1:])}</span></div>'
