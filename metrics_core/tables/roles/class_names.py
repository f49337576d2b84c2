"""The class that the name of a column of scores refers to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from metrics_core.tables.roles.names import kinds, words

_BINARY = {
    "0": "false 0.0 neg negative no 负 负类 负例 反例 阴性",
    "1": "true 1.0 pos positive yes 正 正类 正例 阳性",
}


def is_negative(label: str) -> bool:
    return label in ("0", "-1", *_BINARY["0"].split())


class ClassNames:
    """Finds a class in the name of a column, as in `VF`, `p_cat`, `lr_proba_1` or `P(cat)`."""

    def __init__(self, classes: Sequence[str], counts: Mapping[str, int] | None = None) -> None:
        """With `counts` of rows, `P(CAT)` is matched to the commoner of `cat` and a stray `Cat`."""
        self.exact = set(classes)
        spellings = Counter(tuple(words(name)) for name in classes)
        self.by_words = {key: name for name in classes if (key := tuple(words(name))) and spellings[key] == 1}
        for key in (key for key, total in spellings.items() if key and total > 1 and counts):
            alike = [name for name in classes if tuple(words(name)) == key]
            if len({name.casefold().strip(".。") for name in alike}) == 1:
                self.by_words[key] = max(alike, key=lambda name: (counts or {}).get(name, 0))
        if self.exact == {"0", "1"}:
            self.by_words |= {(word,): name for name, aliases in _BINARY.items() for word in aliases.split()}

    def split(self, name: str) -> tuple[str, list[str]] | None:
        """The class, and the words around it."""
        if name in self.exact:
            return name, []
        bare = name.removesuffix(")") if name.count("(") == 1 else name
        for cut in range(1, min(len(bare), 200)):
            if bare[cut:] in self.exact and bare[cut - 1] in "_ .:=(" and "score" in kinds(bare[:cut]):
                return bare[cut:], words(bare[:cut])
        parts = words(name)
        stem = parts[-1].rstrip("0123456789") if parts else ""
        if stem in ("p", "class") and stem != parts[-1] and tuple(parts[-1:]) not in self.by_words:
            parts = [*parts[:-1], stem, parts[-1][len(stem) :]]
        for size in range(len(parts), 0, -1):
            for inside, around in (parts[-size:], parts[:-size]), (parts[:size], parts[size:]):
                if tuple(inside) in self.by_words:
                    return self.by_words[tuple(inside)], around
        return self._inside(parts)

    def _inside(self, parts: list[str]) -> tuple[str, list[str]] | None:
        """A class between words for roles, as in `class_cat_prob` and 预测为猫的概率."""
        own = [n for n, word in enumerate(parts) if not kinds(word)]
        inside = tuple(parts[own[0] : own[-1] + 1]) if own else ()
        if inside not in self.by_words:
            return None
        return self.by_words[inside], parts[: own[0]] + parts[own[-1] + 1 :]
