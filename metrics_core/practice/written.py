"""What people write around an answer: its working, its name, a unit or a full stop."""

from __future__ import annotations

import re
import unicodedata

from metrics_core.inputs.typed import tidy

_LONGEST = 300
_EQUALS = re.compile("[=＝≈≒]|约?等于")
# These join two answers, as in "P = 0.5, R = 0.4", or make an inequality.
_NOT_WORKING = re.compile(r"[;；、<>＜＞≤≥≠!！?？或和不]|(?<!\d)[,，]|[,，](?!\d)|\b(?:or|and|not)\b", re.I)
_NEXT_NAME = re.compile(r"(?<![^\W\d])[\d%％]\s*[^\W\d]\w*\s*$")
_LEAD = re.compile(
    r"^(?:[^\W\d][\w ]*[:：]|答案[是为]?)?\s*"
    r"(?:大?约[是为]?|(?:about|approx(?:imately|\.)?|roughly)(?![a-z])|[~～])?\s*[$¥￥€£]?\s*",
    re.I,
)
# Only units that are known to leave the value as it is. Any other, such as k, m, 万 or ‰, may scale it.
_UNITS = (
    "(?:hour|hr|minute|min|second|sec|day|week|month|year|dollar|euro|pound|degree|bit|nat|point|unit|"
    "sample|case|item|error|patient|metre|meter)s?|h|people|yuan|usd|eur|gbp|rmb|kg|km|cm|mm|°[cf]?|"
    "[$€£℃元块天年岁度米分秒个人条例次笔件封张片辆]|小时|分钟|美元|比特|奈特|公斤|千克|公里|厘米|个?样本"
)
_EACH = (
    r"(?: per |/)(?!cent|mil|hundred|thousand|billion|dozen|ten\b|[km]\b)[a-z]{2,}|"
    "[/／每](?:[个人条例次笔件封张片辆天]|个?样本)"
)
_UNIT = re.compile(rf"(?<=[\d)）])\s*[(（]?(?:{_UNITS})²?(?:{_EACH})?[)）]?$", re.I)
_PLACES = re.compile(r"\s*\((?:to )?\d ?(?:d\.?p|s\.?f)\.?\)$", re.I)
_PERCENT = re.compile(r"\s*per ?cent$", re.I)
_STOP = re.compile(r"(?<=[^.。．])[.。．,，;；、]$")
_NO_ANSWER = re.compile(r"[-−–—_/\\]*|n/a|blank|no answer|[未没](?:做|答|写|填|作答)|不会做?|空白?")
# A whole number before it belongs to it. After a decimal or a group of thousands, it is left unread.
_SMALL_FRACTION = re.compile(
    r"(?<![\d.．。¼-¾⅐-⅞⁰¹²³⁴-⁹])(?<!\d\s)(?:(?<!\d[,，])(\d{1,9})\s?又?\s?)?"
    r"([¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]{1,9}[/／⁄][₀-₉]{1,9})(\s?[%％])?"
)
_LETTER = re.compile(
    r"(?:(?:answer|option|choice|答案?|选[择项]?)[是为]?[ :]*)*\(?([a-z])(?![a-z])[)项]?[ .。、,:]*(.*)"
)


def final_value(text: str) -> str:
    """The 0.912 of "accuracy = 456/500 ≈ 0.912." Text that may mean something else is left as it is."""
    if len(text) > _LONGEST:
        return text
    *working, last = _EQUALS.split(tidy(text))
    if any(map(_NOT_WORKING.search, working)) or any(map(_NEXT_NAME.search, working[1:])):
        return text
    last = _PLACES.sub("", _STOP.sub("", _LEAD.sub("", last.strip())).rstrip())
    return _UNIT.sub("", _PERCENT.sub("%", last)) or text


def with_plain_fractions(text: str) -> str:
    """2⅕ as (11/5). Folding it by Unicode's rules would give 21/5."""

    def plain(found: re.Match[str]) -> str:
        top, bottom = map(int, re.split("[/⁄]", unicodedata.normalize("NFKC", found[2])))
        if found[1] and top >= bottom:
            return found[0]
        return f"({int(found[1] or 0) * bottom + top}/{bottom * 100 if found[3] else bottom})"

    return text if text.isascii() else _SMALL_FRACTION.sub(plain, text)


def folded(text: str) -> str:
    """Text without differences of width, case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_no_answer(text: str) -> bool:
    """Whether this is empty, or a dash or a note which says that nothing was answered."""
    return bool(_NO_ANSWER.fullmatch(folded(text).rstrip(".。")))


def chosen_letter(text: str) -> tuple[str, str]:
    """The capital letter of a choice written as "(b)", "选B" or "B. Recall", and the words after it."""
    found = _LETTER.fullmatch(folded(text))
    return (found[1].upper(), found[2]) if found else ("", "")
