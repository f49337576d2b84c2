"""Pasted Python as a list of statements, whatever prompts, output and prose lie among them."""

from __future__ import annotations

import ast
import keyword
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from metrics_core.tables.code.values import MOST_STATEMENTS
from metrics_core.tables.limits import LONGEST_CODE, refusal
from metrics_core.tables.nesting import require_shallow_python
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS, role_in

_STRING = r""""{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_TEXT_OR_COMMENT = re.compile(rf"{_STRING}|#[^\n]*")
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[+-]?[\w.]++(?:(?<=\d[eE]|\.[eE])[+-]\d+)?|\s+|.")
_PUNCTUATION = str.maketrans("，、；［］【】（）＝：−０１２３４５６７８９．…", ",,;[][]()=:-0123456789.…")
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_PROMPT = re.compile(r"[ \t]*+(?:>>>|In ?\[[\d *]*\]:) ?")
_CONTINUATION = re.compile(r"[ \t]*+\.\.\.:?(?: |$)")
_OUTPUT_MARK = re.compile(r"^[ \t]*+(?:Out ?\[\d*\]:|Output:)[ \t]*")
_LABEL = re.compile(r"([^\W\d][\w ()/-]{0,60}?) *[:=]\s*(?=\S)")
_LABEL_ALONE = re.compile(r"[^\W\d][\w ()/-]{0,60}:")
_ARRAY_START = re.compile(r"\[|(?:array|tensor|tf\.Tensor)\(")
_TENSOR_TRAPPINGS = re.compile(
    r"<tf\.Tensor: shape=\([\d, ]*\), dtype=\w+, numpy=\s*+([^<>]*+)>|grad_fn=<\w+>"
)
_SERIES_END = re.compile(r"(?:Name: ([^,]{1,60}), )?(Length: \d+, )?dtype: \w+")
_INLINE = re.compile(r"\b(\w++) *+[:=] *+(\[(?:[^\[\]=]|\[[^\[\]=]*+\])*+\])(?! *[-+*/\[]|\.\w)")
_LONGEST_SENTENCE = 20_000
_CONSTANT_WORDS = frozenset({"True", "False", "None", "nan", "inf"})


@dataclass(frozen=True, slots=True)
class Broken:
    """Lines that are not Python."""

    text: str


@dataclass(frozen=True, slots=True)
class Labelled:
    """Output under a label, as in `True labels: [0 1 1]`."""

    label: str
    node: ast.expr


Statement = ast.stmt | Broken | Labelled


def statements(text: str) -> list[Statement]:
    if len(text) > LONGEST_CODE:
        raise refusal("long_code", limit=f"{LONGEST_CODE:,}")
    source = _TENSOR_TRAPPINGS.sub(r"\1", "\n".join(_series_as_lists(_without_prompts(text))))
    found: list[Statement] = []
    for count, block in enumerate(_blocks(source)):
        found += _read(block)
        if max(count, len(found)) > MOST_STATEMENTS:
            raise refusal("many_statements", limit=f"{MOST_STATEMENTS:,}")
    return found


def parsed(source: str) -> list[ast.stmt] | None:
    try:
        require_shallow_python(masked(source))
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def bracket_depths(lines: list[str]) -> list[int]:
    """How many brackets are open before each line, and after the last."""
    changes = (sum(map(line.count, "([{")) - sum(map(line.count, ")]}")) for line in lines)
    return list(accumulate(changes, initial=0))


def masked(source: str) -> str:
    """The source without comments or the insides of strings. A string's line breaks become continuations."""
    return _TEXT_OR_COMMENT.sub(lambda m: "" if m[0][0] == "#" else "s" + "\\\ns" * m[0].count("\n"), source)


def _without_prompts(text: str) -> list[str]:
    lines, is_input = [], False
    for line in text.replace("\xa0", " ").replace("\u3000", " ").replace("\u200b", "").splitlines():
        prompt: re.Match[str] | None = _PROMPT.match(line) or (
            _CONTINUATION.match(line) if is_input else None
        )
        is_input = bool(prompt)
        lines.append(line[prompt.end() :] if prompt else _OUTPUT_MARK.sub("", line))
    return [re.sub(r"^%time\s+", "", line) for line in lines if not line.lstrip().startswith("```")]


def _series_as_lists(lines: list[str]) -> list[str]:
    """A printed pandas Series becomes a list, under its name if that says what it is."""
    out: list[str] = []
    for line in lines:
        if end := _SERIES_END.fullmatch(line.strip()):
            cells = []
            while out and (row := re.fullmatch(r"(?:\d++|\.{2,3}) {2,}+(\S.*)", out[-1])):
                cells.append(row[1].strip())
                out.pop()
            values = "[...]" if end[2] else repr([cell_value(cell) for cell in reversed(cells)])
            line = f"{end[1]}: {values}" if end[1] and role_in(end[1]) not in (None, "id") else values
        out.append(line)
    return out


def cell_value(cell: str) -> str | int | float:
    if re.fullmatch(r"[+-]?\d{1,18}", cell):
        return int(cell)
    return float(cell) if re.fullmatch(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d\d?)?", cell) else cell


def _blocks(source: str) -> Iterator[str]:
    """The text of each top-level statement. A bracket that is never closed spoils only its own line."""
    lines = source.split("\n")
    bare = [line.translate(_PUNCTUATION).rstrip() for line in masked(source).split("\n")]
    depths = bracket_depths(bare)
    lowest = list(accumulate(reversed(depths), min))[::-1]

    def end_of_line(start: int) -> int:
        end = start + 1
        while end < len(lines) and lowest[end] <= depths[start]:
            if depths[end] <= depths[start] and not bare[end - 1].endswith("\\"):
                break
            end += 1
        return end

    def indent(n: int) -> int:
        return len(bare[n]) - len(bare[n].lstrip())

    start = 0
    while start < len(lines):
        end, first = end_of_line(start), bare[start].strip()
        if re.match(r"(?:for|while|if|def|class|with|try|async|match)\b", first) and ":" in bare[end - 1]:
            while end < len(lines) and (
                not bare[end]
                or indent(end) > indent(start)
                or re.match(r"\s*+(?:else|elif|except|finally)\b", bare[end])
            ):
                end = end_of_line(end)
        elif _LABEL_ALONE.fullmatch(first):
            below = next((n for n in range(end, min(end + 3, len(lines))) if bare[n]), None)
            if below and _ARRAY_START.match(bare[below].lstrip()):
                end = end_of_line(below)
        if first:
            yield textwrap.dedent("\n".join(lines[start:end])).strip()
        start = end


def _read(block: str) -> list[Statement]:
    # Curly quotation marks are text inside a valid string, and a word processor's work elsewhere.
    for attempt in dict.fromkeys([block, block.translate(_QUOTES)]):
        source = _with_commas(attempt)
        body = parsed(source)
        if body is not None and not (body and isinstance(body[0], ast.AnnAssign) and not body[0].value):
            return [*body]
        if labelled := _labelled(source):
            return [labelled]
        if inline := _inline_lists(source):
            return inline
    return [Broken(block)]


def _inline_lists(source: str) -> list[Statement]:
    """Both sides in one line or sentence, as in `y_true = [1, 0] and y_pred = [1, 1]`."""
    found: list[Statement] = []
    for name, values in _INLINE.findall(source) if len(source) < _LONGEST_SENTENCE else ():
        match parsed(values):
            case [ast.Expr(node)] if role_in(name) in TRUTHS + OUTPUTS:
                found.append(Labelled(name, node))
    return found if len(found) > 1 and "\n" not in source else []


def _labelled(source: str) -> Labelled | None:
    label = _LABEL.match(source)
    if not label or re.match(r"(?:for|while|if|elif|else|def|with|try|except)\b", source):
        return None
    rest = source[label.end() :].rstrip(".;,。")
    if _ARRAY_START.match(rest):
        match parsed(rest):
            case [ast.Expr(node)]:
                return Labelled(label[1], node)
        return Labelled(label[1], ast.List([ast.Constant(...)])) if "..." in rest else None
    cells = [cell.strip(" '\"") for cell in (rest.split(",") if "," in rest else rest.split())]
    is_series = len(cells) > 1 and not re.search(r"[()\[\]=\n]", rest)
    if is_series and role_in(label[1]) in TRUTHS + OUTPUTS:
        return Labelled(
            label[1], ast.List([ast.Constant(... if c == "..." else cell_value(c)) for c in cells])
        )
    return None


@dataclass(slots=True)
class _Bracket:
    """`gaps` are the places between two values. A printed array has nothing but values in it."""

    is_printed: bool
    gaps: list[int]
    has_name: bool = False
    has_sign: bool = False


def _with_commas(source: str) -> str:
    """Put commas into arrays as NumPy prints them, and leave all other brackets as they are."""
    out: list[str] = []
    opened: list[_Bracket] = []
    last = ""
    for token in _TOKEN.findall(source):
        if token[0] not in "\"'#":
            token = token.translate(_PUNCTUATION).replace("…", "...")
        if token.isspace() or token[0] == "#":
            out.append(token)
            continue
        is_value = token[0] in "\"'" or token[-1].isalnum() or (token[-1] in "._" and len(token) > 1)
        is_spaced = bool(out) and out[-1].isspace()
        if opened and token not in ("]", ")", "}"):
            inside = opened[-1]
            is_word = token.isidentifier() and token not in _CONSTANT_WORDS
            inside.has_name |= is_word
            inside.has_sign |= token[0] in "+-"
            if not (is_value or token == "[") or (is_word and keyword.iskeyword(token)):
                inside.is_printed = False
            elif last != "[" and is_spaced and not (token == "[" and inside.has_name):
                inside.gaps.append(len(out) - 1)
        if token in ("[", "(", "{"):
            is_subscript = not is_spaced and (last[-1:].isalnum() or last in ("]", ")"))
            opened.append(_Bracket(token == "[" and not is_subscript, []))
        elif token in ("]", ")", "}") and opened:
            closed = opened.pop()
            if closed.is_printed and not (closed.has_name and closed.has_sign):
                for gap in closed.gaps:
                    out[gap] = "," + out[gap]
        out.append(token)
        last = token
    return "".join(out)
