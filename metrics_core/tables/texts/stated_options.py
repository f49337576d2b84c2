"""Options that a text states beside its data, such as `k = 5` or `IoU threshold: 0.75`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from metrics_core.metrics.records import Option

_NUMBER = r"-?(?:\d++(?:\.\d++)?|\.\d++)"
_NAMES = {
    "iou_threshold": r"iou[ _-]?(?:thr\w{0,7}|阈值)|iou(?= ?[≥>])|threshold|thresh|ovthresh|阈值",
    "ignore_index": r"(?:ignored?|void)(?:[ _](?:index|label|value|class))?|忽略(?:值|标签|索引)?",
}
# Ways of stating a value without the option's name.
_IDIOMS = {
    "k": r"pass ?@ ?(\d++)",
    "iou_threshold": r"m?AP ?@? ?(?:IoU ?= ?)?(0?\.\d++|[1-9][05]\b)(?! ?[:-] ?[\d.])|^IoU ?= ?(0?\.\d++)$",
    "interpolation": r"(11)[ -]?(?:point|点)",
    "n": r"^ROUGE-?(\d)$",
    "max_ngram_order": r"^BLEU-?(\d)$",
}
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""
_CALL_OR_COUNT = re.compile(r"[^\"']*?\w\(|\W*+\w++ *[=:] *[\d\[]")
_LONGEST_LINE = 300
_MOST_VALUES = 20
_EDGE_LINES = 30


def _pattern(option: Option) -> str:
    """The option's name, and its value as a group."""
    name, sign = _NAMES.get(option.name, option.name.replace("_", "[ _]")), " *+[=:] *+"
    if option.kind == "number":
        value = rf"({_NUMBER}%?(?: ?, ?{_NUMBER}(?=[\d ,]*+$)){{0,20}}+|\[[\d., ]++\]|None)(?![\w/])"
        sign = " *+(?:>=|[=:≥>为]|is|of)? *+" if option.name in _NAMES else sign
    elif option.kind == "flag":
        value = r"(true|false)\b"
    else:
        # Any other text in a call is passed on, for the metric to refuse.
        choices = "|".join(re.escape(str(choice)) for choice in option.choices)
        value = rf"""["']?({choices}|(?<==["'])\w++|(?<==)None)\b["']?"""
    return rf"""["']?(?<![A-Za-z\d_.@])(?:{name})["']?{sign}{value}"""


def _values(option: Option, found: re.Match[str]) -> Iterator[str]:
    for text in filter(None, re.split(r"[][, ]+", found[found.lastindex or 0])):
        if option.name == "iou_threshold" and re.fullmatch(r"[1-9]\d%?", text):
            text = str(int(text[:2]) / 100)
        text = "0" + text if text[0] == "." else text
        yield "11point" if option.name == "interpolation" and text == "11" else text


def stated_options(
    text: str, options: Sequence[Option], is_code: bool, are_sentences: bool = False
) -> tuple[str, dict[str, list[str]]]:
    """The text without the statements that its reader would take for data, and each option's values.

    Outside code, they stand near either end, in a title, a comment, a call or a list of assignments.
    """
    lines, stated = text.split("\n"), dict[str, list[str]]()
    places = range(len(lines))
    for option in options:
        pattern = "|".join(filter(None, [_pattern(option), _IDIOMS.get(option.name)]))
        sought = re.compile(f"{pattern}|{_STRING}", re.IGNORECASE)
        for n in places if is_code else sorted({*places[:_EDGE_LINES], *places[-_EDGE_LINES:]}):
            if not is_code and len(lines[n]) > _LONGEST_LINE:
                continue
            line = normalize("NFKC", lines[n]).strip()
            if not (matches := [found for found in sought.finditer(line) if found.lastindex]):
                continue
            rest = sought.sub(lambda found: "" if found.lastindex else found[0], line).strip(" \t,;")
            is_title = not re.search(r"\d|[,;|\t]\w", rest)
            is_title |= "pass@" in line.casefold() and bool(re.search(r"\b\d+ \w", rest))
            # A quoted cell, such as a generated solution, may run over several lines.
            is_quoted = not is_code and "".join(lines[:n]).count('"') % 2
            if is_quoted or (are_sentences and not is_code and re.search(r"\w", rest)):
                continue
            if is_code or is_title or "#" in line[: matches[0].start()] or _CALL_OR_COUNT.match(line):
                values = [value for found in matches for value in _values(option, found)]
                stated[option.name] = list(dict.fromkeys([*stated.get(option.name, ()), *values]))[
                    :_MOST_VALUES
                ]
                if (not re.search(r"\w", rest) and not is_code) or not rest:
                    lines[n] = ""
                elif not is_code:
                    lines[n] = rest
    return "\n".join(lines), stated
