"""The classes that cells spell."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from metrics_core.inputs.typed import TypingError, are_numbers, looks_numeric, parse_label
from metrics_core.tables.column import Column
from metrics_core.tables.limits import MOST_CLASSES

Texts = tuple[str, ...]

# One class may be spelled in a few ways. Past this, a column is not one of classes.
MOST_SPELLINGS = 3 * MOST_CLASSES
_NO_VALUE = frozenset({"na", "n/a", "nan", "<na>", "null", "none", "?", "-", "–", "—"})


def spellings(*columns: Column | Texts) -> set[str]:
    return {
        t for c in columns for t in (c.distinct()[0][: MOST_SPELLINGS + 1] if isinstance(c, Column) else c)
    }


def labels_by_text(*columns: Column | Texts) -> dict[str, Any]:
    """The class that each distinct text stands for, leaving out texts that name none."""
    texts = spellings(*columns)
    as_numbers, labels = are_numbers(texts), {}
    for text in texts:
        with suppress(TypingError):
            labels[text] = parse_label(text, as_numbers)
    return labels


def class_names(*columns: Column | Texts) -> list[str]:
    return [str(label) for label in sorted(set(labels_by_text(*columns).values()))]


def unused_names(taken: Texts) -> Iterator[str]:
    form = "{}" if are_numbers(taken) else "class{}"
    return (name for number in count(len(taken)) if (name := form.format(number)) not in taken)


def unused_name(taken: Texts) -> str:
    return next(unused_names(taken))


def _gist(label: str) -> str:
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    # Punctuation by itself is a class in tagged text, and a sign tells A+ from A-.
    return folded.rstrip(" .,;。、") or folded


def lookalikes(labels: Iterable[str]) -> list[str]:
    """Some classes that differ only in case, spacing, width or a closing stop, with the plainest last."""
    alike = defaultdict(list)
    for label in sorted(labels, key=lambda label: (label.isascii(), -len(label), label)):
        alike[_gist(label)].append(label)
    return next((group for group in alike.values() if len(group) > 1), [])


def missing_among_numbers(labels: Iterable[str]) -> str | None:
    """NA can name a class among other names, but among numbers it probably means that one is missing."""
    words = sorted(label for label in labels if not looks_numeric(label))
    is_suspect = 0 < len(words) < len(list(labels)) and all(word.casefold() in _NO_VALUE for word in words)
    return words[0] if is_suspect else None


def class_name(text: str, names: Sequence[str]) -> str | None:
    """The one of `names` that a text spells, as 1.0 and True spell 1."""
    if text in names:
        return text
    with suppress(TypingError):
        name = str(parse_label(text, are_numbers([text, *names])))
        return name if name in names else None
    return None


def is_missing(text: str, among: Sequence[str]) -> bool:
    """Whether a cell of classes is empty, an error, or NA among numbers."""
    try:
        parse_label(text, as_number=False)
    except TypingError:
        return True
    is_marker = text.casefold() in _NO_VALUE
    return is_marker and missing_among_numbers([other for other in among if other.strip()]) is not None
