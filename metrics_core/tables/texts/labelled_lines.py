"""Texts that follow labels such as REF: and HYP:, on the same line or on the lines below."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from metrics_core.locales import Label, Phrase
from metrics_core.tables.texts.fields import Answer, Question, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.marks import LIST_MARK
from metrics_core.tables.texts.names import Side, side_named, side_of_heading

_SIDES = ("true", "predicted")
_INITIALS: dict[str, Side] = {"R": "true", "C": "predicted", "H": "predicted", "Q": "other"}
_START = rf"(?:#{{1,6}} ?|(?:{LIST_MARK.pattern})\s?)?"
_LABEL = re.compile(
    rf"{_START}(\*\*)?(?P<label>[^:：\t|]{{1,40}}?)(?(1)(?:\*\* ?[:：]|[:：]\*\*)|[:：](?!//|\\))(?P<text>.*)"
)
# Without a colon, only the name of a side is a label.
_LOOSE_LABELS = [
    re.compile(pattern)
    for pattern in (
        r"(?:#{1,6} |\*\*)(?P<label>[\w ]{1,30}+)\**(?P<text>)",
        r"[【\[](?P<label>[\w ]{1,30})[】\]](?P<text>.*)",
        r"(?P<label>\w[\w ]{1,30}?)(?: [-=–—→]|[＝=](?= ))(?P<text> .*)",
        r"(?P<label>REF|HYP)(?P<text>\s.*)",
    )
]
_ANY_NAME = re.compile(r"(?!.*[\u3040-\u9fff]{7})[^\W\d_][\w.()-]*(?: [\w.()-]+){0,2}")
# Titles of samples, and the summaries that sclite and jiwer print.
_HEADING = re.compile(
    r"(?i:[#=*\s-]*+(?:sentence|example|sample|pair|utterance|question|例|句子|样本|第) ?\d+[题句组]?\W*+)"
    r"|[=_-]{3}.*|number of sentences: \d+|substitutions=\d.*|\w{3}=[\d.]+%|Speaker sentences .*"
)
_TASK = re.compile(r"BLEU|ROUGE|\b[WC]ER\b|(?i:^(?:compute|calculate)\b)|计算")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_END = re.compile(r"[.!?。！？][\"'”’)]?$")
_CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
# A shorter line was not broken for lack of room.
_FULL_LINE = 45
_PREAMBLE = 4
# What to do with a line that has no label.
_ANSWERS = ("join", "skip")


class Labelled(NamedTuple):
    """`is_listed` says that the label stood above the text, as the title of a list."""

    label: str
    side: Side | None
    text: str
    line: int
    is_listed: bool = False


@dataclass(slots=True)
class _Block:
    head: Labelled
    # Each further line's number and text.
    below: list[tuple[int, str]] = field(default_factory=list)


def stem(label: str) -> str:
    return label.rstrip("0123456789#_- ") or label


def is_plural(label: str) -> bool:
    return bool(re.search(r"(?i)[^iy]s$", label))


def _side(label: str) -> Side | None:
    if label.startswith("The "):
        return side_named(label, ("true", "predicted"))
    return _INITIALS.get(label) or side_of_heading(label)


def _one_label_each(lines: Sequence[str]) -> Sequence[str]:
    """A line may have both sides, as in "Reference: a b, Hypothesis: a c"."""
    first = _LABEL.fullmatch(next(filter(None, map(str.strip, lines)), ""))
    if first and (side := side_of_heading(first["label"])) in _SIDES:
        for label in re.findall(r"[\s,;，；。](\w{2,12}[:：])", first["text"][:2_000]):
            is_other = {side, side_of_heading(label[:-1])} == {*_SIDES}
            if is_other and all(label in line and line.startswith(first["label"]) for line in lines if line):
                halves = [line.partition(label) for line in lines]
                return [part for a, b, c in halves for part in (a.rstrip(" \t,;，；"), b + c)]
    return lines


def _heads(lines: Sequence[str]) -> dict[int, Labelled]:
    """The lines that begin with a label, by number. Empty if the text is not laid out so."""
    side_of = cache(_side)

    def head(number: int, line: str) -> Labelled | None:
        if match := _LABEL.fullmatch(line):
            label = match["label"].strip(" \"'")
            is_time = label[-1:].isdigit() and match["text"][:1].isdigit()
            if side_of(stem(label)) or (_ANY_NAME.fullmatch(label) and not is_time):
                return Labelled(label, side_of(stem(label)), match["text"].strip(), number)
        for pattern in _LOOSE_LABELS:
            if (match := pattern.fullmatch(line)) and (side := side_of(stem(match["label"]))) in _SIDES:
                return Labelled(match["label"].strip(), side, match["text"].strip(), number)
        return None

    filled = [(n, text) for n, line in enumerate(lines, 1) if (text := line.strip())]
    filled = [row for row in filled if not _HEADING.fullmatch(row[1])]
    # sclite begins with a long report.
    if not any(head(*row) for row in filled[:_PREAMBLE]) and "\nREF:" not in "\n".join(lines[:200]):
        return {}
    heads = {n: found for n, line in filled if (found := head(n, line))}
    if any(each.label == "Eval" for each in heads.values()):
        # The other labels are those of sclite's report.
        heads = {n: each._replace(side=each.side or "other") for n, each in heads.items()}
    sides = {each.side for each in heads.values()}
    if len(filled) == len({each.label for each in heads.values()}) == 2:
        return heads if sides - {"id", "other"} and sides not in ({"true"}, {"predicted"}) else {}
    has_other = sides & {"either", "text"} or (None in sides and len(heads) * 2 > len(filled))
    return heads if len(sides & {*_SIDES}) + bool(has_other) > 1 else {}


def is_labelled(lines: Sequence[str]) -> bool:
    """Whether the labels name a side, as those of a dialogue do not."""
    return any(head.side in _SIDES for head in _heads(_one_label_each(lines)).values())


def _ask(id: str, line: int, text: str) -> Question:
    answers = [Answer(Phrase(f"data.unlabelled.{name}"), "layout", "layout", name) for name in _ANSWERS]
    return Question(id, answers, line=line, text=Label(text[:40] + "…" * (len(text) > 40)))


def labelled_texts(lines: Sequence[str], file: TextFile) -> list[Labelled]:
    """Each text with its label. An `Eval` label stands for any line that marks an alignment's errors."""
    if not (heads := _heads(lines := _one_label_each(lines))):
        return []
    has_both = {*_SIDES} <= {head.side for head in heads.values()}
    chosen, last = {file.true.casefold(), file.predicted.casefold()}, max(heads)
    answer = file.layout if file.layout in _ANSWERS else ""
    blocks: list[_Block] = []
    for number, raw in enumerate(lines, 1):
        if not (line := raw.strip()):
            continue
        head, above = heads.get(number), lines[number - 2].strip() if number > 1 else ""
        is_list = bool(blocks) and not blocks[-1].head.text and blocks[-1].head.side != "other"
        if head and head.side not in _SIDES and head.label != "Eval":
            before = blocks[-1].head.label if blocks else ""
            # A sentence may have a colon of its own.
            is_item = is_list and head.text and (not head.side or is_plural(before) or LIST_MARK.match(line))
            is_mid_sentence = head.label[0].islower() and before.istitle() and above and head.side != "id"
            if is_item or (is_mid_sentence and not _END.search(above)):
                head = None
            elif has_both and not head.side and head.label.casefold() not in chosen:
                if before and not answer:
                    raise _ask("unknown_label", number, head.label)
                head = None if answer == "join" else head._replace(side="other")
        if head:
            blocks.append(_Block(head))
        elif blocks and not is_list and raw[0].isspace() and re.fullmatch(r"[SDI\s]+", line):
            blocks.append(_Block(Labelled("Eval", "other", line, number)))
        elif blocks:
            is_heading = _HEADING.fullmatch(line) or (
                len(line) < 5 and LIST_MARK.fullmatch(line) and not is_list
            )
            is_task = not above and number > last and _TASK.search(line) and (not is_list or blocks[-1].below)
            if not (is_task or (is_heading and (not is_list or number + 1 in heads or line[0] in "=_-"))):
                blocks[-1].below.append((number, line))
    words = set(re.findall(r"[\w-]+", " ".join(lines).lower())) if any(b.below for b in blocks) else set()
    return [each for block in blocks for each in _texts(block, answer, words)]


def _texts(block: _Block, answer: str, words: set[str]) -> list[Labelled]:
    head, below = block.head, block.below
    if not below and head.side == "true" and is_plural(head.label):
        if len(quoted := _QUOTED.findall(head.text)) > 1 and not _QUOTED.sub("", head.text).strip(" ,;/|"):
            return [head._replace(text=text[1:-1]) for text in quoted]
        if re.search(r"[;|]| / ", head.text):
            raise fault("several", line=head.line)
    if not below or head.side in ("id", "other"):
        return [head]
    if not head.text or is_plural(head.label):
        below = [(head.line, head.text), *below] if head.text else below
        return [
            head._replace(text=_unwrapped(item, words), line=item[0][0], is_listed=True)
            for item in _items(below)
        ]
    lines = [(head.line, head.text), *below]
    # A question may be the exercise's own.
    is_whole = _END.search(lines[-1][1]) and lines[-1][1][-1] not in "?？"
    for place, ((n, above), (number, line)) in enumerate(pairwise(lines), 1):
        is_full = len(above) + len(_CHINESE.findall(above)) >= _FULL_LINE
        goes_on = (
            (is_whole or is_full) if line[0].islower() else is_whole and is_full and _CHINESE.match(line)
        )
        if answer != "join" and not (
            goes_on and number == n + 1 and not _END.search(above) and not _TASK.search(line)
        ):
            if not answer:
                raise _ask("unlabelled", number, line)
            lines = lines[:place]
            break
    return [head._replace(text=_unwrapped(lines, words))]


def _items(lines: Sequence[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    """Under a title each line is a text, unless it plainly goes on from the line above."""
    is_marked = LIST_MARK.match(lines[0][1]) and any(
        LIST_MARK.match(line) for _, line in islice(lines, 1, None)
    )
    items, is_prose = [[lines[0]]], _END.search(lines[-1][1])
    for (n, above), (number, line) in pairwise(lines):
        if is_marked:
            goes_on = not LIST_MARK.match(line) and (line[0].islower() or len(above) >= _FULL_LINE // 2)
        else:
            is_begun = items[-1][0][1][0].isupper() or len(above) >= _FULL_LINE
            goes_on = bool(is_prose and is_begun and line[0].islower() and not _END.search(above))
        if not (goes_on and number == n + 1):
            items.append([])
        items[-1].append((number, line))
    return items


def _unwrapped(lines: Sequence[tuple[int, str]], words: set[str]) -> str:
    """`words` are those of the whole input, which show whether a hyphen at a line's end is part of a word."""
    parts = [lines[0][1]]
    for (number, above), (_, line) in pairwise(lines):
        if above[-1] == "-" and above[-2:-1].isalpha() and (end := re.match(r"[\w-]+", line)):
            start = re.split(r"[^\w-]", above[-60:])[-1]
            if (start[:-1] + end[0]).lower() in words:
                parts[-1] = above[:-1]
            elif (start + end[0]).lower() not in words:
                raise fault("hyphen", line=number, text=Label(start))
        elif not (_CHINESE.match(above[-1]) and _CHINESE.match(line)):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)
