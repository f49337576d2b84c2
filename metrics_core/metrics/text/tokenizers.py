"""The ways to split a text into tokens. Each metric's default gives every Chinese character its own token."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Callable
from functools import cache

from metrics_core.engine.ops.tokens import Tokens

# Chinese characters, with the Japanese syllables that are written among them, and their punctuation.
_CHARACTERS = "\u3005-\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_PUNCTUATION = "\u3001-\u3004\u3008-\u303f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
CHINESE = f"[{_CHARACTERS}{_PUNCTUATION}]"
_ENTITIES = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ASCII_WORDS = bytes([code if chr(code).isalnum() else ord(" ") for code in range(256)])

# Compiling the large classes takes milliseconds, which only a text that needs them should cost.
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(_compiled(CHINESE).search(text))


def has_spaced_chinese(text: str) -> bool:
    """Whether spaces stand between Chinese characters, as in a text that is divided into words."""
    return not text.isascii() and bool(_compiled(rf"[{_CHARACTERS}] +[{_CHARACTERS}]").search(text))


def split_chinese(text: str) -> Tokens:
    """Split at white space, and around every Chinese character."""
    if text.isascii():
        return text.split()
    return _compiled(rf"{CHINESE}|[^\s{_CHARACTERS}{_PUNCTUATION}]+").findall(text)


def characters(text: str) -> Tokens:
    """Every character but white space."""
    return "".join(text.split())


def space_punctuation(text: str) -> str:
    """The rules of the script mteval-v13a: set punctuation apart, except within words and numbers."""
    text = text.rstrip().replace("<skipped>", "").replace("-\n", "")
    for entity, sign in _ENTITIES.items() if "&" in text else ():
        text = text.replace(entity, sign)
    text = " ".join(_compiled(r"([!-&(-+/:-@\[-`{-~])").split(f" {text} "))
    if "." in text or "," in text:
        text = _compiled(r"([^0-9])([.,])").sub(lambda found: f"{found[1]} {found[2]} ", text)
        text = _compiled(r"([.,])([^0-9])").sub(lambda found: f" {found[1]} {found[2]}", text)
    return _compiled(r"(?<=[0-9])-").sub(" - ", text) if "-" in text else text


def mteval_13a(text: str) -> Tokens:
    return split_chinese(space_punctuation(text))


def ascii_words(text: str) -> Tokens:
    """The runs of a to z and 0 to 9 in the lowercased text, which are all that rouge-score keeps."""
    return text.lower().encode("ascii", "replace").translate(_ASCII_WORDS).decode().split()


def _is_in_word(character: str) -> bool:
    return character.isalpha() or character.isdecimal() or unicodedata.category(character) in ("Mn", "Mc")


def lowercase_words(text: str) -> Tokens:
    """The runs of letters and digits of any script, lowercased."""
    if text.isascii():
        return ascii_words(text)
    text = text.lower()
    for character in [character for character in set(text) if not _is_in_word(character)]:
        text = text.replace(character, " ")
    # An emoji leaves behind the mark that chose its style.
    return split_chinese(text.replace("\ufe0f", " "))


def without_ascii_punctuation(text: str) -> str:
    return text.translate(_WITHOUT_PUNCTUATION)


def without_punctuation(text: str) -> str:
    """Remove ASCII punctuation, and from a Chinese text all other punctuation too."""
    if has_chinese(text):
        text = "".join([character for character in text if unicodedata.category(character)[0] != "P"])
    return without_ascii_punctuation(text)


def without_articles(text: str) -> str:
    return _compiled(r"\b(?:an?|the)\b").sub(" ", text)


NORMALISATION: dict[str, Callable[[str], str]] = {
    "lowercase": str.lower,
    "punctuation": without_punctuation,
    "articles": without_articles,
}


def normalised_answer(text: str) -> Tokens:
    """SQuAD's normalisation."""
    for stage in NORMALISATION.values():
        text = stage(text)
    return split_chinese(text)
