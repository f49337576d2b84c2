"""The classes that cells spell."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from metrics_core.inputs.typed import TypingError, are_numbers, looks_numeric, parse_label
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import MOST_CLASSES

Texts = tuple[str, ...]

# One class may be spelled in a few ways. Past this, a column is not one of classes.
MOST_SPELLINGS = 3 * MOST_CLASSES
# Hugging Face and PyTorch pad their labels with this.
_PADDING = "-100"
_NEVER_A_CLASS = frozenset({"nan", "<na>"})
_RARELY_A_CLASS = _NEVER_A_CLASS | {"na", "n/a", "null", "?"}
_NO_VALUE = _RARELY_A_CLASS | {"none", "-", "–", "—"}


def spellings(*columns: Column | Texts) -> set[str]:
    return {
        t for c in columns for t in (c.first_distinct(MOST_SPELLINGS + 1) if isinstance(c, Column) else c)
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


# A new class is named in the script of the others.
_IN_CHINESE = {"class{}": "类别{}", "cluster{}": "簇{}"}


def unused_names(taken: Texts, form: str = "class{}") -> Iterator[str]:
    if are_numbers(taken):
        form = "{}"
    elif any("\u4e00" <= name[:1] <= "\u9fff" for name in taken):
        form = _IN_CHINESE[form]
    return (name for number in count(len(taken)) if (name := form.format(number)) not in taken)


def unused_name(taken: Texts, form: str = "class{}") -> str:
    return next(unused_names(taken, form))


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


def may_be_mark(name: str) -> bool:
    return name == _PADDING or name.casefold() in _NO_VALUE


def missing_marks(sides: Sequence[Collection[str]]) -> set[str]:
    """The classes that probably mark a missing value. `sides` are those of the truth and of the model.

    NA can name a class, but hardly among numbers, or where only one of the sides has any such word.
    """
    names = {name for side in sides for name in side}
    words = {name for name in names if not looks_numeric(name)}
    if not words:
        is_padding = (
            sum(_PADDING in side for side in sides) == 1 and sum(n.startswith("-") for n in names) == 1
        )
        return {_PADDING} if is_padding and len(names) > 1 else set()
    marks = {word for word in words if word.casefold() in _NO_VALUE}
    if marks == words != names:
        return marks
    is_one_sided = len(sides) > 1 and sum(not marks.isdisjoint(side) for side in sides) == 1
    return {
        mark for mark in marks if mark.casefold() in (_RARELY_A_CLASS if is_one_sided else _NEVER_A_CLASS)
    }


def class_name(text: str, names: Sequence[str]) -> str | None:
    """The one of `names` that a text spells, as 1.0 and True spell 1."""
    if text in names:
        return text
    with suppress(TypingError):
        name = str(parse_label(text, are_numbers([text, *names])))
        return name if name in names else None
    return None
