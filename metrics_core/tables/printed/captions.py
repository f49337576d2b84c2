"""What the call or the comment beside a printed confusion matrix says about its axes and classes."""

from __future__ import annotations

import re
from dataclasses import replace

from metrics_core.locales import Phrase
from metrics_core.tables.parsed import Counts
from metrics_core.tables.printed.counts import with_classes
from metrics_core.tables.printed.headings import AXES, OTHER_AXIS, axes_in, first_axis

_SIDE = r"(?:(?<![a-z])(?:(?P<rows>rows?)|col(?:umn)?s?)(?![a-z])|(?P<zh_rows>行)|列)"
_AXIS = rf"(?P<axis>{'|'.join(AXES.values())})(?![a-z])"
# As in `rows = predicted`, and else as in `predicted in rows`.
_STATEMENTS = [
    re.compile(rf"(?i){_SIDE} ?(?:[=:：(（]|->|are|is|shows?|为|是|表示|代表) ?(?:the )?{_AXIS}"),
    re.compile(
        rf"(?i)(?<![a-z]){_AXIS}(?: class(?:es)?| labels?| values?|值|类别)? ?"
        rf"(?:[=(（在]|(?:are )?(?:in|on|as) )(?: |the )?{_SIDE}"
    ),
]
_CALL = re.compile(
    r"(?<!\w)(confusion_matrix|crosstab|table)\(((?:[^()]|\([^()]{0,200}\)){1,500}+)\)(\.T\b)?"
)
_ARGUMENT = re.compile(r"(?:\([^()]*+\)|\[[^\[\]]*+\]|[^,])++")
_LIST = r" *= *(?:(?:np\.)?array\()?[\[(]([^\[\]()]*+)[\])]"
_TRANSPOSED = re.compile(r"\.T\b|transpose\(|\bt\(")
# torchmetrics takes the predictions first, and still gives the truth the rows.
_TORCHMETRICS = re.compile(r"torchmetrics|\btensor\(|\btask *=")


def with_caption(counts: Counts, text: str) -> Counts:
    """Only for a matrix that does not name its own axes."""
    if not counts.is_orientation_assumed or counts.clusters:
        return counts
    if counts.classes == tuple(map(str, range(len(counts.classes)))):
        counts = with_classes(counts, _label_lists(text))
    if not (axis := row_axis(text)):
        return counts
    cells = counts.cells if axis == "truth" else tuple(zip(*counts.cells, strict=True))
    notes = (*counts.notes, Phrase(f"reading.note.rows_are_{axis}"))
    printed = "rows" if axis == "truth" else "columns"
    return replace(counts, cells=cells, is_orientation_assumed=False, notes=notes, printed_axis=printed)


def row_axis(text: str) -> str:
    """Whether the rows are the "truth" or the "prediction". Empty if the text says neither, or both."""
    found = _stated_axes(text) or _called_axes(text)
    return found.pop() if len(found) == 1 else ""


def _stated_axes(text: str) -> set[str]:
    for statement in _STATEMENTS:
        found = {
            axis if match["rows"] or match["zh_rows"] else OTHER_AXIS[axis]
            for match in statement.finditer(text)
            for axis in axes_in(match["axis"])
        }
        if found:
            return found
    return set()


def _called_axes(text: str) -> set[str]:
    if _TORCHMETRICS.search(text) or _TRANSPOSED.search(_CALL.sub("", text)):
        return set()
    found = set()
    for _, inside, is_transposed in _CALL.findall(text):
        arguments = [argument.strip() for argument in _ARGUMENT.findall(inside)]
        arguments.sort(key=lambda argument: not re.match(r"(?:y_true|index) *=", argument))
        if len(arguments) > 1 and (axis := first_axis(*arguments[:2])):
            found.add(OTHER_AXIS[axis] if is_transposed else axis)
    return found


def _label_lists(text: str) -> list[tuple[str, ...]]:
    """The distinct lists given as `labels`, in the call or through a variable."""
    lists = set()
    for _, inside, _ in _CALL.findall(text):
        if name := re.search(r"\blabels *= *(\w++) *(?:,|$)", inside):
            listed = re.findall(rf"\b{name[1]}{_LIST}", text)
        else:
            listed = re.findall(rf"\blabels{_LIST}", inside)
        lists |= {tuple(filter(None, (x.strip(" \n'\"") for x in items.split(",")))) for items in listed}
    return list(lists)
