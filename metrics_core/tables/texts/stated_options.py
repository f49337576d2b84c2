"""Options that a text states beside its data, such as `k = 5` or `IoU threshold: 0.75`.

A statement is sure if no other word on its line could make it mean something else.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from metrics_core.metrics.records import Option

_NUMBER = r"-?(?:\d++(?:\.\d++)?|\.\d++)"
_VAGUE = r"threshold|thresh|阈值"
_NAMES = {
    "iou_threshold": rf"iou[ _-]?(?:thr\w{{0,7}}|阈值)|iou(?= ?[≥>=:为]| ?(?:of |is )?0?\.\d)"
    rf"|ovthresh|{_VAGUE}",
    "ignore_index": r"(?:ignored?|void)(?:[ _](?:index|label|value|class))?|忽略(?:值|标签|索引)?",
}
_RANGE = rf"{_NUMBER}(?: ?(?:[:–-]|to) ?{_NUMBER}){{1,2}}"
# Ways of stating a value without the option's name.
_IDIOMS = {
    "k": r"pass ?@ ?(\d++)",
    "iou_threshold": rf"(?<![a-z])m?AP ?@? ?\[?(?:IoU ?= ?)?({_RANGE}|0?\.\d++|[1-9][05]\b)\]?",
    "interpolation": r"(11)[ -]?(?:point|点)",
    "n": r"""ROUGE[ -]?(\d)(?![\d.]\d)|["']rouge(\d)["']""",
    "max_ngram_order": r"BLEU-?(\d)(?![\d.]\d)",
    "measure": r"(?:(?<=rouge-[\dl])|(?<=rouge[\dl]))[ 的]{0,3}(recall|precision|召回率|精确率)"
    r"|(recall|precision)(?=.{1,12}rouge)",
}
_SPELLINGS = {"召回率": "recall", "精确率": "precision", "Recall": "recall", "Precision": "precision"}
# Settings of a model, which resemble options and are none.
CUTOFF = (
    r"(?<![a-z])(?:(?:conf(?:idence)?|score|置信度?|得分|分数)[ _-]?(?:thr[a-z]{0,7}|阈值)|conf(?= ?=))"
    rf" *+(?:>=|[=:：≥>为]|is|of)? *+{_NUMBER}%?"
)
SAMPLING = rf"(?<![a-z])(?:top[ _-]?[kp]|temperature) *+[=:：] *+{_NUMBER}"
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"?|(?<![a-z]{2})'(?:[^'\\\n]|\\.)*+'?)"""
_NO_OPTION = f"{CUTOFF}|{SAMPLING}|{_STRING}"
# The words of an instruction, which leave a name its meaning.
_PLAIN_WORDS = re.compile(
    r"\b(?:comput\w+|calculate|find|estimate|evaluate|give|report|use|using|set|assume|take|let|please"
    r"|what|is|an?|the|of|at|with|for|and|these|this|following|below|task|problem|exercise|question"
    r"|score|value|m?ap|voc|coco|rouge(?:-[nl])?|bleu|f1|interpolat\w+|ground truth)\b"
    r"|计算|估计|使用|采用|下列|以下|分数|插值|[请求用取设的和与按值]",
    re.IGNORECASE,
)
_COUNTS = re.compile(r"\b\w++ *+[=:] *+[\d\[]|\b\d++ (?:sample|solution|correct|pass)\w*+")
_CALL = re.compile(r"[a-z][_.]\w++\(|^\w++\(", re.IGNORECASE)
_OTHER_CALL = re.compile(r"nms|non_max|predict\(|generate\(|topk\(", re.IGNORECASE)
_CONSTANT = re.compile(rf"""(?m)^(\w++) *= *({_NUMBER}|True|False|"\w+"|'\w+') *(?:#|\r?$)""")
_LONGEST_LINE = 300
_MOST_STATEMENTS = 40
EDGE_LINES = 30


class Statement(NamedTuple):
    name: str
    value: str
    line: str
    is_sure: bool


def _pattern(option: Option) -> re.Pattern[str]:
    """A match has a value as its last group, or no group if it is to be passed over."""
    name, sign = _NAMES.get(option.name, option.name.replace("_", "[ _]")), " *+[=:] *+"
    if option.kind == "number":
        ranges = f"{_RANGE}|" * (option.name == "iou_threshold")
        several = rf"{_NUMBER}%?(?: ?, ?{_NUMBER}(?=[\d ,]*+$)){{0,20}}+"
        value = rf"({ranges}{several}|\[[\d.,: ]++\]|None)(?![a-z\d_/])"
        sign = " *+(?:>=|[=:≥>为]|is|of)? *+" if option.name in _NAMES else sign
    elif option.kind == "flag":
        value = r"(true|false)\b"
    else:
        # Any other text in a call is passed on, for the metric to refuse.
        choices = "|".join(re.escape(str(choice)) for choice in option.choices)
        value = rf"""["']?({choices}|(?<==["'])\w++|(?<==)None)\b["']?"""
    named = rf"""["']?(?<![A-Za-z\d_.@])(?:{name})["']?{sign}{value}"""
    return re.compile("|".join(filter(None, [named, _IDIOMS.get(option.name), _NO_OPTION])), re.IGNORECASE)


def _values(name: str, text: str) -> Iterator[str]:
    if re.fullmatch(_RANGE, text := text.strip("[] ")):
        # COCO's ten thresholds are what None stands for.
        is_coco = re.fullmatch(r"(?:0?\.50?|50)[ :–to-]+(?:0?\.05[ :]+)?(?:0?\.)?95", text)
        yield "0.5:0.95" if is_coco else ":".join(re.findall(r"[\d.]+", text))
        return
    for each in filter(None, re.split(r"[, ]+", text)):
        if name == "iou_threshold" and re.fullmatch(r"[1-9]\d%?", each):
            each = str(int(each[:2]) / 100)
        each = "0" + each if each[0] == "." else _SPELLINGS.get(each, each)
        yield "11point" if name == "interpolation" and each == "11" else each


def _is_plain(rest: str) -> bool:
    rest = re.sub(f"(?i){CUTOFF}|{SAMPLING}", "", rest)
    return not re.search(r"[^\W\d]", _PLAIN_WORDS.sub("", _COUNTS.sub("", rest)))


def _is_sure(found: re.Match[str], rest: str, is_code: bool) -> bool:
    """`rest` is the line without its statements."""
    line = found.string
    if re.match(rf"""(?i)["']?(?:{_VAGUE})""", found[0]) or re.match(r" *[*+^]|-\d", line[found.end() :]):
        return False
    if not (is_code or _CALL.search(line)):
        return _is_plain(rest)
    code, _, comment = re.sub(_STRING, "", rest).partition("#")
    is_keyword = bool(_CALL.search(code)) and "#" not in line[: found.start()]
    return not _OTHER_CALL.search(code) and (is_keyword or _is_plain(comment))


def _in_line(line: str, patterns: dict[str, re.Pattern[str]], is_code: bool) -> tuple[str, list[Statement]]:
    """The line without its statements, and those."""
    matches = [(name, m) for name, pattern in patterns.items() for m in pattern.finditer(line) if m.lastindex]
    matches = matches[:_MOST_STATEMENTS]
    rest = line
    for _, found in matches:
        rest = rest[: found.start()] + "\0" * len(found[0]) + rest[found.end() :]
    rest = rest.replace("\0", "").strip(" \t,;")
    return rest, [
        Statement(name, value, line[:80], _is_sure(found, rest, is_code))
        for name, found in matches
        for value in _values(name, found[found.lastindex or 0])
    ]


def stated_in_code(text: str, options: Sequence[Option]) -> tuple[str, list[Statement]]:
    """The code without the lines that only state an option, and the statements."""
    patterns = {option.name: _pattern(option) for option in options}
    lines, stated, constants = text.split("\n"), list[Statement](), dict(_CONSTANT.findall(text))
    for n, line in enumerate(lines):
        line = re.sub(r"(?<==)\w++(?= *[,)])", lambda name: constants.get(name[0], name[0]), line)
        rest, own = _in_line(normalize("NFKC", line).strip(), patterns, True)
        stated += own
        if own and rest[:1] in ("", "#"):
            lines[n] = ""
    return "\n".join(lines), stated[:_MOST_STATEMENTS]


def stated_in_text(
    text: str, options: Sequence[Option], is_data: Callable[[str], object], are_sentences: bool = False
) -> tuple[str, list[Statement]]:
    """The text without what its reader would take for data, and the statements near either end."""
    patterns = {option.name: _pattern(option) for option in options}
    lines, stated = text.split("\n"), list[Statement]()
    places = range(len(lines))
    for n in sorted({*places[:EDGE_LINES], *places[-EDGE_LINES:]}):
        if len(lines[n]) > _LONGEST_LINE or is_data(line := normalize("NFKC", lines[n]).strip()):
            continue
        rest, own = _in_line(line, patterns, False)
        is_row = re.search(r"[,;|\t]\w", rest) and not re.search(r"[#=:(]|\d \w", rest)
        # A quoted cell, such as a generated solution, may run over several lines.
        if not own or is_row or "".join(lines[:n]).count('"') % 2:
            continue
        stated += own
        has_data = re.search(r"\d\W+\d|[=:] *[\d\[]|\d \w|(?i:truth)", rest) or re.search(
            f"(?i){CUTOFF}", rest
        )
        if _is_plain(rest) and not has_data:
            lines[n] = ""
        elif not are_sentences:
            lines[n] = rest
    return "\n".join(lines), stated[:_MOST_STATEMENTS]
