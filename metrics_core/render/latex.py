"""A LaTeX document."""

from __future__ import annotations

import re
from dataclasses import replace

from metrics_core.engine.notation import (
    APPLIED,
    Computed,
    Counted,
    Form,
    Gap,
    Infix,
    Letter,
    Math,
    Name,
    Number,
    Over,
    Undefined,
    Words,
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
from metrics_core.render.equations import Chain, Equation
from metrics_core.render.latex_fonts import with_fonts
from metrics_core.render.line_breaks import pieces
from metrics_core.render.paper import bands
from metrics_core.render.text import math_text, one_line
from metrics_core.render.tokens import flattened

_WIDEST_UNBROKEN = 56
_ROWS_TO_A_PAGE = 40
# A Greek word is text, where a lone letter is a symbol.
_GREEK_WORD = re.compile("([\u0386-\u03ce]{2,})")
_SIGNS = {
    "−": "-",
    APPLIED: "",
    "Fβ": r"\mathrm{F}\beta",
    "·": r"\cdot",
    "≈": r"\approx",
    "→": r"\to",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "∅": r"\emptyset",
    "∞": r"\infty",
    "α": r"\alpha",
    "β": r"\beta",
    "κ": r"\kappa",
    "μ": r"\mu",
    "Φ": r"\Phi",
    "χ": r"\chi",
    "χ²": r"{\chi^{2}}",
    "±": r"\pm",
    "ȳ": r"\bar{y}",
    "ē": r"\bar{e}",
    "x̄": r"\bar{x}",
    "δ": r"\delta",
    "ρ": r"\rho",
    "R²": "{R^{2}}",
    "D²": "{D^{2}}",
    "√(": r"\surd(",
    "×": r"\times",
    "ŷ": r"\hat{y}",
    "ε": r"\varepsilon",
    "ℓ": r"\ell",
    "Σ": r"\Sigma",
    "›": ">",
    "✓": r"\checkmark",
    "✗": r"\times",
    "◂": r"\blacktriangleleft",
    "²": "{}^2",
    "max(": r"\max(",
    "min(": r"\min(",
}
_TEXT_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: rf"\ensuremath{{{sign}}}" for character, sign in _SIGNS.items() if len(character) == 1}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "␣": r"\textvisiblespace{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        # Pairs of these would become a dash or a low quote.
        "-": "-{}",
        ",": ",{}",
    }
)
_FORMS = {
    "group": r"\left({}\right)",
    "minus": "-{}",
    "abs": r"\left\lvert {}\right\rvert ",
    "square": "{{{}}}^{{2}}",
    "power": "{{{}}}^{{{}}}",
    "log": r"\log_{{{}}}\left({}\right)",
    "root": r"\sqrt{{{}}}",
    "test": r"\left[{}\right]",
    "choose": r"\binom{{{}}}{{{}}}",
    "sigma": r"\sum_{{{}}} {}",
    "sum": r"\sum_{{{}}} {}",
}
_MARKS = {"hit": r" $\checkmark$", "miss": r" $\times$", "chosen": r" $\blacktriangleleft$", "": ""}


def escape(text: str) -> str:
    parts = _GREEK_WORD.split(one_line(text))
    parts[::2] = [part.translate(_TEXT_ESCAPES) for part in parts[::2]]
    return "".join(parts)


def _words(text: str) -> str:
    # Plain words pass untouched, which lets Markdown's math renderers read them too.
    return rf"\text{{{text if is_plain(text) else escape(text)}}}"


def is_plain(text: str) -> bool:
    """Whether text means the same to every LaTeX dialect without escaping."""
    is_safe = all((c.isalnum() and c not in _SIGNS) or c in " .,=()/-、（）" for c in text)
    return is_safe and "--" not in text and ",," not in text


def _number(text: str) -> str:
    if "/" in text:
        top, bottom = text.removeprefix("-").split("/")
        return ("-" if text[0] == "-" else "") + rf"\tfrac{{{top}}}{{{bottom}}}"
    digits, _, exponent = text.partition("e")
    return rf"{digits}\times 10^{{{exponent}}}" if exponent else digits


def _subscript(part: str, lang: str) -> str:
    if isinstance(part, Computed):
        return math_latex(part.math, lang)
    return part if isinstance(part, Letter) else _words(part)


def math_latex(node: Math, lang: str) -> str:
    match node:
        case Number():
            return _number(node.text)
        case Gap():
            return rf"\underbrace{{\cdots}}_{{{node.count}}}"
        case Undefined() if node.text != "NaN":
            return "".join(_SIGNS[sign] for sign in node.text) + " "
        case Undefined() | Counted():
            return _words(math_text(node, lang))
        case Words():
            return _words(node.text)
        case Name():
            base = _SIGNS.get(node.text) or (node.text if len(node.text) == 1 else rf"\mathrm{{{node.text}}}")
            below = ",".join([_subscript(part, lang) for part in node.subscripts])
            if below and node.is_called:
                return f"{base}({below})"
            return f"{base}_{{{below}}}" if below else base + " "
        case Over():
            return rf"\frac{{{math_latex(node.top, lang)}}}{{{math_latex(node.bottom, lang)}}}"
        case Infix():
            sign = _SIGNS.get(node.operator, node.operator)
            return f" {sign} ".join(math_latex(operand, lang) for operand in node.operands)
        case Form():
            operands = [math_latex(operand, lang) for operand in node.operands]
            if node.kind in _FORMS:
                return _FORMS[node.kind].format(*operands)
            return rf"\{node.kind}\left({', '.join(operands)}\right)"


def equation_latex(line: Chain, lang: str, comma: str = ",") -> str:
    signs = {**_SIGNS, ",": comma}
    return " ".join(
        signs.get(piece, piece) if isinstance(piece, str) else math_latex(piece, lang)
        for relation, side in zip(("", *line.relations), line.sides, strict=True)
        for piece in (relation, *pieces(side, _WIDEST_UNBROKEN))
    ).strip()


def _prose(prose: Prose, lang: str, quote_labels: bool = True) -> str:
    return "".join(_span(span, lang, quote_labels) for span in prose)


def _span(span: object, lang: str, quote_labels: bool) -> str:
    if isinstance(span, Label):
        return escape(plain(span, lang) if quote_labels else span.text)
    if isinstance(span, Code):
        return rf"\texttt{{{escape(span.text)}}}"
    if isinstance(span, Math):
        return rf"\({math_latex(span, lang)}\)"
    return escape(str(span)).replace(",{}", ",").replace(r"\textquotesingle{}", "'")


def _entry(entry: Entry, lang: str) -> str:
    note = rf" {{\footnotesize ({_prose(entry.note, lang)})}}" if entry.note else ""
    return _prose(entry.text, lang, is_chinese(entry.text)) + note + _MARKS[entry.mark]


def _grid(grid: Grid, lang: str) -> str:
    head = [_prose(heading, lang, is_chinese(heading)) for heading in grid.headings]
    rows = [
        " & ".join(row) + r" \\" for row in (head, *[[_entry(e, lang) for e in row] for row in grid.rows])
    ]
    opening = rf"\fitted{{\begin{{tabular}}{{{'l' * len(head)}}}"
    if any(title for title, _ in grid.groups):
        titles = [rf"\multicolumn{{{span}}}{{c}}{{{_prose(title, lang)}}}" for title, span in grid.groups]
        rows[0] = " & ".join(titles) + " \\\\\n" + rows[0]
    return "\n".join(
        [opening, r"\toprule", rows[0], r"\midrule", *rows[1:], r"\bottomrule", r"\end{tabular}}"]
    )


def _block(block: Block | Equation, lang: str) -> str:
    if isinstance(block, TokenLine):
        block = flattened(block, lang)
    if isinstance(block, Paragraph):
        prefix = rf"\textbf{{{plain(Phrase('words.note'), lang)}}}" if block.notice else ""
        return prefix + _prose(block.text, lang)
    if isinstance(block, Equations):
        return "\n\n".join(_block(line, lang) for line in block.lines)
    if isinstance(block, Equation):
        return (_prose(block.caption, lang) + "\n\n" if block.caption else "") + _chain(block, lang)
    return "\n\n".join(
        _grid(replace(band, rows=band.rows[start : start + _ROWS_TO_A_PAGE]), lang)
        for band in bands(block, lang)
        for start in range(0, len(band.rows), _ROWS_TO_A_PAGE)
    )


def _chain(line: Chain, lang: str) -> str:
    math = equation_latex(line, lang, comma=r",\allowbreak")
    return rf"\worked{{{math}}}"


def _definition(definition: Definition, lang: str) -> list[str]:
    symbols = [
        rf"\({math_latex(name, lang)}\) & {_prose(text, lang)} \\" for name, text in definition.symbols
    ]
    return [
        *[_chain(line, lang) for line in (*definition.leading, *definition.supporting)],
        "\n".join([r"\begin{tabular}{lp{0.78\linewidth}}", *symbols, r"\end{tabular}"]),
        *[_prose(note, lang) for note in definition.notes],
    ]


_PREAMBLE = r"""\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,amssymb,booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\renewcommand{\arraystretch}{1.25}
% An equation that may break across lines, and a table that shrinks to fit the page.
\newcommand{\worked}[1]{{\raggedright\leftskip=2em\lineskip=6pt\lineskiplimit=6pt$\displaystyle #1$\par}}
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
"""


def to_latex(document: Document) -> str:
    lang = document.lang
    parts = [
        rf"\section*{{\raggedright {_prose(document.title, lang)} (\texttt{{{escape(document.metric)}}})}}"
    ]
    if document.definition:
        parts += [rf"\subsection*{{{document.caption('title')}}}", *_definition(document.definition, lang)]
    for caption, blocks in document.opening:
        parts += [rf"\subsection*{{{caption}}}", *[_block(block, lang) for block in blocks]]
    if outline := document.outline:
        titles = [f"{n}. {_prose(title, lang)}" for n, title in enumerate(outline, start=1)]
        parts += [rf"\subsection*{{{document.caption('map')}}}", "\\\\\n".join(titles)]
    for number, section in enumerate(document.sections, start=1):
        parts.append(rf"\subsection*{{{number}. {_prose(section.title, lang)}}}")
        parts += [_block(block, lang) for block in section.blocks]
    if document.appendix:
        parts.append(rf"\subsection*{{{document.caption('appendix')}}}")
        parts += [_block(block, lang) for block in document.appendix]
    opening, body = with_fonts("\n\n".join(parts))
    return f"{opening}{_PREAMBLE}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
