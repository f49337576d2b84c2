"""HTML for a notebook, whose arithmetic stays true if a sanitiser strips the MathML.

JupyterLab does that to a notebook that someone else saved. It keeps the text inside the tags, so 4 over 15
would read 415. Here each stroke and bracket that the layout implies is in the text too, where MathML itself
hides it. That needs no style sheet or HTML attribute, which a sanitiser may also drop.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from metrics_core.render.document import Document
from metrics_core.render.html import to_fragment

# Users' text cannot match these, because its angle brackets are escaped.
_FORMULA = re.compile(r"<math[ >].*?</math>", re.DOTALL)
_TOKEN = re.compile(r"</\w+>|<(\w+)[^>]*>|[^<]+")
_SPACED = {"=", "≈", "→", "+", "−", "&lt;", "&gt;", "≤", "≥", "≠"}


@dataclass(slots=True)
class _Element:
    tag: str
    opening: str
    text: str = ""
    children: list[_Element] = field(default_factory=list)


def to_notebook(document: Document) -> str:
    html = _FORMULA.sub(lambda formula: _written(_parsed(formula[0])), to_fragment(document))
    # MathJax would read dollar signs in the names of classes as mathematics.
    return f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'


def _parsed(formula: str) -> _Element:
    # An XML parser would refuse the control characters that a class's name may hold.
    path = [_Element("", "")]
    for token in _TOKEN.finditer(formula):
        if token[1]:
            path[-1].children.append(element := _Element(token[1], token[0]))
            path.append(element)
        elif token[0].startswith("</"):
            path.pop()
        else:
            path[-1].text += token[0]
    return path[0].children[0]


def _hidden(signs: str) -> str:
    phantom = f"<mphantom><mtext>{signs}</mtext></mphantom>"
    return f'<mpadded width="0" height="0" depth="0">{phantom}</mpadded>' if signs else ""


def _between(before: str, element: _Element, after: str) -> str:
    return f"<mrow>{_hidden(before)}{_written(element)}{_hidden(after)}</mrow>"


def _needs_brackets(element: _Element) -> bool:
    if element.tag == "mrow" and len(element.children) == 1:
        return _needs_brackets(element.children[0])
    return element.tag in ("mrow", "mfrac") or element.text.startswith("−")


def _operand(before: str, element: _Element, after: str = "") -> str:
    if _needs_brackets(element):
        before, after = f"{before}(", f"){after}"
    return _between(before, element, after)


def _written(element: _Element, is_factor: bool = False) -> str:
    match element.tag, element.children:
        case "mfrac", [top, bottom] if "linethickness" in element.opening:
            inner = _between("C(", top, ", ") + _between("", bottom, ")")
        case "mfrac", [top, bottom]:
            opening, closing = ("(", ")") if is_factor else ("", "")
            inner = _operand(opening, top) + _operand("/", bottom, closing)
        case "msub" | "munder", [base, subscript]:
            inner = _written(base) + _between("[", subscript, "] " if base.text == "∑" else "]")
        case "msup", [base, exponent]:
            inner = _written(base) + _operand("^", exponent)
        case "msqrt", [radicand]:
            inner = _between("√(", radicand, ")")
        case "mrow", [only] if not only.text:
            inner = _written(only, is_factor)
        case _, children:
            is_product = any(child.tag == "mo" and child.text in ("·", "/") for child in children)
            inner = element.text + "".join(_written(child, is_product) for child in children)
    html = f"{element.opening}{inner}</{element.tag}>"
    is_spaced = element.tag == "mo" and element.text in _SPACED and "prefix" not in element.opening
    # MathML ignores the space between two elements.
    return f" {html} " if is_spaced else html
