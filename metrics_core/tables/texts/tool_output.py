"""Sentences among other lines, as fairseq, NIST's SGML and subtitle files have them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import unescape

from metrics_core.locales import Label
from metrics_core.tables.texts.fields import Fields, fault, lines_of

_GENERATED = re.compile(r"([THD])-(\d+)(?:\s(.*))?")
_SCORE = re.compile(r"\s*+-?(?:\d+\.\d+(?:e-?\d+)?|inf)(?:\s|$)")
_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[,.]\d{1,3}"
# Whisper prints the times in brackets, before the words.
_CUE = re.compile(rf"\[?({_TIME}) ?--> ?{_TIME}(?:\](.*)|.*)")
_STYLE = re.compile(r"</?(?:[biuvc]|font)\b[^<>]{0,80}>|\{\\[^{}]{1,40}\}|<\d[\d:.]{1,12}>")
_SEGMENT = re.compile(r"\s*+<seg\b[^<>]*+>(.*)</seg>\s*")
_TIMED = re.compile(r"(?:\S++\s++){2,3}\d++\.\d++\s++\d++\.\d++\s")
# The column of subtitles' times.
CUES = "cue id"


def _generated(lines: Sequence[str]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {"T": {}, "H": {}, "D": {}}
    for kind, id, text in [match.groups("") for line in lines if (match := _GENERATED.fullmatch(line))]:
        score = _SCORE.match(text) if kind != "T" else None
        # The best of several hypotheses comes first.
        found[kind].setdefault(id, text[score.end() if score else 0 :].strip())
    return found


def one_side_fields(text: str) -> Fields | None:
    """The texts in one side's file, if it has such a format."""
    top = text[:2_000].splitlines()
    if top and all(_TIMED.match(line) for line in top[:3]):
        raise fault("timed")
    if subtitle_fields(top):
        return subtitle_fields(lines_of(text))
    if text.startswith("<") and "<seg" in text[:2_000]:
        lines = enumerate(lines_of(text), 1)
        rows = [(n, [unescape(match[1])]) for n, line in lines if (match := _SEGMENT.fullmatch(line))]
        return Fields.of_rows(rows) if rows else None
    if re.match(r"[THD]-\d+\t", text):
        found = _generated(lines_of(text))
        own = found["D"] or found["H"] or found["T"]
        return Fields(["id", "text"], [list(own), list(own.values())], [0] * len(own))
    return None


def fairseq_fields(lines: Sequence[str]) -> Fields | None:
    """T lines are targets, H lines are hypotheses after their scores, and D lines are those detokenised."""
    head = "\n" + "\n".join(lines[:500])
    if not (re.search(r"\nT-\d+\s", head) and re.search(r"\n[HD]-\d+\s", head)):
        return None
    found = _generated(lines)
    true, predicted = found["T"], found[name := "D" if found["D"] else "H"]
    if lacking := sorted(true.keys() ^ predicted.keys()):
        raise fault("no_line", name=Label(f"{name if lacking[0] in true else 'T'}-{lacking[0]}"))
    return Fields(["T", name], [list(true.values()), [predicted[id] for id in true]], [0] * len(true))


def subtitle_fields(lines: Sequence[str]) -> Fields | None:
    """The start and the words of each cue in SRT or WebVTT."""
    if not any(_CUE.fullmatch(line.strip()) for line in lines[:10]):
        return None
    cues: list[tuple[int, str, list[str]]] = []
    words: list[str] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if match := _CUE.fullmatch(line):
            # The cue's number, where no blank line comes before it.
            if words and words[-1] == str(len(cues) + 1):
                words.pop()
            words = [match[2] or ""]
            cues.append((number, match[1], words))
        elif line:
            words.append(line)
        else:
            words = []
    rows = [(n, [time, unbroken([_STYLE.sub("", line) for line in own])]) for n, time, own in cues]
    return Fields.of_rows(rows, [CUES, "text"])


def unbroken(lines: Sequence[str]) -> str:
    """Lines as one text. Chinese has no space where a line ended."""
    joined = "\n".join(filter(None, map(str.strip, lines)))
    return re.sub(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff])", "", joined).replace("\n", " ")
