"""Alignments as sclite, jiwer and textbooks print them, with asterisks where one side has no word."""

from __future__ import annotations

import re
from collections.abc import Sequence

_GAP = re.compile(r"\*+|<eps>")
_WIDE_GAP = re.compile(r"(?<!\S)(?:\*{2,}+|<eps>)(?!\S)")


def without_gaps(
    true: Sequence[str], predicted: Sequence[str], is_alignment: bool = False
) -> tuple[list[list[str]], bool] | None:
    """Both sides as they were before they were aligned, and whether the asterisks are surely gaps."""
    pairs = list(zip(true, predicted, strict=True))
    starred = [both for a, b in pairs if "*" in (both := f"{a} {b}") or "<eps>" in both]
    if not starred and not is_alignment:
        return None
    wide = sum(bool(_WIDE_GAP.search(both)) for both in starred)
    if not all(len(a.split()) == len(b.split()) for a, b in pairs):
        return _of_characters(pairs, is_alignment) or (
            (_joined(pairs, set()), False) if wide * 2 > len(pairs) else None
        )
    words = [pair for a, b in pairs for pair in zip(a.split(), b.split(), strict=True)]
    gaps = [(side, pair) for pair in words for side in (0, 1) if _GAP.fullmatch(pair[side])]
    if not gaps and starred:
        return _of_characters(pairs, is_alignment)
    # A lone asterisk opposite x, or another sign, is a times sign.
    is_sign = not wide and all(re.fullmatch(r"[x\W]", pair[1 - side]) for side, pair in gaps)
    if not is_alignment and (is_sign or any(a == b for _, (a, b) in gaps)):
        return None
    # sclite writes the errors in capitals, and everything else in lower case.
    errors = {word for a, b in words if a != b for word in (a, b)}
    same = " ".join(a for a, b in words if a == b)
    has_capitals = same.islower() and " ".join(errors).isupper()
    if not gaps and not has_capitals:
        return None
    # On one side only, or without the capitals, they may hide a swear word.
    is_sure = is_alignment or (wide > 0 and has_capitals and len({side for side, _ in gaps}) == 2)
    return _joined(pairs, errors if has_capitals else set()), is_sure


def _joined(pairs: Sequence[tuple[str, str]], lowered: set[str]) -> list[list[str]]:
    return [
        [
            " ".join(w.lower() if w in lowered else w for w in text.split() if not _GAP.fullmatch(w))
            for text in side
        ]
        for side in zip(*pairs, strict=True)
    ]


def _of_characters(
    pairs: Sequence[tuple[str, str]], is_alignment: bool
) -> tuple[list[list[str]], bool] | None:
    """jiwer aligns characters with no spaces between them."""
    if any(len(a) != len(b) for a, b in pairs):
        return None
    facing = {x if y == "*" else y for a, b in pairs for x, y in zip(a, b, strict=True) if "*" in (x, y)}
    if "*" in facing or not facing or not (is_alignment or facing - set("x×·")):
        return None
    return [[text.replace("*", "") for text in side] for side in zip(*pairs, strict=True)], is_alignment
