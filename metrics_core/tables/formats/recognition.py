"""What a text or a file is, judged from its first part alone."""

from __future__ import annotations

import re
import textwrap

from metrics_core.tables.limits import LONGEST_CODE
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS, has_truth_and_output, role_in

_HEAD = 6_000
_HEAD_LINES = 40
# Printed matrices and reports are looked for only in texts that could be one.
LONGEST_PRINTOUT = 30_000

_SIGNATURES = {
    "pdf": rb"%PDF-",
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|"
    rb"MM\x00\*|BM....\x00\x00|....ftyp(?:hei|avif|mif)",
    "parquet": rb"PAR1\x15|ARROW1\x00|FEA1\x00|ORC\x0a",
    "pickle": rb"\x80[\x02-\x05]",
    "hdf5": rb"\x89HDF|MATLAB \d\.\d MAT-file|SQLite format 3\x00",
    "archive": rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|RD[XA][23]\n",
    "document": rb"\{\\rtf",
    "npy": rb"\x93NUMPY",
    "old_workbook": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK\x03\x04",
}
# What the whole text starts with.
_OPENINGS = {
    "html": r"(?i)<(?:!doctype html|html|head|body|table|div|meta|style|tr|thead|p|span)\b[^\n]{0,300}>",
    "xml": r"<\?xml|<!--|<[\w:]+(?: [^<>\n]{0,300})?>\s*+<",
    "pdf": r"%PDF-",
    "document": r"\{\\rtf",
    "git_lfs": r"version https://git-lfs",
    "address": r"(?i)(?:(?:https?|file)://\S++|(?:[a-z]:\\|~?/)[^\n,\t]*\.(?:csv|xlsx|json|npy|txt))\s*+\Z",
    "sparse": r"%%MatrixMarket|<Compressed Sparse|<\d+x\d+ sparse|<COOrdinate sparse",
}
# What some lines start with, and how many such lines it takes.
_LINES = {
    "sparse": (r"\(\d+, \d+\)\s+[\d.]+$|[+-]?\d+(?: qid:\d+)?(?: \d+:-?[\d.]+){2}", 2),
    "log": (
        r"(?i)(?:\[?[\d:/ ,.-]{8,30}\]? ?(?:- )?)?(?:\[?info\]?[ :-]{0,3})?"
        r"\[?(?:epoch|step|iter(?:ation)?)[ :=\[]{1,3}\d+\b.{0,200}?(?:loss|acc|auc|/\d)"
        r"|\d+/\d+ [\[━].{0,200}loss|\[\d+\]\s.{0,40}(?:loss|auc|rmse|error|l2):"
        r"|\{'(?:eval_)?loss': .{0,400}'epoch'"
        r"|\d+%\|",
        1,
    ),
    "latex": (r"\\begin\{(?:tabular|table|array)", 1),
    "yaml": (r"- [\w\"'.]|\w+:$", 5),
    "arff": (r"(?i)@(?:relation|attribute) ", 2),
    "other_code": (r"(?i)select .{0,200}\bfrom\b|#include\b|public (?:static|class)\b|function \w+ ?\(", 1),
    "results": (
        r"(?i)(?:(?:test|train|val\w*) )?(?:accuracy|precision|recall|f1(?:[ -]score)?"
        r"|(?:roc[ -])?auc|r?mse|mae|r2|loss|准确率|精确率|召回率) *[:=：] *[\d.]+%?$",
        1,
    ),
}
REPORT_HEADER = re.compile(
    r"(?i)precision[ \t,;|\"*]{1,40}recall[ \t,;|\"*]{1,40}f1[ -]score[ \t,;|\"*]{1,40}support"
)
_REPORT_ENTRY = re.compile(r"""["']f1-score["']: """)
_TRACEBACK = re.compile(r"(?m)^(?:-{20,}+\n)?(?:\w{1,60}+ {1,80}+)?Traceback \(most recent call last\)")
_ERROR_LINE = re.compile(r"(?m)^(?:\w{1,60}(?:Error|Warning): |Error in )")
_PYTHON = re.compile(
    r"""(?mx) ^[ \t]*+ (?: >>>\ *+ | (?:In\ |Out)\[\d*+\]:\ *+ )?
    (?: (?: [^\W\d][\w\ ()/,-]{0,60}+ [=:＝：]\ *+ ){0,3} (?: [\w.]++\( ){0,5} [\[［]  # a list
      | \w++\ *+=\ *+[\w.]*+[({]                          # any call or dictionary, assigned
      | (?:print|[\w.]{1,80}_(?:score|error|loss))\(
      | [\w.]++\((?:[^\n\[]{0,200}+\[[\[\d"'.-]|\{) | <tf\.Tensor | def\ \w++\(
      | (?:Name:\ [^,\n]{1,60},\ )?(?:Length:\ \d+,\ )?dtype:\ \w+$
      | from\ [\w.]++\ import | import\ [\w.]++(?:\ as\ \w+)?$ )"""
)
_DATA_LINE = re.compile(
    r"(?m)^(?:>>> | ++(?=\[))?(?:\w[\w ]{0,40}+[=:] *+)?(?:[\w.]++\()?\[[-\d.\[ '\"][^\n\]:/]{0,40}[ ,]"
)
_LABELLED_VALUES = re.compile(r"(?m)^[ \t]*+([^\W\d][\w ]{0,40}+)[:=：] *+[^\s,，]++[ ,，、]++[^\s,，]")
_R = re.compile(
    r"(?m)^(?:> )?[ \t]*+(?:[\w.$]++ *+<- *+[\w.\d]|library\(\w"
    r"|(?:[\w.]++ *+= *+)?(?:c|factor|structure|data\.frame|tibble|confusionMatrix)\()"
    r"|^(?:##|#>)? *+\[1\] ++[^\s\[]"
)
_SHORTENED = re.compile(
    r"(?m)^[ \t]*+(?:\.{2,3}[ \t]++)++\.{3}[ \t]*+$|^[ \t]*+(?:\.{3}|…|⋮)[ \t]*+$"
    r"|^(?:\.{3},)++\.{3}$|^[│|] …"
    r"|^(?:#> )?# (?:ℹ|i|…|\.{3})(?: with)? [\d,]++ more (?:row|var)"
    r"|reached (?:'max' / )?getOption\(\"max\.print"
    r"|^only showing top \d+ row"
)
_FRAME_SIZE = re.compile(r"\n\[\d+ rows x \d+ columns\]\s*+\Z")
_TIBBLE = re.compile(r"\s*+(?:#> |## )?# A tibble")
_COMMON_WORDS = re.compile(
    r"(?i)\b(?:the|is|are|my|of|to|and|what|how|why|you|please|this|with|that"
    r"|i|me|we|it|can|do|have|need|help|thanks)\b|我|你|请|谢谢|怎么|吗"
)
_LINE_NUMBER = re.compile(r" *+(\d{1,4})(?:[.:|]?(?:[ \t\xa0]|\r?$)|(?=[^\W\d]|#))")
_STATEMENT = re.compile(r"(?m)^(?:[\w.]++ *+(?:=|<-) *+[\w.]*+[\[(]|(?:from [\w.]++ )?import \w)")
_HISTORY_STEP = r"(?i)epochs?|(?:global_)?steps?|iter(?:ation)?s?|val(?:id)?[ _/]loss"
_HISTORY_COLUMN = re.compile(
    r"(?i)^$|epoch|step|iter|loss|acc|auc|f1|precision|recall|mse|mae|metric|time|(?<![a-z])lr|learning.rate"
)


def file_format(data: bytes) -> str:
    """The name of a binary format, or "text"."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), "text")


def without_frame_lines(text: str) -> str:
    """The text without the size and the types that pandas and R print around a table."""
    if _TIBBLE.match(text):
        plain = re.sub(r"(?m)^(?:#>|##) ?", "", text)
        return re.sub(r"(?m)^ *+(?:# A tibble.*+|(?:<\w++> *+)++\r?)\n", "", plain)
    size = _FRAME_SIZE.search(text, max(len(text) - 200, 0))
    return text[: size.start()] if size else text


def without_line_numbers(text: str) -> str:
    """Code copied from a web page may have a number before each line. Any other text stays as it is."""
    if len(text) > LONGEST_CODE or not (first := _LINE_NUMBER.match(text.lstrip("\r\n"))):
        return text
    lines = text.split("\n")
    numbered: dict[int, str] = {}
    for n, line in enumerate(lines):
        if (number := _LINE_NUMBER.match(line)) and int(number[1]) == int(first[1]) + len(numbered):
            numbered[n] = line[number.end() :]
    code = textwrap.dedent("\n".join(numbered.values()))
    if len(numbered) < 2 or not _STATEMENT.search(code):
        return text
    numbered = dict(zip(numbered, code.split("\n"), strict=True))
    return "\n".join(numbered.get(n, line) for n, line in enumerate(lines))


def without_tracebacks(text: str) -> str:
    """A traceback quotes a library's own source, which is no part of the snippet around it."""
    first, *others = _TRACEBACK.split(text)
    ends = [(rest, _ERROR_LINE.search(rest)) for rest in others]
    return first + "".join(rest[end.end() :].partition("\n")[2] for rest, end in ends if end)


def looks_like_python(text: str) -> bool:
    head = without_frame_lines(text[:_HEAD])
    lines = _lines(head)
    if not lines or _is_delimited(lines):
        return False
    roles = {role_in(label) for label in _LABELLED_VALUES.findall(head)}
    # A long list may push the next name out of the head, and long comments the first.
    return has_truth_and_output(roles) or bool(
        _PYTHON.search(text[: _HEAD * 5] if lines[0].startswith(("#", '"""')) else head)
    )


def looks_like_r(text: str) -> bool:
    return bool(_R.search(text[:_HEAD])) and not _is_delimited(_lines(text[:_HEAD]))


def text_format(text: str) -> str:
    """The format's name. It is never "matrix", since only reading one tells it from a table."""
    head = text[:_HEAD].lstrip("\ufeff \t\r\n")
    lines = _lines(head)
    if not lines:
        return "table"
    for name, opening in _OPENINGS.items():
        if re.match(opening, head):
            return name
    if len(text) <= LONGEST_PRINTOUT and (REPORT_HEADER.search(text) or len(_REPORT_ENTRY.findall(text)) > 1):
        return "report"
    is_short = len(text) <= LONGEST_CODE
    if _is_history(lines[0]) or (re.match(_LINES["log"][0], lines[0]) and not _DATA_LINE.search(head)):
        return "log"
    if _is_delimited(lines):
        return "shortened" if is_short and '"' not in text and _SHORTENED.search(text) else "table"
    traceback = _TRACEBACK.search(head) or _ERROR_LINE.match(head)
    if traceback and not looks_like_python(head[: traceback.start()]) and not _DATA_LINE.search(head):
        return "traceback"
    if re.match(r'(?:\[\s*+){0,2}\{\s*+["}]', head) or (
        not is_short and re.match(r'[\[\s]++[-\d"tfn]', head) and head[0] == "["
    ):
        return "json"
    marked = [
        name
        for name, (line, fewest) in _LINES.items()
        if sum(bool(re.match(line, x)) for x in lines) >= fewest
    ]
    if looks_like_r(head):
        return "r"
    if (looks_like_python(text) or re.match(r"\[?\{'", head)) and (_DATA_LINE.search(head) or not marked):
        return "python"
    if is_short and (_SHORTENED.search(text) or (_FRAME_SIZE.search(text[-200:]) and " ... " in lines[0])):
        return "shortened"
    if marked:
        return marked[0]
    return "prose" if _is_prose(lines) else "table"


def _lines(head: str) -> list[str]:
    return [line.strip(" \ufeff")[:1000] for line in head.splitlines() if line.strip()][:_HEAD_LINES]


def _is_history(header: str) -> bool:
    """Whether it heads a table of losses and scores for each epoch."""
    names = [
        name.strip(' "') for name in re.split("[,;\t|]" if re.search("[,;\t|]", header) else " ", header)
    ]
    return (
        len(names) > 1
        and bool(re.search("(?i)loss|acc", header))
        and any(re.fullmatch(_HISTORY_STEP, name) for name in names)
        and all(_HISTORY_COLUMN.search(x) and role_in(x) not in ("truth", "prediction") for x in names)
    )


def _is_delimited(lines: list[str]) -> bool:
    """Whether the first line is a header, or a row like those below it, whatever the other cells hold."""
    if len(lines) > 1 and all(re.fullmatch(r"\[[^\[\]]*+\]\t[^\n]++", line) for line in lines[:5]):
        return True
    if (
        len(lines) < 2
        or re.match(r"[#\[{(>%!]|from |import |In \[", lines[0])
        or re.search(r"[=\[(]|: ", lines[0][:200].split('"')[0])
    ):
        return False
    is_named = any(role_in(cell) in TRUTHS + OUTPUTS for cell in lines[0].split(",")[1:])
    if is_named and lines[1].count('"') % 2:
        # A quoted cell runs on to the next line.
        return True
    if re.match(r"[\w ]{1,40}(?:=|<-|: *\[)", lines[1]):
        return False
    if not is_named and " " in lines[0].rpartition(", ")[2] and ", " in lines[0] and _is_prose(lines[:1]):
        return False
    for delimiter in (mark for mark in "\t,;|" if mark in lines[0] and mark in lines[1]):
        is_header = (
            all(len(cell.split()) <= 4 for cell in lines[0].split(delimiter)) and lines[0][-1] not in ":?"
        )
        if is_header or all(re.fullmatch(r"\S{1,20}", line.rpartition(delimiter)[2]) for line in lines[:5]):
            return True
    return False


def _is_prose(lines: list[str]) -> bool:
    def is_sentence(line: str) -> bool:
        if "\t" in line or "|" in line or "   " in line:
            return False
        if " " not in line and "," not in line and len(_COMMON_WORDS.findall(line)) > 1 and "，" in line:
            return True
        if len(re.findall("[\u4e00-\u9fff]", line)) >= 8:
            return line.endswith(tuple("。？！：?")) or not re.search("[,， ]", line)
        return len(line.split()) >= 4 and (
            len(_COMMON_WORDS.findall(line)) > 1 or bool(re.search(r"[a-z][.?!]$", line))
        )

    return sum(map(is_sentence, lines)) >= 0.6 * len(lines)
