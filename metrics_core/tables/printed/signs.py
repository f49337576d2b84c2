"""Two-class matrices whose axes spell the classes differently, as `Test +` and `Disease` do."""

from __future__ import annotations

import re
from collections.abc import Sequence

from metrics_core.tables.printed.headings import TOTAL

_DISEASE = r"\bdiseased?\b|[患有]病"
_NEGATIVE = re.compile(
    r"(?i)[-−–][)）]?$|^(?:0|-1|false)$|\b(?:neg(?:ative)?|no[nt]?|without|absent|healthy)\b|阴性|健康|^[无未非否]"
)
_POSITIVE = re.compile(
    rf"(?i)[+＋][)）]?$|^(?:1|true|是|有)$|\b(?:pos(?:itive)?|yes|present)\b|阳性|{_DISEASE}"
)
_STUDY_AXIS = re.compile(
    rf"(?i)(?P<truth>{_DISEASE}|\bgold\b|金标准|疾病)|(?P<prediction>\b(?:test|screening)\b|试验|检[验测]|筛[查检])"
)


def study_axes(text: str) -> list[str]:
    """In a diagnostic study, the disease or the gold standard is the truth, and the test predicts it."""
    return list(dict.fromkeys(match.lastgroup or "" for match in _STUDY_AXIS.finditer(text)))


def has_sign(text: str) -> bool:
    return bool(_NEGATIVE.search(text) or _POSITIVE.search(text))


def as_signs(rows: Sequence[str], columns: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """The classes of both axes as 1 and 0, or + and -, if each evidently has a positive and a negative."""
    if {"true", "false", "positive", "negative"} <= {name.casefold() for name in (*rows, *columns)}:
        # Its cells may be the true and false positives and negatives.
        return None
    signs = "10" if {"0", "1"} <= {*rows, *columns} else "+-"
    down, across = _signs(rows, signs), _signs(columns, signs)
    return (down, across) if down and across else None


def _signs(side: Sequence[str], signs: str) -> list[str]:
    names = [name for name in side if not TOTAL.fullmatch(name)]
    negatives = [name for name in names if _NEGATIVE.search(name)]
    if len(names) != 2 or len(negatives) != 1:
        return []
    negative, positive = negatives[0], names[names[0] == negatives[0]]
    if not (_POSITIVE.search(positive) or negative.casefold().endswith(positive.casefold())):
        return []
    return [{positive: signs[0], negative: signs[1]}.get(name, name) for name in side]
