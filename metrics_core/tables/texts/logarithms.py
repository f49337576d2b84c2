"""Tokens' probabilities that are given as logarithms or losses, and the base that their name states."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

from metrics_core.inputs.typed import TypingError, parse_number
from metrics_core.locales import Code, Label, Phrase
from metrics_core.tables.nesting import require_shallow_json
from metrics_core.tables.texts.file import LayoutQuestion

# These two are sought in a name's words, joined by single spaces.
_LOSS = re.compile(
    r"\b(?:(?:log)?loss|losses|nlls?|surprisals?|ce|xent|cross entropy|"
    r"information|neg(?:ative)? ?l(?:og\w*|n|l))\b|损失|负对数|交叉熵|惊异|信息量"
)
LOGARITHM = re.compile(
    r"\b(?:(?:log|ln|lg) ?(?:prob\w*|ps?|likelihoods?|lik)?|lp|ll|bits|nats)\b|对数|比特|" + _LOSS.pattern
)
_BASES = {
    "log2": re.compile(
        r"(?:log|base)[ _=:(-]{0,3}2(?![\d.])|(?<![a-z])bits?(?![a-z])|比特|以 ?2 ?为底|2 ?\*\*"
    ),
    "log10": re.compile(r"(?:log|base)[ _=:(-]{0,3}10(?![\d.])|(?<![a-z])lg(?![a-z])|以 ?10 ?为底|常用对数"),
    "ln": re.compile(r"(?<![a-z])(?:ln|nats?|natural|base[ _]?e)(?![a-z])|自然对数"),
}


def _bases_in(text: str) -> list[str]:
    text = normalize("NFKC", text).casefold()
    return [base for base, pattern in _BASES.items() if pattern.search(text)]


def _number(text: str) -> float:
    try:
        return float(parse_number(text))
    except TypingError:
        return -math.inf if text.casefold() == "-inf" else math.nan


def are_negative(texts: Sequence[str]) -> bool:
    numbers = list(map(_number, texts[:200]))
    return any(number < 0 for number in numbers) and not any(number > 0 for number in numbers)


def probabilities_from(
    texts: Sequence[str], name: str, words: str, titles: str, code: str, answer: str
) -> tuple[list[str], Phrase]:
    """The base is the name's, or else the titles'. A plain logarithm or loss is natural, as in PyTorch."""
    bases = _bases_in(name) or _bases_in(titles) or ([answer] if answer in _BASES else [])
    # Surprisal is as often in bits as in nats.
    is_open = re.search(r"surprisal|information|惊异|信息量|\d", name.casefold()) or not LOGARITHM.search(
        words
    )
    if (not bases and (is_open or set(_bases_in(code)) - {"ln"})) or (bases[1:] and answer not in bases):
        raise LayoutQuestion("base", list(_BASES), name=Label(name))
    base = answer if bases[1:] else bases[0] if bases else "ln"
    is_loss = bool(_LOSS.search(words) or re.search(r"[-−] ?l[ogn]|\(1/", name.casefold()))
    is_loss |= not re.search(r"log|ln|lg|\bl[pl]\b|对数", words) and not are_negative(texts)

    formula = f"{'−' * is_loss}{base} p"

    def probability(text: str) -> str:
        """What is no such logarithm stays as text, so that the table flags it."""
        power = -_number(text) if is_loss else _number(text)
        if not power <= 0:
            return text if math.isnan(power) else f"{formula} = {text}"
        return repr(math.exp(power) if base == "ln" else float(base[3:]) ** power)

    note = Phrase("data.match.logarithms", name=Label(name), formula=Code(formula))
    if formula == "ln p":
        note = Phrase("data.match.log_probs", name=Label(name))
    return list(map(probability, texts)), note


def _replies(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _replies(item)
    elif isinstance(value, dict):
        if "token" in value and "logprob" in value:
            yield value["token"], value["logprob"]
        elif isinstance(value.get("tokens"), list) and isinstance(value.get("token_logprobs"), list):
            # An echoed prompt's first token has no probability.
            pairs = list(zip(value["tokens"], value["token_logprobs"], strict=True))
            yield from pairs[1:] if pairs and pairs[0][1] is None else pairs
        else:
            yield from _replies(list(value.values()))


def reply_tokens(text: str) -> list[tuple[Any, Any]]:
    """The tokens and log-probabilities in a reply of OpenAI's API, without the alternatives to each."""
    if not re.match(r"\s*[\[{]", text) or not re.search('"(?:token_)?logprobs"', text):
        return []
    try:
        require_shallow_json(text)
        return list(_replies(json.loads(text, parse_float=str, parse_int=str, strict=False)))
    except (ValueError, RecursionError):
        return []
