"""The cells of a printed line, and what a heading says about its class and its axis."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence

from metrics_core.tables.roles.names import role_in

AXES = {
    "truth": r"ground[ _]?truth|y[ _]?(?:true|test|val)|actuals?|truth|true|reference|observed|obs|real|gold|"
    r"expected|target|condition|真实|实际|真值",
    "prediction": r"y[ _]?(?:pred|hat)|predictions?|predicted|predict|preds?|estimated?|\.pred_class|output|"
    r"classified(?: as)?|response|预测",
}
OTHER_AXIS = {"truth": "prediction", "prediction": "truth"}
_AXIS_OF_ROLE = {"truth": "truth", "answer": "truth", "prediction": "prediction", "score": "prediction"}
_FILLER = r"(?:[ _]?(?:class(?:es)?|labels?|values?|condition)\b|值|类别|标签|结果|情况)?"
_AXIS = re.compile(
    rf"(?i)(?<![a-z])(?:(?P<truth>{AXES['truth']})|(?P<prediction>{AXES['prediction']}))(?![a-z]){_FILLER}"
)
TOTAL = re.compile(
    r"(?i)(?:(?:grand|row|col(?:umn)?) )?(?:totals?|all|sum)|__all__|Σ|合计|总计|总和|总数|小计"
)
RATE = re.compile(r"(?i)class\.error|(?:class )?(?:precision|recall)|精确率|召回率")
NUMBER = re.compile(r"\d[\d,]*+\.?\d*+%?|\.\d++")
_RULE = re.compile(r"[\s|:+=─-╿-]*+")
_LONGEST_LINE = 2_000


def cells_of(line: str) -> list[str]:
    """The filled cells of a line of a spreadsheet, a CSV file, a Markdown table or a printout."""
    return list(filter(None, all_cells(line)))


def all_cells(line: str) -> list[str]:
    line = re.sub(r"^(?:##|#>) ?|\*\*", "", line.replace("│", "|")).strip(" ")
    for delimiter in "\t|;,，":
        is_grouping = delimiter == "," and " " in line and not re.search(r",(?!\d{3}\b)", line)
        if delimiter in line and not is_grouping:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            return [cell.strip() for cell in cells]
    return line.split()


def lines_of(text: str) -> list[str]:
    return [line for line in text.splitlines() if not _RULE.fullmatch(line) and len(line) < _LONGEST_LINE]


def axes_in(text: str) -> list[str]:
    return [match.lastgroup or "" for match in _AXIS.finditer(text)]


def first_axis(first: str, second: str) -> str:
    """The axis of the first of two variables or columns, or empty if their names do not tell them apart."""
    one, other = (_AXIS_OF_ROLE.get(role_in(name) or "", "") for name in (first, second))
    return "" if one == other else one or OTHER_AXIS[other]


def class_name(label: str) -> str:
    """A heading without its axis, as `cat` in `Predicted: cat`. A class may itself be called `True`."""
    for _ in range(2):
        for match in _AXIS.finditer(label):
            rest = (label[: match.start()] + label[match.end() :]).strip(" _:：.=()（）为是")
            if rest and (match.start() == 0 or not label[match.end() :].strip(")）")):
                label = re.sub(r"^- +", "", rest)
                break
    return label


def class_key(name: str) -> str:
    return re.sub(r"\.0$|(?<=^pos)itive$|(?<=^neg)ative$", "", name.casefold())


def trailing_numbers(cells: Sequence[str]) -> int:
    return next((n for n, cell in enumerate(reversed(cells)) if not NUMBER.fullmatch(cell)), len(cells))
