"""The Markdown of a lesson: no HTML and no images, but maths and placeholders."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis

from metrics_ui.lessons.placeholders import PLACEHOLDER

_DISPLAYED = re.compile(r"\$\$((?:[^$\\]|\\.){1,2000}?)\$\$|\\\[((?:[^\\]|\\[^][]){1,2000}+)\\\]", re.DOTALL)
# As in Pandoc, a price is not maths: no space just inside the dollars, and no number just after them.
_INLINE = re.compile(
    r"\$(?!\s)((?:[^$\\\n]|\\.){1,2000}+)(?<!\s)\$(?![0-9]|\{\{)|\\\(((?:[^\\]|\\[^()]){1,2000}+)\\\)"
)
# With a command in it, it is maths whatever its spaces.
_SPACED = re.compile(r"\$ (?=[^$\n]*\\[a-zA-Z])([^$\n]{1,2000}+)\$(?![0-9])")
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef“”‘’]")
_PRODUCT = re.compile(r"[A-Za-z0-9)}]\*[A-Za-z0-9({]")


def _is_price(tex: str) -> bool:
    """Chinese has no spaces to tell a price from a formula by."""
    return bool(re.match(r"[0-9]|\{\{", tex) and _CHINESE.search(tex)) and "\\" not in tex


def _maths(state: StateInline, silent: bool) -> bool:
    block = _DISPLAYED.match(state.src, state.pos, state.posMax)
    place = state.src, state.pos, state.posMax
    found = block or _INLINE.match(*place) or _SPACED.match(*place)
    if not found or (not block and _is_price(found[1] or "")):
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.markup, token.block = found[1] or found[2], found[0], False
        token.meta["is_block"] = bool(block)
    state.pos = found.end()
    return True


def _placeholder(state: StateInline, silent: bool) -> bool:
    if not (found := PLACEHOLDER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("placeholder", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark's rule, but 2*3*4 stays a product, and **注意：**这里 is bold without spaces around it."""
    start, known = state.pos, len(state.delimiters)
    if (start and _PRODUCT.match(state.src, start - 1)) or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1] if start else " ", state.src[state.pos : state.posMax][:1] or " "
    if state.src[start] == "*" and _CHINESE.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _join_displayed(state: StateCore) -> None:
    """So that a formula's line that starts with + or - does not start a list."""

    def joined(found: re.Match[str]) -> str:
        return found[0] if "\n\n" in found[0] else found[0].replace("\n", " ")

    state.src = _DISPLAYED.sub(joined, state.src)


def _adapt(state: StateCore) -> None:
    """A lesson's headings come under its part's, and its links open in another tab."""
    for token in state.tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3" if token.tag <= "h3" else "h4"
        for link in [child for child in token.children or () if child.type == "link_open"]:
            link.attrs |= {"target": "_blank", "rel": "noopener noreferrer", "title": link.attrs["href"]}


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


def _written(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    return str(tokens[index].meta["html"])


@cache
def parser() -> MarkdownIt:
    """Its `maths` and `placeholder` tokens are rendered as whatever is put in their `meta["html"]`."""
    made = _Parser("commonmark", {"html": False, "breaks": True, "xhtmlOut": False}).enable("table")
    made.disable(["image", "html_block", "html_inline", "code", "reference", "lheading"])
    made.core.ruler.after("normalize", "join_displayed", _join_displayed)
    made.core.ruler.push("adapt", _adapt)
    made.inline.ruler.before("escape", "maths", _maths)
    made.inline.ruler.before("escape", "placeholder", _placeholder)
    made.inline.ruler.at("emphasis", _emphasis)
    for kind in ("maths", "placeholder"):
        made.add_render_rule(kind, _written)
    return made
