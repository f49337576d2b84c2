"""A lesson's TeX as MathML, keeping only the elements and attributes that are safe to show."""

from __future__ import annotations

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

LONGEST = 1_000
_ELEMENTS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "accent", "accentunder", "stretchy", "fence", "form"),
    *("movablelimits", "columnalign", "linethickness", "width", "lspace", "rspace", "minsize", "maxsize"),
}
# A word, or a length too small to push the page about.
_VALUE = re.compile(r"[a-z][a-z -]*|0|[0-3](\.\d+)?em")
# A macro can double at each use.
_DEFINITION = re.compile(r"\\(def|let|(re)?newcommand|(re)?newenvironment|DeclareMathOperator)(?![a-zA-Z])")
_CHARACTER = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_DEEPEST = 40


def _html(element: Element, depth: int = 0) -> str:
    text = _CHARACTER.sub(lambda found: unescape(found[0]), element.text or "")
    # The converter passes an unknown command through as a name.
    if depth > _DEEPEST or (element.tag == "mi" and re.match(r"\\[a-zA-Z]", text)):
        raise ValueError(text)
    if element.tag == "mtext":
        text = re.sub(r"\\([%$&#_{}])", r"\1", text)
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _VALUE.fullmatch(value)
    )
    return f"<{tag}{attributes}>{escape(text)}{''.join(_html(each, depth + 1) for each in element)}</{tag}>"


@lru_cache(maxsize=256)
def mathml(tex: str, is_block: bool) -> str | None:
    """None if the formula cannot be read."""
    bare = re.sub(r"\\.", "", tex)
    if len(tex) > LONGEST or _DEFINITION.search(tex) or bare.count("{") != bare.count("}"):
        return None
    # In a lesson, % is a percent sign and never starts a comment.
    tex = re.sub(r"(?<!\\)%", r"\\%", tex)
    # The converter knows this environment only by its other name.
    tex = tex.replace("{aligned}", "{align*}")
    try:
        return _html(convert_to_element(tex, display="block" if is_block else "inline"))
    except Exception:  # The converter's errors share no base class, and bad TeX raises built-in ones too.
        return None
